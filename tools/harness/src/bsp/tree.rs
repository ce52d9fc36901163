//! Collision trees: what fills a point, and how far a line gets.
//!
//! A box moves through the map as a point moves through a tree that was grown by that box.

use std::ops::ControlFlow;

use glam::{Mat3, Vec3};
use racc_ffi::{CONTENTS_EMPTY, CONTENTS_SOLID, CONTENTS_TRANSLUCENT};

use crate::geometry::{Extents, rotation};

/// How far short of a plane a trace stops.
const STAND_OFF: f32 = 1.0 / 32.0;
/// Walks recurse. Real maps stay far below this.
const DEEPEST: u16 = 1024;

/// The shapes that can move against brushes, numbered as `TraceHull` numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BspHull {
    Point,
    Standing,
    Large,
    Ducked,
}

impl BspHull {
    pub(crate) fn bounds(self) -> Extents {
        let (across, up) = match self {
            Self::Point => (0.0, 0.0),
            Self::Standing => (16.0, 36.0),
            Self::Large => (32.0, 32.0),
            Self::Ducked => (16.0, 18.0),
        };
        Extents::around(Vec3::ZERO, Vec3::new(across, across, up))
    }

    /// An invalid number is a point.
    pub(crate) fn numbered(number: i32) -> Self {
        match number {
            1 => Self::Standing,
            2 => Self::Large,
            3 => Self::Ducked,
            _ => Self::Point,
        }
    }

    /// The hull that stands in for a box of any size, and its centre from the box's origin. The
    /// two share their lowest corner.
    pub(crate) fn fitting(body: Extents) -> (Self, Vec3) {
        let hull = match body.size() {
            size if size.x <= 8.0 => return (Self::Point, Vec3::ZERO),
            size if size.x > 36.0 => Self::Large,
            size if size.z > 36.0 => Self::Standing,
            _ => Self::Ducked,
        };
        (hull, body.min - hull.bounds().min)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BspTrace {
    /// It never left solid. The fraction may still be 1.
    pub all_solid: bool,
    pub start_solid: bool,
    pub in_open: bool,
    pub in_water: bool,
    pub fraction: f32,
    pub end: Vec3,
    pub normal: Vec3,
    pub plane_distance: f32,
    pub hit: Option<usize>,
    pub hit_group: i32,
}

impl BspTrace {
    pub(crate) fn unhindered(end: Vec3) -> Self {
        Self {
            all_solid: false,
            start_solid: false,
            in_open: false,
            in_water: false,
            fraction: 1.0,
            end,
            normal: Vec3::ZERO,
            plane_distance: 0.0,
            hit: None,
            hit_group: 0,
        }
    }

    pub fn is_clear(&self) -> bool {
        self.fraction == 1.0 && !self.start_solid && !self.all_solid
    }

    /// Takes the result for another obstacle if that is nearer, or encloses the start.
    pub(crate) fn merge(&mut self, other: Self) {
        if other.all_solid || other.start_solid || other.fraction < self.fraction {
            *self = Self {
                start_solid: self.start_solid || other.start_solid,
                ..other
            };
        }
    }
}

/// A plane, and what lies in front of it and behind: another node, or contents if negative.
#[derive(Clone, Copy, Debug)]
pub struct BspNode {
    normal: Vec3,
    distance: f32,
    pub children: [i32; 2],
}

impl BspNode {
    pub fn new(normal: Vec3, distance: f32) -> Self {
        Self {
            normal,
            distance,
            children: [CONTENTS_EMPTY; 2],
        }
    }

    pub fn with_children(self, children: [i32; 2]) -> Self {
        Self { children, ..self }
    }

    pub fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.distance
    }

    /// Whether any of a box is in front, and whether any is behind.
    pub fn sides(&self, bounds: Extents) -> [bool; 2] {
        let reach = self.normal.abs().dot(bounds.size()) / 2.0;
        let height = self.height(bounds.centre());
        [height + reach >= 0.0, height - reach < 0.0]
    }
}

/// The tree of a solid box, rooted at 0.
pub fn box_nodes(bounds: Extents) -> [BspNode; 6] {
    std::array::from_fn(|face| {
        let axis = face / 2;
        let inside = if face == 5 {
            CONTENTS_SOLID
        } else {
            face as i32 + 1
        };
        match face % 2 {
            0 => BspNode::new(Vec3::AXES[axis], bounds.max[axis])
                .with_children([CONTENTS_EMPTY, inside]),
            _ => BspNode::new(Vec3::AXES[axis], bounds.min[axis])
                .with_children([inside, CONTENTS_EMPTY]),
        }
    })
}

/// `None` if a walk from some node would be endless or too deep. Nodes may share children.
pub fn check_depth(nodes: &[BspNode]) -> Option<()> {
    fn height(nodes: &[BspNode], known: &mut [u16], node: i32, depth: u16) -> Option<u16> {
        let Ok(node) = usize::try_from(node) else {
            return Some(0);
        };
        if known[node] == 0 && depth < DEEPEST {
            let [front, back] = nodes[node].children;
            let front = height(nodes, known, front, depth + 1)?;
            known[node] = 1 + front.max(height(nodes, known, back, depth + 1)?);
        }
        Some(known[node]).filter(|height| (1..DEEPEST).contains(height))
    }
    let mut known = vec![0; nodes.len()];
    (0..nodes.len()).try_for_each(|node| height(nodes, &mut known, node as i32, 0).map(drop))
}

/// Where a tree stands in the world.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    origin: Vec3,
    turn: Option<Mat3>,
}

