//! What a map shows that a bot may notice: sparks, lights, transparency, quakes and flashes.

use super::parts::*;
use crate::border::message::{self, MessageArg, To};
use crate::effects::{Fade, fade, shake};
use crate::player::Player;

export_classes! {
    env_spark => Blueprint::of(Sparker::new),
    env_debris => Blueprint::of(Sparker::new),
    light => Blueprint::of(Light::new),
    light_spot => Blueprint::of(Light::new),
    light_environment => Blueprint::of(Light::new),
    env_render => Repainter,
    env_shake => Blueprint::of(Quake::new),
    env_fade => Blueprint::of(Flash::new),
}

const TE_SPARKS: i32 = 9;
const CRACKLES: i32 = 6;

fn crackle_sample(number: i32) -> String {
    format!("buttons/spark{number}.wav")
}

pub fn precache_sparks() {
    (1..=CRACKLES).for_each(|number| engine::precache_sound(&crackle_sample(number)));
}

pub fn crackle(me: Ent, at: Vec3) {
    let sparks = [MessageArg::Byte(TE_SPARKS), MessageArg::Point(at)];
    message::send(To::InSight(at), SVC_TEMPENTITY, &sparks);
    let sample = crackle_sample(random_int(1, CRACKLES));
    let sound = EmittedSound::new(&sample).volume(random(0.1, 0.3));
    sound.play(me, CHAN_VOICE);
}

const SPARKER_SWITCHES: i32 = 32;
const SPARKER_STARTS_ON: i32 = 64;

struct Sparker {
    longest_pause: f32,
}

impl Sparker {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        precache_sparks();
        if !me.has_spawnflag(SPARKER_SWITCHES) || me.has_spawnflag(SPARKER_STARTS_ON) {
            me.think_in(0.1 + random(0.0, 1.5));
        }
        Self {
            longest_pause: keys.number_or("MaxDelay", 1.5).abs(),
        }
    }

    fn rest(&self, me: Ent) {
        me.think_in(0.1 + random(0.0, self.longest_pause));
    }
}

impl GameClass for Sparker {
    fn think(&self, me: Ent) {
        self.rest(me);
        crackle(me, me.origin());
    }

    fn used(&self, me: Ent, _: Signal) {
        match (me.has_spawnflag(SPARKER_SWITCHES), me.nextthink() > 0.0) {
            (true, true) => me.set_nextthink(0.0),
            (true, false) => self.rest(me),
            (false, _) => {}
        }
    }
}

const LIGHT_IS_OFF: i32 = 1;
/// The compiler gives each named light a style of its own in this range.
const SWITCHED_STYLES: std::ops::Range<i32> = 32..64;

/// Only a named light outlives the loading of the map.
struct Light {
    style: i32,
    pattern: String,
}

impl Light {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        let light = Self {
            style: keys.integer("style"),
            pattern: keys.text("pattern").into(),
        };
        if me.is_named("") {
            me.remove();
        } else {
            light.show(me);
        }
        light
    }

    fn show(&self, me: Ent) {
        let pattern = match &*self.pattern {
            _ if me.has_spawnflag(LIGHT_IS_OFF) => "a",
            "" => "m",
            own => own,
        };
        if SWITCHED_STYLES.contains(&self.style) {
            engine::light_style(self.style, pattern);
        }
    }
}

impl GameClass for Light {
    fn used(&self, me: Ent, signal: Signal) {
        if signal.switch.flips(!me.has_spawnflag(LIGHT_IS_OFF)) {
            me.flip_spawnflag(LIGHT_IS_OFF);
            self.show(me);
        }
    }
}

const KEEPS_FX: i32 = 1;
const KEEPS_AMOUNT: i32 = 2;
const KEEPS_MODE: i32 = 4;
const KEEPS_COLOUR: i32 = 8;

/// Gives its targets its own way of being drawn.
struct Repainter;

impl GameClass for Repainter {
    fn used(&self, me: Ent, _: Signal) {
        for target in Ent::named(&me.target()) {
            let source = |kept| if me.has_spawnflag(kept) { target } else { me };
            target.set_renderfx(source(KEEPS_FX).renderfx());
            target.set_renderamt(source(KEEPS_AMOUNT).renderamt());
            target.set_rendermode(source(KEEPS_MODE).rendermode());
            target.set_rendercolor(source(KEEPS_COLOUR).rendercolor());
        }
    }
}

const SHAKES_EVERYONE: i32 = 1;

struct Quake {
    amplitude: f32,
    frequency: f32,
    seconds: f32,
    /// Zero reaches everywhere.
    radius: f32,
}

impl Quake {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        Self {
            amplitude: keys.number("amplitude"),
            frequency: keys.number("frequency"),
            seconds: keys.number("duration"),
            radius: keys.number("radius") * f32::from(!me.has_spawnflag(SHAKES_EVERYONE)),
        }
    }
}

impl GameClass for Quake {
    fn used(&self, me: Ent, _: Signal) {
        shake(
            me.origin(),
            self.amplitude,
            self.frequency,
            self.seconds,
            self.radius,
        );
    }
}

/// The two lowest spawnflags are those of the message, but for the sense of this one.
const FADES_IN: i32 = 1;
const TINTS: i32 = 2;
const ONLY_ACTIVATOR: i32 = 4;

/// Fades players' screens to or from its colour.
struct Flash(Fade);

impl Flash {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        Self(Fade {
            seconds: keys.number("duration"),
            hold: keys.number("holdtime"),
            flags: (me.spawnflags() ^ FADES_IN) & (FADES_IN | TINTS),
            rgba: me
                .rendercolor()
                .extend(me.renderamt())
                .to_array()
                .map(|it| it as i32),
        })
    }
}

impl GameClass for Flash {
    fn used(&self, me: Ent, signal: Signal) {
        for player in Player::all() {
            if !me.has_spawnflag(ONLY_ACTIVATOR) || signal.activator == Some(player.ent) {
                fade(player.ent, &self.0);
            }
        }
        me.toggle_all(&me.target(), Some(me));
    }
}
