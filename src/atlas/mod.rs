//! The atlas: what servers have seen happen on a map, and the questions that mods can ask of it.
//!
//! A [`Keeper`] turns looks at players and monsters into a [`Record`], and keeps it in a file as one
//! [`Visit`] of an [`Atlas`]. A [`Gazetteer`] lays the records over the mesh, and answers queries.
//! It is all for mods, mappers and players. No bot reads it.

mod archive;
mod chart;
mod file;
mod finder;
mod gazetteer;
pub(crate) mod guide;
mod keeper;
mod ledger;
mod lore;
mod path;
mod present;
mod question;
mod recent;
mod record;
pub(crate) mod sketch;
mod space;
mod spots;
mod visits;
mod wishes;
mod witness;

pub use chart::Chart;
pub use file::{FileError, lock, path_in};
pub use finder::Finder;
pub use gazetteer::{Features, Gazetteer, Unanswered};
pub(crate) use keeper::Keeper;
pub use path::{Going, Path, Waypoint};
pub use present::{Occupant, Pose, Present};
pub use question::{Answer, FORMS, Question};
pub use recent::Recent;
pub use record::{Cause, Cell, Footfall, Kill, Lives, Name, Outcomes, Point, Record, name};
pub use spots::{Rated, Source};
pub use visits::{Atlas, OtherMap, Visit};
pub use wishes::Wishes;
pub(crate) use witness::{LOOK_EVERY, Look};
