//! Sounds that a map places: loops that can be switched and faded, and one-off effects.

use super::parts::*;

export_classes! {
    ambient_generic => Blueprint::of(Ambience::new),
}

/// Spawnflags, and the attenuation that each asks for.
const REACHES: [(i32, f32); 4] = [
    (1, ATTN_NONE),
    (2, ATTN_IDLE),
    (4, ATTN_STATIC),
    (8, ATTN_NORM),
];
const STARTS_SILENT: i32 = 16;
const PLAYS_ONCE: i32 = 32;

const FADE_BEAT: f32 = 0.2;

/// Volumes are in hundredths.
struct Ambience {
    sample: String,
    attenuation: f32,
    pitch: i32,
    faint: f32,
    full: f32,
    /// What a fade adds and takes in each beat; zero where there is none.
    rise: f32,
    fall: f32,
    volume: Cell<f32>,
    playing: Cell<bool>,
    /// What the next beat adds.
    change: Cell<f32>,
}

impl Ambience {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        let step = |key| match keys.integer(key).min(100) {
            ..=0 => 0.0,
            slowness => (101 - slowness) as f32 / 4.0,
        };
        let reach = REACHES.iter().find(|(flag, _)| me.has_spawnflag(*flag));
        let ambience = Self {
            sample: me.message(),
            attenuation: reach.map_or(ATTN_STATIC, |reach| reach.1),
            pitch: (keys.number_or("pitch", 100.0) as i32).clamp(1, 255),
            faint: (keys.number("volstart").trunc() * 10.0).clamp(0.0, 100.0),
            full: (me.health() * 10.0).trunc().clamp(0.0, 100.0),
            rise: step("fadein"),
            fall: step("fadeout"),
            volume: Cell::new(0.0),
            playing: Cell::new(false),
            change: Cell::new(0.0),
        };
        engine::precache_sound(&ambience.sample);
        if ambience.sample.is_empty() {
            me.remove();
        } else if !me.has_spawnflag(STARTS_SILENT | PLAYS_ONCE) {
            ambience.begin(me, SND_SPAWNING);
        }
        ambience
    }

    fn sound(&self, volume: f32) -> EmittedSound<'_> {
        let sound = EmittedSound::new(&self.sample).volume(volume.trunc() * 0.01);
        sound.attenuation(self.attenuation).pitch(self.pitch)
    }

    fn begin(&self, me: Ent, flags: i32) {
        self.playing.set(!me.has_spawnflag(PLAYS_ONCE));
        let fades = self.rise > 0.0;
        self.volume.set(if fades { self.faint } else { self.full });
        let sound = self.sound(self.volume.get()).flags(flags);
        sound.play_ambient(me, me.origin());
        self.fade(me, self.rise);
    }

    fn fade(&self, me: Ent, change: f32) {
        self.change.set(change);
        me.think_in(0.1);
    }

    fn silence(&self, me: Ent) {
        self.change.set(0.0);
        let order = EmittedSound::stopping(&self.sample).pitch(0);
        order.play_ambient(me, me.origin());
    }
}

impl GameClass for Ambience {
    fn used(&self, me: Ent, signal: Signal) {
        let playing = self.playing.get();
        if !signal.switch.flips(playing) || playing && matches!(signal.switch, UseType::Set(_)) {
            return;
        }
        self.playing.set(false);
        if playing && self.fall > 0.0 {
            return self.fade(me, -self.fall);
        }
        if playing || me.has_spawnflag(PLAYS_ONCE) {
            self.silence(me);
        }
        if !playing {
            self.begin(me, 0);
        }
    }

    fn think(&self, me: Ent) {
        let before = self.volume.get();
        let volume = (before + self.change.get()).min(self.full);
        if volume == before {
            return;
        }
        if volume < self.faint {
            return self.silence(me);
        }
        self.volume.set(volume);
        me.think_in(FADE_BEAT);
        if volume.trunc() != before.trunc() {
            // Clients ignore a change that comes at exactly the normal pitch.
            let pitch = self.pitch + i32::from(self.pitch == PITCH_NORM);
            let sound = self.sound(volume.max(1.0)).flags(SND_CHANGE_VOL);
            sound.pitch(pitch).play_ambient(me, me.origin());
        }
    }
}
