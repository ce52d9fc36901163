//! Where a hand believes its target to be, and how it wavers about it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_base::geometry::View;
use racc_games::Physics;
use racc_tuning::weapons::AimTuning;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::Shooter;

/// The game moves a player before it fires his gun. By then he is this many seconds past the mean of
/// the places that he has aimed from: half a command.
const MOVES_BEFORE_SHOT: f32 = 0.018;

/// Something to hit, as the bot believes it to be now.
#[derive(Clone, Copy, Debug)]
pub struct AimTarget {
    /// The point to put a bullet in.
    pub at: Vec3,
    pub velocity: Vec3,
    /// The height of the floor under it, if a blast can be put there.
    pub floor: Option<f32>,
    pub in_view: bool,
}

impl AimTarget {
    pub fn still(at: Vec3) -> AimTarget {
        AimTarget {
            at,
            velocity: Vec3::ZERO,
            floor: None,
            in_view: true,
        }
    }
}

#[derive(Clone, Copy)]
struct Sighting {
    place: Vec3,
    velocity: Vec3,
    at: f64,
}

/// The last sightings of one thing, the newest last.
#[derive(Default)]
pub struct TargetTrack(ArrayVec<Sighting, 9>);

impl TargetTrack {
    pub fn forget(&mut self) {
        self.0.clear();
    }

    pub fn see(&mut self, place: Vec3, velocity: Vec3, at: f64) {
        /// Longer than this between two sightings, and it was out of view.
        const UNBROKEN: f64 = 0.15;
        let stale = match self.0.last() {
            Some(last) if last.at == at => return,
            Some(last) if at - last.at < UNBROKEN => self.0.is_full().into(),
            _ => self.0.len(),
        };
        self.0.drain(..stale);
        self.0.push(Sighting {
            place,
            velocity,
            at,
        });
    }

    /// Where it is and how it moves, going by the course that it had `delay` seconds ago.
    /// A change of course since then has not sunk in.
    pub fn belief(&self, delay: f32, tuning: &AimTuning, now: f64) -> Option<(Vec3, Vec3)> {
        let last = self.0.iter().rposition(|it| now - it.at >= delay.into());
        let (settled, latest) = (self.0.get(..=last.unwrap_or(0))?, self.0.last()?);
        let sighting = settled.last()?;
        let earlier = settled.iter().nth_back(1).unwrap_or(sighting);
        let [was, is] = [earlier, sighting].map(|it| it.velocity.with_z(0.0));
        // Whoever has begun to slow down is about to turn, and nobody gains speed without end.
        let fastest = (is.length().max(was.length())).max(Physics::STOCK.max_speed);
        let course = (is + (is - was) * tuning.turn_lead).clamp_length_max(fastest);
        let (place, velocity) = (sighting.place.with_z(latest.place.z), course * tuning.lead);
        Some((place + velocity * (now - sighting.at) as f32, velocity))
    }

    /// How far it has risen since it was last seen, and how fast it rises now. Anyone can follow the
    /// arc of a jump, once the jump has sunk in.
    pub fn arc(&self, delay: f32, now: f64) -> Option<(f32, f32)> {
        let settled = self.0.iter().rposition(|it| now - it.at >= delay.into())?;
        let [.., before, latest] = &self.0[..] else {
            return None;
        };
        let fall = (before.velocity.z - latest.velocity.z) / (latest.at - before.at) as f32;
        let is_aloft = self.0[settled..]
            .iter()
            .chain([before])
            .all(|it| it.velocity.z != 0.0);
        let (rising, seconds) = (latest.velocity.z, ((now - latest.at) as f32).min(0.1));
        (is_aloft && fall >= 0.0).then_some((
            (rising - 0.5 * fall * seconds) * seconds,
            rising - fall * seconds,
        ))
    }

    /// The mean of its velocities: the way that it is making, under its dodging.
    pub fn drift(&self) -> Vec3 {
        let sum: Vec3 = self.0.iter().map(|it| it.velocity.with_z(0.0)).sum();
        sum / self.0.len().max(1) as f32
    }

    /// Its mean speed.
    pub fn pace(&self) -> f32 {
        let sum: f32 = self.0.iter().map(|it| it.velocity.length()).sum();
        sum / self.0.len().max(1) as f32
    }
}

