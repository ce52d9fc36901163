//! A* over the areas, a few steps at a time, with memory that is reused from search to search.

use std::collections::BinaryHeap;

use glam::{Vec2, Vec3};
use racc_games::physics::BREATH;
use racc_nav::geography::PostId;
use racc_nav::mesh::{Area, AreaId, Link, LinkId, Mesh, Pickup, Spot, Traits};
use racc_nav::queue::Queued;

use super::ends::{RouteEnd, RouteEnds};
use super::prices::{Preference, Price, Prices};

/// The quickest way to an area may not do for what follows, so some are reached anew in this many
/// steps: under water by the breath that is used, in a drift by how far downstream it enters, and
/// on harmful ground by how near to the goal.
const STEPS: u32 = 8;
const BREATH_STEP: f32 = 3.0;
const HARM_STEP: f32 = 40.0;
/// Each second without air costs about four points of health.
const DROWNING_COST: f32 = 6.0;
/// The way through unknown ground is guessed to be this much longer than the straight line.
const UNKNOWN_WINDING: f32 = 1.5;

/// A way is a detour if the geography has it take this many times the quickest, and so many seconds more.
const DETOUR: [f32; 2] = [1.1, 1.0];
/// The rest of a detour is expected to cost this much for each second.
const DETOUR_COST: f32 = 1.15;

pub enum SearchOutcome {
    Unfinished,
    NoRoute,
    /// `None` where the route is cut at the edge of what the bot knows.
    Found(Option<RouteEnd>),
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The search that last touched it.
    stamp: u32,
    closed: bool,
    cost: f32,
    seconds: f32,
    breath: f32,
    damage: f32,
    /// It is still on the harmful ground where it began, which has to be left whatever that costs.
    is_escaping: bool,
    entry: Vec3,
    from: Option<(u32, LinkId)>,
}

pub struct Search {
    nodes: Vec<Node>,
    /// For each area, its first node. Some have one for each of [`STEPS`].
    first_nodes: Vec<u32>,
    open: BinaryHeap<Queued<(u32, AreaId)>>,
    stamp: u32,
    ends: RouteEnds,
    goal: Vec3,
    /// The least distance to the goal from where any teleport ends.
    from_teleport: f32,
    best: Option<(f32, u32, Option<RouteEnd>)>,
    /// The goal's post, and the seconds beyond which a way there is a detour.
    bearing: Option<(PostId, f32)>,
    /// That of the area where it began.
    return_damage: f32,
}

impl Search {
    pub fn new(mesh: &Mesh) -> Search {
        let mut count = 0;
        let sizes = mesh
            .areas
            .iter()
            .map(|area| if has_steps(area) { STEPS } else { 1 });
        let first_nodes = sizes
            .map(|size| {
                count += size;
                count - size
            })
            .collect();
        let nodes = vec![Node::default(); count as usize];
        Search {
            nodes,
            first_nodes,
            open: BinaryHeap::with_capacity(512),
            stamp: 0,
            ends: RouteEnds::new(),
            goal: Vec3::ZERO,
            from_teleport: 0.0,
            best: None,
            bearing: None,
            return_damage: 0.0,
        }
    }

    /// `breath` is the seconds already spent under water. There must be at least one end.
    pub fn start(&mut self, prices: &Prices, from: Spot, breath: f32, ends: RouteEnds) {
        let mesh = prices.mesh;
        self.bearing = bearing(prices, from, ends[0].spot);
        (self.stamp, self.goal, self.best) = (self.stamp.wrapping_add(1), ends[0].spot.at, None);
        (self.ends, self.return_damage) = (ends, mesh.areas[from.area].return_damage);
        self.from_teleport = mesh
            .teleports
            .iter()
            .map(|teleport| teleport.1.distance(self.goal))
            .fold(f32::INFINITY, f32::min);
        self.open.clear();
        self.offer(
            mesh,
            from.area,
            Node {
                entry: from.at,
                breath,
                is_escaping: mesh.areas[from.area].ground.harm > 0.0,
                ..Node::default()
            },
        );
    }

