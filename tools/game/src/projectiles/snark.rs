//! The snark, which hops at the nearest player, bites, and bursts after 15 seconds.

use super::{Shape, TICK, remove_if_lost, spot_prey};
use crate::damage::{self, BLAST_REACH};
use crate::prelude::*;

const LIFE_SECONDS: f32 = 15.0;
/// The burst is worth this much, and as much again for each bite.
const BURST_DAMAGE: f32 = 5.0;

pub const CHIRPS: [&str; 3] = [
    "squeek/sqk_hunt1.wav",
    "squeek/sqk_hunt2.wav",
    "squeek/sqk_hunt3.wav",
];
const BITE: &str = "squeek/sqk_deploy1.wav";
const BURST: &str = "squeek/sqk_blast1.wav";
const SPLAT: &str = "common/bodysplat.wav";
const SILENCE: &str = "common/null.wav";

pub const SHAPE: Shape = Shape {
    class: "monster_snark",
    model: "models/w_squeak.mdl",
    movetype: MOVETYPE_BOUNCE,
    radius: 4.0,
    sounds: &[&CHIRPS, &[BITE, BURST, SPLAT, SILENCE]],
};

pub fn release_snark(from: Vec3, velocity: Vec3, thrower: Ent) {
    let snark = Snark {
        thrower,
        born: time(),
        bites: Cell::new(0),
        prey: Cell::new(None),
        towards_prey: Cell::new(Vec3::ZERO),
        last_leap_from: Cell::new(Vec3::ZERO),
        next_leap: Cell::new(f32::INFINITY),
        next_bump: Cell::new(0.0),
        next_bite: Cell::new(0.0),
        next_chirp: Cell::new(0.0),
    };
    let me = SHAPE.launch(snark, from, velocity, thrower);
    me.set_size(Vec3::new(-4.0, -4.0, 0.0), Vec3::new(4.0, 4.0, 8.0));
    me.set_angles(Vec3::Y * thrower.v_angle().y);
    me.add_flag(FL_MONSTER);
    me.set_takedamage(DAMAGE_AIM);
    me.set_health(2.0);
    me.set_friction(0.5);
    me.think_in(TICK);
}

struct Snark {
    thrower: Ent,
    born: f32,
    bites: Cell<u8>,
    prey: Cell<Option<Ent>>,
    /// Where the prey was last seen.
    towards_prey: Cell<Vec3>,
    last_leap_from: Cell<Vec3>,
    next_leap: Cell<f32>,
    next_bump: Cell<f32>,
    next_bite: Cell<f32>,
    next_chirp: Cell<f32>,
}

/// Whether the time has come, in which case the next is so many seconds away.
fn take_turn(next: &Cell<f32>, interval: f32) -> bool {
    let is_due = next.get() <= time();
    if is_due {
        next.set(time() + interval);
    }
    is_due
}

impl Snark {
    fn leap(&self, me: Ent) {
        let at = me.origin();
        self.prey.update(|prey| {
            prey.filter(|prey| prey.is_alive())
                .or_else(|| spot_prey(me, 0.0))
        });
        let mut velocity = me.velocity();
        if let Some(prey) = self.prey.get() {
            if me.has_line_to(prey) {
                self.towards_prey
                    .set((prey.eyes() - at).normalize_or_zero());
            }
            // Whatever its speed was, less than 50 of it is kept.
            velocity = velocity * (50.0 / (velocity.length() + 10.0)).min(1.2)
                + self.towards_prey.get() * 300.0;
        }
        let is_stuck = self.last_leap_from.replace(at).distance(at) < 1.0;
        if is_stuck {
            velocity = Vec3::new(random(-100.0, 100.0), random(-100.0, 100.0), velocity.z);
        }
        me.set_velocity(velocity);
        me.set_angles(Vec3::Y * model_angles(velocity).y);
    }

    fn burst(&self, me: Ent) {
        me.set_takedamage(DAMAGE_NO);
        me.remove();
        EmittedSound::new(BURST)
            .attenuation(0.5)
            .play(me, CHAN_ITEM);
        let amount = BURST_DAMAGE * (1.0 + f32::from(self.bites.get()));
        damage::blast(
            me.origin(),
            self.harm(me, amount, kind::BLAST),
            amount * BLAST_REACH,
        );
        EmittedSound::new(SILENCE).play(me, CHAN_WEAPON);
        EmittedSound::new(SPLAT)
            .volume(0.75)
            .pitch(200)
            .play(me, CHAN_VOICE);
    }

    fn harm(&self, me: Ent, amount: f32, kind: i32) -> Damage {
        Damage::by(me, amount, kind).on_behalf_of(Some(self.thrower))
    }

    /// Its voice rises as it ages.
    fn squeak(&self, me: Ent, sample: &str, channel: i32) {
        EmittedSound::new(sample)
            .pitch(95 + (60.0 * (time() - self.born) / LIFE_SECONDS) as i32)
            .play(me, channel);
    }
}

impl GameClass for Snark {
    fn think(&self, me: Ent) {
        if remove_if_lost(me) {
            return;
        }
        if time() >= self.born + LIFE_SECONDS {
            return self.burst(me);
        }
        me.think_in(TICK);
        if me.waterlevel() == 0 {
            me.set_movetype(MOVETYPE_BOUNCE);
        } else {
            me.set_movetype(MOVETYPE_FLY);
            me.set_velocity(me.velocity() * 0.9 + Vec3::Z * 8.0);
        }
        if take_turn(&self.next_leap, 2.0) {
            self.leap(me);
        }
    }

    fn touch(&self, me: Ent, other: Ent) {
        let contact = GameTrace::of_touch();
        if me.owner() == Some(other) {
            return;
        }
        // From its first landing, the thrower is fair game.
        me.set_owner(None);
        if !take_turn(&self.next_bump, TICK) {
            return;
        }
        self.next_leap.set(time());
        // It bites only what it runs into, not what runs into it.
        if contact.hit == other
            && other.can_be_hurt()
            && !other.is(SHAPE.class)
            && take_turn(&self.next_bite, 0.5)
        {
            self.bites.update(|bites| bites + 1);
            damage::strike(&contact, self.harm(me, 10.0, kind::SLASH));
            self.squeak(me, BITE, CHAN_WEAPON);
        }
        if take_turn(&self.next_chirp, 0.5) && !me.has_flag(FL_ONGROUND) {
            self.squeak(me, pick(&CHIRPS), CHAN_VOICE);
        }
    }

    fn hurt(&self, me: Ent, damage: Damage) {
        me.set_health(me.health() - damage.amount);
        if me.health() <= 0.0 {
            self.burst(me);
        }
    }
}
