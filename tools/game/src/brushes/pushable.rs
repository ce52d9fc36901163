//! Crates that players shove, or pull with the use key. The engine slides, drops and floats them.

use super::breakable::Breakable;
use super::parts::*;

export_classes! {
    func_pushable => Blueprint::of(Pushable::new),
}

const BREAKABLE: i32 = 128;

/// The top speed of a crate whose `friction` is zero.
const FASTEST: f32 = 400.0;
/// The share of the puller's velocity that a crate gains in a second.
const PULL_RATE: f32 = 15.0;
const SCRAPES: [&str; 3] = [
    "debris/pushbox1.wav",
    "debris/pushbox2.wav",
    "debris/pushbox3.wav",
];
const SCRAPE_PAUSE: f32 = 0.7;

struct Pushable {
    breakable: Option<Breakable>,
    top_speed: f32,
    scraped_at: Cell<f32>,
}

impl Pushable {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        SCRAPES.into_iter().for_each(engine::precache_sound);
        let breakable = me.has_spawnflag(BREAKABLE);
        let breakable = breakable.then(|| Breakable::new(me, keys));
        me.set_origin_unlinked(me.origin() + Vec3::Z);
        me.embody(SOLID_BBOX, MOVETYPE_PUSHSTEP);
        me.add_flag(FL_FLOAT);
        // The engine reads the buoyancy from `skin`.
        let footprint = me.size().x * me.size().y;
        me.set_skin((keys.integer("buoyancy") as f32 * footprint * 0.0005) as i32);
        let top_speed = (FASTEST - me.friction()).max(1.0);
        me.set_friction(0.0);
        Self {
            breakable,
            top_speed,
            scraped_at: Cell::new(0.0),
        }
    }

    /// The share of its velocity that `mover` can pass on, if any.
    fn purchase(me: Ent, mover: Ent) -> Option<f32> {
        let (grounded, afloat) = (mover.has_flag(FL_ONGROUND), me.waterlevel() > 0);
        if grounded && mover.groundentity() == Some(me) {
            if afloat {
                me.set_velocity(me.velocity() + Vec3::Z * mover.velocity().z * 0.1);
            }
            return None;
        }
        match (mover.is_player(), grounded) {
            (false, _) => Some(0.25),
            (true, true) => Some(1.0),
            (true, false) => afloat.then_some(0.1),
        }
    }

    fn gain(&self, me: Ent, mover: Ent, gain: Vec3) {
        let level = (me.velocity() + gain).with_z(0.0);
        let level = level.clamp_length_max(self.top_speed);
        me.set_velocity(level.with_z(me.velocity().z));
        if mover.is_player() && time() - self.scraped_at.get() > SCRAPE_PAUSE {
            self.scraped_at.set(time());
            if level != Vec3::ZERO && me.has_flag(FL_ONGROUND) {
                EmittedSound::new(pick(&SCRAPES))
                    .volume(0.5)
                    .play(me, CHAN_WEAPON);
            }
        }
    }
}

impl GameClass for Pushable {
    fn touch(&self, me: Ent, other: Ent) {
        let pulling = other.is_player() && other.button() & IN_USE != 0;
        if other.is_world() || pulling {
            return;
        }
        if let Some(share) = Self::purchase(me, other) {
            self.gain(me, other, other.velocity() * share);
            if other.is_player() {
                other.set_velocity(me.velocity().with_z(other.velocity().z));
            }
        }
    }

    fn usage(&self, _: Ent) -> Option<UseKind> {
        Some(UseKind::Hold)
    }

    fn used(&self, me: Ent, signal: Signal) {
        if let Some(player) = signal.activator.filter(|ent| ent.is_player()) {
            let Some(share) = Self::purchase(me, player) else {
                return;
            };
            let gain = player.velocity() * share * PULL_RATE * engine::frame_time();
            // It is never pulled faster than its puller walks.
            let lagging = me.velocity().abs().cmplt((player.velocity() - gain).abs());
            self.gain(me, player, Vec3::select(lagging, gain, Vec3::ZERO));
        } else if let Some(breakable) = &self.breakable {
            breakable.used(me, signal);
        }
    }

    fn hurt(&self, me: Ent, damage: Damage) {
        if let Some(breakable) = &self.breakable {
            breakable.hurt(me, damage);
        }
    }
}
