//! The three ways in which the game makes a noise: entity sounds, ambient sounds and events.

use glam::Vec3;

use super::c_string;
use super::entity::Ent;

/// A sound to be played: `Sound::new("a.wav").volume(0.5).play(door, CHAN_STATIC)`.
#[derive(Clone, Copy)]
pub struct EmittedSound<'a> {
    sample: &'a str,
    volume: f32,
    attenuation: f32,
    flags: i32,
    pitch: i32,
}

impl<'a> EmittedSound<'a> {
    /// At full volume, normal attenuation and normal pitch.
    pub fn new(sample: &'a str) -> Self {
        Self {
            sample,
            volume: 1.0,
            attenuation: 0.8,
            flags: 0,
            pitch: 100,
        }
    }

    /// The order to stop a sample.
    pub fn stopping(sample: &'a str) -> Self {
        Self::new(sample)
            .volume(0.0)
            .attenuation(0.0)
            .flags(racc_ffi::SND_STOP)
    }

    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    pub fn attenuation(self, attenuation: f32) -> Self {
        Self {
            attenuation,
            ..self
        }
    }

    pub fn flags(self, flags: i32) -> Self {
        Self { flags, ..self }
    }

    pub fn pitch(self, pitch: i32) -> Self {
        Self { pitch, ..self }
    }

    pub fn play(self, source: Ent, channel: i32) {
        let (edict, sample) = (source.edict(), c_string(self.sample));
        // SAFETY: the string is only read during the call.
        unsafe {
            call!(pfnEmitSound(
                edict,
                channel,
                sample.as_ptr(),
                self.volume,
                self.attenuation,
                self.flags,
                self.pitch
            ))
        }
    }

    pub fn play_ambient(self, source: Ent, at: Vec3) {
        let (edict, at, sample) = (source.edict(), at.to_array(), c_string(self.sample));
        let (at, name) = (&raw const at, sample.as_ptr());
        // SAFETY: the vector and the string are only read during the call.
        unsafe {
            call!(pfnEmitAmbientSound(
                edict,
                at,
                name,
                self.volume,
                self.attenuation,
                self.flags,
                self.pitch
            ))
        }
    }
}

/// What clients need to show and sound a shot.
#[derive(Clone, Copy, Default)]
pub struct Playback {
    pub flags: i32,
    pub delay: f32,
    pub origin: Vec3,
    pub angles: Vec3,
    pub floats: [f32; 2],
    pub ints: [i32; 2],
    pub bools: [bool; 2],
}

impl Playback {
    pub fn send(self, invoker: Ent, event: u16) {
        let (origin, angles) = (self.origin.to_array(), self.angles.to_array());
        // SAFETY: the vectors are only read during the call.
        unsafe {
            call!(pfnPlaybackEvent(
                self.flags,
                invoker.edict(),
                event,
                self.delay,
                &origin,
                &angles,
                self.floats[0],
                self.floats[1],
                self.ints[0],
                self.ints[1],
                self.bools[0].into(),
                self.bools[1].into(),
            ))
        }
    }
}
