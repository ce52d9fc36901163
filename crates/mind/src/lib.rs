//! What a bot knows and decides. It is given percepts, and can name neither the live world nor the atlas.

#![forbid(unsafe_code)]

pub mod arbiters;
pub mod brain;
pub mod legs;
pub mod memory;
pub mod percepts;
pub mod profile;
