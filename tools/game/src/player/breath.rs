//! What liquids do to a player: drowning and getting one's breath back, lava and slime.

use super::Player;
use crate::prelude::*;

pub const AIR_SECONDS: f32 = 12.0;
const EYES_UNDER: i32 = 3;

const GASP: &str = "player/pl_wade1.wav";
const BREATH: &str = "player/pl_wade2.wav";
const BUBBLES: [&str; 4] = [
    "player/pl_swim1.wav",
    "player/pl_swim2.wav",
    "player/pl_swim3.wav",
    "player/pl_swim4.wav",
];
pub const SOUNDS: &[&str] = &[GASP, BREATH, BUBBLES[0], BUBBLES[1], BUBBLES[2], BUBBLES[3]];

#[derive(Clone, Copy, Default)]
pub struct Breath {
    /// How often this dive has hurt.
    chokes: u8,
    next_choke: f32,
    /// Health lost to drowning, which comes back in the air.
    owed: f32,
}

impl Player {
    pub(super) fn breathe(&self) {
        let me = self.ent;
        if me.health() < 0.0 || me.movetype() == MOVETYPE_NOCLIP {
            return;
        }
        let depth = me.waterlevel();
        if depth == EYES_UNDER {
            self.hold_breath();
        } else {
            self.take_air();
        }
        if depth == 0 {
            return me.clear_flag(FL_INWATER);
        }
        me.add_flag(FL_INWATER);
        // These hurt in every command, so a higher frame rate kills sooner.
        let (amount, kind) = match me.watertype() {
            CONTENTS_LAVA => (10, kind::BURN),
            CONTENTS_SLIME => (4, kind::ACID),
            _ => return,
        };
        me.hurt(Damage::by(Ent::world(), (amount * depth) as f32, kind));
    }

    fn take_air(&self) {
        let me = self.ent;
        let air_left = me.air_finished() - time();
        if air_left < AIR_SECONDS - 3.0 {
            EmittedSound::new(if air_left < 0.0 { GASP } else { BREATH }).play(me, CHAN_VOICE);
        }
        me.set_air_finished(time() + AIR_SECONDS);
        self.breath.update(|breath| Breath {
            chokes: 0,
            ..breath
        });
        if self.breath.get().owed > 0.0 {
            self.wounds.cure(kind::DROWN);
            self.wounds.afflict(kind::DROWN_RECOVERY);
        }
    }

    fn hold_breath(&self) {
        let me = self.ent;
        let air_left = me.air_finished() - time();
        let breath = self.breath.get();
        self.wounds.cure(kind::DROWN_RECOVERY);
        if air_left < 0.0 && breath.next_choke < time() {
            let chokes = (breath.chokes + 1).min(3);
            let amount = f32::from(2 + chokes);
            self.breath.set(Breath {
                chokes,
                next_choke: time() + 1.0,
                owed: breath.owed + amount,
            });
            me.hurt(Damage::by(Ent::world(), amount, kind::DROWN));
        }
        // Bubbles come more often as the air runs out.
        if random_int(0, 31) == 0 && random(0.0, AIR_SECONDS) >= air_left.trunc() {
            EmittedSound::new(pick(&BUBBLES))
                .volume(0.8)
                .play(me, CHAN_BODY);
        }
    }

    /// Gives back a part of what drowning took.
    pub(super) fn recover_breath(&self) {
        let breath = self.breath.get();
        let part = breath.owed.min(10.0);
        self.breath.set(Breath {
            owed: breath.owed - part,
            ..breath
        });
        if self.ent.is_alive() {
            self.ent.heal(part);
        }
    }
}
