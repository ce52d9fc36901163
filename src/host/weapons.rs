//! The weapon facts for this server: which edition of the game it runs, and a modder's file.

#![forbid(unsafe_code)]

use std::path::Path;
use std::{fs, io};

use super::engine::Cvar;
use super::server::HOME;
use crate::admin::decode;
use crate::level::{Arsenal, Edition};

/// A file with a fault is left out whole.
pub fn arsenal(game_folder: &Path) -> Arsenal {
    // The anniversary update brought the game mode that this turns on.
    let edition = match Cvar::find(c"sv_busters") {
        Some(_) => Edition::Anniversary,
        None => Edition::Classic,
    };
    let path = game_folder.join(HOME).join("weapons.toml");
    let amended = match fs::read(&path) {
        Ok(file) => Arsenal::with_file(&decode(&file), edition).map_err(|error| error.to_string()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Arsenal::built_in(edition)),
        Err(error) => Err(error.to_string()),
    };
    amended.unwrap_or_else(|cause| {
        log::warn!("{}: {cause}; the built-in weapons are used", path.display());
        Arsenal::built_in(edition)
    })
}
