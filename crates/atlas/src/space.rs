//! The map's solids and liquids, with every mover at home, for lines of sight and of flight.

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_games::Physics;
use racc_map::{Contents, Hull, Hulls, Map};
use racc_nav::grid::Grid;
use racc_nav::terrain::{Brush, Effect, Poses, Terrain};

pub struct Space {
    hulls: Hulls,
    world: Brush,
    solids: Vec<Brush>,
    pools: Vec<(Brush, Contents)>,
    solid_grid: Grid,
    pool_grid: Grid,
    pub has_liquid: bool,
}

impl Space {
    pub fn new(map: Map, physics: Physics) -> Space {
        let terrain = Terrain::new(&map, physics);
        let at_home = (terrain.solids.iter()).filter(|solid| Poses::default().admits(solid.when));
        let pools = terrain.volumes.iter();
        let pools: Vec<_> = pools
            .filter_map(|volume| match volume.effect {
                Effect::Liquid(contents) => Some((volume.brush, contents)),
                _ => None,
            })
            .collect();
        let solids: Vec<_> = at_home.map(|solid| solid.brush).collect();
        Space {
            solid_grid: Grid::new(solids.iter().map(|solid| solid.bounds).collect(), 256.0),
            pool_grid: Grid::new(pools.iter().map(|pool| pool.0.bounds).collect(), 256.0),
            world: terrain.world,
            solids,
            has_liquid: terrain.has_liquid || !pools.is_empty(),
            pools,
            hulls: map.hulls,
        }
    }

    /// The share of a move of the feet that the world's own walls leave clear.
    pub fn room(&self, hull: Hull, from: Vec3, to: Vec3) -> f32 {
        self.share(&self.world, hull, from, to)
    }

    /// The same, with brush entities.
    pub fn reach(&self, hull: Hull, from: Vec3, to: Vec3) -> f32 {
        let mut share = self.room(hull, from, to);
        let swept = Bounds::between(hull.centre(from), hull.centre(from.lerp(to, share)))
            .grown(hull.half_size());
        self.solid_grid.each(swept, |index| {
            share = share.min(self.share(&self.solids[index], hull, from, to));
        });
        share
    }

    pub fn is_clear(&self, hull: Hull, from: Vec3, to: Vec3) -> bool {
        self.reach(hull, from, to) == 1.0
    }

    fn share(&self, brush: &Brush, hull: Hull, from: Vec3, to: Vec3) -> f32 {
        let impact = brush.trace(&self.hulls, hull, hull.centre(from), hull.centre(to));
        impact.map_or(1.0, |impact| impact.fraction)
    }

    pub fn contents(&self, point: Vec3) -> Contents {
        let mut pool = None;
        self.pool_grid.each(point.into(), |index| {
            let holds = |(brush, _): &&(Brush, _)| brush.holds(&self.hulls, Hull::Point, point);
            pool = pool.or_else(|| Some(&self.pools[index]).filter(holds));
        });
        let root = self.world.model.root(Hull::Point);
        match (self.hulls.contents(root, point), pool) {
            (Contents::Empty, Some(&(_, contents))) => contents,
            (contents, _) => contents,
        }
    }
}