/// A direction that the hand is making for.
pub struct AimPoint {
    /// For the mouse.
    pub look: Vec3,
    /// The angle in radians by which the crosshair seems to be off.
    pub error: f32,
}

#[derive(Default)]
pub struct AimNoise {
    /// The error in yaw and pitch, and when it next changes.
    tremor: Vec2,
    changes_at: f64,
}

impl AimNoise {
    /// Where the hand takes the view when it is meant to go along `direction` and stay there.
    pub fn rest(&mut self, direction: Vec3, shooter: &Shooter, random: &mut Pcg32) -> Vec3 {
        self.waver(0.0, shooter, random);
        self.shaken(direction)
    }

    /// `offset` is from the eyes to a point that moves at `velocity`.
    pub fn point(
        &mut self,
        offset: Vec3,
        velocity: Vec3,
        shooter: &Shooter,
        random: &mut Pcg32,
    ) -> AimPoint {
        let (body, distance) = (&shooter.percepts.body, offset.length().max(1.0));
        let sweep = (velocity.reject_from(offset).length() / distance).to_degrees();
        self.waver(sweep.min(90.0), shooter, random);
        // A hand that tracks a target leads it by as much as it trails.
        let lead = (velocity - body.velocity) * shooter.persona.mouse_lag
            - body.velocity * MOVES_BEFORE_SHOT;
        AimPoint {
            look: self.shaken(offset + lead),
            error: body.view.degrees_from(self.shaken(offset)).to_radians(),
        }
    }

    /// A hand that has to `sweep` so many degrees a second is less exact, the more so the faster it goes.
    fn waver(&mut self, sweep: f32, shooter: &Shooter, random: &mut Pcg32) {
        if shooter.now >= self.changes_at {
            let limits = shooter.persona.skill_limits;
            let tremor = limits.tremor * shooter.percepts.inventory.sensitivity();
            let spread = tremor + 2.0 * limits.hand_leak * sweep;
            let mut draw = || random.random_range(-1.0..1.0_f32) * spread;
            self.tremor = Vec2::new(draw(), draw() * 0.6);
            self.changes_at = shooter.now + 0.3;
        }
    }

    fn shaken(&self, direction: Vec3) -> Vec3 {
        let view = View::along(direction);
        View {
            yaw: view.yaw + self.tremor.x,
            pitch: (view.pitch + self.tremor.y).clamp(-89.0, 89.0),
        }
        .forward()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Seen ten times a second, and in the air for the last so many sightings.
    fn jumper(aloft: u8, gravity: f32) -> TargetTrack {
        let mut track = TargetTrack::default();
        for look in 0..=5 {
            let seconds = 0.1 * (f32::from(look + aloft) - 5.0);
            let rising = if seconds > 0.0 {
                270.0 - gravity * seconds
            } else {
                0.0
            };
            track.see(Vec3::ZERO, Vec3::Z * rising, 0.1 * f64::from(look));
        }
        track
    }

    #[test]
    fn one_who_has_begun_to_turn_is_led_less_but_only_once_that_has_sunk_in() {
        let tuning = &racc_tuning::Tuning::built_in().aim;
        let course = |speeds: [f32; 3]| {
            let mut track = TargetTrack::default();
            for (at, speed) in [0.0, 0.1, 0.2].into_iter().zip(speeds) {
                track.see(Vec3::ZERO, Vec3::X * speed, at);
            }
            track.belief(0.13, tuning, 0.25).unwrap().1.x
        };
        assert!(course([270.0, 150.0, 0.0]) < 0.6 * course([150.0; 3]));
        assert_eq!(course([150.0, 150.0, 0.0]), course([150.0; 3]));
        assert!((course([0.0, 260.0, 0.0]) - course([270.0; 3])).abs() < 0.01);
    }

    #[test]
    fn a_jump_is_followed_in_any_gravity_but_only_once_it_has_sunk_in() {
        for gravity in [800.0, 160.0] {
            assert_eq!(jumper(2, gravity).arc(0.18, 0.55), None);
            let (risen, rising) = jumper(3, gravity).arc(0.18, 0.55).unwrap();
            assert!((rising - (270.0 - 0.35 * gravity)).abs() < 0.1, "{rising}");
            assert!(
                (risen - 0.05 * (270.0 - 0.325 * gravity)).abs() < 0.1,
                "{risen}"
            );
        }
    }
}
