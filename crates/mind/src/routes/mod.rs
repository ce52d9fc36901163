//! Finding the cheapest way to a place.

pub mod ends;
pub mod planner;
pub mod prices;
pub mod search;

pub use planner::Planner;
pub use prices::{Dangers, Preference, Traveller};
