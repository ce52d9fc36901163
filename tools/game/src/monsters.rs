//! A few monsters, much simpler than the real ones: each makes straight for a player whom it sees, and
//! strikes him. They need `mp_allowmonsters`.

use crate::player::Player;
use crate::prelude::*;
use crate::{effects, settings};

export_classes! {
    monster_zombie => Monster::new(50.0, 60.0, true),
    monster_gargantua => Monster::new(100_000.0, 120.0, true),
    monster_barney => Monster::new(35.0, 60.0, false),
}

const MODEL: &str = "models/player.mdl";
const SIGHT: f32 = 1024.0;
const REACH: f32 = 70.0;
const BLOW: f32 = 12.0;
const TICK: f32 = 0.1;

struct Monster {
    health: f32,
    speed: f32,
    /// A peaceful one becomes so when it is hurt.
    is_hostile: Cell<bool>,
    next_blow: Cell<f32>,
}

impl Monster {
    fn new(health: f32, speed: f32, is_hostile: bool) -> Self {
        Self {
            health,
            speed,
            is_hostile: Cell::new(is_hostile),
            next_blow: Cell::new(0.0),
        }
    }
}

impl GameClass for Monster {
    fn spawn(&self, me: Ent) {
        if !settings::ALLOW_MONSTERS.is_on() {
            return me.remove();
        }
        me.set_model(MODEL);
        me.set_movetype(MOVETYPE_FLY);
        me.set_solid(SOLID_BBOX);
        me.set_size(Vec3::new(-16.0, -16.0, 0.0), Vec3::new(16.0, 16.0, 72.0));
        me.set_view_ofs(Vec3::Z * 64.0);
        me.add_flag(FL_MONSTER);
        me.set_takedamage(DAMAGE_AIM);
        me.set_health(self.health);
        me.think_in(TICK);
    }

    fn think(&self, me: Ent) {
        me.think_in(TICK);
        let distance = |player: &Ent| player.origin().distance(me.centre());
        let is_prey = |player: &Ent| {
            self.is_hostile.get()
                && me.is_alive()
                && player.is_alive()
                && distance(player) < SIGHT
                && me.has_line_to(*player)
        };
        let prey = (Player::all().map(|it| it.ent).filter(is_prey))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let way = prey.map_or(Vec3::ZERO, |prey| (prey.origin() - me.origin()).with_z(0.0));
        me.set_velocity(way.normalize_or_zero() * self.speed);
        if let Some(prey) =
            prey.filter(|prey| distance(prey) < REACH && time() >= self.next_blow.get())
        {
            self.next_blow.set(time() + 1.0);
            prey.hurt(Damage::by(me, BLOW, kind::SLASH));
        }
    }

    fn struck(&self, _: Ent, hit: &DamageHit) -> f32 {
        effects::blood(hit.at, hit.amount);
        hit.amount
    }

    fn hurt(&self, me: Ent, damage: Damage) {
        self.is_hostile.set(true);
        me.set_health(me.health() - damage.amount);
        if me.health() <= 0.0 {
            me.set_deadflag(DEAD_DEAD);
            me.set_takedamage(DAMAGE_NO);
            me.set_solid(SOLID_NOT);
        }
    }
}
