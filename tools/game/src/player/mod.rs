//! Players. They think only when the engine runs a command for them: see `command`.

mod breath;
mod client;
mod command;
mod console;
mod death;
mod flashlight;
mod hud;
mod status_bar;
mod use_key;
mod wounds;

use crate::messages::{MessageArg, Msg, To};
use crate::prelude::*;
use crate::rules::{self, spawning, teams};
use crate::weapons::PlayerWeapons;
use crate::{pickups, settings, targets};

pub use client::put_in_server;

const MODEL: &str = "models/player.mdl";
const HALF_SIZE: Vec3 = Vec3::new(16.0, 16.0, 36.0);
const EYES: Vec3 = Vec3::new(0.0, 0.0, 28.0);
/// The suit's bit among the `weapons`.
pub const SUIT: i32 = 1 << 31;

export_classes! {
    player => Person::default(),
}

pub type Player = LiveEntity<Person>;

/// The state of a player. Like the real game's, it outlasts its client until someone frees it.
#[derive(Default)]
pub struct Person {
    is_present: Cell<bool>,
    /// Empty outside teamplay.
    team: RefCell<String>,
    pub deaths: Cell<i32>,
    /// The random seed of the command that is running.
    pub seed: Cell<u32>,
    pub inventory: PlayerWeapons,
    pub has_long_jump: Cell<bool>,
    /// The buttons of the last command.
    held: Cell<i32>,
    /// Those that went down in this one.
    pressed: Cell<i32>,
    fall_speed: Cell<f32>,
    next_chat: Cell<f32>,
    next_suicide: Cell<f32>,
    breath: Cell<breath::Breath>,
    wounds: wounds::Wounds,
    death: Cell<death::DeathProgress>,
    flashlight: Cell<flashlight::Flashlight>,
    hud: hud::HudState,
    status_bar: Cell<status_bar::StatusBar>,
}

impl GameClass for Person {
    fn struck(&self, _: Ent, hit: &DamageHit) -> f32 {
        self.wounds.bleed(hit)
    }

    fn hurt(&self, me: Ent, damage: Damage) {
        if let Some(player) = me
            .player()
            .filter(|_| !rules::last_standing::is_between_rounds())
        {
            player.suffer(damage);
        }
    }
}

/// Readies a new map for players.
pub fn prepare() {
    engine::precache_model(MODEL);
    let sounds = [
        breath::SOUNDS,
        death::SOUNDS,
        flashlight::SOUNDS,
        use_key::SOUNDS,
    ];
    sounds.concat().into_iter().for_each(engine::precache_sound);
    death::dig_graves();
}

impl Ent {
    /// The player, if this is one who is in the game.
    pub fn player(self) -> Option<Player> {
        Player::of(self).filter(|player| player.is_present.get())
    }
}

impl Player {
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=engine::max_clients()).filter_map(|slot| Ent::at(slot)?.player())
    }

    pub fn team(&self) -> String {
        self.team.borrow().clone()
    }

    pub fn set_team(&self, team: String) {
        self.team.replace(team);
    }

    pub fn tell(&self, message: Msg, fields: &[MessageArg]) {
        message.send(To::One(self.ent), fields);
    }

    /// Has the suit speak a sentence.
    pub fn suit_says(&self, sentence: &str, channel: i32) {
        EmittedSound::new(sentence)
            .volume(0.25)
            .play(self.ent, channel);
    }

    /// Fires the entities of a name that maps use to react to players, or that a spawn point targets.
    pub fn fire_hook(&self, name: &str) {
        let signal = Signal {
            activator: Some(self.ent),
            caller: self.ent,
            switch: UseType::Toggle,
        };
        targets::fire(name, signal);
    }

    /// Makes a pickup that will not come back, and offers it to the player.
    pub fn give(&self, class: &str) {
        if let Some(item) = pickups::leave_once(class, self.ent.origin()) {
            item.touch(self.ent);
        }
    }

    /// Whether he is alive or watches.
    pub fn start_round(&self) {
        self.ent.set_iuser1(0);
        self.disarm();
        self.spawn();
    }

    fn spawn(&self) {
        self.renew_body();
        teams::assign(self);
        self.appear_at(spawning::claim_point(self.ent));

        self.has_long_jump.set(false);
        self.fall_speed.set(0.0);
        self.next_chat.set(time());
        self.breath.take();
        self.wounds.close();
        self.flashlight.take();
        self.hud.reset();
        self.inventory.renew();
        self.ent.set_weapons(self.ent.weapons() | SUIT);
        self.inventory.always_switching(|| rules::equip(self));
    }

    fn renew_body(&self) {
        let me = self.ent;
        me.set_classname("player");
        me.set_health(100.0);
        me.set_max_health(100.0);
        me.set_armorvalue(0.0);
        me.set_takedamage(DAMAGE_AIM);
        me.set_deadflag(DEAD_NO);
        me.set_solid(SOLID_SLIDEBOX);
        me.set_movetype(MOVETYPE_WALK);
        // This loses FL_FAKECLIENT, as the real game does.
        me.set_flags(me.flags() & FL_PROXY | FL_CLIENT);
        me.set_effects(0);
        me.set_dmg_take(0.0);
        me.set_friction(1.0);
        me.set_gravity(1.0);
        me.set_fov(0.0);
        me.set_view_ofs(EYES);
        me.set_air_finished(time() + breath::AIR_SECONDS);
        me.set_physics_key("slj", "0");
        me.set_physics_key("hl", "1");
        me.set_physics_key("bj", if settings::HOP_CAP.is_on() { "0" } else { "1" });
    }

    fn appear_at(&self, point: Ent) {
        let me = self.ent;
        me.set_origin_unlinked(point.origin() + Vec3::Z);
        me.set_angles(point.angles());
        me.set_fixangle(1);
        me.set_v_angle(Vec3::ZERO);
        me.set_punchangle(Vec3::ZERO);
        me.set_velocity(Vec3::ZERO);
        self.fire_hook(&point.target());
        me.set_model(MODEL);
        me.set_size(-HALF_SIZE, HALF_SIZE);
    }
}
