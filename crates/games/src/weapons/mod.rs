//! What each weapon does.

pub mod facts;
pub mod file;
pub mod limit;
pub mod stock;
pub mod table;
