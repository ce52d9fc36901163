//! A player's use of the search: he has to breathe, to survive, and to know the way.

use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::physics::BREATH;

use super::ends::MOST_ENDS;
use super::{
    Penalties, Preference, Price, Reached, RouteBeliefs, RouteEnd, RouteEnds, Search, SearchFilter,
};
use crate::geography::PostId;
use crate::mesh::{AreaId, Link, LinkId, Mesh, Pickup, Spot, Traits};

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

pub struct RouteSearch {
    search: Search<LinkId>,
    trip: Trip,
}

/// What stays the same while one search lasts.
#[derive(Default)]
struct Trip {
    /// The best comes first.
    ends: RouteEnds,
    /// The goal's post, and the seconds beyond which a way there is a detour.
    bearing: Option<(PostId, f32)>,
    /// That of the area where it began.
    return_damage: f32,
}

impl Trip {
    fn end_at(&self, goal: Spot) -> Option<RouteEnd> {
        self.ends
            .iter()
            .copied()
            .find(|end| end.spot.area == goal.area)
    }
}

impl RouteSearch {
    pub fn new(mesh: &Mesh) -> RouteSearch {
        RouteSearch {
            search: Search::new(mesh),
            trip: Trip::default(),
        }
    }

    /// `breath` is the seconds already spent under water. There must be at least one end.
    pub fn start(
        &mut self,
        penalties: &Penalties<impl RouteBeliefs>,
        from: Spot,
        breath: f32,
        ends: RouteEnds,
    ) {
        let (mesh, area) = (penalties.mesh, &penalties.mesh.areas[from.area]);
        let goals: ArrayVec<Spot, MOST_ENDS> = ends.iter().map(|end| end.spot).collect();
        self.trip = Trip {
            ends,
            bearing: bearing(penalties, from, goals[0]),
            return_damage: area.return_damage,
        };
        let from = Reached {
            breath,
            is_escaping: area.ground.harm > 0.0,
            ..Reached::new(from, 0.0)
        };
        self.search.start(mesh, from, &goals, &goals[..1]);
    }

    /// Looks at no more than `budget` areas, and takes them off it.
    pub fn run(
        &mut self,
        penalties: &Penalties<impl RouteBeliefs>,
        budget: &mut usize,
    ) -> SearchOutcome {
        let trip = &self.trip;
        if !self.search.run_on(
            &PlayerFilter {
                penalties,
                trip,
                last_danger: Cell::new(None),
            },
            budget,
        ) {
            return SearchOutcome::Unfinished;
        }
        match self.search.found() {
            Some((_, goal)) => SearchOutcome::Found(goal.and_then(|goal| trip.end_at(goal))),
            None => SearchOutcome::NoRoute,
        }
    }

    /// The links of the route that was found, from the last to the first.
    pub fn backtrack(&self) -> impl Iterator<Item = LinkId> {
        self.search.backtrack().map(|(_, link)| link)
    }

    /// Whether the route that was found costs health, or the way back from it does.
    pub fn is_harmful(&self, mesh: &Mesh) -> bool {
        self.search.found().is_some_and(|(last, goal)| {
            last.damage > 0.0 || goal.is_some_and(|goal| mesh.areas[goal.area].return_damage > 0.0)
        })
    }
}

struct PlayerFilter<'a, B> {
    penalties: &'a Penalties<'a, B>,
    trip: &'a Trip,
    /// The post that was last asked about, and its danger. An area's links mostly share one.
    last_danger: Cell<Option<(PostId, f32)>>,
}

impl<B: RouteBeliefs> PlayerFilter<'_, B> {
    /// What each second about a point costs on top, for who may be watching it.
    fn danger(&self, area: AreaId, point: Vec3) -> f32 {
        let is_cautious = self.penalties.traveller.caution > 0.0;
        let post = is_cautious.then(|| self.mesh().geography.post_in(area, point));
        match (post.flatten(), self.last_danger.get()) {
            (None, _) => 0.0,
            (Some(post), Some((last, danger))) if post == last => danger,
            (Some(post), _) => {
                let danger = self.penalties.danger(post);
                self.last_danger.set(Some((post, danger)));
                danger
            }
        }
    }

    /// Under orders it is enough to get there alive. Otherwise it has to get back too.
    fn can_afford(&self, from: &Reached, end: Spot) -> bool {
        let (mesh, traveller) = (self.mesh(), &self.penalties.traveller);
        let area = &mesh.areas[end.area];
        let walk = area.damage(from.entry.at, end.at, Pickup::TOUCHED_FROM, &mesh.physics);
        let back = match traveller.retries_failed_links {
            true => 0.0,
            false => walk + (area.return_damage - self.trip.return_damage).max(0.0),
        };
        from.is_escaping || traveller.survives(from.damage + walk + back)
    }
}

