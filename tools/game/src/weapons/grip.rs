//! A weapon in a player's hands: what the buttons do, and the motions that all weapons share.

use std::ops::Deref;

use super::{WeaponBehaviour, catalogue};
use crate::border::message::{self, To};
use crate::messages::Byte;
use crate::player::Player;
use crate::prelude::*;

const DRAW_SECONDS: f32 = 0.5;
const DRY_CLICK: &str = "weapons/357_cock1.wav";
const SILENCE: &str = "common/null.wav";
pub const SOUNDS: &[&str] = &[DRY_CLICK, SILENCE];

pub struct Grip<'a> {
    pub player: &'a Player,
    pub weapon: &'a LiveEntity<WeaponBehaviour>,
}

impl Deref for Grip<'_> {
    type Target = WeaponBehaviour;

    fn deref(&self) -> &WeaponBehaviour {
        self.weapon
    }
}

impl Player {
    pub(super) fn grip<'a>(&'a self, weapon: &'a LiveEntity<WeaponBehaviour>) -> Grip<'a> {
        Grip {
            player: self,
            weapon,
        }
    }

    pub fn work_weapon(&self) {
        if let Some(weapon) = self.weapon_in_hand() {
            self.grip(&weapon).obey(self.ent.button());
        }
    }

    /// Where shots go. The view already holds the punch, so the real game counts it twice.
    pub fn aim(&self) -> Axes {
        Axes::of(self.ent.v_angle() + self.ent.punchangle())
    }

    pub fn trace_ahead(&self, range: f32) -> GameTrace {
        self.trace_along(self.ent.eyes(), self.aim().forward * range)
    }

    pub(super) fn trace_along(&self, from: Vec3, reach: Vec3) -> GameTrace {
        GameTrace::line(from, from + reach, Against::Everything, Some(self.ent))
    }
}

