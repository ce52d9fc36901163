//! A fake GoldSrc server that loads a game library, and a plugin, through the C ABI.
//!
//! Describe a server with [`Setup`] and drive it through [`Server`], or stage a [`Scene`] in one of
//! the test rooms. One seed gives one match. Where a real engine would die, this one reports a
//! [`Fault`]. `docs/contributor/harness.md` is the manual.

mod border;
#[forbid(unsafe_code)]
mod bsp;
#[forbid(unsafe_code)]
mod data;
#[forbid(unsafe_code)]
mod edited_map;
#[forbid(unsafe_code)]
mod engine;
#[forbid(unsafe_code)]
mod error;
#[forbid(unsafe_code)]
mod geometry;
#[forbid(unsafe_code)]
mod log;
#[forbid(unsafe_code)]
mod physics;
#[forbid(unsafe_code)]
mod scene;
#[forbid(unsafe_code)]
pub mod seeds;
#[forbid(unsafe_code)]
mod server;
#[forbid(unsafe_code)]
mod setup;

pub use border::Library;
pub use bsp::{BspError, BspHull, BspTrace};
pub use data::{our_map, skip, test_data};
pub use edited_map::EditedMap;
pub use error::{Error, Fault};
pub use log::{Arg, Input, LogEntry, LoggedCall, LoggedEvent, LoggedSound, Message, MessageRoute};
pub use scene::{Sample, Scene, Stage};
pub use server::Server;
pub use setup::{Flavour, Mode, Quirks, Setup};
