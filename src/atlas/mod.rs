//! The atlas: what servers have seen happen on a map, and the questions that mods can ask of it.
//!
//! It is for mods, mappers and reports. No bot reads it.

mod file;
mod record;
mod visits;

pub use file::{FileError, path_in};
pub use record::{Cause, Cell, Footfall, Kill, Lives, Name, Outcomes, Point, Record};
pub use visits::{Atlas, OtherMap, Visit};
