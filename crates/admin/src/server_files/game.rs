//! Which file is the real game library, and what is wrong with one that is not.

use std::env;
use std::path::{Path, PathBuf};

use racc_base::limits::InputLimit;
use racc_base::text::decode;

use super::liblist::LiblistEntry;
use super::{BACKUP_ENDING, Binary, BinaryError, BinaryPlatform, liblist};

pub const ADVICE: &str = "Name the mod's own library with `set gamedll dlls/FILE` in \
    addons/racc/racc.cfg, or in the environment variable RACC_GAMEDLL, which comes first";

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error("no game library in {}: looked for {}", .folder.display(), .tried.join(", "))]
    NotFound { folder: PathBuf, tried: Vec<String> },
    #[error("cannot use {} as the game library: {cause}", .path.display())]
    Unusable { path: PathBuf, cause: BinaryError },
}

/// The file named by the environment, else by the settings.
pub fn named(game_folder: &Path, setting: Option<&Path>) -> Option<PathBuf> {
    let variable = env::var_os("RACC_GAMEDLL").filter(|path| !path.is_empty());
    Some(game_folder.join(variable.as_deref().map(Path::new).or(setting)?))
}

/// The mod's own library.
pub fn usual(game_folder: &Path, platform: BinaryPlatform) -> Result<PathBuf, GameError> {
    let read = |ending: &str| -> Vec<LiblistEntry> {
        let paths = liblist::NAMES.map(|name| game_folder.join(format!("{name}{ending}")));
        let files = paths
            .iter()
            .flat_map(|path| InputLimit::SETTINGS.read(path));
        files
            .flat_map(|file| liblist::entries(decode(&file).as_bytes()))
            .collect()
    };
    let stock = if game_folder.ends_with("gearbox") {
        "dlls/opfor"
    } else {
        "dlls/hl"
    };
    let tried: Vec<_> = usual_names(&read(BACKUP_ENDING), &read(""), platform, stock)
        .iter()
        .flat_map(|name| {
            platform
                .endings()
                .iter()
                .map(move |ending| format!("{name}{ending}"))
        })
        .collect();
    let found = tried
        .iter()
        .map(|name| game_folder.join(name))
        .find(|path| path.is_file());
    found.ok_or_else(|| GameError::NotFound {
        folder: game_folder.into(),
        tried,
    })
}

/// The installer's backup has the line that it changed. Failing that, a mod's list still names its
/// library in the lines for other systems, or in the line that the admin commented out.
fn usual_names(
    backup: &[LiblistEntry],
    list: &[LiblistEntry],
    platform: BinaryPlatform,
    stock: &str,
) -> Vec<String> {
    let key = liblist::key(platform);
    let changed = backup
        .iter()
        .filter(|entry| entry.key == key && !entry.is_comment);
    let listed = (list.iter())
        .filter(|entry| entry.key.starts_with("gamedll") && entry.value.starts_with("dlls/"));
    let stems = changed.chain(listed).filter(|entry| !entry.is_racc());
    let mut names = Vec::new();
    for name in stems.map(|entry| stem(&entry.value)).chain([stock]) {
        if !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
    }
    names
}

/// A library's path without what [`BinaryPlatform::endings`] adds.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit_once('.').map_or(path, |(name, _)| name);
    name.trim_end_matches("_i386")
        .trim_end_matches("_amd64")
        .trim_end_matches("_arm64")
}

/// Looks before loading: the loader's words for a wrong file are cryptic, it crashes on one that is
/// cut short, and a copy of ourselves would load copies for ever.
pub fn check(path: &Path, platform: BinaryPlatform) -> Result<Binary, BinaryError> {
    let binary = Binary::read(path, platform)?;
    if binary.is_racc() {
        Err(BinaryError::Itself)
    } else if !binary.has("GiveFnptrsToDll") {
        Err(BinaryError::NotGame("GiveFnptrsToDll"))
    } else if binary.has("Meta_Query") && !binary.has("player") {
        Err(BinaryError::Plugin)
    } else if !binary.has("GetEntityAPI") && !binary.has("GetEntityAPI2") {
        Err(BinaryError::NotGame("GetEntityAPI"))
    } else {
        Ok(binary)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(backup: &str, list: &str) -> Vec<String> {
        let [backup, list] = [backup, list].map(|file| liblist::entries(file.as_bytes()));
        usual_names(&backup, &list, BinaryPlatform::Linux32, "dlls/hl")
    }

    #[test]
    fn a_mod_names_its_library_in_other_lines_of_its_list() {
        let list = "game \"Mod\"\ngamedll \"dlls\\mp.dll\"\n// gamedll_linux \"dlls/cs_i386.so\"\n\
            gamedll_linux\t\"dlls/racc.so\"\ngamedll_osx \"addons/metamod/dlls/metamod.dylib\"";
        assert_eq!(names("", list), ["dlls/mp", "dlls/cs", "dlls/hl"]);
    }

    #[test]
    fn the_line_that_the_installer_changed_comes_first() {
        let backup =
            "gamedll \"dlls/a.dll\"\n// gamedll_linux \"dlls/b.so\"\ngamedll_linux \"bin/c.so\"";
        assert_eq!(
            names(backup, "gamedll \"dlls/a.dll\""),
            ["bin/c", "dlls/a", "dlls/hl"]
        );
    }
}
