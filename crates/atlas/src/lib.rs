//! The atlas: what servers have seen happen on a map, and the questions that mods can ask of it.
//!
//! A [`AtlasRecorder`] turns looks at players and monsters into a [`PlayRecord`], and keeps it in a file as one
//! [`Visit`] of an [`Atlas`]. A [`Queries`] lays the records over the mesh, and answers queries.
//! It is all for mods, mappers and players. No bot reads it.

#![forbid(unsafe_code)]

mod area_facts;
mod area_stats;
mod cover;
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

pub use area_facts::AreaTable;
pub use file::{FileError, lock, path_in};
pub use observing::{LOOK_EVERY, PlayerSample};
pub use path::{AreaPath, Waypoint, WaypointKind};
pub use path_options::PathOptions;
pub use queries::{Features, Queries, QueryError};
pub use question::{Answer, FORMS, Question};
pub use recent::Recent;
pub use record::{Cell, DeathCause, Kill, Lives, Name, Outcomes, PlayRecord, Point, Traffic, name};
pub use recorder::AtlasRecorder;
pub use search::PathFinder;
pub use snapshot::{BrushPose, Occupant, Snapshot};
pub use spots::{RatedSpot, SpotSource};
pub use visits::{Atlas, OtherMap, Visit};
