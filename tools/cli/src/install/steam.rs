//! Finds Half-Life among the games that Steam has installed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use racc_base::limits::InputLimit;
use racc_base::text::decode;

pub fn half_life() -> Result<PathBuf> {
    let libraries = steam_folders()
        .into_iter()
        .flat_map(|steam| libraries(&steam));
    let mut games =
        libraries.map(|library| library.join("steamapps").join("common").join("Half-Life"));
    // An uninstalled game leaves its folder behind.
    let found = games.find(|game| game.join("valve/liblist.gam").is_file());
    found.context("Steam has no Half-Life here: name the folder that holds valve")
}

#[cfg(windows)]
fn steam_folders() -> Vec<PathBuf> {
    use windows_registry::{CURRENT_USER, LOCAL_MACHINE};

    let places = [(CURRENT_USER, "SteamPath"), (LOCAL_MACHINE, "InstallPath")].into_iter();
    let named =
        places.flat_map(|(root, value)| root.open(r"Software\Valve\Steam")?.get_string(value));
    named.map(PathBuf::from).collect()
}

#[cfg(not(windows))]
fn steam_folders() -> Vec<PathBuf> {
    const IN_HOME: [&str; 4] = [
        ".steam/steam",
        ".local/share/Steam",
        ".var/app/com.valvesoftware.Steam/.local/share/Steam",
        "snap/steam/common/.local/share/Steam",
    ];
    std::env::home_dir()
        .iter()
        .flat_map(|home| IN_HOME.map(|it| home.join(it)))
        .collect()
}

/// Its own folder, and those on other drives. Older lists have a number in place of `path`.
fn libraries(steam: &Path) -> Vec<PathBuf> {
    let list = InputLimit::SETTINGS.read(&steam.join("steamapps/libraryfolders.vdf"));
    let list = decode(&list.unwrap_or_default());
    let others = list
        .lines()
        .filter_map(|line| match line.split('"').collect::<Vec<_>>()[..] {
            [_, key, _, folder, _] if key == "path" || key.parse::<u8>().is_ok() => {
                Some(PathBuf::from(folder.replace(r"\\", r"\")))
            }
            _ => None,
        });
    [steam.into()]
        .into_iter()
        .chain(others.filter(|it| it.is_absolute()))
        .collect()
}