impl<B: RouteBeliefs> SearchFilter for PlayerFilter<'_, B> {
    type Hop = LinkId;

    fn mesh(&self) -> &Mesh {
        self.penalties.mesh
    }

    fn each_link(&self, area: AreaId, mut visit: impl FnMut(LinkId, &Link)) {
        for (id, link) in self.penalties.beliefs.links_from(self.mesh(), area) {
            visit(id, link);
        }
    }

    fn walk(&self, area: AreaId, from: Vec3, to: Vec3) -> Option<Price> {
        self.penalties.walk(area, from, to)
    }

    fn take(
        &self,
        from: &Reached,
        walk: Price,
        id: LinkId,
        link: &Link,
        exit: Vec3,
    ) -> Option<Reached> {
        let penalties = self.penalties;
        let way = penalties.link(id, link, from.seconds + walk.seconds)?;
        let damage = match from.is_escaping {
            true => 0.0,
            false => from.damage + walk.damage + way.damage,
        };
        if !penalties.traveller.survives(damage) {
            return None;
        }
        let [area, next] = [link.from, link.to].map(|id| &self.mesh().areas[id]);
        let dives = next.is(Traits::SUBMERGED);
        let held = match (area.is(Traits::SUBMERGED), dives) {
            (true, _) => from.breath + walk.seconds + way.seconds,
            (false, true) => way.seconds,
            (false, false) => 0.0,
        };
        let overdue = |breath: f32| (breath - (BREATH - 1.5)).max(0.0);
        let middle = from.entry.at.midpoint(exit);
        Some(Reached {
            entry: Spot {
                area: link.to,
                at: exit,
            },
            cost: from.cost
                + walk.cost
                + way.cost
                + self.danger(link.from, middle) * (walk.seconds + way.seconds)
                + (overdue(held) - overdue(from.breath)).max(0.0) * DROWNING_COST,
            seconds: from.seconds + walk.seconds + way.seconds,
            breath: if dives { held } else { 0.0 },
            damage,
            is_escaping: from.is_escaping && next.ground.harm > 0.0,
        })
    }

    fn finish(&self, from: &Reached, walk: Price, goal: Spot) -> Option<f32> {
        let end = self.trip.end_at(goal)?;
        (self.can_afford(from, goal)).then_some(from.cost + walk.cost + end.handicap)
    }

    fn cut_short(&self, at: &Reached) -> Option<f32> {
        (!self.penalties.beliefs.knows(at.entry.area)).then(|| {
            let straight = at.entry.at.distance(self.trip.ends[0].spot.at);
            at.cost + UNKNOWN_WINDING * straight / self.mesh().physics.max_speed
        })
    }

    /// The geography is too coarse to choose between ways that are much alike. It only puts off
    /// those that are plainly longer, which the straight line would have the search try.
    fn detour(&self, at: &Reached) -> Option<f32> {
        let ((goal, longest), geography) = (self.trip.bearing?, &self.mesh().geography);
        let rest = geography.seconds_toward(goal, geography.post_in(at.entry.area, at.entry.at)?);
        (rest.is_finite() && at.seconds + rest > longest).then_some(at.cost + DETOUR_COST * rest)
    }
}

/// An order gets the very best route, and a newcomer cannot picture the ways.
fn bearing(
    penalties: &Penalties<impl RouteBeliefs>,
    from: Spot,
    to: Spot,
) -> Option<(PostId, f32)> {
    let (traveller, geography) = (&penalties.traveller, &penalties.mesh.geography);
    let is_free = !traveller.retries_failed_links
        && traveller.preference != Preference::Shortest
        && penalties.beliefs.knows_most();
    let goal = geography.post_in(to.area, to.at).filter(|_| is_free)?;
    let quickest = geography.seconds_toward(goal, geography.post_in(from.area, from.at)?);
    Some((goal, DETOUR[0] * quickest + DETOUR[1]))
}

#[cfg(test)]
mod tests {
    use racc_games::{Falls, Physics};
    use racc_map::Map;

    use super::*;
    use crate::build;
    use crate::geography::Geography;
    use crate::mesh::Travel;
    use crate::routes::{Traveller, ends_for};

    #[derive(Clone, Copy, PartialEq)]
    enum Knowledge {
        Newcomer,
        Veteran,
    }

    impl RouteBeliefs for Knowledge {
        fn knows(&self, _: AreaId) -> bool {
            *self == Knowledge::Veteran
        }
    }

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
        budget: usize,
    ) -> Found {
        let map =
            Map::read(format!("{}/../../maps/{map}.bsp", env!("CARGO_MANIFEST_DIR")).as_ref())
                .unwrap();
        let mesh = build(&map, Physics::STOCK, &Default::default()).unwrap();
        let feet = |marker: &str| {
            map.named(&format!("{room}.{marker}")).unwrap().origin() - Vec3::Z * 36.0
        };
        let traveller = Traveller {
            preference,
            health: 100.0,
            ..Traveller::default()
        };
        let penalties = Penalties {
            mesh: &mesh,
            beliefs: knowledge,
            traveller,
        };
        let (mut search, goal) = (RouteSearch::new(&mesh), feet("goal") - Vec3::X * short);
        search.start(
            &penalties,
            mesh.areas.underfoot(feet("start")).unwrap(),
            0.0,
            ends_for(&mesh, goal),
        );
        let outcome = (1..)
            .map(|runs| (runs, search.run(&penalties, &mut budget.clone())))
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
            let penalties = Penalties {
                mesh: &mesh,
                beliefs: Knowledge::Veteran,
                traveller: Traveller {
                    health: 5.0,
                    ..Traveller::default()
                },
            };
            let (mut search, ends) = (
                RouteSearch::new(&mesh),
                ends_for(&mesh, goal - Vec3::X * 180.0),
            );
            search.start(&penalties, mesh.areas.underfoot(start).unwrap(), 0.0, ends);
            assert!(matches!(
                search.run(&penalties, &mut 1000),
                SearchOutcome::Found(_)
            ));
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
        mesh.geography = Geography::build(&map, &mesh, &Default::default());
        let penalties = Penalties {
            mesh: &mesh,
            beliefs: Knowledge::Veteran,
            traveller: Traveller {
                health: 100.0,
                ..Traveller::default()
            },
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
                let mut search = RouteSearch::new(&mesh);
                search.start(&penalties, from, 0.0, ends_for(&mesh, to.at));
                search.trip.bearing = search.trip.bearing.filter(|_| puts_off);
                search.run(&penalties, &mut 100_000);
                let (looked_at, found) = search.search.effort();
                reached += looked_at;
                cost += found;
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
