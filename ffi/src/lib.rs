//! The C interface between a GoldSrc engine, Metamod and a game library.
//!
//! Names keep their C spelling. Every structure is plain data whose `Default` is all zeros, and every
//! function slot may be null. A vector argument, `float *` in C, is a pointer to a [`vec3_t`].

#![no_std]
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

#[macro_use]
mod declare;

pub mod amxx;
pub mod api;
mod constants;
mod engine;
mod entity;
mod entries;
mod game;
mod layout;
mod metamod;
mod movement;

pub use constants::*;
pub use engine::*;
pub use entity::*;
pub use game::*;
pub use metamod::*;
pub use movement::*;

pub type vec3_t = [f32; 3];
pub type qboolean = i32;
/// A signed offset from [`globalvars_t::pStringBase`]; 0 is the empty string.
pub type string_t = i32;

/// The entity classes of Half-Life and Opposing Force.
pub fn entity_classes() -> impl Iterator<Item = &'static str> {
    include_str!("../classes.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}