    /// Looks at no more than `budget` areas.
    pub fn run(&mut self, prices: &Prices, budget: u32) -> SearchOutcome {
        for _ in 0..budget {
            let next = self
                .open
                .pop()
                .filter(|next| self.best.is_none_or(|best| next.cost < best.0));
            let Some(Queued {
                item: (index, area),
                cost,
            }) = next
            else {
                return self
                    .best
                    .map_or(SearchOutcome::NoRoute, |best| SearchOutcome::Found(best.2));
            };
            let node = &self.nodes[index as usize];
            if node.closed {
                continue;
            }
            match self
                .cost_of_detour(prices.mesh, area, node)
                .filter(|&dearer| dearer > cost)
            {
                Some(cost) => self.open.push(Queued {
                    cost,
                    item: (index, area),
                }),
                None => {
                    self.nodes[index as usize].closed = true;
                    self.expand(prices, index, area);
                }
            }
        }
        SearchOutcome::Unfinished
    }

    /// The links of the route that was found, from the last to the first.
    pub fn backtrack(&self) -> impl Iterator<Item = LinkId> {
        let last = self.best.and_then(|best| self.nodes[best.1 as usize].from);
        std::iter::successors(last, |step| self.nodes[step.0 as usize].from).map(|step| step.1)
    }

    /// The geography is too coarse to choose between ways that are much alike. It only puts off
    /// those that are plainly longer, which the straight line would have the search try.
    fn cost_of_detour(&self, mesh: &Mesh, area: AreaId, node: &Node) -> Option<f32> {
        let (goal, longest) = self.bearing?;
        let rest = (mesh.geography).seconds_toward(goal, mesh.geography.post_in(area, node.entry)?);
        (rest.is_finite() && node.seconds + rest > longest)
            .then_some(node.cost + DETOUR_COST * rest)
    }

    /// Whether the route that was found costs health, or the way back from it does.
    pub fn is_harmful(&self, mesh: &Mesh) -> bool {
        self.best.is_some_and(|(_, index, end)| {
            self.nodes[index as usize].damage > 0.0
                || end.is_some_and(|end| mesh.areas[end.spot.area].return_damage > 0.0)
        })
    }

    /// Under orders it is enough to get there alive. Otherwise it has to get back too.
    fn can_afford(&self, prices: &Prices, node: &Node, end: Spot) -> bool {
        let (area, traveller) = (&prices.mesh.areas[end.area], &prices.traveller);
        let walk = area.damage(
            node.entry,
            end.at,
            Pickup::TOUCHED_FROM,
            &prices.mesh.physics,
        );
        let back = match traveller.dogged {
            true => 0.0,
            false => walk + (area.return_damage - self.return_damage).max(0.0),
        };
        node.is_escaping || traveller.survives(node.damage + walk + back)
    }

    fn settle_for(&mut self, cost: f32, index: u32, end: Option<RouteEnd>) {
        if self.best.is_none_or(|best| cost < best.0) {
            self.best = Some((cost, index, end));
        }
    }

