//! The search behind every path query. Unlike a bot's, it knows the whole map as it is now.

use std::collections::BinaryHeap;

use glam::Vec3;
use racc_nav::mesh::{AreaId, LinkId, Mesh, Spot};
use racc_nav::queue::Queued;

use crate::area_facts::AirPath;
use crate::area_stats::Shortcut;
use crate::path_options::{PathOptions, PathPenalties};

/// With more goals than this, guessing the distance left costs more than it saves.
const MOST_GUESSED: usize = 16;

/// One way from an area into the next.
#[derive(Clone, Copy, Debug)]
pub enum Hop {
    Link(LinkId),
    Shortcut(Shortcut),
    Airway(AirPath),
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The search that last touched it.
    stamp: u32,
    closed: bool,
    cost: f32,
    entry: Vec3,
    from: Option<(AreaId, Hop)>,
}

/// The areas on a way, and the hop into each after the first.
pub struct AreaRoute {
    pub start: Spot,
    pub hops: Vec<(Hop, AreaId)>,
    pub end: Spot,
}

/// Its memory is reused from search to search.
#[derive(Default)]
pub struct PathFinder {
    nodes: Vec<Node>,
    open: BinaryHeap<Queued<AreaId>>,
    stamp: u32,
    /// In the order of their areas.
    goals: Vec<Spot>,
    /// The least distance to a goal from where any teleport ends.
    from_teleport: f32,
    best: Option<(f32, Spot)>,
    /// The areas that are settled, the cheapest first.
    settled: Vec<AreaId>,
}

impl PathFinder {
    /// With no goals, it floods the map.
    pub(super) fn start(&mut self, mesh: &Mesh, from: Spot, goals: &[Spot]) {
        self.nodes.resize(mesh.areas.len(), Node::default());
        (self.stamp, self.best) = (self.stamp.wrapping_add(1), None);
        self.open.clear();
        self.settled.clear();
        goals.clone_into(&mut self.goals);
        self.goals.sort_by_key(|goal| goal.area);
        let exits = mesh
            .teleports
            .iter()
            .map(|teleport| self.straight(teleport.1));
        self.from_teleport = exits.fold(f32::INFINITY, f32::min);
        self.offer(mesh, from, 0.0, None);
    }

    /// Looks at no more than `budget` areas. True once there is no more to do.
    pub(super) fn run(&mut self, penalties: &PathPenalties, budget: usize) -> bool {
        for _ in 0..budget {
            let is_promising =
                |next: &Queued<AreaId>| self.best.is_none_or(|best| next.cost < best.0);
            let Some(Queued { item: area, .. }) = self.open.pop().filter(is_promising) else {
                return true;
            };
            if !std::mem::replace(&mut self.nodes[area.index()].closed, true) {
                self.settled.push(area);
                self.expand(penalties, area);
            }
        }
        false
    }

    pub(super) fn route(&self) -> Option<AreaRoute> {
        let (_, end) = self.best?;
        let (mut area, mut hops) = (end.area, Vec::new());
        while let Some((before, hop)) = self.nodes[area.index()].from {
            hops.push((hop, area));
            area = before;
        }
        hops.reverse();
        let at = self.nodes[area.index()].entry;
        Some(AreaRoute {
            start: Spot { area, at },
            hops,
            end,
        })
    }

    pub(super) fn settled(&self) -> &[AreaId] {
        &self.settled
    }

    /// The cost of getting to a spot, if the search has been there.
    pub(super) fn cost_to(&self, penalties: &PathPenalties, spot: Spot) -> Option<f32> {
        let node = Some(&self.nodes[spot.area.index()]).filter(|node| node.stamp == self.stamp)?;
        Some(node.cost + penalties.crossing(spot.area, node.entry, spot.at)?)
    }

    fn expand(&mut self, penalties: &PathPenalties, id: AreaId) {
        let (chart, Node { cost, entry, .. }) = (&penalties.queries.chart, self.nodes[id.index()]);
        let mesh = &*chart.mesh;
        let first_goal = self.goals.partition_point(|goal| goal.area < id);
        for &goal in self.goals[first_goal..]
            .iter()
            .take_while(|goal| goal.area == id)
        {
            if let Some(cost) = self.cost_to(penalties, goal)
                && self.best.is_none_or(|best| cost < best.0)
            {
                self.best = Some((cost, goal));
            }
        }
        let mut consider = |hop, start, to: Spot, price: &dyn Fn() -> Option<f32>| {
            let known = &self.nodes[to.area.index()];
            if !(known.stamp == self.stamp && known.closed)
                && penalties.may_enter(to.area)
                && let Some((walk, price)) = penalties.crossing(id, entry, start).zip(price())
            {
                self.offer(mesh, to, cost + walk + price, Some((id, hop)));
            }
        };
        for (link_id, link) in mesh.links_from(id) {
            let (start, at) = link.passage(entry);
            let price = || Some(penalties.link(link_id, link)? + penalties.wait(link)?);
            consider(
                Hop::Link(link_id),
                start,
                Spot { area: link.to, at },
                &price,
            );
        }
        if penalties.has(PathOptions::FLYER) {
            for way in chart.airways_from(id) {
                consider(Hop::Airway(*way), way.from.at, way.to, &|| {
                    Some(penalties.airway(way))
                });
            }
        } else {
            for way in penalties.queries.stats.shortcuts_from(id) {
                consider(Hop::Shortcut(*way), way.from, way.to, &|| {
                    penalties.shortcut(way)
                });
            }
        }
    }

    fn offer(&mut self, mesh: &Mesh, to: Spot, cost: f32, from: Option<(AreaId, Hop)>) {
        let known = &mut self.nodes[to.area.index()];
        if known.stamp != self.stamp || cost < known.cost {
            *known = Node {
                stamp: self.stamp,
                closed: false,
                cost,
                entry: to.at,
                from,
            };
            let left = self.straight(to.at).min(self.from_teleport);
            self.open.push(Queued {
                cost: cost + left / mesh.physics.max_speed,
                item: to.area,
            });
        }
    }

    /// No more than the distance to the nearest goal.
    fn straight(&self, from: Vec3) -> f32 {
        if self.goals.len() > MOST_GUESSED {
            return 0.0;
        }
        let distances = self.goals.iter().map(|goal| goal.at.distance(from));
        distances.reduce(f32::min).unwrap_or(0.0)
    }
}
