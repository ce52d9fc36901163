//! From the fatal blow to the next life: falling, lying dead, the corpse and the death camera.

use super::Player;
use crate::border::Global;
use crate::markers::Viewpoint;
use crate::messages::{Byte, Msg};
use crate::prelude::*;
use crate::rules::imitation::{Imitated, imitated};
use crate::rules::{flags, last_standing, score};
use crate::settings;

pub const SPLAT: &str = "common/bodysplat.wav";
const CRIES: [&str; 3] = [
    "player/pl_pain5.wav",
    "player/pl_pain6.wav",
    "player/pl_pain7.wav",
];
pub const SOUNDS: &[&str] = &[SPLAT, CRIES[0], CRIES[1], CRIES[2]];
const FLATLINES: [&str; 2] = ["!346", "!347"];

/// A body bursts below this health.
const GIB_HEALTH: f32 = -40.0;
const FORCED_RESPAWN_AFTER: f32 = 5.0;
const CAMERA_AFTER: f32 = 6.0;
const GRAVES: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct DeathProgress {
    /// When the body comes to lie still, and later when it could first respawn.
    since: f32,
    is_onlooker: bool,
}

/// One of the few entities that take turns at showing a corpse.
struct Grave;

impl GameClass for Grave {}

static BURIALS: Global<Cell<usize>> = Global::new(Cell::new(0));

pub fn dig_graves() {
    BURIALS.set(0);
    for _ in 0..GRAVES {
        Ent::create("bodyque", Vec3::ZERO, Grave);
    }
}

impl Player {
    pub fn commit_suicide(&self) {
        if time() >= self.next_suicide.get() {
            self.next_suicide.set(time() + 1.0);
            self.ent.set_health(0.0);
            self.die(kind::NEVER_GIB, || score::record_death(self, None));
        }
    }

    pub(super) fn die(&self, cause: i32, record_death: impl FnOnce()) {
        let me = self.ent;
        self.put_weapon_away();
        record_death();
        flags::drop_from(me);
        self.death.set(DeathProgress {
            since: time() + self.seconds_to_fall(),
            is_onlooker: false,
        });
        me.set_deadflag(DEAD_DYING);
        me.set_movetype(MOVETYPE_TOSS);
        me.set_solid(SOLID_NOT);
        me.clear_flag(FL_ONGROUND);
        if me.velocity().z < 10.0 {
            me.set_velocity(me.velocity() + Vec3::Z * random(0.0, 300.0));
        }
        me.set_fov(0.0);
        self.hud.note_death();
        self.tell(Msg::Health, &[Byte(0)]);
        self.tell(Msg::CurWeapon, &[0, 255, 255].map(Byte));
        self.tell(Msg::SetFov, &[Byte(0)]);

        let bursts = cause & kind::ALWAYS_GIB != 0
            || (cause & kind::NEVER_GIB == 0 && me.health() < GIB_HEALTH);
        if bursts {
            EmittedSound::new(SPLAT).play(me, CHAN_WEAPON);
            me.add_effect(EF_NODRAW);
        } else {
            if random_int(1, 5) <= 3 {
                EmittedSound::new(pick(&CRIES)).play(me, CHAN_VOICE);
            }
            self.suit_says(pick(&FLATLINES), CHAN_VOICE);
        }
    }

    /// The lengths of the stock model's death animations, chosen by how the blow landed.
    fn seconds_to_fall(&self) -> f32 {
        let mostly = |usual, rare| if random_int(1, 5) == 1 { rare } else { usual };
        let forwards = Axes::of(self.ent.angles())
            .forward
            .dot(self.wounds.last_push.get());
        match self.wounds.last_hit_group.get() {
            HITGROUP_HEAD => mostly(1.13, 0.67),
            HITGROUP_STOMACH => 1.42,
            _ if forwards > 0.3 => 0.69,
            _ if forwards < -0.3 => mostly(0.92, 1.17),
            _ => 0.82,
        }
    }

    pub(super) fn lie_dead(&self) {
        let me = self.ent;
        if me.has_flag(FL_ONGROUND) {
            let (direction, speed) = me.velocity().normalize_and_length();
            me.set_velocity(direction * (speed - 20.0).max(0.0));
        }
        if self.inventory.has_weapons() {
            self.drop_belongings();
        }
        let progress = self.death.get();
        let waited = time() - progress.since;
        if me.deadflag() == DEAD_DYING && waited < 0.0 {
            return;
        }
        if me.has_flag(FL_ONGROUND) {
            me.set_movetype(MOVETYPE_NONE);
        }
        me.add_effect(EF_NOINTERP);

        if last_standing::is_on() {
            // He is among the spectators.
            me.set_deadflag(DEAD_DEAD);
            me.set_iuser1(1);
            return me.add_effect(EF_NODRAW);
        }
        let is_pressing = me.button() & !IN_SCORE != 0;
        let asks = match imitated() {
            Imitated::AdrenalineGamer => me.button() & (IN_ATTACK | IN_USE) != 0,
            _ => is_pressing,
        };
        if me.deadflag() != DEAD_RESPAWNABLE {
            me.set_deadflag(if is_pressing {
                DEAD_DEAD
            } else {
                DEAD_RESPAWNABLE
            });
            self.death.set(DeathProgress {
                since: time(),
                ..progress
            });
        } else if asks || (settings::FORCE_RESPAWN.is_on() && waited > FORCED_RESPAWN_AFTER) {
            me.set_button(0);
            if !progress.is_onlooker {
                self.leave_corpse();
            }
            self.spawn();
        } else if waited > CAMERA_AFTER && !progress.is_onlooker {
            self.death.set(DeathProgress {
                is_onlooker: true,
                ..progress
            });
            self.leave_corpse();
            self.look_on();
        }
    }

    fn leave_corpse(&self) {
        let me = self.ent;
        if me.effects() & EF_NODRAW != 0 {
            return;
        }
        let turn = BURIALS.replace((BURIALS.get() + 1) % GRAVES);
        let Some(LiveEntity { ent: corpse, .. }) = LiveEntity::<Grave>::every().nth(turn) else {
            return;
        };
        corpse.set_model(super::MODEL);
        corpse.set_movetype(MOVETYPE_TOSS);
        corpse.set_deadflag(me.deadflag());
        corpse.set_flags(0);
        corpse.set_angles(me.angles());
        corpse.set_velocity(me.velocity());
        corpse.set_size(me.mins(), me.maxs());
        corpse.set_origin(me.origin());
    }

    /// Moves the view to one of the map's first viewpoints, or to above the corpse.
    fn look_on(&self) {
        let me = self.ent;
        let viewpoint = LiveEntity::<Viewpoint>::every()
            .take(random_int(1, 4) as usize)
            .last();
        let (at, angles) = if let Some(LiveEntity { ent: point, .. }) = viewpoint {
            (point.origin(), point.v_angle())
        } else {
            let above = me.origin() + Vec3::Z * 128.0;
            (
                GameTrace::line(me.origin(), above, Against::Brushes, Some(me)).end,
                Vec3::X * 90.0,
            )
        };
        me.set_origin(at);
        me.set_angles(angles);
        me.set_v_angle(angles);
        me.set_fixangle(1);
        me.set_view_ofs(Vec3::ZERO);
        me.set_takedamage(DAMAGE_NO);
        me.set_movetype(MOVETYPE_NONE);
        me.set_modelindex(0);
    }
}
