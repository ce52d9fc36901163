//! The fake game and the plugin, ready for the harness to load.
//!
//! This is a crate of its own so that a change to either library recompiles next to nothing.
//! `RACC_FAKE_GAME` and `RACC_PLUGIN` name files to load instead.
#![forbid(unsafe_code)]

use std::env;

use racc_harness::{Library, Mode, Setup, Stage};

// Each is empty if it was not built.
static GAME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/racc-game"));
static PLUGIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/racc"));

/// A library that was not embedded is looked for beside the program. That is where cargo puts the
/// plugin for its own package's tests, so they need no second build of it.
fn library(replacement: &str, image: &'static [u8], name: &str) -> Library {
    match env::var_os(replacement) {
        Some(path) => Library::File(path.into()),
        None if image.is_empty() => {
            let file_name = [env::consts::DLL_PREFIX, name, env::consts::DLL_SUFFIX].concat();
            Library::File(
                env::current_exe()
                    .unwrap_or_default()
                    .with_file_name(file_name),
            )
        }
        None => Library::Image(image.into()),
    }
}

pub fn game() -> Library {
    library("RACC_FAKE_GAME", GAME, "racc_game")
}

pub fn plugin() -> Library {
    library("RACC_PLUGIN", PLUGIN, "racc")
}

/// A server with both libraries, and no bots but those that are asked for.
pub fn setup(mode: Mode) -> Setup {
    Setup::new(mode, game())
        .plugin(plugin())
        .file("addons/racc/racc.cfg", "set quota 0")
}

/// A room of our test maps, with the plugin as a proxy.
pub fn scene(room: &str) -> Stage {
    Stage::new(setup(Mode::Proxy), room)
}

#[track_caller]
pub fn assert_says(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}
