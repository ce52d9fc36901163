//! Profile-guided optimisation. The plugin is built once to count what it runs, plays the harness's
//! `drill`, and is built again with the counts.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::toolchain::{SETUP, Toolchain, find_program, links_i386, sysroot};
use crate::{emulators, profiler, run, target_folder};

const PROFILE: &str = "shipped";

struct Training {
    /// It has a folder of its own, since both builds leave their library under one name.
    counting: Toolchain,
    folder: PathBuf,
    merger: PathBuf,
}

impl Training {
    /// `None`, with a warning if something could be installed, where the library cannot be trained.
    fn for_platform(platform: Platform) -> Result<Option<Training>> {
        let rustlib = sysroot()?.join("lib/rustlib");
        let target = platform.target();
        let lack = match merger_in(&rustlib) {
            None => "`rustup component add llvm-tools`".into(),
            _ if !rustlib.join(target).is_dir() => format!("`rustup target add {target}`"),
            _ if platform == Platform::LinuxI386 && !links_i386()? => "gcc-multilib".into(),
            _ if platform.is_windows() && find_program("cargo-zigbuild").is_none() => {
                "cargo-zigbuild".into()
            }
            _ if emulators::command(platform, Path::new("drill")).is_err() => {
                "Wine or qemu, to run that platform's programs".into()
            }
            Some(merger) => {
                let folder = target_folder().join("counting");
                return Ok(Some(Training {
                    counting: Toolchain::local_in(platform, folder.clone())?,
                    folder: folder.join(target),
                    merger,
                }));
            }
        };
        eprintln!(
            "warning: the library is not trained, so bots will take about a tenth more CPU. \
             Training needs {lack}. {SETUP}"
        );
        Ok(None)
    }

    /// Builds the library with `toolchain`, and returns its path.
    fn build(&self, toolchain: &Toolchain) -> Result<PathBuf> {
        let counts = self.counts()?;
        let flags = [format!("-Cprofile-use={}", counts.display())];
        compile(toolchain, cargo(toolchain), &flags)
    }

    /// Plays the drill, unless nothing has changed since the last time.
    fn counts(&self) -> Result<PathBuf> {
        let (platform, mut cargo) = (self.counting.platform, cargo(&self.counting));
        let flags = profiler::add_to(&mut cargo, &self.counting, &self.folder)?;
        let plugin = compile(&self.counting, cargo, &flags)?;
        let packages = ["-pracc-harness", "-pracc-game"];
        run(self
            .counting
            .cargo_in_profile("build", "dev")
            .args(packages))?;
        let ending = if platform.is_windows() { "exe" } else { "" };
        let drill = (self.counting.built_in("dev", "drill")).with_extension(ending);
        let game = self.counting.library_in("dev", "racc_game");

        let counts = self.folder.join("racc.profdata");
        let changed = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
        if [&plugin, &drill, &game]
            .map(|it| changed(it))
            .iter()
            .all(|&it| it < changed(&counts))
        {
            return Ok(counts);
        }
        let scratch = tempfile::tempdir_in(&self.folder)?;
        // With `%m`, each server adds to the counts of those before it.
        let raw = scratch.path().join("%m.profraw");
        run(emulators::command(platform, &drill)?
            .args([game, plugin])
            .env("LLVM_PROFILE_FILE", raw))?;
        let merged = self.folder.join("racc.profdata.new");
        run(Command::new(&self.merger)
            .args(["merge", "--output"])
            .args([&merged, scratch.path()]))?;
        fs::rename(merged, &counts)
            .with_context(|| format!("cannot write {}", counts.display()))?;
        Ok(counts)
    }
}

/// Builds the library with link-time optimisation, trained if it can be, and returns its path.
pub fn optimised_library(toolchain: &Toolchain) -> Result<PathBuf> {
    match Training::for_platform(toolchain.platform)? {
        Some(training) => training.build(toolchain),
        None => compile(toolchain, cargo(toolchain), &[]),
    }
}

/// Cargo optimises across crates only for a library that is not an `rlib` as well.
fn cargo(toolchain: &Toolchain) -> Command {
    let mut cargo = toolchain.cargo_in_profile("rustc", PROFILE);
    cargo.args(["-pracc", "--lib", "--crate-type=cdylib"]);
    cargo
}

fn compile(toolchain: &Toolchain, mut cargo: Command, flags: &[String]) -> Result<PathBuf> {
    // After `--` they would reach the last crate alone.
    let target = toolchain.platform.target();
    cargo.arg(format!("--config=target.{target}.rustflags={flags:?}"));
    run(&mut cargo)?;
    Ok(toolchain.library_in(PROFILE, "racc"))
}

/// Only the one that came with the compiler is sure to read its counts.
fn merger_in(rustlib: &Path) -> Option<PathBuf> {
    let hosts = fs::read_dir(rustlib).ok()?.flatten();
    let mut places = hosts.map(|host| host.path().join("bin/llvm-profdata"));
    places.find(|path| path.is_file())
}
