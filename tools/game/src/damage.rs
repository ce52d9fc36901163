//! Dealing damage: directly, by hits that land somewhere, and by blasts.

use crate::prelude::*;

/// Kinds of damage, as bits. Maps give them in `damagetype`, and clients are told some of them.
pub mod kind {
    pub const GENERIC: i32 = 0;
    pub const CRUSH: i32 = 1 << 0;
    pub const BULLET: i32 = 1 << 1;
    pub const SLASH: i32 = 1 << 2;
    pub const BURN: i32 = 1 << 3;
    pub const FREEZE: i32 = 1 << 4;
    pub const FALL: i32 = 1 << 5;
    pub const BLAST: i32 = 1 << 6;
    pub const CLUB: i32 = 1 << 7;
    pub const SHOCK: i32 = 1 << 8;
    pub const ENERGY_BEAM: i32 = 1 << 10;
    pub const NEVER_GIB: i32 = 1 << 12;
    pub const ALWAYS_GIB: i32 = 1 << 13;
    pub const DROWN: i32 = 1 << 14;
    pub const NERVE_GAS: i32 = 1 << 16;
    pub const POISON: i32 = 1 << 17;
    pub const RADIATION: i32 = 1 << 18;
    pub const DROWN_RECOVERY: i32 = 1 << 19;
    pub const ACID: i32 = 1 << 20;
    pub const SLOW_BURN: i32 = 1 << 21;
    pub const SLOW_FREEZE: i32 = 1 << 22;
}

#[derive(Clone, Copy)]
pub struct Damage {
    pub amount: f32,
    pub kind: i32,
    /// What did it: a rocket, a door, or the player who fired a bullet.
    pub inflictor: Ent,
    /// Who answers for it.
    pub attacker: Ent,
}

impl Damage {
    /// Damage that `source` both does and answers for.
    pub fn by(source: Ent, amount: f32, kind: i32) -> Self {
        Self {
            amount,
            kind,
            inflictor: source,
            attacker: source,
        }
    }

    pub fn on_behalf_of(self, attacker: Option<Ent>) -> Self {
        Self {
            attacker: attacker.unwrap_or(self.attacker),
            ..self
        }
    }
}

/// Where damage lands.
pub struct DamageHit {
    pub amount: f32,
    pub at: Vec3,
    pub group: i32,
}

impl Ent {
    pub fn can_be_hurt(self) -> bool {
        self.takedamage() != 0.0
    }

    pub fn hurt(self, damage: Damage) {
        if self.can_be_hurt()
            && let Some(class) = self.class()
        {
            class.hurt(self, damage);
        }
    }

    /// Lands a hit without yet hurting, and returns what it is worth.
    pub fn weigh(self, hit: &DamageHit) -> f32 {
        self.class()
            .filter(|_| self.can_be_hurt())
            .map_or(0.0, |class| class.struck(self, hit))
    }

    /// Adds health up to the entity's most. False if it had no use for any.
    pub fn heal(self, amount: f32) -> bool {
        let wanted = self.can_be_hurt() && self.health() < self.max_health();
        if wanted {
            self.set_health((self.health() + amount).min(self.max_health()));
        }
        wanted
    }
}

/// Hurts what a trace hit, where it hit.
pub fn strike(trace: &GameTrace, damage: Damage) {
    let hit = DamageHit {
        amount: damage.amount,
        at: trace.end,
        group: trace.hit_group,
    };
    trace.hit.hurt(Damage {
        amount: trace.hit.weigh(&hit),
        ..damage
    });
}

/// How far a blast reaches for each point of its damage.
pub const BLAST_REACH: f32 = 2.5;

/// Hurts everything in a clear line from `centre`, falling off to nothing at `radius`.
pub fn blast(centre: Vec3, damage: Damage, radius: f32) {
    let under_water = contents(centre) == CONTENTS_WATER;
    // Lifted, for a charge that lies on the floor.
    let centre = centre + Vec3::Z;
    for victim in Ent::within(centre, radius).filter(|ent| ent.can_be_hurt()) {
        let across_a_surface = victim.waterlevel() == if under_water { 0 } else { 3 };
        if across_a_surface {
            continue;
        }
        let mut trace = GameTrace::line(
            centre,
            aim_point(victim),
            Against::Everything,
            Some(damage.inflictor),
        );
        if trace.is_stopped() && trace.hit != victim {
            continue;
        }
        if trace.start_solid {
            (trace.end, trace.fraction) = (centre, 0.0);
        }
        let share = (1.0 - centre.distance(trace.end) / radius).max(0.0);
        let damage = Damage {
            amount: damage.amount * share,
            ..damage
        };
        if trace.is_stopped() {
            strike(
                &GameTrace {
                    hit: victim,
                    ..trace
                },
                damage,
            );
        } else {
            victim.hurt(damage);
        }
    }
}

/// Where blasts and hornets go for: on a player, anywhere from the chest to the head.
pub fn aim_point(ent: Ent) -> Vec3 {
    if ent.is_player() {
        ent.centre() + ent.view_ofs() * random(0.5, 1.1)
    } else {
        ent.centre()
    }
}
