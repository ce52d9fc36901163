//! Hearing: which sounds stand out from the floor, how much they surprise, and roughly where from.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_mind::percepts::Noise;

use super::playing_sounds::{Ears, PlayingSound, PlayingSounds, QUIET};

/// A sound under this share of the floor is lost in it.
const MASKED_BELOW: f32 = 0.7;
/// A rise of this many times the floor, 24 dB, is a complete surprise.
const SHARPEST_RISE: f32 = 16.0;

#[derive(Default)]
pub struct Hearing {
    /// What has been heard and not yet taken in, with when it began. The oldest is first.
    pending: ArrayVec<(f64, Noise), 16>,
}

impl Hearing {
    /// Call before the sound is added to the soundscape.
    pub fn hear(&mut self, new: &PlayingSound, playing_sounds: &PlayingSounds, ears: Ears) {
        let (level, now) = (new.level(ears), new.since);
        if level < QUIET {
            return;
        }
        let masking_power = (level / MASKED_BELOW).powi(2);
        let (mut before, mut beside) = (QUIET * QUIET, QUIET * QUIET);
        for (old, power) in playing_sounds.powers(ears, now) {
            before += power;
            beside += if old.gives_way_to(&new.sound) {
                0.0
            } else {
                power
            };
            if beside > masking_power {
                return;
            }
        }
        let rise = level / before.sqrt();
        let noise = Noise {
            kind: new.kind,
            at: place_roughly(new.sound.at, ears.at),
            loudness: level,
            surprise: rise.log(SHARPEST_RISE).clamp(0.0, 1.0),
        };
        // In a din, the rest goes unheard.
        _ = self.pending.try_push((now, noise));
    }

    /// The noises that began before a time, each once.
    pub fn take_until(&mut self, time: f64) -> impl Iterator<Item = Noise> {
        let due = self.pending.partition_point(|heard| heard.0 <= time);
        self.pending.drain(..due).map(|heard| heard.1)
    }
}

/// Ears place a sound to about a quarter of its distance.
fn place_roughly(at: Vec3, ears: Vec3) -> Vec3 {
    let blur = (at.distance(ears) / 4.0).max(32.0).log2().round().exp2();
    ears + ((at - ears) / blur).round() * blur
}