impl Placement {
    pub fn new(origin: Vec3, angles: Vec3) -> Self {
        Self {
            origin,
            turn: (angles != Vec3::ZERO).then(|| rotation(angles)),
        }
    }

    pub fn at(origin: Vec3) -> Self {
        Self { origin, turn: None }
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        let offset = point - self.origin;
        self.turn.map_or(offset, |turn| turn.transpose() * offset)
    }
}

/// When rounding leaves a stopped trace inside a wall, it backs off by this share of its last
/// stretch at a time. The engine's two kinds of trace differ in it.
#[derive(Clone, Copy)]
pub struct Retreat(f32);

impl Retreat {
    pub const SERVER: Self = Self(0.1);
    pub const MOVEMENT: Self = Self(0.05);
}

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    nodes: &'a [BspNode],
    root: i32,
}

impl<'a> Tree<'a> {
    pub fn new(nodes: &'a [BspNode], root: i32) -> Self {
        Self { nodes, root }
    }

    fn node(&self, index: i32) -> Option<&'a BspNode> {
        self.nodes.get(index as usize)
    }

    pub fn contents(self, point: Vec3) -> i32 {
        let mut at = self.root;
        while let Some(node) = self.node(at) {
            at = node.children[usize::from(node.height(point) < 0.0)];
        }
        at
    }

    /// Copies the nodes whose planes cut a box, and gives the root of the copy. Inside that box it
    /// answers as the whole tree does. `None` once `copy` is full, since nodes may share children.
    pub fn prune(self, bounds: Extents, copy: &mut Vec<BspNode>, room: usize) -> Option<i32> {
        let mut at = self.root;
        while let Some(node) = self.node(at) {
            let [is_in_front, is_behind] = node.sides(bounds);
            if is_in_front != is_behind {
                at = node.children[usize::from(is_behind)];
                continue;
            }
            let index = Some(copy.len()).filter(|&index| index < room)?;
            copy.push(*node);
            for (side, child) in node.children.into_iter().enumerate() {
                copy[index].children[side] =
                    Self::new(self.nodes, child).prune(bounds, copy, room)?;
            }
            return Some(index as i32);
        }
        Some(at)
    }

    pub fn is_solid(self, point: Vec3) -> bool {
        self.contents(point) == CONTENTS_SOLID
    }

    /// Follows a line given in the world's frame.
    pub fn trace(self, placement: &Placement, from: Vec3, to: Vec3, retreat: Retreat) -> BspTrace {
        let trace = BspTrace {
            all_solid: true,
            ..BspTrace::unhindered(to)
        };
        let mut walk = Walk {
            tree: self,
            retreat,
            entry: None,
            trace,
        };
        let start = Stop {
            point: placement.local(from),
            fraction: 0.0,
        };
        let end = Stop {
            point: placement.local(to),
            fraction: 1.0,
        };
        let _ = walk.cross(self.root, start, end);
        let mut trace = walk.trace;
        if trace.fraction != 1.0 {
            trace.end = from + (to - from) * trace.fraction;
            trace.normal = placement
                .turn
                .map_or(trace.normal, |turn| turn * trace.normal);
        }
        trace
    }
}

