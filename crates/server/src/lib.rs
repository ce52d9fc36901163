//! A running server: its maps, its bots and their commands.
//!
//! [`BotServer`] is the whole of it, and sees the engine through [`engine::Engine`] alone.
//! `Play::think`, in `play.rs`, shows what a frame does.

#![forbid(unsafe_code)]

mod atlas_service;
mod bots;
mod console;
mod control;
pub mod diagnostics;
pub mod engine;
mod level;
mod play;
mod server;
mod socket;

pub use atlas_service::AtlasQuery;
pub use bots::{JoinError, KICK_PATIENCE};
pub use console::outbox::{MENU_SECONDS, OutputPlace, TextPiece};
pub use control::{Notice, Notices};
pub use server::{BotServer, FrameOrders};

/// RACC's own folder, in the game's.
const HOME: &str = "addons/racc";
