//! The sounds that are playing, and the floor of noise that they make at a pair of ears.

use glam::Vec3;
use racc_games::{NoiseKind, Slot, Sound, SoundOrigin, SoundSignature, WavSample};

/// The floor of a silent room.
pub const QUIET: f32 = 0.008;
/// Clients mix no more than 128 at once.
const MOST_PLAYING: usize = 256;
/// A short sound goes on masking for about this long, which joins a runner's steps into one noise.
const RINGING: f32 = 0.4;
/// A loop on an entity may end with its entity, of which nobody is told.
const LONGEST_ENTITY_LOOP: f32 = 8.0;
/// How much the listener's own sounds count, and a steady loop that the ear has got used to.
const OWN_WEIGHT: f32 = 1.6;
const LOOP_WEIGHT: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct PlayingSound {
    pub sound: Sound,
    pub kind: NoiseKind,
    pub sample: WavSample,
    /// Infinitely long ago for a loop that the map starts with.
    pub since: f64,
    /// The bots that the engine would not send it to, as a bit for each [`Slot::index`].
    pub withheld: u32,
}

#[derive(Clone, Copy)]
pub struct Ears {
    pub of: Slot,
    pub at: Vec3,
}

impl PlayingSound {
    /// As clients mix it: falling in a straight line with distance, whatever walls are between.
    pub fn level(&self, ears: Ears) -> f32 {
        if self.withheld & 1 << ears.of.index() != 0 {
            return 0.0;
        }
        let fading = self.sound.at.distance(ears.at) * self.sound.attenuation / 1000.0;
        self.level_at_source() * (1.0 - fading).clamp(0.0, 1.0)
    }

    fn level_at_source(&self) -> f32 {
        self.sample.loudness * self.sound.volume.clamp(0.0, 1.0)
    }

    fn is_over(&self, now: f64) -> bool {
        let seconds = match self.sound.origin {
            SoundOrigin::Ambient if self.sample.loops => f32::INFINITY,
            SoundOrigin::Entity if self.sample.loops => LONGEST_ENTITY_LOOP,
            _ => self.sample.seconds.max(RINGING),
        };
        now - self.since > seconds.into()
    }

    /// Whether the two share a channel, on which the later cuts the earlier off.
    pub(crate) fn gives_way_to(&self, later: &Sound) -> bool {
        let own = &self.sound;
        (own.origin, own.by) == (later.origin, later.by)
            && (own.by.is_some() && own.origin != SoundOrigin::Entity
                || own.at == later.at && own.name == later.name)
    }
}

pub struct PlayingSounds(Vec<PlayingSound>);

impl Default for PlayingSounds {
    fn default() -> PlayingSounds {
        PlayingSounds(Vec::with_capacity(MOST_PLAYING))
    }
}

impl PlayingSounds {
    pub fn start(&mut self, new: PlayingSound) {
        self.0
            .retain(|old| !old.is_over(new.since) && !old.gives_way_to(&new.sound));
        if self.0.len() < MOST_PLAYING {
            self.0.push(new);
        }
    }

    /// A door has moved since its sound began, so the nearest of that name is the one meant.
    pub fn stop(&mut self, order: &Sound) {
        let distance = |playing: &PlayingSound| playing.sound.at.distance(order.at);
        let named = self.0.iter().enumerate().filter(|(_, playing)| {
            (playing.sound.origin, playing.sound.by, playing.sound.name)
                == (order.origin, order.by, order.name)
        });
        if let Some((index, _)) = named.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) {
            self.0.remove(index);
        }
    }

    /// A file has been measured, and takes the place of its estimate.
    pub fn revise(&mut self, file: &str, sample: WavSample) {
        for playing in self
            .0
            .iter_mut()
            .filter(|playing| playing.sound.file() == Some(file))
        {
            playing.sample = sample;
        }
    }

    /// The map's sounds that have been set off during play, and that stand out here. A tone that
    /// lasts is picked out of more noise than a short sound is.
    pub fn ambience(&self, ears: Ears, now: f64) -> impl Iterator<Item = SoundSignature> {
        const MASKED_BELOW: f32 = 0.25;
        let heard = self.0.iter().filter(move |playing| {
            playing.sound.origin == SoundOrigin::Ambient
                && playing.since.is_finite()
                && !playing.is_over(now)
                && playing.level(ears) > QUIET
                && playing.kind == NoiseKind::Ambience
                && playing.level(ears) > MASKED_BELOW * self.floor(ears, now)
        });
        heard.map(|playing| SoundSignature::of(&playing.sound.name))
    }

    /// The noise of all that is playing. Unrelated sounds add by their power.
    pub fn floor(&self, ears: Ears, now: f64) -> f32 {
        let powers = self.powers(ears, now).map(|(_, power)| power);
        (QUIET * QUIET + powers.sum::<f32>()).sqrt()
    }

    /// Each sound that is playing, with what it adds to the square of the floor.
    pub(crate) fn powers(
        &self,
        ears: Ears,
        now: f64,
    ) -> impl Iterator<Item = (&PlayingSound, f32)> {
        let playing = self.0.iter().filter(move |playing| !playing.is_over(now));
        playing.map(move |playing| {
            let level = match playing.sample.loops {
                _ if playing.sound.by == Some(ears.of) => playing.level_at_source() * OWN_WEIGHT,
                true => playing.level(ears) * LOOP_WEIGHT,
                false => playing.level(ears),
            };
            (playing, level * level)
        })
    }
}
