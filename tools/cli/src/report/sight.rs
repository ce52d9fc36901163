//! What can be seen from where, by the map's walls alone. It needs no atlas.

use glam::Vec3;
use racc_atlas::Cell;
use racc_games::physics::eyes;
use racc_map::{LineOfSight, Map};
use racc_nav::Walls;
use serde::Serialize;

use super::floors::{Floors, Pin};
use super::spots::Heat;
use crate::mesh::picture::storeys::samples;

/// About so many places on the ground are looked at, and so many of them are looked from.
const PLACES: f32 = 4000.0;
const LOOKOUTS: usize = 200;
const MOST_LINES: usize = 24;
/// Lines whose ends are both this near to another's add nothing to it.
const ALIKE: f32 = 320.0;

pub struct Sightline {
    walls: Walls,
    spacing: f32,
    /// Each with its floor, and its column and row.
    places: Vec<(Vec3, usize, [i32; 2])>,
    lookouts: Vec<Vec3>,
}

#[derive(Serialize)]
pub struct Sightlines {
    /// The percentage of the ground from which each place is seen.
    exposure: Heat,
    longest: Vec<[Pin; 2]>,
}

impl Sightline {
    pub fn new(map: &Map, floors: &Floors) -> Sightline {
        let ground: f32 = floors.ground.iter().map(|area| area.size()).sum();
        let widest = floors.frame.size().truncate().max_element();
        let spacing = (ground / PLACES).sqrt().max(widest / 500.0);
        let spacing = spacing.max(Cell::SIZE).round();
        let places: Vec<_> = samples(&floors.ground, spacing)
            .map(|(cell, at, area)| (at, floors.at_height(area.centre.z), cell))
            .collect();
        // Steps of the golden ratio fall evenly over the list, and in step with none of its rows.
        let spread = |turn| (turn as f64 * 0.618_033_989).fract() * places.len() as f64;
        let turns = 0..LOOKOUTS.min(places.len());
        Sightline {
            walls: Walls::of_world(map),
            spacing,
            lookouts: turns.map(|turn| places[spread(turn) as usize].0).collect(),
            places,
        }
    }

    /// For two players with their feet at these places. A ducked one's eyes fit under any roof.
    pub fn sees(&self, one: Vec3, other: Vec3) -> bool {
        let head = |feet| {
            eyes(
                feet,
                !self.walls.is_clear(eyes(feet, true), eyes(feet, false)),
            )
        };
        self.walls.is_clear(head(one), head(other))
    }

    fn watchers(&self, feet: Vec3) -> impl Iterator<Item = Vec3> {
        (self.lookouts.iter().copied()).filter(move |&lookout| self.sees(lookout, feet))
    }

    fn percentage(&self, watchers: usize) -> f32 {
        (1000.0 * watchers as f32 / self.lookouts.len().max(1) as f32).round() / 10.0
    }

    /// The percentage of the ground from which a place is seen.
    pub fn exposure(&self, feet: Vec3) -> f32 {
        self.percentage(self.watchers(feet).count())
    }

    pub fn survey(&self, floors: &Floors) -> Sightlines {
        let (mut squares, mut lines) = (Vec::new(), Vec::new());
        for &(at, floor, [column, row]) in &self.places {
            let watchers: Vec<_> = self.watchers(at).collect();
            squares.push((column, row, floor, self.percentage(watchers.len())));
            let by_distance = |a: &Vec3, b: &Vec3| a.distance(at).total_cmp(&b.distance(at));
            lines.extend(
                watchers
                    .into_iter()
                    .max_by(by_distance)
                    .map(|far| [far, at]),
            );
        }
        lines.sort_by(|[a, b], [c, d]| c.distance(*d).total_cmp(&a.distance(*b)));
        let mut longest: Vec<[Vec3; 2]> = Vec::new();
        for [from, to] in lines {
            let is_like = |a: Vec3, b: Vec3| a.distance(from).max(b.distance(to)) < ALIKE;
            if longest.len() < MOST_LINES
                && !longest.iter().any(|&[a, b]| is_like(a, b) || is_like(b, a))
            {
                longest.push([from, to]);
            }
        }
        Sightlines {
            exposure: Heat {
                side: self.spacing,
                squares,
            },
            longest: (longest.into_iter())
                .map(|ends| ends.map(|end| floors.pin(end)))
                .collect(),
        }
    }
}
