//! The line of `path_track` nodes that a track train follows, with its switches and signals.

use super::parts::*;

export_classes! {
    path_track => Blueprint::of(Node::new),
}

const CLOSED: i32 = 1;
const BRANCH_IS_BEHIND: i32 = 4;
const SWITCHED: i32 = 0x8000;

/// Bounds a walk round a ring of nodes that all lie at one point.
const MOST_NODES: usize = 1024;

struct Node {
    branch_name: String,
    next: Cell<Option<Ent>>,
    previous: Cell<Option<Ent>>,
    branch: Cell<Option<Ent>>,
}

impl Node {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.set_solid(SOLID_TRIGGER);
        me.set_size(Vec3::splat(-8.0), Vec3::splat(8.0));
        Self {
            branch_name: keys.text("altpath").into(),
            next: Cell::new(None),
            previous: Cell::new(None),
            branch: Cell::new(None),
        }
    }
}

impl GameClass for Node {
    fn activate(&self, me: Ent) {
        for (link, name) in [
            (&self.next, &me.target()),
            (&self.branch, &self.branch_name),
        ] {
            link.set(node_named(name));
            if let Some(follower) = link.get().and_then(Ent::class_as::<Self>)
                && !me.is_named(&follower.branch_name)
            {
                follower.previous.set(Some(me));
            }
        }
    }

    /// Throws the switch if there is one, and otherwise opens or closes the node.
    fn used(&self, me: Ent, signal: Signal) {
        let flag = self.branch.get().map_or(CLOSED, |_| SWITCHED);
        if signal.switch.flips(!me.has_spawnflag(flag)) {
            me.flip_spawnflag(flag);
        }
    }
}

pub fn node_named(name: &str) -> Option<Ent> {
    let first = Ent::named(name).next();
    first.filter(|ent| ent.class_as::<Node>().is_some())
}

/// The node after or before this one, as the switches now stand.
fn neighbour(of: Ent, forwards: bool) -> Option<Ent> {
    let node = of.class_as::<Node>()?;
    let diverted = of.has_spawnflag(SWITCHED) && of.has_spawnflag(BRANCH_IS_BEHIND) != forwards;
    let straight = if forwards { &node.next } else { &node.previous };
    node.branch.get().filter(|_| diverted).or(straight.get())
}

/// A point on the line, between `node` and the one after it.
#[derive(Clone, Copy)]
pub struct RailPoint {
    pub node: Ent,
    pub at: Vec3,
}

impl RailPoint {
    /// Where a train gets in `distance` (negative is backwards), and whether the line ended first.
    pub fn run(self, distance: f32) -> (Self, bool) {
        let (spot, left) = self.follow(distance, |node| !node.has_spawnflag(CLOSED));
        (spot, left > 0.0)
    }

    /// The point `distance` ahead, through closed nodes and straight on past the end of the line.
    pub fn look_ahead(self, distance: f32) -> Vec3 {
        let (end, left) = self.follow(distance, |_| true);
        let before = neighbour(end.node, false).unwrap_or(end.node);
        end.at + (end.node.origin() - before.origin()).normalize_or_zero() * left
    }

    /// Also returns the distance that there was no line for.
    fn follow(mut self, distance: f32, is_open: impl Fn(&Ent) -> bool) -> (Self, f32) {
        let forwards = distance >= 0.0;
        let mut left = distance.abs();
        for _ in 0..MOST_NODES {
            let onward = neighbour(self.node, forwards).filter(&is_open);
            let Some(mark) = (if forwards { onward } else { Some(self.node) }) else {
                break;
            };
            let gap = self.at.distance(mark.origin());
            if gap >= left {
                self.at = self.at.move_towards(mark.origin(), left);
                return (self, 0.0);
            }
            (self.at, left) = (mark.origin(), left - gap);
            let Some(onward) = onward else { break };
            self.node = onward;
        }
        (self, left)
    }
}
