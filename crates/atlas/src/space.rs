//! The map's solids and liquids, with every mover at home.

use glam::Vec3;
use racc_games::Physics;
use racc_map::{Contents, Hull, Hulls, Map, Root};
use racc_nav::Walls;
use racc_nav::grid::Grid;
use racc_nav::terrain::{Brush, Effect, Terrain};

pub struct Space {
    /// The world's own walls, and the same with brush entities.
    pub world: Walls,
    pub solids: Walls,
    hulls: Hulls,
    root: Root,
    pools: Vec<(Brush, Contents)>,
    pool_grid: Grid,
    pub has_liquid: bool,
}

impl Space {
    pub fn new(map: &Map, physics: Physics) -> Space {
        let terrain = Terrain::new(map, physics);
        let pools = terrain.volumes.iter();
        let pools: Vec<_> = pools
            .filter_map(|volume| match volume.effect {
                Effect::Liquid(contents) => Some((volume.brush, contents)),
                _ => None,
            })
            .collect();
        Space {
            pool_grid: Grid::new(pools.iter().map(|pool| pool.0.bounds).collect(), 256.0),
            world: Walls::of_world(map),
            solids: Walls::solid(&terrain),
            root: terrain.world.model.root(Hull::Point),
            has_liquid: terrain.has_liquid || !pools.is_empty(),
            pools,
            hulls: map.hulls.clone(),
        }
    }

    pub fn contents(&self, point: Vec3) -> Contents {
        let mut pool = None;
        self.pool_grid.each(point.into(), |index| {
            let holds = |(brush, _): &&(Brush, _)| brush.holds(&self.hulls, Hull::Point, point);
            pool = pool.or_else(|| Some(&self.pools[index]).filter(holds));
        });
        match (self.hulls.contents(self.root, point), pool) {
            (Contents::Empty, Some(&(_, contents))) => contents,
            (contents, _) => contents,
        }
    }
}
