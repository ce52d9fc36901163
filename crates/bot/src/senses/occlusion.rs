//! The walls that last blocked a bot's sight, by direction. Most lines of sight end at the same wall
//! as the last one that went their way, and that is proved more cheaply than a line is traced.
//! It changes nothing of what is seen.

use std::cell::Cell;

use glam::{Vec3, Vec4};
use racc_map::Surfaces;

use super::{Hit, Trace};

/// Round the compass, for each of three slopes: downward, level and upward.
const SECTORS: usize = 64;
/// How far behind its face a wall is tested for being there.
const DEPTH: f32 = 0.5;

#[derive(Clone, Copy)]
struct Wall {
    /// Its positive side is the open one.
    plane: Vec4,
    /// A disc of the plane that is known to be in the wall, with the square of its radius.
    centre: Vec3,
    room: f32,
}

impl Wall {
    const fn new(plane: Vec4) -> Wall {
        Wall {
            plane,
            centre: Vec3::ZERO,
            room: 0.0,
        }
    }
}

pub struct Occlusion([Cell<Wall>; 3 * SECTORS]);

impl Default for Occlusion {
    fn default() -> Occlusion {
        Occlusion([const { Cell::new(Wall::new(Vec4::ZERO)) }; 3 * SECTORS])
    }
}

impl Occlusion {
    /// True only if the line goes through one of the world's walls.
    pub fn hide(&self, from: Vec3, to: Vec3, surfaces: &Surfaces) -> bool {
        let known = self.toward(to - from);
        let wall = known.get();
        let [start, end] = [from, to].map(|point| wall.plane.dot(point.extend(1.0)));
        if start <= 0.0 || end >= 0.0 {
            return false;
        }
        let centre = from.lerp(to, start / (start - end));
        centre.distance_squared(wall.centre) < wall.room
            || (surfaces.solid_around(centre, wall.plane.truncate()))
                .inspect(|&room| {
                    known.set(Wall {
                        centre,
                        room,
                        ..wall
                    })
                })
                .is_some()
    }

    pub fn note(&self, from: Vec3, to: Vec3, trace: &Trace) {
        if trace.hit == Hit::World {
            let plane = trace.normal.extend(DEPTH - trace.normal.dot(trace.end));
            self.toward(to - from).set(Wall::new(plane));
        }
    }

    fn toward(&self, way: Vec3) -> &Cell<Wall> {
        const LEVEL: f32 = 0.08;
        // The way round a diamond, from 0 to 4, serves as well as an angle.
        let span = way.x.abs() + way.y.abs();
        let turn = 2.0 + (1.0 - way.x / span).copysign(way.y);
        let slope = usize::from(way.z > -LEVEL * span) + usize::from(way.z > LEVEL * span);
        &self.0[slope * SECTORS + (turn * (SECTORS / 4) as f32) as usize % SECTORS]
    }
}

#[cfg(test)]
mod tests {
    use racc_map::{Hull, Map};
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn they_hide_no_clear_line_and_most_blocked_ones() {
        let bytes = include_bytes!("../../../../maps/racc_arena.bsp");
        let (map, surfaces) = (Map::parse(bytes).unwrap(), Surfaces::parse(bytes).unwrap());
        let spawns = map
            .entities
            .iter()
            .filter(|it| it.class() == "info_player_deathmatch");
        let spawns: Vec<Vec3> = spawns.map(|spawn| spawn.origin()).collect();
        let (shadows, mut random) = (Occlusion::default(), Pcg32::seed_from_u64(1));
        let (mut clear, mut hidden, mut traced) = (0, 0, 0);
        for (one, other) in spawns
            .iter()
            .flat_map(|one| spawns.iter().map(move |other| (one, other)))
        {
            for _ in 0..200 {
                let [from, to] = [(one, 16.0_f32), (other, 64.0)].map(|(at, off)| {
                    at + Vec3::from([(); 3].map(|()| random.random_range(-off..off)))
                });
                let impact = map.hulls.trace(map.models[0].root(Hull::Point), from, to);
                match (impact, shadows.hide(from, to, &surfaces)) {
                    (None, is_hidden) => {
                        assert!(!is_hidden, "{from} to {to}");
                        clear += 1;
                    }
                    (Some(_), true) => hidden += 1,
                    (Some(impact), false) => {
                        let trace = Trace {
                            fraction: impact.fraction,
                            end: from.lerp(to, impact.fraction),
                            normal: impact.normal,
                            hit: Hit::World,
                            glazed: false,
                        };
                        shadows.note(from, to, &trace);
                        traced += 1;
                    }
                }
            }
        }
        assert!(
            clear > 1000 && hidden > 3 * traced,
            "{clear} {hidden} {traced}"
        );
    }
}
