//! Reads the lumps that navigation needs, and checks every index in them.

use glam::Vec3;
use goldsrc_rs::bsp;
use goldsrc_rs::common::Vec3f;
use zerocopy::{FromBytes, Immutable, KnownLayout};

use super::MapError;
use super::hull::{Contents, Hulls, Model, Node, Root};

const LUMP_NAMES: [&str; bsp::BSP_LUMPS] = [
    "entities",
    "planes",
    "textures",
    "vertices",
    "visibility data",
    "nodes",
    "texture infos",
    "faces",
    "lighting data",
    "clipnodes",
    "leaves",
    "marksurfaces",
    "edges",
    "surfedges",
    "models",
];
const ENTITIES: usize = 0;
const PLANES: usize = 1;
pub const NODES: usize = 5;
const CLIPNODES: usize = 9;
pub const LEAVES: usize = 10;
pub const MODELS: usize = 14;

/// Real trees are under 200 deep. The limit bounds the stack of every walk through one.
const DEEPEST_TREE: u16 = 1024;
/// Engines hold maps to ±4096 or, at most, ±32768.
const FARTHEST: f32 = 131_072.0;

pub struct Lumps<'a>([&'a [u8]; bsp::BSP_LUMPS]);

impl<'a> Lumps<'a> {
    pub fn find(bytes: &'a [u8]) -> Result<Lumps<'a>, MapError> {
        match bytes.first_chunk::<4>() {
            Some([29 | 30, 0, 0, 0]) => {}
            Some(b"BSP2" | b"2PSB") => return Err(MapError::Unsupported("BSP2")),
            Some(b"IBSP") => return Err(MapError::Unsupported("Quake II or III")),
            Some(b"VBSP") => return Err(MapError::Unsupported("Source")),
            _ => return Err(MapError::NotBsp),
        }
        let truncated = |lump, needed| MapError::Truncated {
            lump,
            needed,
            size: bytes.len(),
        };
        let (header, _) = bsp::LevelHeader::ref_from_prefix(bytes)
            .map_err(|_| truncated("header fields", size_of::<bsp::LevelHeader>() as u64))?;
        let mut lumps = [&bytes[..0]; bsp::BSP_LUMPS];
        for ((lump, place), name) in lumps.iter_mut().zip(&header.lumps).zip(LUMP_NAMES) {
            let start = u64::from(place.offset.get());
            let end = start + u64::from(place.size.get());
            if end > start && end > bytes.len() as u64 {
                return Err(truncated(name, end));
            }
            *lump = bytes.get(start as usize..end as usize).unwrap_or_default();
        }
        // Blue Shift's maps have the first two lumps the other way round.
        let is_text = |lump: &[u8]| lump.windows(11).any(|word| word == b"\"classname\"");
        if !is_text(lumps[ENTITIES]) && is_text(lumps[PLANES]) {
            lumps.swap(ENTITIES, PLANES);
        }
        Ok(Lumps(lumps))
    }

    pub fn entity_text(&self) -> &'a [u8] {
        self.0[ENTITIES]
    }

    pub fn records<T: FromBytes + KnownLayout + Immutable>(
        &self,
        lump: usize,
    ) -> Result<&'a [T], MapError> {
        <[T]>::ref_from_bytes(self.0[lump]).map_err(|_| {
            MapError::Damaged(format!(
                "its {} end in the middle of a record",
                LUMP_NAMES[lump]
            ))
        })
    }

    /// The drawn tree and the clipping trees, as one list of nodes.
    pub fn geometry(&self) -> Result<(Hulls, Vec<Model>), MapError> {
        let trees = Trees {
            planes: self.records(PLANES)?,
            drawn: self.records(NODES)?,
            clipping: self.records(CLIPNODES)?,
            leaves: self.records(LEAVES)?,
        };
        let nodes = trees.nodes()?;
        check_depth(&nodes)?;
        let models: &[bsp::Model] = self.records(MODELS)?;
        if models.is_empty() {
            return Err(MapError::Damaged("it has no world model".into()));
        }
        let models = models
            .iter()
            .map(|model| trees.model(model))
            .collect::<Result<_, _>>()?;
        Ok((Hulls::new(nodes), models))
    }
}

struct Trees<'a> {
    planes: &'a [bsp::Plane],
    drawn: &'a [bsp::Node],
    clipping: &'a [bsp::ClipNode],
    leaves: &'a [bsp::Leaf],
}

