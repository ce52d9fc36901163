//! What each weapon does.

pub mod facts;
pub mod file;
pub mod stock;
pub mod table;
