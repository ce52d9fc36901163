//! A running server: its maps, its bots and their commands.

#![forbid(unsafe_code)]

pub mod level;
pub mod socket;
