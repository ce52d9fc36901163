//! Touch, which a player has only by proxy: through the speakers, and a screen that jumps and reddens.

use glam::{Vec2, Vec3};
use racc_games::NoiseKind;
use racc_mind::percepts::{Feeling, Noise};

use super::Body;

/// A step or a hit within this is felt as well as heard.
const CLOSE: f32 = 160.0;
/// The falling speed from which a landing jars the view, and that which does 100 damage.
const HARD_LANDING: [f32; 2] = [350.0, 1024.0];

#[derive(Default)]
pub struct Touch {
    /// The health lost since the last command, and the centre of what took it last.
    wound: Option<(f32, Vec3)>,
    /// As of the last command.
    falling: f32,
    punch: f32,
    blood: Option<u32>,
}

impl Touch {
    pub fn wound(&mut self, health: u8, from: Vec3) {
        self.wound = Some((
            self.wound.map_or(0.0, |wound| wound.0) + f32::from(health),
            from,
        ));
    }

    /// `blood` is the running total of the bot's own. Also returns where a wound seemed to come from.
    pub fn feel(&mut self, own: &Body, blood: u32, noises: &[Noise]) -> (Feeling, Option<Vec3>) {
        let close = |kind: NoiseKind| {
            noises
                .iter()
                .filter(|noise| noise.kind == kind && noise.at.distance(own.eyes) < CLOSE)
                .count() as u8
        };
        let (wound, punch, [hard, deadly]) = (self.wound.take(), own.punch.length(), HARD_LANDING);
        let fell_at = if own.on_ground { self.falling } else { 0.0 };
        let feeling = Feeling {
            steps: close(NoiseKind::Step),
            hits: close(NoiseKind::Impact),
            landing: ((fell_at - hard) / (deadly - hard)).clamp(0.0, 1.0),
            flinch: (punch - self.punch).max(0.0),
            reeling: punch > 0.0,
            damage: wound.map_or(0.0, |wound| wound.0),
            blood: blood.wrapping_sub(self.blood.unwrap_or(blood)) as f32,
        };
        (self.falling, self.punch, self.blood) = (-own.velocity.z, punch, Some(blood));
        (feeling, wound.map(|wound| bearing(wound.1, own)))
    }
}

/// The display shows the side that a hit came from, and neither its height nor its distance.
/// A fall or a trap reports the world's origin or the victim's own place, and has no side.
fn bearing(from: Vec3, own: &Body) -> Vec3 {
    const SECTOR: f32 = std::f32::consts::PI / 6.0;
    const GUESSED_DISTANCE: f32 = 384.0;
    let offset = (from - own.origin).truncate();
    if offset.length() < 24.0 || from.length() < 1.0 {
        return own.origin;
    }
    let side = Vec2::from_angle((offset.to_angle() / SECTOR).round() * SECTOR);
    own.eyes + (side * GUESSED_DISTANCE).extend(0.0)
}