    fn expand(&mut self, prices: &Prices, index: u32, id: AreaId) {
        let (mesh, node) = (prices.mesh, self.nodes[index as usize]);
        let area = &mesh.areas[id];
        if node.from.is_some() && !prices.layout.survey.knows(id) {
            return self.settle_for(
                node.cost
                    + UNKNOWN_WINDING * node.entry.distance(self.goal) / mesh.physics.max_speed,
                index,
                None,
            );
        }
        if let Some(&end) = self.ends.iter().find(|end| end.spot.area == id)
            && let Some(walk) = prices.crossing(area, node.entry, end.spot.at)
            && self.can_afford(prices, &node, end.spot)
        {
            self.settle_for(node.cost + walk.cost + end.handicap, index, Some(end));
        }
        for (link_id, link) in prices.layout.links_from(mesh, id) {
            let known = &self.nodes[self.first_nodes[link.to.index()] as usize];
            if known.stamp == self.stamp && known.closed && !has_steps(&mesh.areas[link.to]) {
                continue;
            }
            let Some((walk, exit)) = self.way_into(prices, link, node.entry) else {
                continue;
            };
            let Some(way) = prices.link(link_id, link, node.seconds + walk.seconds) else {
                continue;
            };
            let damage = if node.is_escaping {
                0.0
            } else {
                node.damage + walk.damage + way.damage
            };
            if !prices.traveller.survives(damage) {
                continue;
            }
            let dives = mesh.areas[link.to].is(Traits::SUBMERGED);
            let held = match (area.is(Traits::SUBMERGED), dives) {
                (true, _) => node.breath + walk.seconds + way.seconds,
                (false, true) => way.seconds,
                (false, false) => 0.0,
            };
            let overdue = |breath: f32| (breath - (BREATH - 1.5)).max(0.0);
            let cost = node.cost
                + walk.cost
                + way.cost
                + prices.peril(id, node.entry.midpoint(exit), walk.seconds + way.seconds)
                + (overdue(held) - overdue(node.breath)).max(0.0) * DROWNING_COST;
            let (seconds, breath) = (
                node.seconds + walk.seconds + way.seconds,
                if dives { held } else { 0.0 },
            );
            self.offer(
                mesh,
                link.to,
                Node {
                    cost,
                    seconds,
                    breath,
                    damage,
                    is_escaping: node.is_escaping && mesh.areas[link.to].ground.harm > 0.0,
                    entry: exit,
                    from: Some((index, link_id)),
                    ..Node::default()
                },
            );
        }
    }

    /// The walk from `entry` to a link, and where the link then comes out.
    fn way_into(&self, prices: &Prices, link: &Link, entry: Vec3) -> Option<(Price, Vec3)> {
        let [area, next] = [link.from, link.to].map(|id| &prices.mesh.areas[id]);
        let toward = |aim: Vec3| {
            let (start, exit) = link.passage(aim);
            // In a drift, the goal can be made from only some of its area.
            let mut ends = self.ends.iter().filter(|end| end.spot.area == link.to);
            let misses = next.ground.drift != Vec2::ZERO
                && ends.any(|end| prices.crossing(next, exit, end.spot.at).is_none());
            Some((prices.crossing(area, entry, start)?, exit)).filter(|_| !misses)
        };
        if area.ground.drift == Vec2::ZERO {
            return toward(entry);
        }
        // The way across may have to slant downstream, or to line up with the goal.
        let drift = area.ground.drift.extend(0.0);
        let aims = [entry, entry + 0.25 * drift, entry + drift, self.goal];
        (aims.into_iter().filter_map(toward)).min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))
    }

    fn offer(&mut self, mesh: &Mesh, area: AreaId, node: Node) {
        let index = self.first_nodes[area.index()] + step_in(&mesh.areas[area], &node, self.goal);
        let known = &mut self.nodes[index as usize];
        if known.stamp != self.stamp || !known.closed && node.cost < known.cost {
            *known = Node {
                stamp: self.stamp,
                ..node
            };
            let mut distance = node.entry.distance(self.goal);
            if self.from_teleport < distance {
                let to_teleport = mesh
                    .teleports
                    .iter()
                    .map(|teleport| teleport.0.distance_squared(node.entry))
                    .fold(f32::INFINITY, f32::min);
                distance = distance.min(to_teleport.sqrt() + self.from_teleport);
            }
            self.open.push(Queued {
                cost: node.cost + distance / mesh.physics.max_speed,
                item: (index, area),
            });
        }
    }
}

fn has_steps(area: &Area) -> bool {
    area.is(Traits::SUBMERGED) || area.ground.drift != Vec2::ZERO || area.ground.harm > 0.0
}

fn step_in(area: &Area, node: &Node, goal: Vec3) -> u32 {
    let step = if area.ground.harm > 0.0 && area.ground.drift == Vec2::ZERO {
        node.entry.distance(goal) / HARM_STEP
    } else if area.is(Traits::SUBMERGED) {
        node.breath / BREATH_STEP
    } else if has_steps(area) {
        let along = |point: &Vec2| point.dot(area.ground.drift);
        let first = area.corners.iter().map(along).fold(f32::MAX, f32::min);
        let last = area.corners.iter().map(along).fold(f32::MIN, f32::max);
        STEPS as f32 * (along(&node.entry.truncate()) - first) / (last - first)
    } else {
        0.0
    };
    (step as u32).min(STEPS - 1)
}

