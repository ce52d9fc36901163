//! Lines of sight and of flight over the map at rest, with every mover at home.

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_map::{Hull, Hulls, LineOfSight, Map};

use crate::grid::Grid;
use crate::terrain::{Brush, Poses, Terrain};

/// Up to this many are quicker to go through than to look up. [`Walls::opaque`] keeps no more.
const FEW_BRUSHES: usize = 96;

/// The world, and a choice of its brush entities.
#[derive(Default)]
pub struct Walls {
    hulls: Hulls,
    world: Option<Brush>,
    brushes: Vec<Brush>,
    grid: Grid,
}

impl Walls {
    /// With no brush entities.
    pub fn of_world(map: &Map) -> Walls {
        Walls::with(map, Vec::new())
    }

    /// With all that stop a player.
    pub fn solid(terrain: &Terrain) -> Walls {
        let at_home = (terrain.solids.iter()).filter(|solid| Poses::default().admits(solid.when));
        Walls::with(terrain.map, at_home.map(|solid| solid.brush).collect())
    }

    /// With the largest that never move and hide what is behind them, which whoever knows the map
    /// can picture without looking.
    pub(crate) fn opaque(map: &Map) -> Walls {
        let opaque = map.entities.iter().filter(|entity| {
            entity.class() == "func_wall"
                && entity.in_deathmatch()
                && entity.number("rendermode") == 0.0
        });
        let mut brushes: Vec<Brush> = opaque
            .filter_map(|entity| {
                Some(Brush::new(
                    map.model_of(entity)?.1,
                    entity.origin(),
                    Vec3::ZERO,
                ))
            })
            .filter(|brush| {
                brush.bounds.size().z >= 32.0
                    || brush.bounds.size().truncate().min_element() >= 64.0
            })
            .collect();
        brushes.sort_by(|a, b| {
            b.bounds
                .size()
                .length()
                .total_cmp(&a.bounds.size().length())
        });
        brushes.truncate(FEW_BRUSHES);
        Walls::with(map, brushes)
    }

    fn with(map: &Map, brushes: Vec<Brush>) -> Walls {
        let cell = if brushes.len() > FEW_BRUSHES {
            256.0
        } else {
            f32::MAX
        };
        Walls {
            hulls: map.hulls.clone(),
            world: Some(Brush::new(&map.models[0], Vec3::ZERO, Vec3::ZERO)),
            grid: Grid::new(brushes.iter().map(|brush| brush.bounds).collect(), cell),
            brushes,
        }
    }

    /// As a box meets them. The lines are those of its feet.
    pub fn for_hull(&self, hull: Hull) -> impl LineOfSight {
        HullWalls { walls: self, hull }
    }
}

impl LineOfSight for Walls {
    fn reach(&self, from: Vec3, to: Vec3) -> f32 {
        self.for_hull(Hull::Point).reach(from, to)
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.for_hull(Hull::Point).is_clear(from, to)
    }
}

struct HullWalls<'a> {
    walls: &'a Walls,
    hull: Hull,
}

impl HullWalls<'_> {
    /// Looks no further once the free share is under `enough`.
    fn trace(&self, from: Vec3, to: Vec3, enough: f32) -> f32 {
        let (walls, hull) = (self.walls, self.hull);
        let (from, to) = (hull.centre(from), hull.centre(to));
        let free = |brush: &Brush| {
            let impact = brush.trace(&walls.hulls, hull, from, to);
            impact.map_or(1.0, |impact| impact.fraction)
        };
        let mut share = walls.world.as_ref().map_or(1.0, free);
        if share >= enough {
            let swept = Bounds::between(from, from.lerp(to, share)).grown(hull.half_size());
            walls.grid.each(swept, |index| {
                if share >= enough {
                    share = share.min(free(&walls.brushes[index]));
                }
            });
        }
        share
    }
}

impl LineOfSight for HullWalls<'_> {
    fn reach(&self, from: Vec3, to: Vec3) -> f32 {
        self.trace(from, to, 0.0)
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.trace(from, to, 1.0) == 1.0
    }
}
