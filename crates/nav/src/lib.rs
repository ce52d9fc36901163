//! Where a player can go: the navigation mesh, its builder, the movement that proves its
//! links, and the search over it.

#![forbid(unsafe_code)]

mod build;
pub mod funnel;
pub mod geography;
pub mod grid;
mod hints;
pub mod mesh;
pub mod motion;
pub mod routes;
mod source;
pub mod terrain;
mod walls;

pub use build::{BuildError, build, build_with};
pub use hints::{Hints, HintsError};
pub use source::{MapFile, MapSource};
pub use walls::Walls;