impl Grip<'_> {
    fn obey(&self, buttons: i32) {
        let is_down = |button| buttons & button != 0;
        self.action.each_command(self);
        if self.is_reloading.take() {
            self.load(self.spec.clip);
        }
        self.in_burst
            .update(|in_burst| in_burst && is_down(IN_ATTACK));

        if is_down(IN_ATTACK2) && self.secondary.is_nearly_over() {
            self.action.secondary(self);
        } else if is_down(IN_ATTACK) && self.primary.is_nearly_over() {
            self.action.primary(self);
        } else if is_down(IN_RELOAD) && self.has_clip() {
            self.action.reload(self);
        } else if !is_down(IN_ATTACK | IN_ATTACK2) && !self.mend_emptiness() {
            self.may_click.set(true);
            self.action.rest(self);
        }
    }

    /// Reloads an empty clip, or gives up a spent weapon for another. False if it did neither.
    fn mend_emptiness(&self) -> bool {
        if !self.primary.is_over() || self.spec.fills_itself() {
            false
        } else if !self.is_usable() {
            self.player.fall_back_from(self.weapon)
        } else if self.has_clip() && self.clip.get() == 0 {
            self.action.reload(self);
            true
        } else {
            false
        }
    }

    pub fn holder(&self) -> Ent {
        self.player.ent
    }

    pub fn has_clip(&self) -> bool {
        self.spec.clip > 0
    }

    pub fn reserve(&self) -> i32 {
        self.spec
            .ammo
            .map_or(0, |ammo| self.player.inventory.ammo(ammo).get())
    }

    pub fn add_to_reserve(&self, rounds: i32) {
        if let Some(ammo) = self.spec.ammo {
            self.player
                .inventory
                .ammo(ammo)
                .update(|held| held + rounds);
        }
    }

    pub fn is_usable(&self) -> bool {
        self.spec.ammo.is_none()
            || self.clip.get() > 0
            || self
                .spec
                .ammo_kinds()
                .any(|ammo| self.player.inventory.ammo(ammo).get() > 0)
            || self.action.works_without_ammo()
    }

    pub fn is_submerged(&self) -> bool {
        self.holder().waterlevel() == 3
    }

    /// Takes rounds from the clip, or from the reserve if there is none. False if there are too few.
    pub fn spend(&self, rounds: i32) -> bool {
        let enough = rounds
            <= if self.has_clip() {
                self.clip.get()
            } else {
                self.reserve()
            };
        if enough && self.has_clip() {
            self.clip.update(|held| held - rounds);
        } else if enough {
            self.add_to_reserve(-rounds);
        }
        enough
    }

    /// Delays the next shot. In a burst, what the last wait ran over is taken off, so that the
    /// rate of fire does not depend on the frame rate.
    pub fn pace(&self, seconds: f32) {
        let overrun = if self.in_burst.replace(true) {
            self.primary.overrun()
        } else {
            0.0
        };
        self.primary.start(seconds - overrun.min(seconds));
    }

    pub fn pace_both(&self, seconds: f32) {
        self.pace(seconds);
        self.secondary.start(seconds);
    }

    /// Keeps the player from doing anything with their hands.
    pub fn occupy_hands(&self, seconds: f32) {
        self.player.inventory.hands.start(seconds);
    }

    pub fn click(&self) {
        if self.may_click.take() {
            EmittedSound::new(DRY_CLICK)
                .volume(0.8)
                .play(self.holder(), CHAN_WEAPON);
        }
    }

    pub fn misfire(&self, seconds: f32) {
        self.click();
        self.pace(seconds);
    }

    pub fn can_reload(&self) -> bool {
        self.clip.get() < self.spec.clip && self.reserve() > 0
    }

    /// Moves up to so many rounds from the reserve into the clip.
    pub fn load(&self, most: i32) {
        let rounds = most
            .min(self.spec.clip - self.clip.get())
            .min(self.reserve());
        self.clip.update(|held| held + rounds);
        self.add_to_reserve(-rounds);
    }

    /// Starts to change the clip, which ends any zoom. False if there is no call for it.
    pub fn start_reload(&self) -> bool {
        let starts = self.can_reload();
        if starts {
            self.holder().set_fov(0.0);
            self.is_reloading.set(true);
            self.occupy_hands(self.spec.reload_seconds);
            self.pose_by_clip(self.spec.poses.reload);
        }
        starts
    }

    pub fn toggle_zoom(&self, fov: f32, seconds: f32) {
        let me = self.holder();
        me.set_fov(if me.fov() == 0.0 { fov } else { 0.0 });
        self.secondary.start(seconds);
    }

    /// Plays an animation of the view model.
    pub fn pose(&self, pose: i32) {
        self.holder().set_weaponanim(pose);
        message::send(
            To::One(self.holder()),
            SVC_WEAPONANIM,
            &[Byte(pose), Byte(self.spec.poses.body)],
        );
    }

    fn pose_by_clip(&self, poses: [i32; 2]) {
        self.pose(poses[usize::from(self.clip.get() == 0)]);
    }

    pub fn show(&self, model: &str) {
        let [own_view, others_view] = catalogue::held_models(model);
        self.holder().set_viewmodel(&own_view);
        self.holder().set_weaponmodel(&others_view);
    }

    pub fn draw(&self) {
        self.show(self.spec.model);
        self.action.drawn(self);
        self.pose_by_clip(self.spec.poses.draw);
        self.occupy_hands(DRAW_SECONDS);
        self.in_burst.set(false);
    }

    pub fn put_away(&self) {
        let me = self.holder();
        self.is_reloading.set(false);
        me.set_fov(0.0);
        me.set_viewmodel("");
        me.set_weaponmodel("");
        if let Some(poses) = self.spec.poses.put_away {
            self.pose_by_clip(poses);
        }
        self.action.put_away(self);
        if self.spec.is_throwable() {
            EmittedSound::new(SILENCE).play(me, CHAN_WEAPON);
            if !self.is_usable() {
                self.player.give_up(self.weapon);
                self.weapon.ent.remove_in(0.1);
            }
        }
    }

    /// Puts a spent weapon away at once, even if there is no other.
    pub fn retire(&self) {
        if !self.player.fall_back_from(self.weapon) {
            self.put_away();
        }
    }
}
