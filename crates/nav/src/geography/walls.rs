//! The walls that never move, which whoever knows the map can picture without looking.

use glam::{Vec2, Vec3};
use racc_base::geometry::Bounds;
use racc_map::{Hull, Hulls, Map};

use super::SHOULDERS;
use crate::terrain::Brush;

/// Each line is tested against each of them. A map with more keeps its largest.
const MOST_BRUSHES: usize = 96;

#[derive(Default)]
pub struct Walls {
    hulls: Hulls,
    world: Option<Brush>,
    brushes: Vec<Brush>,
}

impl Walls {
    pub(super) fn new(map: &Map) -> Walls {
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
        brushes.truncate(MOST_BRUSHES);
        Walls {
            hulls: map.hulls.clone(),
            world: Some(Brush::new(&map.models[0], Vec3::ZERO, Vec3::ZERO)),
            brushes,
        }
    }

    /// The share of a line that is free.
    pub fn reach(&self, from: Vec3, to: Vec3) -> f32 {
        self.impacts(from, to).fold(1.0, f32::min)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.impacts(from, to).next().is_none()
    }

    fn impacts(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = f32> {
        let swept = Bounds::between(from, to);
        let near = self
            .brushes
            .iter()
            .filter(move |brush| brush.bounds.touches(&swept));
        (self.world.iter().chain(near)).filter_map(move |brush| {
            Some(brush.trace(&self.hulls, Hull::Point, from, to)?.fraction)
        })
    }

    /// Where a player whose feet are here looks from and is seen, under whatever ceiling there is.
    pub fn head_over(&self, feet: Vec3) -> Vec3 {
        let knees = feet + Vec3::Z * 18.0;
        let stands = self.is_clear(knees, feet + Vec3::Z * 70.0);
        feet + SHOULDERS * if stands { 1.0 } else { 0.5 }
    }

    /// The free distance in each of eight directions, at the height of the waist.
    pub(super) fn around(&self, feet: Vec3, farthest: f32) -> [f32; 8] {
        let waist = feet + Vec3::Z * 34.0;
        std::array::from_fn(|eighth| {
            let way = Vec2::from_angle(eighth as f32 * std::f32::consts::FRAC_PI_4) * farthest;
            self.reach(waist, waist + way.extend(0.0)) * farthest
        })
    }
}
