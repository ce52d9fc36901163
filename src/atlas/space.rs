//! The map's solids and liquids, with every mover at home, for lines of sight and of flight.

use glam::Vec3;

use crate::map::{Contents, Hull, Hulls, Map};
use crate::navigation::terrain::{Brush, Effect, Poses, Terrain};
use crate::navigation::{Bounds, Physics};

pub struct Space {
    hulls: Hulls,
    world: Brush,
    solids: Vec<Brush>,
    pools: Vec<(Brush, Contents)>,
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
        Space {
            world: terrain.world,
            solids: at_home.map(|solid| solid.brush).collect(),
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
        let share = self.room(hull, from, to);
        let swept = Bounds::between(hull.centre(from), hull.centre(from.lerp(to, share)))
            .grown(hull.half_size());
        let near = (self.solids.iter()).filter(|solid| solid.bounds.touches(&swept));
        near.map(|solid| self.share(solid, hull, from, to))
            .fold(share, f32::min)
    }

    pub fn is_clear(&self, hull: Hull, from: Vec3, to: Vec3) -> bool {
        self.reach(hull, from, to) == 1.0
    }

    fn share(&self, brush: &Brush, hull: Hull, from: Vec3, to: Vec3) -> f32 {
        let impact = brush.trace(&self.hulls, hull, hull.centre(from), hull.centre(to));
        impact.map_or(1.0, |impact| impact.fraction)
    }

    pub fn contents(&self, point: Vec3) -> Contents {
        let pool = self.pools.iter().find(|(pool, _)| {
            pool.bounds.distance(point) == 0.0 && pool.holds(&self.hulls, Hull::Point, point)
        });
        let root = self.world.model.root(Hull::Point);
        match (self.hulls.contents(root, point), pool) {
            (Contents::Empty, Some(&(_, contents))) => contents,
            (contents, _) => contents,
        }
    }
}
