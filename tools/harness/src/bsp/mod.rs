//! A compiled map: its collision hulls, visibility, surfaces and entities.

mod blocks;
mod entities;
mod lumps;
mod rooms;
mod tree;

use std::cell::OnceCell;

use glam::Vec3;

use self::blocks::Blocks;
pub use self::entities::Pairs;
pub use self::lumps::BspError;
use self::lumps::{BspLumps, Lump};
pub use self::rooms::Rooms;
pub use self::tree::{BspHull, BspNode, BspTrace, Placement, Retreat, Tree, box_nodes};
use crate::geometry::Extents;

/// The world, or a brush entity's shape.
#[derive(Debug)]
pub struct BspModel {
    /// One unit larger all round than the file says, as the engines make it.
    pub bounds: Extents,
    roots: [i32; 4],
}

#[derive(Debug)]
pub struct BspMap {
    /// The world comes first.
    pub models: Vec<BspModel>,
    pub entities: Vec<Pairs>,
    pub rooms: Rooms,
    point_nodes: Vec<BspNode>,
    box_nodes: Vec<BspNode>,
    /// The world's, for each hull.
    blocks: [OnceCell<Blocks>; 4],
}

impl BspMap {
    pub fn parse(file: &[u8]) -> Result<Self, BspError> {
        let lumps = BspLumps::new(file)?;
        let planes: Vec<_> = lumps
            .records(Lump::Planes)
            .map(|plane| BspNode::new(plane.vector(0), plane.float(12)))
            .collect();
        let rooms = Rooms::read(&lumps, &planes)?;
        let point_nodes = rooms.point_nodes();
        let box_nodes = read_box_nodes(&lumps, &planes)?;
        tree::check_depth(&point_nodes).ok_or(BspError::Tangled(Lump::Nodes))?;
        tree::check_depth(&box_nodes).ok_or(BspError::Tangled(Lump::Clipnodes))?;

        let mut models = Vec::new();
        for model in lumps.records(Lump::Models) {
            let mut roots = [36, 40, 44, 48].map(|at| model.int(at));
            Lump::Nodes.index(roots[0], point_nodes.len())?;
            for root in &mut roots[1..] {
                if models.is_empty() {
                    Lump::Clipnodes.index(*root, box_nodes.len())?;
                } else if *root >= box_nodes.len() as i32 {
                    // Some compilers mark an empty hull by pointing past the last node.
                    *root = racc_ffi::CONTENTS_EMPTY;
                }
            }
            let bounds = Extents::new(model.vector(0), model.vector(12)).grown(1.0);
            models.push(BspModel { bounds, roots });
        }
        Lump::Models.index(0, models.len())?;
        let entities = entities::parse(&lumps)?;
        Ok(Self {
            models,
            entities,
            rooms,
            point_nodes,
            box_nodes,
            blocks: Default::default(),
        })
    }

    /// Reads no more of a file than its entities.
    pub fn parse_entities(file: &[u8]) -> Result<Vec<Pairs>, BspError> {
        entities::parse(&BspLumps::new(file)?)
    }

    pub fn tree(&self, model: usize, hull: BspHull) -> Tree<'_> {
        self.subtree(hull, self.root(model, hull))
    }

    /// A tree that is quicker than the model's whole one, but good only between two points in the
    /// model's own frame.
    fn tree_between(&self, model: usize, hull: BspHull, from: Vec3, to: Vec3) -> Tree<'_> {
        let whole = self.tree(model, hull);
        if model != 0 {
            return whole;
        }
        self.blocks[hull as usize]
            .get_or_init(|| Blocks::new(self.models[0].bounds))
            .tree(whole, from, to)
    }

    /// What fills a point in the model's own frame.
    pub fn contents(&self, model: usize, hull: BspHull, point: Vec3) -> i32 {
        self.tree_between(model, hull, point, point).contents(point)
    }

    /// Follows a line, given in the world's frame, through a model.
    pub fn trace(
        &self,
        model: usize,
        hull: BspHull,
        placement: &Placement,
        from: Vec3,
        to: Vec3,
        retreat: Retreat,
    ) -> BspTrace {
        self.tree_between(model, hull, placement.local(from), placement.local(to))
            .trace(placement, from, to, retreat)
    }

    pub fn root(&self, model: usize, hull: BspHull) -> i32 {
        self.models[model].roots[hull as usize]
    }

    pub fn subtree(&self, hull: BspHull, root: i32) -> Tree<'_> {
        match hull {
            BspHull::Point => Tree::new(&self.point_nodes, root),
            _ => Tree::new(&self.box_nodes, root),
        }
    }

    /// The texture of the first surface of a model that a line crosses, in the model's own frame.
    pub fn texture(&self, model: usize, from: Vec3, to: Vec3) -> Option<&std::ffi::CStr> {
        self.rooms
            .texture(self.root(model, BspHull::Point), from, to)
    }
}

fn read_box_nodes(lumps: &BspLumps, planes: &[BspNode]) -> Result<Vec<BspNode>, BspError> {
    /// Large maps use the rest of the 16 bits for nodes.
    const LOWEST_CONTENTS: i16 = -16;
    let count = lumps.records(Lump::Clipnodes).len();
    let child = |stored: i16| match stored {
        LOWEST_CONTENTS..0 => Ok(i32::from(stored)),
        _ => Lump::Clipnodes
            .index(stored.cast_unsigned().into(), count)
            .map(|index| index as i32),
    };
    let nodes = lumps.records(Lump::Clipnodes).map(|node| {
        let plane = planes[Lump::Planes.index(node.int(0), planes.len())?];
        Ok(plane.with_children([child(node.short(4))?, child(node.short(6))?]))
    });
    nodes.collect()
}
