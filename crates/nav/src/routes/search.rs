//! A* over the areas, a few steps at a time, with memory that is reused from search to search.

use std::collections::BinaryHeap;
use std::num::NonZeroU32;
use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};

use super::{Price, Queued};
use crate::mesh::{Area, AreaId, Link, Mesh, Spot, Traits};

/// The quickest way to an area may not do for what follows, so some are reached anew in this many
/// steps: under water by the breath that is used, in a drift by how far downstream it enters, and
/// on harmful ground by how near to the goal.
const STEPS: u32 = 8;
const BREATH_STEP: f32 = 3.0;
const HARM_STEP: f32 = 40.0;
/// With more goals than this, guessing the distance left costs more than it saves.
const MOST_AIMS: usize = 16;

/// What an asker can take, and what that costs it.
pub trait SearchFilter {
    /// Names a link in the route that is found.
    type Hop: Copy;

    fn mesh(&self) -> &Mesh;

    /// Visits the links out of an area, which need not all be the mesh's.
    fn each_link(&self, area: AreaId, visit: impl FnMut(Self::Hop, &Link));

    /// Straight across an area. `None` if it cannot be done.
    fn walk(&self, area: AreaId, from: Vec3, to: Vec3) -> Option<Price>;

    /// How things stand at a link's `exit`, after the `walk` to it. `None` if it is ruled out.
    fn take(
        &self,
        from: &Reached,
        walk: Price,
        hop: Self::Hop,
        link: &Link,
        exit: Vec3,
    ) -> Option<Reached>;

    /// The whole cost of a route that ends with the `walk` to a goal. `None` if it is ruled out.
    fn finish(&self, from: &Reached, walk: Price, _goal: Spot) -> Option<f32> {
        Some(from.cost + walk.cost)
    }

    /// A guess at the whole cost, if the asker cannot see past this area. The route may end in it.
    fn cut_short(&self, _at: &Reached) -> Option<f32> {
        None
    }

    /// A better guess at the whole cost than the straight line gives, to put off a detour.
    fn detour(&self, _at: &Reached) -> Option<f32> {
        None
    }
}

/// Where a route enters an area, and what it has taken so far. The search orders routes by `cost`;
/// the rest is the filter's to add up, if it cares.
#[derive(Clone, Copy, Debug)]
pub struct Reached {
    pub entry: Spot,
    pub cost: f32,
    pub seconds: f32,
    /// The seconds since there was air.
    pub breath: f32,
    pub damage: f32,
    /// It is still on the harmful ground where it began, which has to be left whatever that costs.
    pub is_escaping: bool,
}

impl Reached {
    pub fn new(entry: Spot, cost: f32) -> Reached {
        Reached {
            entry,
            cost,
            seconds: 0.0,
            breath: 0.0,
            damage: 0.0,
            is_escaping: false,
        }
    }
}

#[derive(Clone, Copy)]
struct Node<Hop> {
    /// The search that last touched it.
    stamp: u32,
    closed: bool,
    reached: Reached,
    /// One more than the index of the node before.
    from: Option<(NonZeroU32, Hop)>,
}

#[derive(Clone, Copy)]
struct Best {
    cost: f32,
    node: u32,
    goal: Option<Spot>,
}

/// It serves only the mesh that it was made for.
pub struct Search<Hop> {
    nodes: Vec<Node<Hop>>,
    /// Where each area's nodes begin, and where the last one's end.
    first_nodes: Vec<u32>,
    open: BinaryHeap<Queued<u32>>,
    stamp: u32,
    /// In the order of their areas.
    goals: Vec<Spot>,
    /// The points to which the distance left is guessed.
    aims: ArrayVec<Vec3, MOST_AIMS>,
    /// The least distance to an aim from where any teleport ends.
    from_teleport: f32,
    best: Option<Best>,
    flooded: Vec<AreaId>,
}

impl<Hop: Copy> Search<Hop> {
    pub fn new(mesh: &Mesh) -> Search<Hop> {
        let (mut first_nodes, mut count) = (Vec::with_capacity(mesh.areas.len() + 1), 0);
        first_nodes.push(0);
        for area in mesh.areas.iter() {
            count += if has_steps(area) { STEPS } else { 1 };
            first_nodes.push(count);
        }
        let nowhere = Spot {
            area: AreaId(0),
            at: Vec3::ZERO,
        };
        let untouched = Node {
            stamp: 0,
            closed: false,
            reached: Reached::new(nowhere, 0.0),
            from: None,
        };
        Search {
            nodes: vec![untouched; count as usize],
            first_nodes,
            open: BinaryHeap::with_capacity(512),
            stamp: 0,
            goals: Vec::with_capacity(MOST_AIMS),
            aims: ArrayVec::new(),
            from_teleport: 0.0,
            best: None,
            flooded: Vec::new(),
        }
    }

