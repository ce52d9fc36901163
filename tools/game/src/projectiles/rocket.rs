//! The rocket, which is lobbed, lights its motor, and follows any laser spot that it can see.

use super::explosion::{explode_at_rest, explode_on_impact};
use super::{Shape, TICK};
use crate::effects::{self, Trail};
use crate::prelude::*;

const DAMAGE: f32 = 120.0;
const BURN_SECONDS: f32 = 1.0;
const MOTOR: &str = "weapons/rocket1.wav";
const EXHAUST: Trail = Trail {
    sprite: effects::SMOKE_TRAIL,
    tenths_of_a_second: 40,
    width: 5,
    rgba: [224, 224, 255, 255],
};

pub const SPOT_SPRITE: &str = "sprites/laserdot.spr";
pub const SHAPE: Shape = Shape {
    class: "rpg_rocket",
    model: "models/rpgrocket.mdl",
    movetype: MOVETYPE_BOUNCE,
    radius: 0.0,
    sounds: &[&[MOTOR]],
};

/// `angles` are those of a view.
pub fn launch_rocket(from: Vec3, angles: Vec3, owner: Ent) -> Ent {
    let heading = Axes::of(angles).forward;
    let lob = Axes::of(angles - Vec3::X * 30.0).forward * 250.0;
    let me = SHAPE.launch(
        Rocket {
            heading: Cell::new(heading),
            lit_at: Cell::new(None),
        },
        from,
        lob,
        owner,
    );
    me.set_angles(model_angles(heading));
    me.think_in(0.4);
    me
}

/// Whether this is a rocket that its launcher has not yet given up on.
pub fn is_steerable(rocket: Ent) -> bool {
    let is_young = |rocket: LiveEntity<Rocket>| {
        rocket
            .lit_at
            .get()
            .is_none_or(|lit_at| time() - lit_at <= 6.0)
    };
    rocket.exists() && LiveEntity::of(rocket).is_some_and(is_young)
}

/// A think makes a hidden one show again.
pub fn laser_spot(at: Vec3) -> Ent {
    let spot = Ent::create("laser_spot", at, Spot);
    spot.set_rendermode(kRenderGlow);
    spot.set_renderamt(255.0);
    spot.set_model(SPOT_SPRITE);
    spot
}

struct Spot;

impl GameClass for Spot {
    fn think(&self, me: Ent) {
        me.clear_effect(EF_NODRAW);
    }
}

struct Rocket {
    heading: Cell<Vec3>,
    lit_at: Cell<Option<f32>>,
}

impl Rocket {
    fn light(&self, me: Ent) {
        self.lit_at.set(Some(time()));
        me.set_movetype(MOVETYPE_FLY);
        me.add_effect(EF_LIGHT);
        EmittedSound::new(MOTOR)
            .attenuation(0.5)
            .play(me, CHAN_VOICE);
        EXHAUST.follow(me);
    }

    /// Turns to the spot ahead that asks the least of it, whoever is pointing.
    fn steer(&self, me: Ent) -> Vec3 {
        let (at, heading) = (me.origin(), self.heading.get());
        let detour = |way: &Vec3| way.length() - way.dot(heading);
        let heading = LiveEntity::<Spot>::every()
            .map(|spot| spot.ent.origin())
            .filter(|&spot| {
                GameTrace::line(at, spot, Against::Everything, Some(me)).fraction >= 0.9
            })
            .map(|spot| spot - at)
            .filter(|way| way.dot(heading) > 0.0)
            .min_by(|one, other| detour(one).total_cmp(&detour(other)))
            .map_or(heading, Vec3::normalize);
        self.heading.set(heading);
        me.set_angles(model_angles(heading));
        heading
    }
}

fn cut_motor(me: Ent) {
    EmittedSound::stopping(MOTOR).play(me, CHAN_VOICE);
}

impl GameClass for Rocket {
    fn think(&self, me: Ent) {
        me.think_in(TICK);
        let Some(lit_at) = self.lit_at.get() else {
            return self.light(me);
        };
        let is_burning = time() - lit_at < BURN_SECONDS;
        if !is_burning && me.effects() & EF_LIGHT != 0 {
            me.clear_effect(EF_LIGHT);
            cut_motor(me);
        }
        // A fifth of the old motion survives each turn.
        let speed = me.velocity().length();
        let thrust = if is_burning { 400.0 } else { -0.002 * speed };
        let top_speed = if is_burning && me.waterlevel() == 3 {
            300.0
        } else {
            2000.0
        };
        let velocity = me.velocity() * 0.2 + self.steer(me) * (speed * 0.8 + thrust);
        me.set_velocity(velocity.clamp_length_max(top_speed));

        let has_stalled = !is_burning && me.waterlevel() == 0 && velocity.length() < 1500.0;
        if has_stalled || contents(me.origin()) == CONTENTS_SKY {
            cut_motor(me);
            explode_at_rest(me, DAMAGE);
        }
    }

    fn touch(&self, me: Ent, _: Ent) {
        cut_motor(me);
        explode_on_impact(me, DAMAGE);
    }
}
