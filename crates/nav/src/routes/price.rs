//! What a walk or a link takes, whoever asks. Each asker adds its own penalties to the cost.

use glam::{Vec2, Vec3};
use racc_games::Physics;

use crate::mesh::{Area, Link, Mesh, Need};

/// For ground that a lift comes down on, or that throws a walker into the air.
pub const ROUGH_SECONDS: f32 = 3.0;
/// For a ride that comes by itself to get going.
const BOARDING_SECONDS: f32 = 1.0;
/// Less speed than this against a drift is no headway.
const LEAST_HEADWAY: f32 = 25.0;

#[derive(Clone, Copy, Debug)]
pub struct Price {
    pub seconds: f32,
    /// The seconds, with the asker's penalties.
    pub cost: f32,
    /// The health that is lost.
    pub damage: f32,
}

impl Price {
    #[inline]
    pub fn new(seconds: f32, damage: f32) -> Price {
        Price {
            seconds,
            cost: seconds,
            damage,
        }
    }

    /// Straight across an area. `None` against a drift that is too strong.
    #[inline]
    pub fn of_walk(area: &Area, from: Vec3, to: Vec3, physics: &Physics) -> Option<Price> {
        let (distance, drift) = (from.distance(to), area.ground.drift);
        let mut speed = area.pace(physics);
        if drift != Vec2::ZERO && distance > 8.0 {
            let way = (to - from).truncate().normalize_or_zero();
            let spare = speed * speed - drift.perp_dot(way).powi(2);
            speed = Some(spare.max(0.0).sqrt() + drift.dot(way))
                .filter(|&speed| spare > 0.0 && speed > LEAST_HEADWAY)?;
        }
        let seconds = distance / speed;
        Some(Price::new(seconds, area.ground.harm * seconds))
    }

    /// From where it begins, with no wait for a mover.
    #[inline]
    pub fn of_link(link: &Link, mesh: &Mesh) -> Price {
        let damage = (link.stunt()).map_or_else(|| mesh.harm_of(link), |stunt| stunt.damage);
        Price::new(link.seconds, damage)
    }
}

/// The wait before a ride. `None` if nothing brings it.
pub fn boarding_seconds(need: &Need, mesh: &Mesh) -> Option<f32> {
    let comes = mesh
        .mover(need.stop.mover)
        .arrives_by_itself(need.stop.index);
    (need.switch.map(|_| need.seconds)).or(comes.then_some(BOARDING_SECONDS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Ground;

    #[test]
    fn a_drift_helps_or_hinders_a_walk_and_a_strong_one_forbids_it() {
        let seconds = |drift| {
            let area = Area {
                corners: Vec::new(),
                centre: Vec3::ZERO,
                slope: Vec2::ZERO,
                ground: Ground {
                    drift,
                    ..Ground::default()
                },
                return_damage: 0.0,
            };
            let walk = Price::of_walk(&area, Vec3::ZERO, Vec3::X * 540.0, &Physics::STOCK);
            walk.map(|walk| (walk.seconds * 100.0).round() / 100.0)
        };
        assert_eq!(seconds(Vec2::ZERO), Some(2.0));
        assert_eq!(seconds(Vec2::X * 270.0), Some(1.0));
        assert_eq!(seconds(Vec2::X * -135.0), Some(4.0));
        // The sides of a right triangle: 162, 216 and 270.
        assert_eq!(seconds(Vec2::Y * 162.0), Some(2.5));
        assert_eq!(seconds(Vec2::Y * 300.0), None);
    }
}
