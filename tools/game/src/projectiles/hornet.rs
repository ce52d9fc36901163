//! Hornets, which fly straight or home in on the first player they see.

use super::{Shape, TICK, spot_prey};
use crate::damage::aim_point;
use crate::effects::{self, Trail};
use crate::prelude::*;

const STINGS: [&str; 3] = [
    "hornet/ag_hornethit1.wav",
    "hornet/ag_hornethit2.wav",
    "hornet/ag_hornethit3.wav",
];
const BUZZES: [&str; 3] = [
    "hornet/ag_buzz1.wav",
    "hornet/ag_buzz2.wav",
    "hornet/ag_buzz3.wav",
];

pub const SHAPE: Shape = Shape {
    class: "hornet",
    model: "models/hornet.mdl",
    movetype: MOVETYPE_FLY,
    radius: 4.0,
    sounds: &[&STINGS, &BUZZES],
};

#[derive(Clone, Copy, PartialEq)]
pub enum HornetFlight {
    Homing,
    Straight,
}

pub fn release_hornet(from: Vec3, direction: Vec3, flight: HornetFlight, owner: Ent) {
    let hornet = Hornet {
        flight,
        is_red: random_int(1, 5) <= 2,
        gives_up_at: time() + 3.5,
        stage: Cell::new(Stage::Leaving),
        prey: Cell::new(None),
    };
    let speed = if flight == HornetFlight::Homing {
        300.0
    } else {
        1200.0
    };
    let me = SHAPE.launch(hornet, from, direction * speed, owner);
    me.add_flag(FL_MONSTER);
    me.set_takedamage(DAMAGE_YES);
    me.set_health(1.0);
    me.think_in(TICK);
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Leaving,
    Flying,
    Spent,
}

struct Hornet {
    flight: HornetFlight,
    /// Red ones are slower, think less often, and brake for a turn.
    is_red: bool,
    gives_up_at: f32,
    stage: Cell<Stage>,
    prey: Cell<Option<Ent>>,
}

impl Hornet {
    fn speed(&self) -> f32 {
        if self.is_red { 600.0 } else { 800.0 }
    }

    /// Turns halfway towards its prey.
    fn home(&self, me: Ent) {
        self.prey.update(|prey| prey.or_else(|| spot_prey(me, 0.9)));
        let course = me.velocity().normalize_or(Vec3::Z);
        let prey = self.prey.get().filter(|&prey| me.has_line_to(prey));
        let wish = prey.map_or(course, |prey| {
            (aim_point(prey) - me.origin()).normalize_or(course)
        });
        let agreement = course.dot(wish);
        if agreement < 0.5 {
            EmittedSound::new(pick(&BUZZES))
                .volume(0.8)
                .play(me, CHAN_VOICE);
        }
        let (throttle, wait) = match self.is_red {
            true if agreement > 0.0 => (agreement, random(TICK, 3.0 * TICK)),
            true => (0.25, random(TICK, 3.0 * TICK)),
            false => (1.0, TICK),
        };
        me.set_velocity((course + wish).normalize_or(wish) * self.speed() * throttle);
        me.set_angles(model_angles(me.velocity()));
        me.set_solid(SOLID_BBOX);
        me.think_in(wait);
    }

    fn expire(&self, me: Ent, lingering: f32) {
        self.stage.set(Stage::Spent);
        me.set_modelindex(0);
        me.set_solid(SOLID_NOT);
        me.set_takedamage(DAMAGE_NO);
        me.remove_in(lingering);
    }
}

impl GameClass for Hornet {
    fn think(&self, me: Ent) {
        if self.stage.replace(Stage::Flying) == Stage::Leaving {
            let rgba = if self.is_red {
                [179, 39, 14, 128]
            } else {
                [255, 128, 0, 128]
            };
            Trail {
                sprite: effects::LASER,
                tenths_of_a_second: 10,
                width: 2,
                rgba,
            }
            .follow(me);
            match self.flight {
                HornetFlight::Homing => me.think_in(TICK),
                HornetFlight::Straight => me.remove_in(4.0),
            }
        } else if time() > self.gives_up_at {
            self.expire(me, TICK);
        } else {
            self.home(me);
        }
    }

    fn touch(&self, me: Ent, other: Ent) {
        let is_hunting = self.flight == HornetFlight::Homing && self.stage.get() == Stage::Flying;
        if self.stage.get() == Stage::Spent {
            return;
        }
        if is_hunting && (me.owner() == Some(other) || other.is(SHAPE.class)) {
            me.set_solid(SOLID_NOT);
        } else if is_hunting && !other.has_flag(FL_CLIENT | FL_MONSTER) {
            let back = me.velocity().normalize_or_zero() * Vec3::new(-1.0, -1.0, 1.0);
            me.set_origin_unlinked(me.origin() + back * 4.0);
            me.set_velocity(back * self.speed());
        } else {
            self.expire(me, 1.0);
            if other.can_be_hurt() {
                EmittedSound::new(pick(&STINGS)).play(me, CHAN_VOICE);
                other.hurt(Damage::by(me, 10.0, kind::BULLET).on_behalf_of(me.owner()));
            }
        }
    }

    fn hurt(&self, me: Ent, damage: Damage) {
        if damage.amount >= me.health() {
            self.expire(me, TICK);
        }
    }
}
