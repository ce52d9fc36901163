//! Which file is the real game library, and what is wrong with one that is not.

#![forbid(unsafe_code)]

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use goblin::elf::header::{EM_386, EM_X86_64, machine_to_str};
use goblin::elf::{Elf, program_header::PT_LOAD};
use goblin::pe::PE;

use crate::admin::decode;

pub const ADVICE: &str = "Name the mod's own library with `set gamedll dlls/FILE` in \
    addons/racc/racc.cfg, or in the environment variable RACC_GAMEDLL, which comes first";

/// What follows a game's name in the name of its library, the likeliest first.
const ENDINGS: &[&str] = if cfg!(windows) {
    &[".dll"]
} else if cfg!(target_arch = "x86") {
    &[".so", "_i386.so"]
} else {
    &["_amd64.so", ".so"]
};
const OWN_MACHINE: u16 = if cfg!(target_arch = "x86") {
    EM_386
} else {
    EM_X86_64
};

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error("no game library in {}: looked for {}", .folder.display(), .tried.join(", "))]
    NotFound { folder: PathBuf, tried: Vec<String> },
    #[error("cannot use {} as the game library: {cause}", .path.display())]
    Unusable { path: PathBuf, cause: Cause },
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a library")]
    NotLibrary,
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("it is for {theirs}, and this server is for {}", own_platform())]
    Foreign { theirs: String },
    #[error("it is RACC itself")]
    Itself,
    #[error("it is a Metamod plugin, which belongs in addons/metamod/plugins.ini")]
    Plugin,
    #[error("it is not a game library, as it does not export {0}")]
    NotGame(&'static str),
    #[error("the system's loader says: {message}{hint}")]
    Refused { message: String, hint: &'static str },
}

impl Cause {
    pub fn refused(message: String) -> Cause {
        const HINTS: [(&str, &str); 4] = [
            (
                "executable stack",
                ". Clear its flag with `patchelf --clear-execstack FILE`",
            ),
            (
                "version `",
                ". It needs a newer C or C++ runtime than the server has",
            ),
            (
                "cannot open shared object",
                ". Install that library, for this server's word size",
            ),
            (
                "undefined symbol",
                ". It was built against other libraries than the server has",
            ),
        ];
        let hint = HINTS.iter().find(|(sign, _)| message.contains(sign));
        Cause::Refused {
            hint: hint.map_or("", |(_, hint)| hint),
            message,
        }
    }
}

/// The file named by the environment, else by the settings.
pub fn named(game_folder: &Path, setting: Option<&Path>) -> Option<PathBuf> {
    let variable = env::var_os("RACC_GAMEDLL").filter(|path| !path.is_empty());
    Some(game_folder.join(variable.as_deref().map(Path::new).or(setting)?))
}

/// The mod's own library.
pub fn usual(game_folder: &Path) -> Result<PathBuf, GameError> {
    let liblist = decode(&fs::read(game_folder.join("liblist.gam")).unwrap_or_default());
    let folder = game_folder.join("dlls");
    let tried: Vec<_> = usual_names(&liblist, game_folder.ends_with("gearbox"))
        .iter()
        .flat_map(|name| ENDINGS.iter().map(move |ending| format!("{name}{ending}")))
        .collect();
    let found = tried
        .iter()
        .map(|name| folder.join(name))
        .find(|path| path.is_file());
    found.ok_or(GameError::NotFound { folder, tried })
}

/// A mod's `liblist.gam` still names its library in the lines for other systems, or in the line
/// that the admin commented out.
fn usual_names(liblist: &str, opposing_force: bool) -> Vec<String> {
    let listed = liblist.lines().filter_map(|line| {
        let mut words = line
            .trim_start_matches(['/', ' ', '\t'])
            .split(['"', ' ', '\t']);
        words
            .next()?
            .to_ascii_lowercase()
            .starts_with("gamedll")
            .then_some(())?;
        let path = words.find(|word| !word.is_empty())?.replace('\\', "/");
        let (name, _) = path.strip_prefix("dlls/")?.rsplit_once('.')?;
        Some(
            name.trim_end_matches("_i386")
                .trim_end_matches("_amd64")
                .to_owned(),
        )
    });
    let stock = if opposing_force { "opfor" } else { "hl" };
    let mut names = Vec::new();
    for name in listed.chain([stock.into()]) {
        if !name.starts_with("racc") && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Looks before loading: the loader's words for a wrong file are cryptic, it crashes on one that is
/// cut short, and a copy of ourselves would load copies for ever.
pub fn check(path: &Path) -> Result<(), Cause> {
    let exports = exports(path)?;
    let has = |name: &str| exports.iter().any(|export| export == name);
    if has("racc_version") {
        Err(Cause::Itself)
    } else if !has("GiveFnptrsToDll") {
        Err(Cause::NotGame("GiveFnptrsToDll"))
    } else if has("Meta_Query") && !has("player") {
        Err(Cause::Plugin)
    } else if !has("GetEntityAPI") && !has("GetEntityAPI2") {
        Err(Cause::NotGame("GetEntityAPI"))
    } else {
        Ok(())
    }
}

/// The functions that a library exports, if it is one that this process could load.
pub fn exports(path: &Path) -> Result<Vec<String>, Cause> {
    let file = fs::read(path)?;
    let (theirs, names) = match file.as_slice() {
        [0x7f, b'E', b'L', b'F', ..] => elf_exports(&file),
        [b'M', b'Z', ..] => pe_exports(&file),
        [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] => Some(("macOS".into(), Vec::new())),
        _ => return Err(Cause::NotLibrary),
    }
    .ok_or(Cause::Damaged)?;
    if theirs == own_platform() {
        Ok(names)
    } else {
        Err(Cause::Foreign { theirs })
    }
}

fn elf_exports(file: &[u8]) -> Option<(String, Vec<String>)> {
    let elf = Elf::parse(file).ok()?;
    let mut segments = elf
        .program_headers
        .iter()
        .filter(|segment| segment.p_type == PT_LOAD);
    if segments.any(|segment| segment.file_range().end > file.len()) {
        return None;
    }
    let functions = elf
        .dynsyms
        .iter()
        .filter(|symbol| symbol.is_function() && symbol.st_shndx != 0);
    let names = functions.filter_map(|symbol| Some(elf.dynstrtab.get_at(symbol.st_name)?.into()));
    Some((platform("Linux", elf.header.e_machine), names.collect()))
}

fn pe_exports(file: &[u8]) -> Option<(String, Vec<String>)> {
    let pe = PE::parse(file).ok()?;
    let names = pe
        .exports
        .iter()
        .filter_map(|export| Some(export.name?.into()));
    let machine = if pe.is_64 { EM_X86_64 } else { EM_386 };
    Some((platform("Windows", machine), names.collect()))
}

fn platform(system: &str, machine: u16) -> String {
    match machine {
        EM_386 => format!("32-bit {system}"),
        EM_X86_64 => format!("64-bit {system}"),
        other => format!("{system} on {}", machine_to_str(other)),
    }
}

fn own_platform() -> String {
    platform(if cfg!(windows) { "Windows" } else { "Linux" }, OWN_MACHINE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mod_names_its_library_in_other_lines_of_its_list() {
        let liblist = "game \"Mod\"\ngamedll \"dlls\\mp.dll\"\n// gamedll_linux \"dlls/cs_i386.so\"\n\
            gamedll_linux\t\"dlls/racc.so\"\ngamedll_osx \"addons/metamod/dlls/metamod.dylib\"";
        assert_eq!(usual_names(liblist, false), ["mp", "cs", "hl"]);
        assert_eq!(usual_names("", true), ["opfor"]);
    }

    #[test]
    fn the_loaders_own_words_come_with_a_hint() {
        let words =
            "hl.so: cannot enable executable stack as shared object requires: Invalid argument";
        let message = Cause::refused(words.into()).to_string();
        assert!(
            message.contains(words) && message.contains("--clear-execstack"),
            "{message}"
        );
    }
}
