//! Reads the lumps that navigation needs, and checks every index in them.

use glam::Vec3;
use goldsrc_rs::bsp;
use goldsrc_rs::common::Vec3f;
use racc_base::limits::InputLimit;
use zerocopy::little_endian::I32;
use zerocopy::{FromBytes, Immutable, KnownLayout};

use crate::hull::{Contents, Hull, Hulls, Model, Node, Root};
use crate::{MapError, check_count};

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
/// Compilers merge branches that are alike. Unmerged, a tree may have this many times as many nodes
/// as the whole map has. Without a limit, a few dozen nodes could make a walk last for ever.
const MOST_SHARING: usize = 8;
/// Of clipnodes, and twice that of drawn nodes. Xash3D's own limits are half of these.
const MOST_NODES: usize = 1 << 20;
/// Entities name them in 16 bits.
const MOST_MODELS: usize = 1 << 16;
/// Engines hold maps to ±4096 or, at most, ±32768.
const FARTHEST: f32 = 131_072.0;

pub struct Lumps<'a> {
    lumps: [&'a [u8]; bsp::BSP_LUMPS],
    /// What follows `XASH` in the second header of a map in Xash3D's BSP30ext format.
    extension: Option<&'a [u8]>,
}

impl<'a> Lumps<'a> {
    pub fn find(bytes: &'a [u8]) -> Result<Lumps<'a>, MapError> {
        InputLimit::MAP.admit(bytes.len())?;
        match bytes.first_chunk::<4>() {
            Some([29 | 30, 0, 0, 0]) => {}
            Some([31, 0, 0, 0]) => return Err(MapError::Unsupported("BSP31")),
            Some(b"BSP2") => return Err(MapError::Unsupported("BSP2")),
            Some(b"2PSB") => return Err(MapError::Unsupported("2PSB")),
            Some(b"IBSP") => return Err(MapError::Unsupported("Quake II or III")),
            Some(b"VBSP") => return Err(MapError::Unsupported("Source")),
            _ => return Err(MapError::NotBsp),
        }
        let truncated = |lump, needed| MapError::Truncated {
            lump,
            needed,
            size: bytes.len(),
        };
        let (header, rest) = bsp::LevelHeader::ref_from_prefix(bytes)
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
        let extension = rest.strip_prefix(b"XASH").filter(|_| bytes[0] == 30);
        Ok(Lumps { lumps, extension })
    }

    pub fn is_extended(&self) -> bool {
        self.extension.is_some()
    }

    /// Whether BSP30ext's second lump is there, which gives faces their own sizes of luxel.
    pub fn has_face_infos(&self) -> bool {
        let size = self.extension.and_then(|header| header.get(16..20));
        size.is_some_and(|size| size != [0; 4])
    }

    pub fn entity_text(&self) -> &'a [u8] {
        self.lumps[ENTITIES]
    }

    pub fn records<T: FromBytes + KnownLayout + Immutable>(
        &self,
        lump: usize,
    ) -> Result<&'a [T], MapError> {
        <[T]>::ref_from_bytes(self.lumps[lump]).map_err(|_| {
            MapError::Damaged(format!(
                "its {} end in the middle of a record",
                LUMP_NAMES[lump]
            ))
        })
    }

    /// Each one's plane and children.
    fn clipnodes(&self) -> Result<Vec<(u32, [i32; 2])>, MapError> {
        let (size, narrow) = (self.lumps[CLIPNODES].len(), size_of::<bsp::ClipNode>());
        // BSP30ext does not say when it has children of 32 bits. This is the engine's guess.
        if self.is_extended() && (!size.is_multiple_of(narrow) || size / 12 >= 32_767) {
            let records: &[[I32; 3]] = self.records(CLIPNODES)?;
            check_count(records.len(), MOST_NODES, "clipnodes")?;
            let fields = records.iter().map(|record| record.map(I32::get));
            let nodes = fields.map(|[plane, front, back]| (plane.cast_unsigned(), [front, back]));
            return Ok(nodes.collect());
        }
        // Newer compilers use the whole 16 bits, and keep only the top few values for contents.
        let widen = |child: i16| match child {
            ..-16 => i32::from(child.cast_unsigned()),
            _ => child.into(),
        };
        let records: &[bsp::ClipNode] = self.records(CLIPNODES)?;
        check_count(records.len(), MOST_NODES, "clipnodes")?;
        let nodes = records.iter().map(|node| {
            let children = node.children.map(|child| widen(child.get()));
            (node.plane_id.get(), children)
        });
        Ok(nodes.collect())
    }

    /// The drawn tree and the clipping trees, as one list of nodes.
    pub fn geometry(&self) -> Result<(Hulls, Vec<Model>), MapError> {
        let trees = Trees {
            planes: self.records(PLANES)?,
            drawn: self.records(NODES)?,
            clipping: self.clipnodes()?,
            leaves: self.records(LEAVES)?,
            is_extended: self.is_extended(),
        };
        let models: &[bsp::Model] = self.records(MODELS)?;
        check_count(trees.drawn.len(), MOST_NODES / 2, "nodes")?;
        check_count(models.len(), MOST_MODELS, "models")?;
        let mut nodes = trees.nodes()?;
        check_shape(&nodes)?;
        if models.is_empty() {
            return Err(MapError::Damaged("it has no world model".into()));
        }
        let has_ducked_hull = models.iter().any(|model| model.nodes[3].get() != 0);
        let models = models.iter().map(|model| trees.model(model));
        let mut models: Vec<_> = models.collect::<Result<_, _>>()?;
        if !has_ducked_hull {
            make_ducked_hulls(&mut nodes, trees.drawn.len(), &mut models);
        }
        Ok((Hulls::new(nodes), models))
    }
}

