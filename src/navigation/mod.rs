//! Getting about: the mesh and its builder, the search for a route, and the legs that follow one.

mod build;
mod ends;
pub mod geography;
mod geometry;
pub(crate) mod grid;
mod hints;
mod legs;
pub mod mesh;
pub mod motion;
pub mod physics;
mod planner;
mod prices;
pub(crate) mod queue;
mod search;
pub(crate) mod terrain;

pub use build::{BuildError, build, build_with};
pub use geometry::{Bounds, View, across, heading, nearest_share, wrap_degrees};
pub use hints::{Hints, HintsError};
pub(crate) use legs::funnel::first_corner;
pub use legs::{Instinct, Legs, Outing, Status};
pub use physics::{Falls, Physics};
#[doc(hidden)]
pub use planner::Planner;
pub use prices::{Menaces, Preference, Traveller};
