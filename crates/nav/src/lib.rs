//! Where a player can go: the navigation mesh, its builder, and the movement that proves its links.

#![forbid(unsafe_code)]

mod build;
pub mod funnel;
pub mod geography;
pub mod grid;
mod hints;
pub mod mesh;
pub mod motion;
pub mod queue;
mod source;
pub mod terrain;

pub use build::{BuildError, build, build_with};
pub use hints::{Hints, HintsError};
pub use source::MapSource;