/// An order gets the very best route, and a newcomer cannot picture the ways.
fn bearing(prices: &Prices, from: Spot, to: Spot) -> Option<(PostId, f32)> {
    let (traveller, geography) = (&prices.traveller, &prices.mesh.geography);
    let is_free = !traveller.dogged
        && traveller.preference != Preference::Shortest
        && prices.layout.survey.knows_most();
    let goal = geography.post_in(to.area, to.at).filter(|_| is_free)?;
    let quickest = geography.seconds_toward(goal, geography.post_in(from.area, from.at)?);
    Some((goal, DETOUR[0] * quickest + DETOUR[1]))
}

#[cfg(test)]
mod tests {
    use racc_games::{Falls, Physics};
    use racc_map::Map;
    use racc_nav::build;
    use racc_nav::geography::Geography;
    use racc_nav::mesh::Travel;

    use super::*;
    use crate::memory::Memory;
    use crate::profile::Knowledge;
    use crate::routes::ends::ends_for;
    use crate::routes::{Preference, Traveller};

    struct Found {
        links: Vec<LinkId>,
        travel: Travel,
        /// How far it strays to the side.
        widest: f32,
        is_whole: bool,
        runs: u32,
    }

    /// From a room's start to a point some way short of its goal.
    fn route(
        map: &str,
        room: &str,
        short: f32,
        preference: Preference,
        knowledge: Knowledge,
        budget: u32,
    ) -> Found {
        let map =
            Map::read(format!("{}/../../maps/{map}.bsp", env!("CARGO_MANIFEST_DIR")).as_ref())
                .unwrap();
        let mesh = build(&map, Physics::STOCK, &Default::default()).unwrap();
        let feet = |marker: &str| {
            map.named(&format!("{room}.{marker}")).unwrap().origin() - Vec3::Z * 36.0
        };
        let mut memory = Memory::default();
        memory.enter(&mesh, knowledge, 0.0);
        let traveller = Traveller {
            preference,
            health: 100.0,
            ..Traveller::default()
        };
        let prices = Prices {
            mesh: &mesh,
            layout: memory.layout.as_ref().unwrap(),
            traveller,
            now: 0.0,
        };
        let (mut search, goal) = (Search::new(&mesh), feet("goal") - Vec3::X * short);
        search.start(
            &prices,
            mesh.areas.underfoot(feet("start")).unwrap(),
            0.0,
            ends_for(&mesh, goal),
        );
        let outcome = (1..)
            .map(|runs| (runs, search.run(&prices, budget)))
            .find(|run| !matches!(run.1, SearchOutcome::Unfinished));
        let Some((runs, SearchOutcome::Found(end))) = outcome else {
            panic!("no route in {room}")
        };
        let links: Vec<LinkId> = search.backtrack().collect();
        let taken = || links.iter().map(|link| &mesh.links[link.0 as usize]);
        let widest = taken()
            .map(|link| (link.ends().0.y - goal.y).abs())
            .fold(0.0, f32::max);
        Found {
            travel: taken().map(|link| link.travel).collect(),
            widest,
            is_whole: end.is_some(),
            runs,
            links,
        }
    }

    #[test]
    fn the_shortest_way_is_against_a_belt_and_the_fastest_goes_round() {
        let widest = |preference| {
            route(
                "rooms_rides",
                "conveyor",
                0.0,
                preference,
                Knowledge::Veteran,
                1000,
            )
            .widest
        };
        assert!(widest(Preference::Shortest) < 64.0 && widest(Preference::Fastest) > 64.0);
    }

    #[test]
    fn the_fastest_way_takes_a_harmful_drop_and_the_safest_does_not() {
        let travel = |preference| {
            route(
                "rooms_jump",
                "drop_choice",
                180.0,
                preference,
                Knowledge::Veteran,
                1000,
            )
            .travel
        };
        assert!(travel(Preference::Fastest).contains(Travel::DROP));
        assert!(
            travel(Preference::Safest).contains(Travel::STAIRS)
                && !travel(Preference::Safest).contains(Travel::DROP)
        );
    }

