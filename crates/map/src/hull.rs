//! The map's trees, in which a player's box is a point: what is at a place, and what a move hits.

use std::sync::Arc;

use glam::Vec3;

/// A line through more nodes counts as blocked, so that no map can make one trace take long.
/// Lines through real maps meet under 200.
pub(super) const MOST_STEPS: u32 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Empty,
    Solid,
    Water,
    Slime,
    Lava,
}

impl Contents {
    pub fn from_code(code: i32) -> Contents {
        match code {
            -2 => Contents::Solid,
            -3 | -14..=-9 => Contents::Water,
            -4 => Contents::Slime,
            -5 => Contents::Lava,
            _ => Contents::Empty,
        }
    }

    pub fn is_liquid(self) -> bool {
        matches!(self, Contents::Water | Contents::Slime | Contents::Lava)
    }
}

/// The shapes that can be moved through a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hull {
    Point,
    Standing,
    Ducked,
}

impl Hull {
    /// From the middle of a player's box to its side.
    pub const HALF_WIDTH: f32 = 16.0;

    pub fn of_player(ducked: bool) -> Hull {
        if ducked { Hull::Ducked } else { Hull::Standing }
    }

    pub const fn height(self) -> f32 {
        match self {
            Hull::Point => 0.0,
            Hull::Standing => 72.0,
            Hull::Ducked => 36.0,
        }
    }

    /// From the box's centre to its corner.
    pub const fn half_size(self) -> Vec3 {
        match self {
            Hull::Point => Vec3::ZERO,
            _ => Vec3::new(Hull::HALF_WIDTH, Hull::HALF_WIDTH, self.height() / 2.0),
        }
    }

    /// The underside of the box whose centre is at `centre`.
    pub fn feet(self, centre: Vec3) -> Vec3 {
        centre - Vec3::Z * self.half_size().z
    }

    /// The centre of the box whose underside is at `feet`.
    pub fn centre(self, feet: Vec3) -> Vec3 {
        feet + Vec3::Z * self.half_size().z
    }
}

/// A tree, or a branch of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    Node(u32),
    Leaf(Contents),
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub normal: Vec3,
    pub distance: f32,
    /// In front of the plane, and behind it.
    pub children: [Root; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub min: Vec3,
    pub max: Vec3,
    pub(super) roots: [Root; 3],
}

impl Model {
    pub fn root(&self, hull: Hull) -> Root {
        self.roots[hull as usize]
    }
}

/// Where a move met something solid.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub fraction: f32,
    /// Zero if the move began in solid.
    pub normal: Vec3,
}

/// Clones share their nodes.
#[derive(Clone, Default)]
pub struct Hulls {
    nodes: Arc<[Node]>,
}

impl Hulls {
    pub(super) fn new(nodes: Vec<Node>) -> Hulls {
        Hulls {
            nodes: nodes.into(),
        }
    }

    pub fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    pub fn has_liquid(&self) -> bool {
        let liquid = |child: &Root| matches!(child, Root::Leaf(contents) if contents.is_liquid());
        self.nodes
            .iter()
            .flat_map(|node| &node.children)
            .any(liquid)
    }

    pub fn contents(&self, mut root: Root, point: Vec3) -> Contents {
        loop {
            match root {
                Root::Leaf(contents) => return contents,
                Root::Node(index) => {
                    let node = self.node(index);
                    root = node.children[usize::from(node.normal.dot(point) < node.distance)];
                }
            }
        }
    }

    /// The first solid between two points. The move stops just short of it, as in the engine.
    pub fn trace(&self, root: Root, from: Vec3, to: Vec3) -> Option<Impact> {
        const GAP: f32 = 1.0 / 32.0;
        let start = Impact {
            fraction: 0.0,
            normal: Vec3::ZERO,
        };
        let mut impact = self.first_solid(root, (from, to - from), start, 1.0, &mut 0)?;
        let closing = impact.normal.dot(from - to);
        if closing > 0.0 {
            impact.fraction = (impact.fraction - GAP / closing).max(0.0);
        }
        Some(impact)
    }

    /// Searches the part of a move that runs from the plane `entry` to the fraction `exit`.
    fn first_solid(
        &self,
        mut root: Root,
        (from, step): (Vec3, Vec3),
        mut entry: Impact,
        exit: f32,
        steps: &mut u32,
    ) -> Option<Impact> {
        loop {
            let node = match root {
                Root::Leaf(contents) => return (contents == Contents::Solid).then_some(entry),
                Root::Node(_) if *steps == MOST_STEPS => return Some(entry),
                Root::Node(index) => self.node(index),
            };
            *steps += 1;
            let (height, climb) = (node.normal.dot(from) - node.distance, node.normal.dot(step));
            let starts_behind = height + climb * entry.fraction < 0.0;
            root = node.children[usize::from(starts_behind)];
            if starts_behind != (height + climb * exit < 0.0) {
                let crossing = (-height / climb).max(entry.fraction).min(exit);
                if let Some(impact) = self.first_solid(root, (from, step), entry, crossing, steps) {
                    return Some(impact);
                }
                root = node.children[usize::from(!starts_behind)];
                let normal = if starts_behind {
                    -node.normal
                } else {
                    node.normal
                };
                entry = Impact {
                    fraction: crossing,
                    normal,
                };
            }
        }
    }
}
