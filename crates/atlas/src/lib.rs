//! The atlas: what servers have seen happen on a map, and the questions that mods can ask of it.
//!
//! A [`Keeper`] turns looks at players and monsters into a [`Record`], and keeps it in a file as one
//! [`Visit`] of an [`Atlas`]. A [`Gazetteer`] lays the records over the mesh, and answers queries.
//! It is all for mods, mappers and players. No bot reads it.

#![forbid(unsafe_code)]

mod area_facts;
mod area_stats;
pub mod debug_lines;
mod encoded;
mod file;
pub mod guide;
mod observing;
mod path;
mod path_options;
mod queries;
mod question;
mod recent;
mod record;
mod recorder;
mod saving;
mod search;
mod snapshot;
mod space;
mod spots;
mod visits;

pub use area_facts::Chart;
pub use file::{FileError, lock, path_in};
pub use observing::{LOOK_EVERY, Look};
pub use path::{Going, Path, Waypoint};
pub use path_options::Wishes;
pub use queries::{Features, Gazetteer, Unanswered};
pub use question::{Answer, FORMS, Question};
pub use recent::Recent;
pub use record::{Cause, Cell, Footfall, Kill, Lives, Name, Outcomes, Point, Record, name};
pub use recorder::Keeper;
pub use search::Finder;
pub use snapshot::{Occupant, Pose, Present};
pub use spots::{Rated, Source};
pub use visits::{Atlas, OtherMap, Visit};