/// A point on the line, and its share of the whole.
#[derive(Clone, Copy)]
struct Stop {
    point: Vec3,
    fraction: f32,
}

impl Stop {
    fn toward(self, end: Self, share: f32) -> Self {
        Self {
            point: self.point + (end.point - self.point) * share,
            fraction: self.fraction + (end.fraction - self.fraction) * share,
        }
    }
}

/// Where a stretch of the line goes through a node's plane.
#[derive(Clone, Copy)]
struct Crossing<'a> {
    node: &'a BspNode,
    /// 1 from the front, and -1 from behind.
    facing: f32,
    start: Stop,
    end: Stop,
    share: f32,
}

struct Walk<'a> {
    tree: Tree<'a>,
    retreat: Retreat,
    /// How the line left the last leaf. `None` in the leaf where it starts.
    entry: Option<Crossing<'a>>,
    trace: BspTrace,
}

impl Walk<'_> {
    /// Visits the leaves along a stretch, nearest first, until it enters a solid one.
    fn cross(&mut self, mut at: i32, mut start: Stop, end: Stop) -> ControlFlow<()> {
        while let Some(node) = self.tree.node(at) {
            let (first, last) = (node.height(start.point), node.height(end.point));
            // With a branch for each side, the processor can guess its way ahead of the sums.
            let starts_behind = match (first < 0.0, last < 0.0) {
                (false, false) => {
                    at = node.children[0];
                    continue;
                }
                (true, true) => {
                    at = node.children[1];
                    continue;
                }
                (starts_behind, _) => starts_behind,
            };
            let facing = if starts_behind { -1.0 } else { 1.0 };
            let share = ((first - facing * STAND_OFF) / (first - last)).clamp(0.0, 1.0);
            let middle = start.toward(end, share);
            self.cross(node.children[usize::from(starts_behind)], start, middle)?;

            self.entry = Some(Crossing {
                node,
                facing,
                start,
                end,
                share,
            });
            (at, start) = (node.children[usize::from(!starts_behind)], middle);
        }
        if at == CONTENTS_SOLID
            && let Some(entry) = self.entry
        {
            self.stop_at(entry);
            return ControlFlow::Break(());
        }
        self.pass_through(at);
        ControlFlow::Continue(())
    }

    fn stop_at(&mut self, wall: Crossing) {
        if !self.trace.all_solid {
            self.trace.normal = wall.node.normal * wall.facing;
            self.trace.plane_distance = wall.node.distance * wall.facing;
            self.trace.fraction = self.last_free(wall.start, wall.end, wall.share).fraction;
        }
    }

    fn last_free(&self, start: Stop, end: Stop, mut share: f32) -> Stop {
        while share >= self.retreat.0 && self.tree.is_solid(start.toward(end, share).point) {
            share -= self.retreat.0;
        }
        start.toward(end, share)
    }

    fn pass_through(&mut self, contents: i32) {
        let trace = &mut self.trace;
        trace.all_solid &= contents == CONTENTS_SOLID;
        match contents {
            CONTENTS_SOLID => trace.start_solid = true,
            CONTENTS_EMPTY => trace.in_open = true,
            CONTENTS_TRANSLUCENT => {}
            _ => trace.in_water = true,
        }
    }
}
