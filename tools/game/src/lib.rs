//! A fake Half-Life deathmatch game, which knows its engine only through the C ABI.
//!
//! `border` wraps the engine in safe calls, and `class` ties a behaviour to each entity. All chance
//! comes from the engine or from a command's seed, so one seed gives one match.
#![deny(unsafe_code)]

#[macro_use]
mod border;

mod angles;
mod body;
mod brushes;
mod class;
mod damage;
mod effects;
mod keys;
mod markers;
mod messages;
mod monsters;
mod movement;
mod pickups;
mod player;
mod projectiles;
mod rules;
mod settings;
mod targets;
mod weapons;
mod world;

/// What every class needs.
mod prelude {
    pub use std::cell::{Cell, RefCell};

    pub use glam::Vec3;
    pub use racc_ffi::*;

    pub use crate::angles::{Axes, model_angles};
    pub use crate::border::engine::{self, pick, random, random_int, time};
    pub use crate::border::entity::Ent;
    pub use crate::border::sound::EmittedSound;
    pub use crate::border::trace::{Against, GameTrace, TraceHull, contents};
    pub use crate::class::{GameClass, LiveEntity, UseKind};
    pub use crate::damage::{Damage, DamageHit, kind};
    pub use crate::targets::{Signal, UseType};
}
