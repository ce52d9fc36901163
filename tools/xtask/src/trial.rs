//! Tries an archive as an admin would: unpacked somewhere else, its tool plays a match and installs it.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::dist::files_in;
use crate::platform::Platform;
use crate::{emulators, inspect};

const LIBLIST: &str =
    "game \"Trial\"\r\ngamedll \"dlls\\hl.dll\"\r\ngamedll_linux \"dlls/hl.so\"\r\n";
const STEAM_KEY: &str = r"HKCU\Software\Valve\Steam";
const BOTS: usize = 8;

struct Trial {
    platform: Platform,
    /// Holds the unpacked archive, and all that the tool writes.
    folder: tempfile::TempDir,
}

pub fn run(platform: Platform) -> Result<()> {
    let trial = Trial::unpack(platform)?;
    let library = trial.home().join(platform.library_name());
    inspect::library(platform, &library, true)?;
    inspect::tool(platform, &trial.home().join(platform.tool_name()), true)?;
    if let Some(name) = platform.module_name() {
        inspect::module(platform, &trial.home().join("amxmodx").join(name), true)?;
    }
    let kills = trial.play(&library)?;
    trial.install()?;
    if platform.is_windows() {
        trial.find_steam()?;
    }
    println!(
        "{}: {kills} kills in a match; installed and removed",
        platform.name()
    );
    Ok(())
}

impl Trial {
    fn unpack(platform: Platform) -> Result<Trial> {
        let archive = platform.archive();
        let name = platform.name();
        ensure!(
            archive.is_file(),
            "no {}: run `cargo xtask dist {name}`",
            archive.display()
        );
        let trial = Trial {
            platform,
            folder: tempfile::Builder::new().prefix("racc trial ").tempdir()?,
        };
        let (unpacker, flags) = if platform.is_windows() && !cfg!(windows) {
            ("unzip", "-q")
        } else {
            ("tar", "-xf")
        };
        crate::run(
            Command::new(unpacker)
                .current_dir(&trial.folder)
                .arg(flags)
                .arg(archive),
        )?;
        Ok(trial)
    }

    fn home(&self) -> PathBuf {
        self.folder.path().join("addons/racc")
    }

    fn tool(&self, arguments: &str) -> Result<String> {
        let tool = self.home().join(self.platform.tool_name());
        let mut command = emulators::command(self.platform, &tool)?;
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"RACC_"))
        {
            command.env_remove(name);
        }
        command.current_dir(&self.folder).args(arguments.split(' '));
        let name = format!("`racc {arguments}` for {}", self.platform.name());
        let outcome = command
            .output()
            .with_context(|| format!("cannot run {name}"))?;
        let errors = String::from_utf8_lossy(&outcome.stderr);
        ensure!(
            outcome.status.success(),
            "{name} failed ({}):\n{errors}",
            outcome.status
        );
        Ok(String::from_utf8(outcome.stdout)?)
    }

    /// Returns the number of kills.
    fn play(&self, library: &Path) -> Result<u64> {
        let (tool, library) = (
            fs::read(self.home().join(self.platform.tool_name()))?,
            fs::read(library)?,
        );
        let carries_it = tool
            .windows(library.len())
            .any(|part| part[..256] == library[..256] && part == library);
        ensure!(
            carries_it,
            "the tool plays with another library than the archive's"
        );

        let text = self.tool(&format!(
            "match --bots {BOTS} --skill expert --minutes 2 --data saved --json"
        ))?;
        let outcome: Value = serde_json::from_str(&text)?;
        let bots = outcome["bots"]
            .as_array()
            .context("the result has no bots")?;
        let kills = bots.iter().filter_map(|bot| bot["kills"].as_u64()).sum();
        ensure!(
            bots.len() == BOTS && kills >= BOTS as u64,
            "the bots hardly played: {text}"
        );
        ensure!(
            !files_in(&self.folder.path().join("saved"))?.is_empty(),
            "the bots saved nothing"
        );
        Ok(kills)
    }

    /// The registry names Steam's folder, and a list there names the library that has the game.
    fn find_steam(&self) -> Result<()> {
        // On Windows itself, this would be the registry of the user's real Steam.
        if cfg!(windows) {
            return Ok(());
        }
        let top = self.folder.path();
        let on_drive = |folder: &str| format!("Z:{}", top.join(folder).display());
        let game = top.join("More games/steamapps/common/Half-Life/valve");
        fs::create_dir_all(&game)?;
        fs::write(game.join("liblist.gam"), LIBLIST)?;
        fs::create_dir_all(top.join("Steam/steamapps"))?;
        let library = on_drive("More games").replace('/', r"\\");
        fs::write(
            top.join("Steam/steamapps/libraryfolders.vdf"),
            format!("\"libraryfolders\"\n{{\n\"1\"\n{{\n\"path\" \"{library}\"\n}}\n}}\n"),
        )?;
        let registry = |words: &[&str]| {
            crate::output(emulators::command(self.platform, "reg".as_ref())?.args(words))
        };
        registry(&[
            "add",
            STEAM_KEY,
            "/f",
            "/v",
            "SteamPath",
            "/d",
            &on_drive("Steam"),
        ])?;
        let outcome = self.tool("install");
        registry(&["delete", STEAM_KEY, "/f"])?;
        outcome?;
        ensure!(
            game.join("dlls/racc.dll").is_file(),
            "`racc install` did not find Steam's Half-Life"
        );
        Ok(())
    }

    fn install(&self) -> Result<()> {
        let game = self.folder.path().join("server/valve");
        fs::create_dir_all(&game)?;
        fs::write(game.join("liblist.gam"), LIBLIST)?;
        self.tool("install server")?;
        let packed = files_in(&self.home())?;
        let installed = files_in(&game.join("addons/racc"))?;
        let lost = packed.iter().find(|file| !installed.contains(file));
        ensure!(lost.is_none(), "`racc install` left out {lost:?}");
        ensure!(
            game.join("dlls")
                .join(self.platform.library_name())
                .is_file(),
            "there is no proxy"
        );
        ensure!(
            fs::read_to_string(game.join("liblist.gam"))?.contains("racc."),
            "liblist.gam is as it was"
        );
        self.tool("uninstall server")?;
        let left = files_in(&game)?;
        ensure!(left == ["liblist.gam"], "`racc uninstall` left {left:?}");
        ensure!(
            fs::read_to_string(game.join("liblist.gam"))? == LIBLIST,
            "liblist.gam was not restored"
        );
        Ok(())
    }
}
