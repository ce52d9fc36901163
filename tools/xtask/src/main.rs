//! `cargo xtask`: builds, packs and tests RACC for the platforms that servers run on.

mod archive;
mod dist;
mod emulators;
mod inspect;
mod licences;
mod platform;
mod profiler;
mod toolchain;
mod training;
mod trial;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use platform::Platform;
use toolchain::Toolchain;
use training::optimised_library;

/// The test programs, by package, whose outcome depends on the word size.
const I386_TESTS: [(&str, &str); 3] = [
    ("racc", "border"),
    ("racc-harness", "engine"),
    ("racc-ffi", "second_opinion"),
];

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Lays out target/dist/PLATFORM/addons/racc/, checks it and packs it
    Dist {
        #[arg(default_value = "linux-i386")]
        platforms: Vec<Platform>,
        /// Skip the training and link-time optimisation: it builds sooner, and bots take more CPU
        #[arg(long)]
        untrained: bool,
    },
    /// Builds the library alone, for a server on this machine, and prints its path
    Build {
        #[arg(default_value = "linux-i386")]
        platform: Platform,
        /// Skip the training and link-time optimisation: it builds sooner, and bots take more CPU
        #[arg(long)]
        untrained: bool,
    },
    /// Checks the exports and the runtime needs of a library, as `dist` does
    Inspect {
        platform: Platform,
        library: PathBuf,
    },
    /// Unpacks what `dist` packed, plays a match with it and installs it; Windows needs Wine, and ARM qemu
    TestDist {
        #[arg(default_value = "linux-i386")]
        platforms: Vec<Platform>,
    },
    /// Runs the tests of the C border as i386 programs, against the i386 library
    TestI386 {
        /// Test the library that `dist --untrained` ships
        #[arg(long)]
        untrained: bool,
        /// Passed to the test programs: part of a test's name, for instance
        #[arg(allow_hyphen_values = true)]
        filter: Vec<String>,
    },
    /// Builds the tool and runs `racc tune`, which searches for a stronger tuning
    #[command(disable_help_flag = true)]
    Tune {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        options: Vec<OsString>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Dist {
            platforms,
            untrained,
        } => platforms
            .into_iter()
            .try_for_each(|it| dist::dist(it, untrained)),
        Task::Build {
            platform,
            untrained,
        } => build(platform, untrained),
        Task::Inspect { platform, library } => inspect::library(platform, &library, true),
        Task::TestDist { platforms } => platforms.into_iter().try_for_each(trial::run),
        Task::TestI386 { untrained, filter } => test_i386(untrained, &filter),
        Task::Tune { options } => tune(&options),
    }
}

fn build(platform: Platform, untrained: bool) -> Result<()> {
    let toolchain = Toolchain::local(platform)?;
    let library = if untrained {
        run(toolchain
            .cargo("build")
            .args(["--lib", "--package", "racc"]))?;
        toolchain.library("racc")
    } else {
        optimised_library(&toolchain)?
    };
    println!("{}", library.display());
    Ok(())
}

/// The library under test is the one that `dist` ships.
fn test_i386(untrained: bool, filter: &[String]) -> Result<()> {
    let platform = Platform::LinuxI386;
    let libraries = dist::build_libraries(&Toolchain::for_shipping(platform)?, untrained)?;
    // The time goes in the libraries and the harness, so nothing else is worth optimising.
    let profile = [
        "debug=false",
        "opt-level=0",
        "package.racc-harness.opt-level=1",
    ];
    let tests = I386_TESTS
        .iter()
        .flat_map(|&(package, test)| ["--package", package, "--test", test]);
    run(Toolchain::local(platform)?
        .cargo_in_profile("test", "dev")
        .args(profile.map(|setting| format!("--config=profile.dev.{setting}")))
        .args(tests)
        .arg("--")
        .args(filter)
        .env("RACC_PLUGIN", libraries.plugin)
        .env("RACC_FAKE_GAME", libraries.game))
}

fn tune(options: &[OsString]) -> Result<()> {
    let status = program("CARGO", "cargo")
        // The paths among the options are from where the user stands.
        .current_dir(std::env::current_dir()?)
        .args(["run", "--release", "--manifest-path"])
        .arg(root().join("Cargo.toml"))
        .args(["--", "tune"])
        .args(options)
        .status()
        .context("cannot run cargo")?;
    std::process::exit(status.code().unwrap_or(1))
}

fn root() -> &'static Path {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    here.ancestors().nth(2).unwrap_or(here)
}

fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The program that a variable such as `CARGO` names, else the usual one.
fn program(variable: &str, usual: &str) -> Command {
    let mut command = Command::new(std::env::var_os(variable).unwrap_or(usual.into()));
    command.current_dir(root());
    command
}

fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(
        output.status.success(),
        "{program} failed ({})\n{text}",
        output.status
    );
    Ok(text.into())
}
