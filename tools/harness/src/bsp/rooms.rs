//! The drawn half of a map: its leaves, what each can see, and the textures on its surfaces.

use std::ffi::{CStr, CString};

use glam::{Vec2, Vec3, Vec4};

use super::lumps::{BspError, BspLumps, Lump, LumpRecord};
use super::tree::BspNode;
use crate::geometry::Extents;

#[derive(Debug)]
struct Leaf {
    contents: i32,
    /// Where its row of the visibility lump starts.
    row: Option<usize>,
}

#[derive(Debug)]
struct Surface {
    texture: CString,
    axes: [Vec4; 2],
    /// The corners of its lightmap, in texels.
    least: Vec2,
    most: Vec2,
}

impl Surface {
    fn read(lumps: &BspLumps, face: LumpRecord) -> Result<Self, BspError> {
        let info = lumps.record(Lump::Texinfo, face.unsigned_short(10))?;
        let mut surface = Self {
            texture: texture_name(lumps.bytes(Lump::Textures), info.int(32)).unwrap_or_default(),
            axes: [0, 16].map(|at| info.vector(at).extend(info.float(at + 12))),
            least: Vec2::INFINITY,
            most: Vec2::NEG_INFINITY,
        };
        for corner in 0..face.unsigned_short(8) {
            let edge = lumps
                .record(Lump::Surfedges, face.int(4).saturating_add(corner))?
                .int(0);
            let ends = lumps.record(Lump::Edges, edge.saturating_abs())?;
            let vertex = ends.unsigned_short(if edge < 0 { 2 } else { 0 });
            let cell = surface.texel(lumps.record(Lump::Vertices, vertex)?.vector(0)) / 16.0;
            surface.least = surface.least.min(cell.floor() * 16.0);
            surface.most = surface.most.max(cell.ceil() * 16.0);
        }
        Ok(surface)
    }

    fn texel(&self, point: Vec3) -> Vec2 {
        self.axes.map(|axis| axis.dot(point.extend(1.0))).into()
    }

    fn covers(&self, point: Vec3) -> bool {
        let texel = self.texel(point);
        texel.cmpge(self.least).all() && texel.cmple(self.most).all()
    }
}

/// Real maps have holes in their list of textures.
fn texture_name(lump: &[u8], index: i32) -> Option<CString> {
    let entry = lump
        .get(4..)?
        .chunks_exact(4)
        .nth(usize::try_from(index).ok()?)?;
    let name = lump
        .get(usize::try_from(LumpRecord(entry).int(0)).ok()?..)?
        .get(..16)?;
    CString::new(name.split(|&byte| byte == 0).next()?).ok()
}

/// A set of leaves has bit n for leaf n + 1. Leaf 0 is the solid outside.
#[derive(Debug)]
pub struct Rooms {
    /// A negative child c is leaf -1 - c.
    nodes: Vec<BspNode>,
    /// The surfaces that lie in each node's plane.
    surfaces: Vec<Vec<Surface>>,
    leaves: Vec<Leaf>,
    visibility: Vec<u8>,
    /// How many leaves the rows of `visibility` cover. The rest belong to brush entities.
    world_leaves: usize,
}

impl Rooms {
    pub(super) fn read(lumps: &BspLumps, planes: &[BspNode]) -> Result<Self, BspError> {
        let leaves: Vec<_> = lumps
            .records(Lump::Leaves)
            .map(|leaf| Leaf {
                contents: leaf.int(0).min(-1),
                row: leaf.int(4).try_into().ok(),
            })
            .collect();
        let (mut nodes, mut surfaces) = (Vec::new(), Vec::new());
        for node in lumps.records(Lump::Nodes) {
            let children = [4, 6].map(|at| i32::from(node.short(at)));
            for child in children {
                match child {
                    0.. => lumps.record(Lump::Nodes, child)?,
                    _ => lumps.record(Lump::Leaves, -1 - child)?,
                };
            }
            nodes.push(
                planes[Lump::Planes.index(node.int(0), planes.len())?].with_children(children),
            );
            let first = node.unsigned_short(20);
            let faces = (first..first + node.unsigned_short(22))
                .map(|face| Surface::read(lumps, lumps.record(Lump::Faces, face)?));
            surfaces.push(faces.collect::<Result<_, _>>()?);
        }
        let world_leaves = usize::try_from(lumps.record(Lump::Models, 0)?.int(52)).unwrap_or(0);
        Ok(Self {
            nodes,
            surfaces,
            world_leaves: world_leaves.min(leaves.len().saturating_sub(1)),
            leaves,
            visibility: lumps.bytes(Lump::Visibility).into(),
        })
    }

