//! The fake game and the plugin, ready for the harness to load.
//!
//! This is a crate of its own so that a change to either library recompiles next to nothing.
//! `RACC_FAKE_GAME` and `RACC_PLUGIN` name files to load instead.
#![forbid(unsafe_code)]

use std::env;

use racc_harness::{Library, Mode, Setup, Stage, seeds};

pub use racc_scene_macro::scene;

static GAME: &[u8] = include_bytes!(env!("FAKE_GAME_FILE"));
static PLUGIN: &[u8] = include_bytes!(env!("PLUGIN_FILE"));

fn library(replacement: &str, image: &'static [u8]) -> Library {
    match env::var_os(replacement) {
        Some(path) => Library::File(path.into()),
        None => Library::Image(image.into()),
    }
}

pub fn game() -> Library {
    library("RACC_FAKE_GAME", GAME)
}

pub fn plugin() -> Library {
    library("RACC_PLUGIN", PLUGIN)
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

/// The same, with the weights that were set by eye, for a claim that a search may tune away.
pub fn untuned_scene(room: &str) -> Stage {
    scene(room).tuning(include_str!("../../../examples/untuned.toml"))
}

/// Our arena, for a scene that is a whole match.
///
/// # Panics
/// Outside a `#[scene]`.
pub fn arena() -> Setup {
    seeds::require_scene();
    let seed = seeds::current();
    setup(Mode::Proxy).command(&format!("racc set wait_for_mesh on; racc set seed {seed}"))
}

#[track_caller]
pub fn assert_says(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}