    #[test]
    fn a_bot_near_death_takes_a_long_drop_only_where_falls_are_harmless() {
        let map = Map::parse(include_bytes!("../../../../maps/rooms_jump.bsp")).unwrap();
        let [start, goal] = ["drop_choice.start", "drop_choice.goal"]
            .map(|marker| map.named(marker).unwrap().origin() - Vec3::Z * 36.0);
        let drops = [Falls::Flat, Falls::BySpeed, Falls::Harmless].map(|falls| {
            let physics = Physics {
                falls,
                ..Physics::STOCK
            };
            let mesh = build(&map, physics, &Default::default()).unwrap();
            let mut memory = Memory::default();
            memory.enter(&mesh, Knowledge::Veteran, 0.0);
            let prices = Prices {
                mesh: &mesh,
                layout: memory.layout.as_ref().unwrap(),
                traveller: Traveller {
                    health: 5.0,
                    ..Traveller::default()
                },
                now: 0.0,
            };
            let (mut search, ends) = (Search::new(&mesh), ends_for(&mesh, goal - Vec3::X * 180.0));
            search.start(&prices, mesh.areas.underfoot(start).unwrap(), 0.0, ends);
            assert!(matches!(search.run(&prices, 1000), SearchOutcome::Found(_)));
            let mut ends = search
                .backtrack()
                .map(|id| mesh.links[id.0 as usize].ends());
            ends.any(|(from, to)| from.z - to.z > 250.0)
        });
        assert_eq!(drops, [false, false, true]);
    }

    #[test]
    fn putting_off_detours_saves_steps_and_costs_the_routes_little() {
        let map = Map::parse(include_bytes!("../../../../maps/racc_arena.bsp")).unwrap();
        let mut mesh = build(&map, Physics::STOCK, &Default::default()).unwrap();
        mesh.geography = Geography::survey(&map, &mesh, &Default::default());
        let mut memory = Memory::default();
        memory.enter(&mesh, Knowledge::Veteran, 0.0);
        let prices = Prices {
            mesh: &mesh,
            layout: memory.layout.as_ref().unwrap(),
            traveller: Traveller {
                health: 100.0,
                ..Traveller::default()
            },
            now: 0.0,
        };
        let spawns = (map.entities.iter()).filter(|it| it.class() == "info_player_deathmatch");
        let spots = Vec::from_iter(
            spawns.filter_map(|it| mesh.areas.underfoot(it.origin() - Vec3::Z * 36.0)),
        );
        let [with, without] = [true, false].map(|puts_off| {
            let (mut reached, mut cost) = (0, 0.0);
            for (&from, to) in spots
                .iter()
                .flat_map(|from| spots.iter().map(move |to| (from, to)))
            {
                let mut search = Search::new(&mesh);
                search.start(&prices, from, 0.0, ends_for(&mesh, to.at));
                search.bearing = search.bearing.filter(|_| puts_off);
                search.run(&prices, 100_000);
                reached += search.nodes.iter().filter(|node| node.closed).count();
                cost += search.best.unwrap().0;
            }
            (reached, cost)
        });
        assert!(
            10 * with.0 < 9 * without.0 && with.1 < 1.05 * without.1,
            "{with:?} {without:?}"
        );
    }

    #[test]
    fn a_search_that_is_paused_after_every_step_finds_the_same_route() {
        let [slow, quick] = [1, 1000].map(|budget| {
            route(
                "rooms_walk",
                "maze",
                0.0,
                Preference::Fastest,
                Knowledge::Veteran,
                budget,
            )
        });
        assert!(slow.runs > slow.links.len() as u32 && quick.runs == 1);
        assert_eq!(slow.links, quick.links);
    }

    #[test]
    fn a_route_is_cut_where_knowledge_ends() {
        let [new, old] = [Knowledge::Newcomer, Knowledge::Veteran].map(|knowledge| {
            route(
                "rooms_walk",
                "maze",
                0.0,
                Preference::Fastest,
                knowledge,
                1000,
            )
        });
        assert!(old.is_whole && old.links.len() > 1);
        assert!(!new.is_whole && new.links.len() == 1);
    }
}
