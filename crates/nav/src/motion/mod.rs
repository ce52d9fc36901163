//! Moving a body with keys. The same pilot and steering drive a live bot and a trial run, so a
//! move that worked when the mesh was built works in play.

mod dummy;
mod forces;
mod keyboard;
mod pilot;
mod steering;
mod vault;

use std::fmt;

use glam::{Vec2, Vec3};
use racc_base::geometry::View;
use racc_games::{Keys, physics};

pub use dummy::{Dummy, TICK};
pub use keyboard::Keyboard;
pub use pilot::{Pilot, Progress, steer_in_air};
pub use steering::keys_for;
pub use vault::Vault;

/// The length of a command during an air strafe. Each adds speed, as each frame does for a player.
pub const STRAFING_COMMAND: f32 = 1.0 / 60.0;

/// What a player feels of his own body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Posture {
    pub feet: Vec3,
    pub velocity: Vec3,
    pub view: View,
    pub on_ground: bool,
    pub ducked: bool,
    pub on_ladder: bool,
    /// 0 dry, 1 feet, 2 waist, 3 eyes.
    pub water_level: u8,
    /// The factor on the server's gravity.
    pub gravity: f32,
    /// Seconds for which the second button has been down.
    pub charge: f32,
}

impl Posture {
    pub fn swims(&self) -> bool {
        self.water_level >= 2
    }

    pub fn is_airborne(&self) -> bool {
        !(self.on_ground || self.on_ladder || self.swims())
    }

    pub fn eyes(&self) -> Vec3 {
        physics::eyes(self.feet, self.ducked)
    }
}

impl fmt::Display for Posture {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let footing = match (self.on_ladder, self.swims(), self.on_ground) {
            (true, ..) => "climbs",
            (_, true, _) => "swims",
            (.., true) => "stands",
            _ => "flies",
        };
        let (ducked, View { pitch, yaw }) = (if self.ducked { " ducked" } else { "" }, self.view);
        write!(
            out,
            "{footing}{ducked} {:.0} at {:.0} view {pitch:.0}/{yaw:.0}",
            self.feet, self.velocity
        )
    }
}

/// What the legs want for the next command.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride {
    pub velocity: Vec3,
    /// There is room to go some way off that course, so the keys may be left as they are meanwhile.
    pub is_rough: bool,
    pub jump: bool,
    pub duck: bool,
    /// The outward normal of the ladder that the body is on, where that is known.
    pub ladder: Vec2,
    pub gaze: Gaze,
    pub hand: Hand,
}

/// A direction to look in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Gaze {
    #[default]
    Free,
    /// Unless there is something better to look at.
    Ahead(Vec3),
    /// The move depends on it.
    Needed(Vec3),
    /// An air strafe: from this direction on, at so many degrees a second to the left, with that side's key down.
    Sweep(Vec3, f32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hand {
    #[default]
    Idle,
    Use,
    /// Shoot or club the obstacle at this point.
    Break(Vec3),
    /// Have the gauss gun out, with its second button down or up.
    Gauss {
        charging: bool,
    },
}

impl Stride {
    /// In the air it keeps the speed that a push has given it, and otherwise it stops.
    pub fn coasting(body: &Posture) -> Stride {
        Stride {
            velocity: if body.is_airborne() {
                body.velocity.with_z(0.0)
            } else {
                Vec3::ZERO
            },
            ..Stride::default()
        }
    }

    /// At full speed, with room to spare.
    pub fn running(way: Vec2) -> Stride {
        Stride {
            velocity: (way * Keys::SPEED).extend(0.0),
            is_rough: true,
            ..Stride::default()
        }
    }

    /// The same, with the two keys of a long jump down if it `leaps`.
    pub fn leaping(way: Vec2, leaps: bool) -> Stride {
        Stride {
            jump: leaps,
            duck: leaps,
            ..Stride::running(way)
        }
    }

    /// Toward a point at up to `speed`, slowing so as to stop on it.
    pub fn stopping_at(feet: Vec3, target: Vec3, speed: f32) -> Stride {
        /// A tap of a key moves a player about this far.
        const CLOSE_ENOUGH: f32 = 2.5;
        let offset = (target - feet).truncate();
        let distance = offset.length();
        let speed = if distance < CLOSE_ENOUGH {
            0.0
        } else {
            (distance * 9.0).max(45.0).min(speed)
        };
        Stride {
            velocity: (offset.normalize_or_zero() * speed).extend(0.0),
            ..Stride::default()
        }
    }

    /// Toward a point in water.
    pub fn swimming_to(feet: Vec3, target: Vec3, speed: f32) -> Stride {
        let rise = ((target.z - feet.z) * 8.0).clamp(-speed, speed);
        Stride {
            velocity: Stride::stopping_at(feet, target, speed)
                .velocity
                .with_z(rise),
            ..Stride::default()
        }
    }
}