    /// The nodes, with each leaf replaced by its contents.
    pub(super) fn point_nodes(&self) -> Vec<BspNode> {
        let filled = |child: i32| match child {
            0.. => child,
            _ => self.leaves[!child as usize].contents,
        };
        self.nodes
            .iter()
            .map(|node| node.with_children(node.children.map(filled)))
            .collect()
    }

    pub(super) fn texture(&self, at: i32, from: Vec3, to: Vec3) -> Option<&CStr> {
        let node = self.nodes.get(at as usize)?;
        let (first, last) = (node.height(from), node.height(to));
        let [near, far] = [first, last].map(|height| node.children[usize::from(height < 0.0)]);
        if (first < 0.0) == (last < 0.0) {
            return self.texture(near, from, to);
        }
        let crossing = from.lerp(to, first / (first - last));
        let here = || {
            self.surfaces[at as usize]
                .iter()
                .find(|surface| surface.covers(crossing))
        };
        self.texture(near, from, crossing)
            .or_else(|| Some(&here()?.texture))
            .or_else(|| self.texture(far, crossing, to))
    }

    /// The bits of the world's leaves that a box reaches.
    fn bits_within(&self, bounds: Extents) -> Vec<usize> {
        let (mut bits, mut pending) = (Vec::new(), vec![0]);
        while let Some(at) = pending.pop() {
            match self.nodes.get(at as usize) {
                Some(node) => {
                    let children = node.children.into_iter().zip(node.sides(bounds));
                    pending
                        .extend(children.filter_map(|(child, reached)| reached.then_some(child)));
                }
                None => bits.extend(
                    (!at as usize)
                        .checked_sub(1)
                        .filter(|&bit| bit < self.world_leaves),
                ),
            }
        }
        bits
    }

    pub fn set_bytes(&self) -> usize {
        self.world_leaves.div_ceil(8)
    }

    fn seen_from(&self, bits: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let mut set = vec![0; self.set_bytes()];
        for bit in bits {
            let row = self.leaves[bit + 1]
                .row
                .and_then(|start| self.visibility.get(start..));
            let Some(row) = row.filter(|row| !row.is_empty()) else {
                return vec![0xFF; set.len()];
            };
            let (mut packed, mut at) = (row.iter(), 0);
            while let (Some(byte), Some(&more)) = (set.get_mut(at), packed.next()) {
                *byte |= more;
                at += if more == 0 {
                    packed.next().copied().unwrap_or(1).into()
                } else {
                    1
                };
            }
        }
        set
    }

    /// The leaves that may be seen from within 8 units of a point.
    pub fn visible_set(&self, point: Vec3) -> Vec<u8> {
        self.seen_from(self.bits_within(Extents::spanning(point, point).grown(8.0)))
    }

    /// The leaves that may be seen from any of the visible ones.
    pub fn audible_set(&self, point: Vec3) -> Vec<u8> {
        let visible = self.visible_set(point);
        self.seen_from((0..self.world_leaves).filter(|&bit| has_bit(&visible, bit)))
    }

    pub fn is_in_set(&self, bounds: Extents, set: &[u8]) -> bool {
        self.bits_within(bounds)
            .into_iter()
            .any(|bit| has_bit(set, bit))
    }
}

fn has_bit(set: &[u8], bit: usize) -> bool {
    set.get(bit / 8)
        .is_some_and(|byte| byte >> (bit % 8) & 1 != 0)
}
