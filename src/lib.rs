//! The border with the server, and the only unsafe code.
//!
//! The library is either a Metamod plugin ([`metamod`]) or a proxy for the game library ([`proxy`]).
//! Both install the same [`hooks`], which note what they overhear in [`inbox`] and [`seats`]. Once a
//! frame, [`server`] lets the bots think, and then has [`clients`] run their commands.
//!
//! Everything here runs on the engine's main thread, inside a call from the engine, except for
//! [`logging`]. The safe wrappers in [`engine`], [`edict`] and [`game`] rely on that.

#[macro_use]
mod border;
#[macro_use]
mod engine;

mod atlas_service;
mod backoff;
mod bots;
mod census;
mod chat;
mod client_commands;
mod clients;
mod console;
mod cvars;
mod drill;
mod edict;
mod exports;
mod frame_times;
mod game;
mod game_library;
mod hearing;
mod hints;
mod hooks;
mod inbox;
mod logging;
mod menus;
mod metamod;
mod outbox;
mod outside;
mod pause;
mod plans;
mod play;
mod plugin_memory;
mod plugins;
mod proxy;
mod respawn_limit;
mod server;
mod slots;
mod spawn_points;
mod spread;
mod team_balance;
mod variables;
mod version_cvar;
mod world;

const VERSION: &std::ffi::CStr = match std::ffi::CStr::from_bytes_with_nul(
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes(),
) {
    Ok(version) => version,
    Err(_) => panic!("a version holds no zero byte"),
};
