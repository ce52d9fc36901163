//! `cargo xtask`: builds and tests the library for the platforms that servers run on.

mod dist;
mod platform;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use platform::Platform;

/// The test programs, by package, whose outcome depends on the word size.
const I386_TESTS: [(&str, &str); 3] = [
    ("racc", "border"),
    ("racc-harness", "engine"),
    ("racc-ffi", "second_opinion"),
];

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Lays out target/dist/PLATFORM/addons/racc/ and packs it
    Dist {
        #[arg(default_value = "linux-i386")]
        platform: Platform,
    },
    /// Runs the tests of the C border as i386 programs, against the i386 library
    TestI386 {
        /// Passed to the test programs: part of a test's name, for instance
        #[arg(allow_hyphen_values = true)]
        filter: Vec<String>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Dist { platform } => dist::dist(platform),
        Task::TestI386 { filter } => test_i386(&filter),
    }
}

/// The library under test is the one that `dist` ships.
fn test_i386(filter: &[String]) -> Result<()> {
    let platform = Platform::LinuxI386;
    let plugin = platform.build_library("racc")?;
    let game = platform.build_library("racc-game")?;
    run(platform
        .cargo("test")?
        .args(
            I386_TESTS
                .iter()
                .flat_map(|&(package, test)| ["--package", package, "--test", test]),
        )
        .arg("--")
        .args(filter)
        .env("RACC_PLUGIN", plugin)
        .env("RACC_FAKE_GAME", game))
}

fn root() -> &'static Path {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    here.ancestors().nth(2).unwrap_or(here)
}

fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}
