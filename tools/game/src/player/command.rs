//! What the game does for a player before and after the movement of each command.

use super::Player;
use crate::prelude::*;
use crate::rules::imitation::{Imitated, imitated};
use crate::rules::round;
use crate::{brushes, settings};

const SAFE_FALL_SPEED: f32 = 580.0;
/// With `mp_falldamage 1`, a fall at this speed takes 100.
const FATAL_FALL_SPEED: f32 = 1024.0;
const FLASHLIGHT_IMPULSE: i32 = 100;

impl Player {
    pub fn before_move(&self) {
        let me = self.ent;
        self.pressed.set(me.button() & !self.held.get());
        if round::is_over() {
            round::note_presses(self.pressed.take());
            return me.set_button(0);
        }
        self.breathe();
        self.update_hud();
        self.nurse_wounds();
        if me.deadflag() != DEAD_NO {
            return self.lie_dead();
        }
        brushes::drive(me, self.pressed.get());
        if !me.has_flag(FL_ONGROUND) {
            self.fall_speed.set(-me.velocity().z);
        } else if self.pressed.get() & IN_JUMP != 0
            && me.waterlevel() < 2
            && me
                .groundentity()
                .is_some_and(|floor| floor.has_flag(FL_CONVEYOR))
        {
            me.set_velocity(me.velocity() + me.basevelocity());
        }
    }

    pub fn after_move(&self) {
        let me = self.ent;
        if me.is_alive() && !round::is_over() {
            // Hands that are drawing or reloading a weapon cannot press a button either.
            if self.inventory.hands_are_free() {
                self.work_use_key();
                if me.impulse() == FLASHLIGHT_IMPULSE {
                    self.toggle_flashlight();
                }
                me.set_impulse(0);
                if !brushes::is_at_gun(me) {
                    self.work_weapon();
                }
            }
            if me.has_flag(FL_ONGROUND) {
                self.land(self.fall_speed.take());
            }
        }
        self.held.set(me.button());
        self.inventory.pass_time(engine::frame_time());
    }

    pub fn is_holding(&self, buttons: i32) -> bool {
        self.held.get() & buttons != 0
    }

    fn land(&self, speed: f32) {
        let me = self.ent;
        if speed <= SAFE_FALL_SPEED || me.watertype() == CONTENTS_WATER {
            return;
        }
        let amount = match (settings::FALL_DAMAGE.number() as i32, imitated()) {
            (1, _) => 100.0 * (speed - SAFE_FALL_SPEED) / (FATAL_FALL_SPEED - SAFE_FALL_SPEED),
            (2, Imitated::Bugfixed) => return,
            _ => 10.0,
        };
        if amount > me.health() {
            EmittedSound::new(super::death::SPLAT).play(me, CHAN_ITEM);
        }
        me.hurt(Damage::by(Ent::world(), amount, kind::FALL));
        me.set_punchangle(me.punchangle().with_x(0.0));
    }
}