/// Quake's maps have none, and engines move a ducked player through the standing hull. So he gets a
/// copy of that, lowered to keep his feet on the same floors.
fn make_ducked_hulls(nodes: &mut Vec<Node>, first_clipnode: usize, models: &mut [Model]) {
    let lower = Hull::Standing.half_size().z - Hull::Ducked.half_size().z;
    let (count, first_copy) = (nodes.len() - first_clipnode, nodes.len());
    let copy_of = |root: Root| match root {
        Root::Node(index) => Root::Node(index + count as u32),
        leaf => leaf,
    };
    nodes.extend_from_within(first_clipnode..);
    for node in &mut nodes[first_copy..] {
        node.distance -= lower * node.normal.z;
        node.children = node.children.map(copy_of);
    }
    for model in models {
        model.roots[Hull::Ducked as usize] = copy_of(model.root(Hull::Standing));
    }
}

struct Trees<'a> {
    planes: &'a [bsp::Plane],
    drawn: &'a [bsp::Node],
    clipping: Vec<(u32, [i32; 2])>,
    leaves: &'a [bsp::Leaf],
    is_extended: bool,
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
        let clipping = self.clipping.iter().map(|&(plane, children)| {
            self.node(plane, children.map(|child| self.clipping_root(child)))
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
        let ducked = match ducked {
            // In BSP30ext, this marks a hull that was left out.
            0 if self.is_extended => Root::Leaf(Contents::Empty),
            head => clipping(head)?,
        };
        let (a, b) = (vector(model.bounds.min), vector(model.bounds.max));
        if !(a.is_finite() && b.is_finite()) {
            return Err(MapError::Damaged("a model's bounds are not numbers".into()));
        }
        let limit = Vec3::splat(FARTHEST);
        Ok(Model {
            min: a.min(b).clamp(-limit, limit),
            max: a.max(b).clamp(-limit, limit),
            roots: [self.drawn_root(point)?, clipping(standing)?, ducked],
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
fn check_shape(nodes: &[Node]) -> Result<(), MapError> {
    let damaged = |cause: &str| Err(MapError::Damaged(cause.into()));
    // Of the tree under each node, once it is known: its height, and its nodes if none were shared.
    let mut shapes = vec![(0_u16, 0_usize); nodes.len()];
    let mut path = Vec::new();
    for start in 0..nodes.len() {
        path.push(start);
        while let Some(&node) = path.last() {
            let below = nodes[node].children.map(|child| match child {
                Root::Node(index) => Some(index as usize),
                Root::Leaf(_) => None,
            });
            match below.iter().flatten().find(|&&child| shapes[child].0 == 0) {
                Some(&child) => path.push(child),
                None => {
                    let [front, back] = below.map(|child| child.map_or((0, 0), |it| shapes[it]));
                    shapes[node] = (1 + front.0.max(back.0), 1 + front.1 + back.1);
                    path.pop();
                }
            }
            let (height, size) = shapes[node];
            if path.len() > DEEPEST_TREE.into() || height > DEEPEST_TREE {
                return damaged("its nodes form a cycle, or a tree over 1,024 deep");
            } else if size > MOST_SHARING * nodes.len() {
                return damaged(
                    "a tree shares its branches so often that it is 8 times the size of the map",
                );
            }
        }
    }
    Ok(())
}