    /// It heads for the nearest of `aims`: the goals, or one that stands for others close by.
    /// With no goals, it floods the map.
    pub fn start(&mut self, mesh: &Mesh, from: Reached, goals: &[Spot], aims: &[Spot]) {
        (self.stamp, self.best) = (self.stamp.wrapping_add(1), None);
        goals.clone_into(&mut self.goals);
        self.goals.sort_by_key(|goal| goal.area);
        self.aims.clear();
        if aims.len() <= MOST_AIMS {
            self.aims.extend(aims.iter().map(|aim| aim.at));
        }
        let exits = mesh.teleports.iter().map(|it| self.straight(it.1));
        self.from_teleport = exits.fold(f32::INFINITY, f32::min);
        self.open.clear();
        self.flooded.clear();
        self.offer(mesh, from, None);
    }

    /// Looks at no more than `budget` areas. True once there is no more to do.
    pub fn run(&mut self, filter: &impl SearchFilter<Hop = Hop>, mut budget: usize) -> bool {
        self.run_on(filter, &mut budget)
    }

    /// Like [`Search::run`], and takes what it has looked at off the budget.
    pub fn run_on(&mut self, filter: &impl SearchFilter<Hop = Hop>, budget: &mut usize) -> bool {
        while *budget > 0 {
            *budget -= 1;
            let is_promising = |next: &Queued<u32>| self.best.is_none_or(|it| next.cost < it.cost);
            let Some(Queued { cost, item }) = self.open.pop().filter(is_promising) else {
                return true;
            };
            let node = &self.nodes[item as usize];
            if node.closed {
                continue;
            }
            match filter.detour(&node.reached).filter(|&dearer| dearer > cost) {
                Some(cost) => self.open.push(Queued { cost, item }),
                None => self.expand(filter, item),
            }
        }
        false
    }

    /// Where the best route so far enters its last area, and its goal unless it was cut short.
    pub fn found(&self) -> Option<(&Reached, Option<Spot>)> {
        (self.best).map(|best| (&self.nodes[best.node as usize].reached, best.goal))
    }

    /// That route's hops from the last to the first, each with the entry into the area that it leaves.
    pub fn backtrack(&self) -> impl Iterator<Item = (Spot, Hop)> {
        let before = |number: NonZeroU32| &self.nodes[number.get() as usize - 1];
        let last = (self.best).and_then(|best| self.nodes[best.node as usize].from);
        std::iter::successors(last, move |step| before(step.0).from)
            .map(move |(number, hop)| (before(number).reached.entry, hop))
    }

    /// The areas that a search with no goals has been through, the cheapest first.
    pub fn flooded(&self) -> &[AreaId] {
        &self.flooded
    }

    /// The cost of getting to a spot, if the search has been there.
    pub fn cost_to(&self, filter: &impl SearchFilter, spot: Spot) -> Option<f32> {
        let costs = self.touched(spot.area).filter_map(|Node { reached, .. }| {
            Some(reached.cost + filter.walk(spot.area, reached.entry.at, spot.at)?.cost)
        });
        costs.reduce(f32::min)
    }

    fn nodes_of(&self, area: AreaId) -> Range<usize> {
        self.first_nodes[area.index()] as usize..self.first_nodes[area.index() + 1] as usize
    }

    fn touched(&self, area: AreaId) -> impl Iterator<Item = &Node<Hop>> {
        (self.nodes[self.nodes_of(area)].iter()).filter(|node| node.stamp == self.stamp)
    }

    fn goals_in(&self, area: AreaId) -> Range<usize> {
        let first = self.goals.partition_point(|goal| goal.area < area);
        let here = self.goals[first..].iter().take_while(|it| it.area == area);
        first..first + here.count()
    }

    fn expand(&mut self, filter: &impl SearchFilter<Hop = Hop>, index: u32) {
        let here = self.nodes[index as usize].reached;
        let Spot { area, at } = here.entry;
        if self.goals.is_empty() && !self.touched(area).any(|node| node.closed) {
            self.flooded.push(area);
        }
        let node = &mut self.nodes[index as usize];
        node.closed = true;
        if node.from.is_some()
            && let Some(cost) = filter.cut_short(&here)
        {
            return self.settle_for(cost, index, None);
        }
        for goal in self.goals_in(area) {
            let goal = self.goals[goal];
            if let Some(walk) = filter.walk(area, at, goal.at)
                && let Some(cost) = filter.finish(&here, walk, goal)
            {
                self.settle_for(cost, index, Some(goal));
            }
        }
        let number = NonZeroU32::MIN.saturating_add(index);
        filter.each_link(area, |hop, link| {
            let is_done = matches!(&self.nodes[self.nodes_of(link.to)],
                [only] if only.stamp == self.stamp && only.closed);
            if !is_done
                && let Some((walk, exit)) = self.way_into(filter, link, at)
                && let Some(next) = filter.take(&here, walk, hop, link, exit)
            {
                self.offer(filter.mesh(), next, Some((number, hop)));
            }
        });
    }

