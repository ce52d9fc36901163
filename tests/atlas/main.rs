//! The atlas, the C API, the hints, the guide and the drawing, through the built library.
//! Expected answers come from the rooms' layout, which maps/README.md gives.

mod areas;
mod border;
mod control;
mod drawing;
mod files;
mod guide;
mod hints;
mod learning;
mod merging;
mod paths;
mod spots;
mod support;
