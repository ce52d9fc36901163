//! What damage does to a player: hit groups, armour, the push, and ailments that linger.

use super::Player;
use crate::prelude::*;
use crate::rules::teams;
use crate::{effects, settings};

const HEAD_FACTOR: f32 = 3.0;
/// The share of a blow that armour lets through.
const UNABSORBED: f32 = 0.2;
/// The kinds of damage that outlast the blow.
const LINGERING: i32 = !(kind::DROWN - 1);
const AILMENT_INTERVAL: f32 = 2.0;

#[derive(Default)]
pub struct Wounds {
    /// The kinds of damage that are yet to be shown, or that linger.
    kinds: Cell<i32>,
    last_pulse: Cell<f32>,
    pulses_left: Cell<u8>,
    pub(super) last_hit_group: Cell<i32>,
    /// The way in which the last blow pushed.
    pub(super) last_push: Cell<Vec3>,
}

impl Wounds {
    pub(super) fn bleed(&self, hit: &DamageHit) -> f32 {
        self.last_hit_group.set(hit.group);
        let amount = hit.amount
            * if hit.group == HITGROUP_HEAD {
                HEAD_FACTOR
            } else {
                1.0
            };
        effects::blood(hit.at, amount);
        amount
    }

    pub(super) fn afflict(&self, kinds: i32) {
        self.kinds.update(|old| old | kinds);
        if kinds & LINGERING != 0 {
            let pulses = if kinds & kind::POISON != 0 {
                6
            } else if kinds & kind::DROWN_RECOVERY != 0 {
                5
            } else {
                3
            };
            self.pulses_left.update(|left| left.max(pulses));
        }
    }

    pub(super) fn cure(&self, kinds: i32) {
        self.kinds.update(|old| old & !kinds);
    }

    pub(super) fn close(&self) {
        self.kinds.set(0);
        self.pulses_left.set(0);
    }

    pub(super) fn kinds(&self) -> i32 {
        self.kinds.get()
    }

    pub(super) fn forget_blows(&self) {
        self.cure(!LINGERING);
    }
}

impl Player {
    pub(super) fn suffer(&self, damage: Damage) {
        self.suffer_then(damage, || {
            crate::rules::score::record_death(self, Some(damage))
        });
    }

    /// Kills with no notice, no log line and no change of score.
    pub fn kill_off_the_record(&self) {
        self.suffer_then(Damage::by(Ent::world(), 900.0, kind::ALWAYS_GIB), || {});
    }

    fn suffer_then(&self, damage: Damage, record_death: impl FnOnce()) {
        const NOTEWORTHY: i32 = 5;
        let me = self.ent;
        let is_spared = !settings::FRIENDLY_FIRE.is_on()
            && damage
                .attacker
                .player()
                .is_some_and(|attacker| teams::are_allies(self, &attacker));
        if !me.is_alive() || is_spared || me.has_flag(FL_GODMODE) {
            return;
        }
        let amount = self.soften_with_armour(damage).trunc();
        me.set_dmg_inflictor(Some(damage.inflictor));
        me.set_dmg_take(me.dmg_take() + amount);
        self.reel(damage, amount);
        me.set_health(me.health() - amount);
        if me.health() <= 0.0 {
            self.die(damage.kind, record_death);
        }
        effects::cue_spectators(me, damage.inflictor, NOTEWORTHY);
        self.wounds.afflict(damage.kind);
        self.hud.flag_damage();
        me.set_punchangle(me.punchangle().with_x(-2.0));
    }

    /// False if the armour was full.
    pub fn add_armour(&self, points: f32) -> bool {
        const FULL: f32 = 100.0;
        let armour = self.ent.armorvalue();
        if armour < FULL {
            self.ent.set_armorvalue((armour + points).min(FULL));
        }
        armour < FULL
    }

    /// Spends armour on a blow, and returns what gets through.
    fn soften_with_armour(&self, damage: Damage) -> f32 {
        let armour = self.ent.armorvalue();
        if armour == 0.0 || damage.kind & (kind::FALL | kind::DROWN) != 0 {
            return damage.amount;
        }
        let absorbed_per_point = if damage.kind & kind::BLAST != 0 {
            1.0
        } else {
            2.0
        };
        let at_best = damage.amount * UNABSORBED;
        let spent = ((damage.amount - at_best) / absorbed_per_point).min(armour);
        self.ent.set_armorvalue(armour - spent);
        if spent < armour {
            at_best
        } else {
            damage.amount - spent * absorbed_per_point
        }
    }

    /// Is pushed away from the inflictor, and a little upwards; twice as hard when ducked.
    fn reel(&self, damage: Damage, amount: f32) {
        let me = self.ent;
        if damage.inflictor.is_world() {
            return;
        }
        let away =
            (me.centre() + Vec3::Z * 10.0 - damage.inflictor.centre()).normalize_or(Vec3::NEG_Z);
        self.wounds.last_push.set(away);
        if me.movetype() == MOVETYPE_WALK && damage.attacker.solid() != SOLID_TRIGGER {
            let lightness = 2.0 * super::HALF_SIZE.z / me.size().z;
            me.set_velocity(me.velocity() + away * (5.0 * amount * lightness).min(1000.0));
        }
    }

    /// Lets ailments do their work and wear off.
    pub(super) fn nurse_wounds(&self) {
        let wounds = &self.wounds;
        let kinds = wounds.kinds();
        if kinds & LINGERING == 0 || time() - wounds.last_pulse.get() < AILMENT_INTERVAL {
            return;
        }
        wounds.last_pulse.set(time());
        wounds.pulses_left.update(|left| left.saturating_sub(1));
        if wounds.pulses_left.get() == 0 {
            wounds.cure(LINGERING);
        }
        if kinds & kind::POISON != 0 {
            self.ent.hurt(Damage::by(self.ent, 2.0, kind::GENERIC));
        }
        if kinds & kind::DROWN_RECOVERY != 0 {
            self.recover_breath();
        }
    }
}
