//! The machinery of a map: brushes that move, break or carry, zones that act on whoever enters,
//! and the logic that wires them together.
//!
//! Each class is made from its keys by a [`blueprint::Blueprint`]. The engine does the moving: a
//! class sets a velocity and asks for a think at the moment of arrival (see `travel`).

mod ambience;
mod beam;
mod blueprint;
mod breakable;
mod button;
mod controls;
mod door;
mod effects;
mod explosion;
mod gun;
mod logic;
mod masters;
mod noises;
mod plat;
mod pushable;
mod rails;
mod spinning;
mod teams;
mod track_train;
mod train;
mod travel;
mod walls;
mod wheel;
mod zones;

pub use controls::{drive, is_at_gun, take_use_key};

/// What every class here needs.
mod parts {
    pub use super::blueprint::{Blueprint, EntityKeys, Inert};
    pub use crate::prelude::*;
    pub use crate::targets::fire;

    impl Ent {
        /// Takes the shape of the brush that the map gave it.
        pub(super) fn embody(self, solid: i32, movetype: i32) {
            self.set_solid(solid);
            self.set_movetype(movetype);
            let model = self.model();
            if !model.is_empty() {
                self.set_model(&model);
            }
        }

        /// Becomes a brush that the engine can move, solid unless it has the `passable` spawnflag.
        pub(super) fn embody_mover(self, passable: i32) {
            let ghostly = self.has_spawnflag(passable);
            self.embody(if ghostly { SOLID_NOT } else { SOLID_BSP }, MOVETYPE_PUSH);
        }

        /// Its `speed`, which is set to `usual` if the map gave none.
        pub(super) fn speed_or(self, usual: f32) -> f32 {
            if self.speed() == 0.0 {
                self.set_speed(usual);
            }
            self.speed()
        }

        pub(super) fn flip_spawnflag(self, flag: i32) {
            self.set_spawnflags(self.spawnflags() ^ flag);
        }

        /// Toggles everything with this `targetname` at once, whatever its own `delay`.
        pub(super) fn toggle_all(self, name: &str, activator: Option<Ent>) {
            fire(name, self.sends(UseType::Toggle, activator));
        }

        pub(super) fn sends(self, switch: UseType, activator: Option<Ent>) -> Signal {
            Signal {
                activator,
                caller: self,
                switch,
            }
        }

        pub(super) fn overlaps(self, low: Vec3, high: Vec3) -> bool {
            self.absmin().cmple(high).all() && self.absmax().cmpge(low).all()
        }

        pub(super) fn crush(self, victim: Ent, amount: f32) {
            victim.hurt(Damage::by(self, amount, kind::CRUSH));
        }
    }
}
