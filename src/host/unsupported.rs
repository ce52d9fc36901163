//! Whether the server runs a game that our bots cannot play.

#![forbid(unsafe_code)]

use std::ffi::CStr;
use std::path::Path;

use super::inbox;
use crate::admin::{decode, split, unsupported_game};
use crate::intake::Intake;

/// Messages that only a game with rounds, shops or classes has.
pub const SIGNS: [&CStr; 4] = [c"RoundTime", c"BuyClose", c"ValClass", c"PClass"];

pub const OBSTACLE: &str = "this game is not supported: RACC's bots play deathmatch, and know \
    nothing of classes, rounds or objectives. No bots are added, and the server runs as usual";

/// The game's name, by its folder or its `liblist.gam`.
pub fn by_name(game_folder: &Path) -> Option<&'static str> {
    let liblist = Intake::SETTINGS.read(&game_folder.join("liblist.gam"));
    let liblist = decode(&liblist.unwrap_or_default());
    let title = liblist
        .lines()
        .find_map(|line| match &split(line).ok()?[..] {
            [key, title] if key.eq_ignore_ascii_case("game") => Some(title.clone()),
            _ => None,
        });
    let folder = game_folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    unsupported_game(&folder, &title.unwrap_or_default())
}

/// Games register their messages as the first map loads.
pub fn by_messages() -> Option<&'static str> {
    let has = |name| inbox::lock().messages.id(name).is_some();
    SIGNS
        .into_iter()
        .any(has)
        .then_some("A game with classes or rounds")
}
