//! The world cut into blocks, each with a small tree of its own.
//!
//! Most traces are a player's, and a few units long. In the whole tree they would spend their time
//! on planes that are far away. The answers are the same to the last bit.

use std::cell::{Cell, OnceCell};

use glam::Vec3;

use super::tree::{BspNode, Tree};
use crate::geometry::Extents;

/// The side of a block, unless the world would then have more than `MOST_ACROSS`.
const LEAST_SIDE: f32 = 96.0;
const MOST_ACROSS: u32 = 64;
/// How far a line may reach out of the block that has its middle: half of a probe for an edge.
const OVERLAP: f32 = 18.0;
/// Rounding may put a point of a line just outside the box of its ends.
const SLACK: f32 = 1.0;
/// A block that needs more uses the whole tree.
const MOST_NODES: usize = 512;

#[derive(Debug)]
struct SmallTree {
    nodes: Vec<BspNode>,
    root: i32,
}

#[derive(Clone, Copy, Debug)]
struct Block {
    index: usize,
    /// With the overlap.
    bounds: Extents,
}

/// The blocks of one tree. Each is worked out when it is first needed.
#[derive(Debug)]
pub struct Blocks {
    corner: Vec3,
    side: f32,
    counts: [u32; 3],
    trees: Vec<OnceCell<Option<Box<SmallTree>>>>,
    /// The traces of one move nearly always share a block.
    last: Cell<Option<Block>>,
}

impl Blocks {
    pub fn new(world: Extents) -> Self {
        let side = LEAST_SIDE.max(world.size().max_element() / MOST_ACROSS as f32);
        let counts = (world.size() / side)
            .to_array()
            .map(|count| (count.ceil() as u32).clamp(1, MOST_ACROSS));
        Self {
            corner: world.min,
            side,
            counts,
            trees: (0..counts.iter().product::<u32>())
                .map(|_| OnceCell::new())
                .collect(),
            last: Cell::new(None),
        }
    }

    fn nearest(&self, point: Vec3) -> Block {
        let place = (point - self.corner) / self.side;
        let [x, y, z] = [0, 1, 2].map(|axis| (place[axis] as u32).min(self.counts[axis] - 1));
        let least = self.corner + Vec3::new(x as f32, y as f32, z as f32) * self.side;
        Block {
            index: ((z * self.counts[1] + y) * self.counts[0] + x) as usize,
            bounds: Extents::new(least, least + self.side).grown(OVERLAP),
        }
    }

    /// A tree that answers as `whole` does between two points. `whole` must always be the same.
    pub fn tree<'a>(&'a self, whole: Tree<'a>, from: Vec3, to: Vec3) -> Tree<'a> {
        let fits = |block: &Block| block.bounds.holds(from) && block.bounds.holds(to);
        let anew = || Some(self.nearest(from.midpoint(to))).filter(fits);
        let Some(block) = self.last.get().filter(fits).or_else(anew) else {
            return whole;
        };
        self.last.set(Some(block));
        let small = self.trees[block.index].get_or_init(|| {
            let mut nodes = Vec::new();
            let root = whole.prune(block.bounds.grown(SLACK), &mut nodes, MOST_NODES)?;
            Some(Box::new(SmallTree { nodes, root }))
        });
        small
            .as_ref()
            .map_or(whole, |small| Tree::new(&small.nodes, small.root))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_pcg::Pcg32;

    use super::*;
    use crate::bsp::{BspHull, BspMap, Placement, Retreat};
    use crate::our_map;

    #[test]
    fn a_block_answers_as_the_whole_tree_does() {
        let map = BspMap::parse(&std::fs::read(our_map("racc_arena")).unwrap()).unwrap();
        let world = map.models[0].bounds.grown(100.0);
        let mut chance = Pcg32::new(1, 0);
        let mut shares = || Vec3::from_array([(); 3].map(|()| chance.random()));
        for hull in (0..4).map(BspHull::numbered) {
            for _ in 0..20_000 {
                let from = world.min + world.size() * shares();
                let to = from + (shares() - 0.5) * 100.0;
                let [whole, small] = [map.tree(0, hull), map.tree_between(0, hull, from, to)]
                    .map(|tree| tree.trace(&Placement::at(Vec3::ZERO), from, to, Retreat::SERVER));
                assert_eq!(whole, small, "{hull:?} from {from} to {to}");
            }
        }
    }
}
