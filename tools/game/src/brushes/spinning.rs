//! Brushes that keep turning: fans and pendulums.

use super::noises;
use super::parts::*;

export_classes! {
    func_rotating => Blueprint::of(Fan::new),
    func_pendulum => Blueprint::of(Pendulum::new),
}

const STARTS_ON: i32 = 1;
/// Both change their speed in steps of this many seconds.
const BEAT: f32 = 0.1;

/// Hurts whatever touches a turning brush, and flings it off at a speed equal to the damage.
fn fling(me: Ent, victim: Ent, damage: f32) {
    if victim.can_be_hurt() {
        me.crush(victim, damage);
        let middle = me.absmin() + me.size() * 0.5;
        victim.set_velocity((victim.origin() - middle).normalize_or_zero() * damage);
    }
}

const FAN_ROLLS: i32 = 4;
const FAN_PITCHES: i32 = 8;
const FAN_GATHERS_SPEED: i32 = 16;
const FAN_HURTS: i32 = 32;
const FAN_NOT_SOLID: i32 = 64;
const FAN_HEARD_NEAR: i32 = 128;
const FAN_HEARD_MIDWAY: i32 = 256;
const FAN_START_DELAY: f32 = 1.5;

#[derive(Clone, Copy, PartialEq)]
enum Power {
    /// Its next think switches it on.
    Due,
    On,
    Off,
}

struct Fan {
    /// What it gains or loses in a beat, as a share of its full speed.
    ramp: f32,
    hum: String,
    volume: f32,
    attenuation: f32,
    power: Cell<Power>,
    /// The share of its full speed at which it turns.
    pace: Cell<f32>,
}

impl Fan {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        let moved_to = crate::keys::vector(keys.text("spawnorigin"));
        if moved_to != Vec3::ZERO {
            me.set_origin_unlinked(moved_to);
        }
        me.directed(me.axis_by(FAN_ROLLS, FAN_PITCHES));
        me.set_speed(me.speed().max(0.0));
        if me.has_spawnflag(FAN_NOT_SOLID) {
            me.set_skin(CONTENTS_EMPTY);
        }
        me.embody_mover(FAN_NOT_SOLID);
        if me.has_spawnflag(STARTS_ON) {
            me.think_in(FAN_START_DELAY);
        }
        let reaches = [(FAN_HEARD_NEAR, ATTN_IDLE), (FAN_HEARD_MIDWAY, ATTN_STATIC)];
        let reach = reaches.iter().find(|(flag, _)| me.has_spawnflag(*flag));
        Self {
            ramp: keys.number_or("fanfriction", 100.0) * 0.01,
            hum: match me.message() {
                own if own.is_empty() => noises::numbered("fans/fan", 5, keys.integer("sounds")),
                own => noises::precached(own),
            },
            // Editors write `volume`, which the game does not read.
            volume: (keys.number_or("Volume", 10.0) * 0.1).clamp(0.0, 1.0),
            attenuation: reach.map_or(ATTN_NORM, |reach| reach.1),
            power: Cell::new(Power::Due),
            pace: Cell::new(0.0),
        }
    }

    /// Turns at `pace`, with the hum to match.
    fn spin(&self, me: Ent, pace: f32, flags: i32) {
        self.pace.set(pace);
        me.set_avelocity(me.movedir() * me.speed() * pace);
        EmittedSound::new(&self.hum)
            .volume((self.volume * pace).max(0.01))
            .attenuation(self.attenuation)
            .flags(flags)
            .pitch((30.0 + 70.0 * pace) as i32)
            .play(me, CHAN_STATIC);
    }

    /// The engine turns a brush only while a think is to come.
    fn plan(&self, me: Ent) {
        let steady = self.pace.get() == f32::from(self.power.get() == Power::On);
        me.think_in(if steady { 10.0 } else { BEAT });
    }
}

impl GameClass for Fan {
    fn used(&self, me: Ent, _: Signal) {
        if self.pace.get() > 0.0 {
            self.power.set(Power::Off);
        } else {
            self.power.set(Power::On);
            self.spin(me, f32::from(!me.has_spawnflag(FAN_GATHERS_SPEED)), 0);
        }
        self.plan(me);
    }

