//! The platforms, and how to make cargo build for one with the toolchain at hand.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::{root, run, target_folder};

/// Names the `library` folder of Rust's source, for a toolchain that has no rust-src of its own.
const SOURCE_VARIABLE: &str = "__CARGO_TESTS_ONLY_SRC_ROOT";

#[derive(Clone, Copy, ValueEnum)]
pub enum Platform {
    /// HLDS, ReHLDS and 32-bit Xash3D
    LinuxI386,
    /// 64-bit Xash3D
    LinuxAmd64,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Platform::LinuxI386 => "linux-i386",
            Platform::LinuxAmd64 => "linux-amd64",
        }
    }

    /// What engines on this platform expect the library to be called.
    pub fn library_name(self) -> &'static str {
        match self {
            Platform::LinuxI386 => "racc.so",
            Platform::LinuxAmd64 => "racc_amd64.so",
        }
    }

    fn target(self) -> &'static str {
        match self {
            Platform::LinuxI386 => "i686-unknown-linux-gnu",
            Platform::LinuxAmd64 => "x86_64-unknown-linux-gnu",
        }
    }

    /// A cargo command for a release build. Where the target is not installed, it builds the
    /// standard library from source as well.
    pub fn cargo(self, action: &str) -> Result<Command> {
        let target = self.target();
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo
            .current_dir(root())
            .args([action, "--release", "--target", target]);
        cargo.arg("--target-dir").arg(target_folder());

        let rustlib = sysroot()?.join("lib/rustlib");
        if !rustlib.join(target).is_dir() {
            let source = env::var_os(SOURCE_VARIABLE)
                .map_or(rustlib.join("src/rust/library"), PathBuf::from);
            ensure!(
                source.is_dir(),
                "Rust's {target} target is not installed. Run `rustup target add {target}`, or \
                 provide Rust's source: `rustup component add rust-src`, or set {SOURCE_VARIABLE} \
                 to the `library` folder of the same version"
            );
            cargo
                .arg("-Zbuild-std=std,panic_unwind")
                .env("RUSTC_BOOTSTRAP", "1");
        }
        Ok(cargo)
    }

    /// Builds a package's shared library, and returns its path.
    pub fn build_library(self, package: &str) -> Result<PathBuf> {
        run(self.cargo("build")?.args(["--lib", "--package", package])).with_context(|| {
            format!("cannot build {package} (linking for i386 needs a 32-bit C library: gcc-multilib on Debian)")
        })?;
        let file = format!("lib{}.so", package.replace('-', "_"));
        Ok(target_folder()
            .join(self.target())
            .join("release")
            .join(file))
    }
}

fn sysroot() -> Result<PathBuf> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let output = rustc
        .args(["--print", "sysroot"])
        .output()
        .context("cannot run rustc")?;
    Ok(String::from_utf8(output.stdout)?.trim().into())
}
