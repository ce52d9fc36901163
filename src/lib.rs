//! The C border with the server, and the only unsafe code. All that it decides is in `racc_server`.
//!
//! The library is either a Metamod plugin or a proxy for the game library ([`loading`]). Both install
//! the same [`hooks`], which write to [`inbox`] and [`slots`]. Once a frame, [`lifecycle::frame`] lets
//! the bots think about the [`live`] engine, and then has [`fake_clients`] run their commands.
//!
//! Everything here runs on the engine's main thread, inside a call from the engine. The safe wrappers
//! in [`mod@engine`], [`edict`] and [`game`] rely on that.

#[macro_use]
extern crate racc_ffi;

#[macro_use]
mod engine;

mod api;
mod border;
mod edict;
mod fake_clients;
mod game;
mod hooks;
mod inbox;
mod lifecycle;
mod live;
mod loading;
mod slots;

use racc_server::diagnostics::panics::contain;

const VERSION: &std::ffi::CStr = match std::ffi::CStr::from_bytes_with_nul(
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes(),
) {
    Ok(version) => version,
    Err(_) => panic!("a version holds no zero byte"),
};
