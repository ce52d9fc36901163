//! Beams and lasers, which burn the first thing in their way. Drawing them is the client's work.

use super::parts::*;
use crate::damage::strike;

export_classes! {
    env_beam => Blueprint::of(Beam::between),
    env_lightning => Blueprint::of(Beam::between),
    env_laser => Blueprint::of(Beam::laser),
}

const STARTS_ON: i32 = 1;
const RANDOM_PAUSES: i32 = 4;
const RING: i32 = 8;

/// A steady beam burns this often.
const BEAT: f32 = 0.1;

#[derive(Clone, Copy)]
enum Rhythm {
    /// Deals its damage over each second.
    Steady,
    /// Deals all of it with each flash.
    Flashing { life: f32, pause: f32 },
}

struct Beam {
    /// The names of its ends. A laser starts at itself.
    from: Option<String>,
    to: String,
    rhythm: Rhythm,
    on: Cell<bool>,
}

impl Beam {
    fn new(me: Ent, keys: &EntityKeys, from: Option<&str>, to: &str, rhythm: Rhythm) -> Self {
        me.set_dmg(keys.number_or("damage", me.dmg()));
        let sprite = keys.text("texture");
        if sprite.is_empty() {
            me.remove();
        } else if let Rhythm::Steady = rhythm {
            me.set_modelindex(engine::precache_model(sprite));
            me.set_model_name(sprite);
            me.add_flag(FL_CUSTOMENTITY);
        }
        let beam = Self {
            from: from.map(Into::into),
            to: to.into(),
            rhythm,
            on: Cell::new(false),
        };
        beam.switch(me, me.is_named("") || me.has_spawnflag(STARTS_ON));
        beam
    }

    fn between(me: Ent, keys: &EntityKeys) -> Self {
        let (life, pause) = (keys.number("life"), keys.number("StrikeTime"));
        let rhythm = if life == 0.0 && !me.has_spawnflag(RING) {
            Rhythm::Steady
        } else {
            Rhythm::Flashing { life, pause }
        };
        let from = Some(keys.text("LightningStart"));
        Self::new(me, keys, from, keys.text("LightningEnd"), rhythm)
    }

    fn laser(me: Ent, keys: &EntityKeys) -> Self {
        Self::new(me, keys, None, keys.text("LaserTarget"), Rhythm::Steady)
    }

    fn switch(&self, me: Ent, on: bool) {
        self.on.set(on);
        if let Rhythm::Steady = self.rhythm {
            me.set_effects(if on { 0 } else { EF_NODRAW });
        }
        let burns = on && me.dmg() > 0.0;
        me.set_nextthink(if burns { time() + BEAT } else { 0.0 });
    }

    /// Of several entities with the name of an end, a steady beam keeps to the first.
    fn ends(&self, me: Ent) -> Option<(Vec3, Vec3)> {
        let is_fixed = matches!(self.rhythm, Rhythm::Steady) && self.from.is_some();
        let any = |name: &str| {
            let all: Vec<_> = Ent::named(name)
                .take(if is_fixed { 1 } else { usize::MAX })
                .collect();
            (!all.is_empty()).then(|| pick(&all))
        };
        let from = self.from.as_deref().map_or(Some(me), any)?;
        Some((from.origin(), any(&self.to)?.origin()))
    }
}

impl GameClass for Beam {
    /// A steady beam keeps its start in `origin` and its end in `angles`.
    fn activate(&self, me: Ent) {
        if let (Rhythm::Steady, Some((from, to))) = (self.rhythm, self.ends(me)) {
            me.set_angles(to);
            me.set_size((to - from).min(Vec3::ZERO), (to - from).max(Vec3::ZERO));
            me.set_origin(from);
        }
    }

    fn used(&self, me: Ent, signal: Signal) {
        if signal.switch.flips(self.on.get()) {
            self.switch(me, !self.on.get());
        }
    }

    fn think(&self, me: Ent) {
        let (share, interval) = match self.rhythm {
            Rhythm::Steady => (BEAT, BEAT),
            Rhythm::Flashing { life, pause } if me.has_spawnflag(RANDOM_PAUSES) => {
                (1.0, life + random(0.0, pause))
            }
            Rhythm::Flashing { life, pause } => (1.0, life + pause),
        };
        if interval > 0.0 {
            me.think_in(interval);
        }
        if let Some((from, to)) = self.ends(me) {
            let line = GameTrace::line(from, to, Against::Everything, None);
            strike(&line, Damage::by(me, me.dmg() * share, kind::ENERGY_BEAM));
        }
    }
}
