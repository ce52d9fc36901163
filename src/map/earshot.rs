//! Where a sound is sent: the engine's potentially audible set, worked out from the map's visibility data.

use std::cmp::Ordering;

use glam::Vec3;
use goldsrc_rs::bsp;

use super::bsp::{LEAVES, Lumps, MODELS, NODES};
use super::{Hulls, MapError};

const VISIBILITY: usize = 4;
/// A node names its leaves in 15 bits.
const MOST_LEAVES: usize = 1 << 15;

pub struct Earshot {
    /// Of each drawn node. A negative one is the complement of a leaf's number.
    children: Vec<[i16; 2]>,
    root: i32,
    /// Where each leaf's row begins, if it has one.
    offsets: Vec<Option<usize>>,
    /// A bit for each leaf that can be seen, with runs of zero bytes counted.
    rows: Vec<u8>,
    row_bytes: usize,
}

impl Earshot {
    /// The lumps' geometry must have been checked.
    pub(super) fn read(lumps: &Lumps) -> Result<Earshot, MapError> {
        let (nodes, leaves): (&[bsp::Node], &[bsp::Leaf]) =
            (lumps.records(NODES)?, lumps.records(LEAVES)?);
        let (world, rows): (&bsp::Model, &[u8]) =
            (&lumps.records(MODELS)?[0], lumps.records(VISIBILITY)?);
        let offset = |leaf: &bsp::Leaf| {
            usize::try_from(leaf.vis_offset.get())
                .ok()
                .filter(|&at| at < rows.len())
        };
        Ok(Earshot {
            children: nodes
                .iter()
                .map(|node| node.children.map(|child| child.get()))
                .collect(),
            root: world.nodes[0].get(),
            // The first leaf stands for all that is solid.
            offsets: [None]
                .into_iter()
                .chain(leaves.iter().take(MOST_LEAVES).skip(1).map(offset))
                .collect(),
            rows: rows.to_vec(),
            row_bytes: (world.vis_leafs.get() as usize)
                .min(leaves.len().min(MOST_LEAVES))
                .div_ceil(8),
        })
    }

    /// Whether some place can be seen from both points. True where the map does not say.
    pub(super) fn joins(&self, hulls: &Hulls, one: Vec3, other: Vec3) -> bool {
        let Some((mut one, mut other)) = self.row(hulls, one).zip(self.row(hulls, other)) else {
            return true;
        };
        let (mut this, mut that) = (one.next(), other.next());
        while let Some((a, b)) = this.zip(that) {
            match a.0.cmp(&b.0) {
                Ordering::Equal if a.1 & b.1 != 0 => return true,
                Ordering::Equal | Ordering::Less => this = one.next(),
                Ordering::Greater => that = other.next(),
            }
        }
        false
    }

    /// The bytes that are not zero, each with its place.
    fn row(&self, hulls: &Hulls, point: Vec3) -> Option<impl Iterator<Item = (usize, u8)>> {
        let mut index = self.root;
        while let Ok(drawn) = u32::try_from(index) {
            let node = hulls.node(drawn);
            index = self.children[drawn as usize]
                [usize::from(node.normal.dot(point) < node.distance)]
            .into();
        }
        let mut packed = self.rows[(*self.offsets.get(!index as usize)?)?..]
            .iter()
            .copied();
        let (mut place, end) = (0, self.row_bytes);
        Some(std::iter::from_fn(move || {
            while place < end {
                match packed.next()? {
                    0 => place += usize::from(packed.next()?.max(1)),
                    bits => {
                        place += 1;
                        return Some((place - 1, bits));
                    }
                }
            }
            None
        }))
    }
}
