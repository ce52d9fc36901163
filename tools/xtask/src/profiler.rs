//! Has a build count what it runs. Rust links the profiler by itself only with a Linux system's own linker.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::run;
use crate::toolchain::{GLIBC, Toolchain, search_path};

/// `cargo-zigbuild` drops the `-u` by which Rust asks for the profiler, but not the name after it.
const ARM_LINKER: &str = r#"for word; do
    shift
    case $word in
    -u) ;;
    __llvm_profile_runtime) set -- "$@" "-Wl,-u,$word" ;;
    *) set -- "$@" "$word" ;;
    esac
done
exec cargo-zigbuild zig cc -- -target aarch64-linux-gnu.GLIBC "$@""#;

/// The profiler for Windows is compiled by `clang`. Zig holds one, which has other names for targets.
const WINDOWS_CLANG: &str = r#"for word; do
    shift
    case $word in
    --target=* | -m32) ;;
    *) set -- "$@" "$word" ;;
    esac
done
exec cargo-zigbuild zig cc -- -target x86-windows-gnu -fno-sanitize=all "$@""#;

/// Prepares `cargo`, and returns the flags for every crate. `folder` is for what that takes.
pub fn add_to(cargo: &mut Command, toolchain: &Toolchain, folder: &Path) -> Result<Vec<String>> {
    let mut flags = vec!["-Cprofile-generate".to_owned()];
    if toolchain.platform.is_emulated() {
        let linker = script(folder, "linker", &ARM_LINKER.replace("GLIBC", GLIBC))?;
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", linker);
    } else if toolchain.platform.is_windows() {
        let profiler = build_for_windows(toolchain, folder)?;
        cargo.env("RUSTC_BOOTSTRAP", "1");
        flags.extend([
            "-Zno-profiler-runtime".into(),
            "-Clink-arg=-Wl,-u,_RACC_WRITE_COUNTS".into(),
            format!("-Clink-arg={}", profiler.display()),
            "-Clink-arg=-lmsvcrt".into(),
        ]);
    }
    Ok(flags)
}

fn build_for_windows(toolchain: &Toolchain, folder: &Path) -> Result<PathBuf> {
    let scripts = folder.join("scripts");
    script(&scripts, "clang", WINDOWS_CLANG)?;
    run(toolchain
        .cargo_in_profile("rustc", "profiler")
        .args(["-pracc-profiler", "--crate-type=staticlib"])
        .env("PATH", search_path(Some(&scripts))))?;
    Ok(toolchain.built_in("profiler", "libracc_profiler.a"))
}

fn script(folder: &Path, name: &str, text: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&path, format!("#!/bin/sh\n{text}\n")))
        .with_context(|| format!("cannot write {}", path.display()))?;
    run(Command::new("chmod").arg("+x").arg(&path))?;
    Ok(path)
}
