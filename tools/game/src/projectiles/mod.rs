//! What weapons leave in the world. The engine moves these; the game steers and explodes them.

mod bolt;
mod explosion;
mod grenade;
mod hornet;
mod mine;
mod rocket;
mod satchel;
mod snark;

use crate::player::Player;
use crate::prelude::*;

pub use bolt::loose_bolt;
pub use grenade::{lob_contact_grenade, throw_grenade};
pub use hornet::{HornetFlight, release_hornet};
pub use mine::plant_mine;
pub use rocket::{is_steerable, laser_spot, launch_rocket};
pub use satchel::{satchels_of, throw_satchel};
pub use snark::{CHIRPS, release_snark};

/// How often projectiles think.
const TICK: f32 = 0.1;

/// What a kind of projectile looks like and how the engine moves it.
struct Shape {
    class: &'static str,
    model: &'static str,
    movetype: i32,
    /// Half the side of its box.
    radius: f32,
    sounds: &'static [&'static [&'static str]],
}

pub fn precache() {
    let shapes = [
        bolt::SHAPE,
        grenade::CONTACT,
        grenade::TIMED,
        hornet::SHAPE,
        mine::SHAPE,
        rocket::SHAPE,
        satchel::SHAPE,
        snark::SHAPE,
    ];
    for shape in shapes {
        engine::precache_model(shape.model);
        shape
            .sounds
            .concat()
            .into_iter()
            .for_each(engine::precache_sound);
    }
    engine::precache_model(rocket::SPOT_SPRITE);
    explosion::DEBRIS
        .into_iter()
        .for_each(engine::precache_sound);
}

impl Shape {
    /// Those that fall do so at half gravity.
    fn launch(&self, class: impl GameClass, from: Vec3, velocity: Vec3, owner: Ent) -> Ent {
        let me = Ent::create(self.class, from, class);
        me.set_owner(Some(owner));
        me.set_movetype(self.movetype);
        me.set_solid(SOLID_BBOX);
        me.set_gravity(0.5);
        me.set_velocity(velocity);
        me.set_angles(model_angles(velocity));
        me.set_model(self.model);
        me.set_size(Vec3::splat(-self.radius), Vec3::splat(self.radius));
        me
    }
}

/// Removes a projectile that has left the map. True if it did.
fn remove_if_lost(me: Ent) -> bool {
    let is_lost = me.origin().abs().max_element() >= 4096.0;
    if is_lost {
        me.remove();
    }
    is_lost
}

/// The nearest living player that a creature can see, its owner included.
///
/// `narrowness` is the cosine of half its field of view, which is measured on the level.
fn spot_prey(me: Ent, narrowness: f32) -> Option<Ent> {
    const SIGHT: f32 = 512.0;
    let (at, facing) = (me.origin(), Axes::of(me.angles()).forward.truncate());
    let distance = |prey: &Ent| prey.origin().distance(at);
    Player::all()
        .map(|player| player.ent)
        .filter(|prey| {
            prey.is_alive() && (prey.nearest_point(at) - at).abs().max_element() <= SIGHT
        })
        .filter(|prey| {
            (prey.origin() - at)
                .truncate()
                .normalize_or_zero()
                .dot(facing)
                > narrowness
        })
        .filter(|&prey| me.has_line_to(prey))
        .min_by(|one, other| distance(one).total_cmp(&distance(other)))
}
