//! RACC: bots for Half-Life deathmatch servers.
//!
//! The library is loaded by a server, as a Metamod plugin or as a proxy game library. A frame flows
//! one way: host, sensing, memory, mind, navigation, actuation, and back to the host as a command.

#![deny(unsafe_code)]

pub mod actuation;
pub mod admin;
pub mod atlas;
mod bot;
mod envelope;
pub mod games;
mod host;
pub mod intake;
pub mod level;
pub mod map;
mod memory;
mod mind;
pub mod navigation;
pub mod outside;
pub mod profile;
pub mod sensing;
pub mod server_files;
mod storage;