    fn think(&self, me: Ent) {
        let step = match self.power.get() {
            Power::Due => return self.used(me, me.sends(UseType::Toggle, None)),
            Power::On => self.ramp,
            Power::Off => -self.ramp,
        };
        let pace = (self.pace.get() + step).clamp(0.0, 1.0);
        if pace != self.pace.get() {
            let change = SND_CHANGE_PITCH | SND_CHANGE_VOL;
            self.spin(me, pace, if pace == 0.0 { SND_STOP } else { change });
        }
        self.plan(me);
    }

    fn touch(&self, me: Ent, other: Ent) {
        if me.has_spawnflag(FAN_HURTS) && other.can_be_hurt() {
            me.set_dmg(me.avelocity().length() / 10.0);
            fling(me, other, me.dmg());
        }
    }

    fn blocked(&self, me: Ent, other: Ent) {
        me.crush(other, me.dmg());
    }
}

const PENDULUM_PASSABLE: i32 = 8;
const PENDULUM_RETURNS: i32 = 16;
/// A damped pendulum stops once it cannot swing faster than this.
const DYING_SPEED: f32 = 30.0;

#[derive(Clone, Copy)]
enum Swing {
    /// Its next think starts it.
    Still,
    /// As of this time, with this top speed.
    Going { since: f32, limit: f32 },
}

/// A steady pull toward the middle of its arc. Its `speed` is the present one, in degrees a second.
struct Pendulum {
    start: Vec3,
    middle: Vec3,
    top_speed: f32,
    pull: f32,
    damping: f32,
    swing: Cell<Swing>,
}

impl Pendulum {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.embody_mover(PENDULUM_PASSABLE);
        let (top_speed, arc) = (me.speed_or(100.0).abs(), keys.number("distance"));
        me.set_speed(0.0);
        if me.has_spawnflag(STARTS_ON) {
            me.set_nextthink(time() + BEAT);
        }
        Self {
            start: me.angles(),
            middle: me.angles() + me.axis() * arc * 0.5,
            top_speed,
            pull: top_speed * top_speed / (2.0 * arc.abs()),
            damping: keys.number("damp") * 0.001,
            swing: Cell::new(Swing::Still),
        }
    }

    fn go(&self, me: Ent, limit: f32) {
        let since = time();
        self.swing.set(Swing::Going { since, limit });
        me.think_in(BEAT);
    }

    fn stop(&self, me: Ent, at: Vec3) {
        self.swing.set(Swing::Still);
        me.set_angles(at);
        me.set_speed(0.0);
        me.set_nextthink(0.0);
        me.halt();
    }
}

impl GameClass for Pendulum {
    fn used(&self, me: Ent, _: Signal) {
        match self.swing.get() {
            // One without an arc never swings.
            Swing::Still if self.pull.is_finite() => self.go(me, self.top_speed),
            Swing::Still => {}
            Swing::Going { .. } if me.has_spawnflag(PENDULUM_RETURNS) => self.stop(me, self.start),
            Swing::Going { .. } => self.stop(me, me.angles()),
        }
    }

    fn think(&self, me: Ent) {
        let Swing::Going { since, limit } = self.swing.get() else {
            return self.used(me, me.sends(UseType::Toggle, None));
        };
        let seconds = time() - since;
        let limit = limit * (1.0 - self.damping * seconds);
        if self.damping != 0.0 && limit < DYING_SPEED {
            return self.stop(me, self.middle);
        }
        let past_the_middle = (me.angles() - self.middle).dot(me.axis()) > 0.0;
        let gain = self.pull * if past_the_middle { -seconds } else { seconds };
        me.set_speed((me.speed() + gain).clamp(-limit, limit));
        me.set_avelocity(me.axis() * me.speed());
        self.go(me, limit);
    }

    /// The time for which it is held up does not count.
    fn blocked(&self, _: Ent, _: Ent) {
        if let Swing::Going { limit, .. } = self.swing.get() {
            let since = time();
            self.swing.set(Swing::Going { since, limit });
        }
    }

    fn touch(&self, me: Ent, other: Ent) {
        if me.dmg() > 0.0 {
            fling(me, other, me.dmg() * me.speed().abs() * 0.01);
        }
    }
}