impl Trees<'_> {
    fn nodes(&self) -> Result<Vec<Node>, MapError> {
        let drawn = self.drawn.iter().map(|node| {
            self.node(
                node.plane_id.get(),
                node.children
                    .map(|child| self.drawn_root(child.get().into())),
            )
        });
        let clipping = self.clipping.iter().map(|node| {
            // Newer compilers use the whole 16 bits, and keep only the top few values for contents.
            let widen = |child: i16| {
                if child < -16 {
                    i32::from(child.cast_unsigned())
                } else {
                    child.into()
                }
            };
            self.node(
                node.plane_id.get(),
                node.children
                    .map(|child| self.clipping_root(widen(child.get()))),
            )
        });
        drawn.chain(clipping).collect()
    }

    fn node(
        &self,
        plane: u32,
        [front, back]: [Result<Root, MapError>; 2],
    ) -> Result<Node, MapError> {
        let record = self
            .planes
            .get(plane as usize)
            .ok_or_else(|| missing("plane", plane.into()))?;
        let (normal, distance) = (vector(record.normal), record.distance.get());
        if !((normal.length() - 1.0).abs() < 0.01 && distance.abs() < 2.0 * FARTHEST) {
            return Err(MapError::Damaged(format!("plane {plane} is not a plane")));
        }
        Ok(Node {
            normal,
            distance,
            children: [front?, back?],
        })
    }

    fn drawn_root(&self, index: i32) -> Result<Root, MapError> {
        match usize::try_from(index) {
            Ok(node) if node < self.drawn.len() => Ok(Root::Node(node as u32)),
            Ok(_) => Err(missing("node", index.into())),
            Err(_) => {
                let leaf = self
                    .leaves
                    .get(!index as usize)
                    .ok_or_else(|| missing("leaf", (!index).into()))?;
                Ok(Root::Leaf(Contents::from_code(leaf.contents.get())))
            }
        }
    }

    fn clipping_root(&self, index: i32) -> Result<Root, MapError> {
        match usize::try_from(index) {
            Ok(node) if node < self.clipping.len() => {
                Ok(Root::Node((self.drawn.len() + node) as u32))
            }
            Ok(_) => Err(missing("clipnode", index.into())),
            Err(_) => Ok(Root::Leaf(Contents::from_code(index))),
        }
    }

    fn model(&self, model: &bsp::Model) -> Result<Model, MapError> {
        let [point, standing, _, ducked] = model.nodes.map(|head| head.get());
        // A model without clipping brushes may point just past the last clipnode.
        let clipping = |head: i32| match usize::try_from(head) {
            Ok(past) if past == self.clipping.len() => Ok(Root::Leaf(Contents::Empty)),
            _ => self.clipping_root(head),
        };
        let (a, b) = (vector(model.bounds.min), vector(model.bounds.max));
        if !(a.is_finite() && b.is_finite()) {
            return Err(MapError::Damaged("a model's bounds are not numbers".into()));
        }
        let limit = Vec3::splat(FARTHEST);
        Ok(Model {
            min: a.min(b).clamp(-limit, limit),
            max: a.max(b).clamp(-limit, limit),
            roots: [
                self.drawn_root(point)?,
                clipping(standing)?,
                clipping(ducked)?,
            ],
        })
    }
}

pub fn vector(raw: Vec3f) -> Vec3 {
    raw.map(|part| part.get()).into()
}

fn missing(what: &str, index: i64) -> MapError {
    MapError::Damaged(format!(
        "it refers to {what} {index}, which it does not have"
    ))
}

/// Nodes may be shared between parents, but not form a cycle, which shows as endless depth.
fn check_depth(nodes: &[Node]) -> Result<(), MapError> {
    let mut heights = vec![0_u16; nodes.len()];
    let mut path = Vec::new();
    for start in 0..nodes.len() {
        path.push(start);
        while let Some(&node) = path.last() {
            let below = nodes[node].children.map(|child| match child {
                Root::Node(index) => Some(index as usize),
                Root::Leaf(_) => None,
            });
            match below.iter().flatten().find(|&&child| heights[child] == 0) {
                Some(&child) => path.push(child),
                None => {
                    heights[node] = 1 + below
                        .iter()
                        .flatten()
                        .map(|&child| heights[child])
                        .max()
                        .unwrap_or(0);
                    path.pop();
                }
            }
            if path.len() > DEEPEST_TREE.into() || heights[node] > DEEPEST_TREE {
                return Err(MapError::Damaged(
                    "its nodes form a cycle, or a tree over 1,024 deep".into(),
                ));
            }
        }
    }
    Ok(())
}
