//! Where to point a weapon so that what leaves it meets a moving target.

use glam::Vec3;
use racc_base::geometry::View;
use racc_games::weapons::facts::{AttackKind, FireMode};
use racc_games::weapons::stock::GRENADE_LIFT;
use racc_nav::motion::Posture;

/// Nobody judges a longer flight, in seconds.
const LONGEST: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Trajectory {
    /// The direction to look in, as long as the way to the impact.
    pub aim: Vec3,
    pub seconds: f32,
    /// From the eyes.
    pub impact: Vec3,
    /// How far the middle of its path is above the straight line.
    pub bulge: f32,
}

impl Trajectory {
    pub fn instant(offset: Vec3) -> Trajectory {
        Trajectory {
            aim: offset,
            seconds: 0.0,
            impact: offset,
            bulge: 0.0,
        }
    }

    /// The flatter of the two arcs to a target at `offset` from the eyes. `None` if it is out of reach.
    pub fn to(
        offset: Vec3,
        velocity: Vec3,
        mode: &FireMode,
        body: &Posture,
        gravity: f32,
    ) -> Option<Trajectory> {
        let fall = Vec3::Z * 0.5 * gravity * mode.gravity;
        let impact = |seconds: f32| offset + velocity * (seconds + mode.delay);
        let launch =
            |seconds: f32| impact(seconds) / seconds + fall * seconds - body.velocity * mode.carry;
        let arrives = |seconds: f32| {
            let needed = launch(seconds);
            needed.length() <= speed(mode, needed, body)
        };
        let mut late = (offset.length() / (mode.speed + 700.0)).max(0.01);
        while !arrives(late) {
            late *= 1.2;
            if late > LONGEST {
                return None;
            }
        }
        let mut early = late / 1.2;
        for _ in 0..6 {
            let middle = early.midpoint(late);
            *(if arrives(middle) {
                &mut late
            } else {
                &mut early
            }) = middle;
        }
        let direction = match mode.kind {
            AttackKind::Grenade => view_for_throw(launch(late))?,
            _ => launch(late).normalize_or_zero(),
        };
        Some(Trajectory {
            aim: direction * impact(late).length(),
            seconds: late + mode.delay,
            impact: impact(late),
            bulge: fall.z * late * late / 4.0,
        })
    }

    /// The point, from the eyes, that it passes after a share of its way.
    pub fn passes(&self, share: f32) -> Vec3 {
        self.impact * share + Vec3::Z * 4.0 * self.bulge * share * (1.0 - share)
    }
}

fn speed(mode: &FireMode, direction: Vec3, body: &Posture) -> f32 {
    match mode.speed_under_water {
        Some(speed) if body.water_level == 3 => speed,
        _ if mode.speed_per_degree > 0.0 => mode
            .speed
            .min((90.0 - View::along(direction).pitch) * mode.speed_per_degree),
        _ => mode.speed,
    }
}

/// The game stretches the view's pitch so that level is lifted, and straight up and down are kept.
fn view_for_throw(direction: Vec3) -> Option<Vec3> {
    let throw = View::along(direction);
    let below = throw.pitch + GRENADE_LIFT;
    let pitch = below * 90.0 / (90.0 + GRENADE_LIFT.copysign(below));
    (pitch.abs() < 85.0).then(|| View { pitch, ..throw }.forward())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHELL: FireMode = FireMode {
        speed: 800.0,
        gravity: 0.5,
        ..FireMode::new(AttackKind::Missile)
    };

    #[test]
    fn a_level_shot_has_the_angle_of_the_range_equation() {
        // sin 2θ = g·R / v², which is a half at these ranges.
        for (range, gravity) in [(800.0, 800.0), (1600.0, 400.0)] {
            let body = Posture::default();
            let trajectory =
                Trajectory::to(Vec3::X * range, Vec3::ZERO, &SHELL, &body, gravity).unwrap();
            assert!((View::along(trajectory.aim).pitch + 15.0).abs() < 0.2);
        }
    }

    #[test]
    fn a_target_beyond_the_longest_throw_has_no_flight() {
        let body = Posture::default();
        assert!(Trajectory::to(Vec3::X * 1650.0, Vec3::ZERO, &SHELL, &body, 800.0).is_none());
    }

    #[test]
    fn a_crossing_target_is_led_and_the_throwers_own_run_is_allowed_for() {
        let (bolt, across) = (FireMode::new(AttackKind::Missile), Vec3::Y * 500.0);
        let yaw = |velocity, mode: &FireMode, body: &Posture| {
            let trajectory = Trajectory::to(Vec3::X * 600.0, velocity, mode, body, 800.0);
            View::along(trajectory.unwrap().aim).yaw
        };
        let running = Posture {
            velocity: across,
            ..Posture::default()
        };
        // Half the missile's speed makes 30°.
        assert!((yaw(across, &bolt, &running) - 30.0).abs() < 0.2);
        let carried = FireMode { carry: 1.0, ..bolt };
        assert!((yaw(Vec3::ZERO, &carried, &running) + 30.0).abs() < 0.2);
    }
}
