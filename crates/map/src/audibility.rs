//! Where a sound is sent: the engine's potentially audible set, worked out from the map's visibility data.

use glam::Vec3;
use goldsrc_rs::bsp;

use crate::bsp::{LEAVES, Lumps, MODELS, NODES};
use crate::{Hulls, MapError};

const VISIBILITY: usize = 4;
/// A node names its leaves in 15 bits.
const MOST_LEAVES: usize = 1 << 15;

/// The parts of a map that can be seen from a point.
#[derive(Default)]
pub struct AudibleSet {
    /// Where its row begins. `None` where the map does not say.
    row: Option<usize>,
    /// A bit for each leaf.
    leaves: Vec<u64>,
}

impl AudibleSet {
    /// Whether some place can be seen from both points, so that the engine sends a sound from one
    /// to a player at the other. True where the map does not say.
    pub fn meets(&self, other: &AudibleSet) -> bool {
        let mut words = self.leaves.iter().zip(&other.leaves);
        self.row.and(other.row).is_none() || words.any(|(own, other)| own & other != 0)
    }
}

pub struct Audibility {
    /// Of each drawn node. A negative one is the complement of a leaf's number.
    children: Vec<[i16; 2]>,
    root: i32,
    /// Where each leaf's row begins, if it has one.
    offsets: Vec<Option<usize>>,
    /// A bit for each leaf that can be seen, with runs of zero bytes counted.
    rows: Vec<u8>,
    row_bytes: usize,
}

impl Audibility {
    /// The lumps' geometry must have been checked.
    pub(super) fn read(lumps: &Lumps) -> Result<Audibility, MapError> {
        let (nodes, leaves): (&[bsp::Node], &[bsp::Leaf]) =
            (lumps.records(NODES)?, lumps.records(LEAVES)?);
        let (world, rows): (&bsp::Model, &[u8]) =
            (&lumps.records(MODELS)?[0], lumps.records(VISIBILITY)?);
        let offset = |leaf: &bsp::Leaf| {
            usize::try_from(leaf.vis_offset.get())
                .ok()
                .filter(|&at| at < rows.len())
        };
        Ok(Audibility {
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

    pub(super) fn place(&self, audible_set: &mut AudibleSet, hulls: &Hulls, point: Vec3) {
        let mut index = self.root;
        while let Ok(drawn) = u32::try_from(index) {
            let node = hulls.node(drawn);
            index = self.children[drawn as usize]
                [usize::from(node.normal.dot(point) < node.distance)]
            .into();
        }
        let row = self.offsets.get(!index as usize).copied().flatten();
        let is_new = std::mem::replace(&mut audible_set.row, row) != row;
        let Some(row) = row.filter(|_| is_new) else {
            return;
        };
        audible_set.leaves.clear();
        audible_set.leaves.resize(self.row_bytes.div_ceil(8), 0);
        let (mut packed, mut place) = (self.rows[row..].iter().copied(), 0);
        while let Some(bits) = packed.next().filter(|_| place < self.row_bytes) {
            audible_set.leaves[place / 8] |= u64::from(bits) << (place % 8 * 8);
            place += match bits {
                0 => packed.next().unwrap_or(1).max(1).into(),
                _ => 1,
            };
        }
    }
}