    fn settle_for(&mut self, cost: f32, node: u32, goal: Option<Spot>) {
        if self.best.is_none_or(|best| cost < best.cost) {
            self.best = Some(Best { cost, node, goal });
        }
    }

    /// The walk from `entry` to a link, and where the link then comes out.
    fn way_into(
        &self,
        filter: &impl SearchFilter,
        link: &Link,
        entry: Vec3,
    ) -> Option<(Price, Vec3)> {
        let drift_in = |area| filter.mesh().areas[area].ground.drift;
        let toward = |aim: Vec3| {
            let (start, exit) = link.passage(aim);
            // In a drift, a goal can be made from only some of its area.
            let misses = drift_in(link.to) != Vec2::ZERO && {
                let goals = &self.goals[self.goals_in(link.to)];
                let is_missed = |goal: &Spot| filter.walk(link.to, exit, goal.at).is_none();
                !goals.is_empty() && goals.iter().all(is_missed)
            };
            Some((filter.walk(link.from, entry, start)?, exit)).filter(|_| !misses)
        };
        let drift = drift_in(link.from).extend(0.0);
        if drift == Vec3::ZERO {
            return toward(entry);
        }
        // The way across may have to slant downstream, or to line up with the goal.
        let slants = [entry, entry + 0.25 * drift, entry + drift];
        let aims = slants.into_iter().chain(self.aims.first().copied());
        (aims.filter_map(toward)).min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))
    }

    fn offer(&mut self, mesh: &Mesh, reached: Reached, from: Option<(NonZeroU32, Hop)>) {
        let area = reached.entry.area;
        let index = self.first_nodes[area.index()] + self.step_in(&mesh.areas[area], &reached);
        let known = &mut self.nodes[index as usize];
        if known.stamp != self.stamp || !known.closed && reached.cost < known.reached.cost {
            *known = Node {
                stamp: self.stamp,
                closed: false,
                reached,
                from,
            };
            let left = self.distance_left(mesh, reached.entry.at);
            self.open.push(Queued {
                cost: reached.cost + left / mesh.physics.max_speed,
                item: index,
            });
        }
    }

    fn step_in(&self, area: &Area, reached: &Reached) -> u32 {
        let step = if area.ground.harm > 0.0 && area.ground.drift == Vec2::ZERO {
            self.straight(reached.entry.at) / HARM_STEP
        } else if area.is(Traits::SUBMERGED) {
            reached.breath / BREATH_STEP
        } else if has_steps(area) {
            let along = |point: &Vec2| point.dot(area.ground.drift);
            let first = area.corners.iter().map(along).fold(f32::MAX, f32::min);
            let last = area.corners.iter().map(along).fold(f32::MIN, f32::max);
            STEPS as f32 * (along(&reached.entry.at.truncate()) - first) / (last - first)
        } else {
            0.0
        };
        (step as u32).min(STEPS - 1)
    }

    /// No more than the way to the nearest aim, which may be through a teleporter.
    fn distance_left(&self, mesh: &Mesh, from: Vec3) -> f32 {
        let straight = self.straight(from);
        if self.from_teleport >= straight {
            return straight;
        }
        let entrances = mesh.teleports.iter().map(|it| it.0.distance_squared(from));
        straight.min(entrances.fold(f32::INFINITY, f32::min).sqrt() + self.from_teleport)
    }

    fn straight(&self, from: Vec3) -> f32 {
        let distances = self.aims.iter().map(|aim| aim.distance(from));
        distances.reduce(f32::min).unwrap_or(0.0)
    }
}

fn has_steps(area: &Area) -> bool {
    area.is(Traits::SUBMERGED) || area.ground.drift != Vec2::ZERO || area.ground.harm > 0.0
}

#[cfg(test)]
impl<Hop> Search<Hop> {
    /// The nodes that its first search has been through, and the cost of the route.
    pub(super) fn effort(&self) -> (usize, f32) {
        let closed = self.nodes.iter().filter(|node| node.closed);
        (closed.count(), self.best.unwrap().cost)
    }
}
