//! Runs another platform's program on this machine: under Wine, or under qemu.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::toolchain::{SETUP, cache, find_program};

const QEMU: &str = "qemu-aarch64";
/// Where Debian's libc6-arm64-cross has the C library.
const ARM_LIBRARIES: &str = "/usr/aarch64-linux-gnu";
/// Rust needs this function of Windows 10, which Wine has had only since 8.14.
const RANDOM_STAND_IN: &str = "int __stdcall SystemFunction036(void *, unsigned long);\n\
    int __stdcall ProcessPrng(void *to, unsigned long size) { SystemFunction036(to, size); return 1; }";

pub fn command(platform: Platform, program: &Path) -> Result<Command> {
    let mut command = if platform.is_emulated() {
        let qemu =
            find_program(QEMU).with_context(|| format!("{QEMU} is not installed. {SETUP}"))?;
        let mut qemu = Command::new(qemu);
        qemu.args(["-L", ARM_LIBRARIES]);
        qemu
    } else if platform.is_windows() && !cfg!(windows) {
        wine()?
    } else {
        return Ok(Command::new(program));
    };
    command.arg(program);
    Ok(command)
}

fn wine() -> Result<Command> {
    let unpacked = Some(cache().join("wine/usr/lib/wine/wine")).filter(|path| path.is_file());
    let wine = unpacked.or_else(|| find_program("wine"));
    let mut wine =
        Command::new(wine.with_context(|| format!("32-bit Wine is not installed. {SETUP}"))?);
    let stand_ins = cache().join("wine-stand-ins");
    if !stand_ins.join("bcryptprimitives.dll").is_file() {
        fs::create_dir_all(&stand_ins)?;
        fs::write(stand_ins.join("random.c"), RANDOM_STAND_IN)?;
        crate::run(
            Command::new("i686-w64-mingw32-gcc")
                .current_dir(&stand_ins)
                .args([
                    "-shared",
                    "-Wl,--kill-at",
                    "random.c",
                    "-o",
                    "bcryptprimitives.dll",
                ]),
        )?;
    }
    // A Wine that was only unpacked does not know where its zlib1.dll is.
    let zlib = cache().join("wine/usr/i686-w64-mingw32/lib");
    let libraries = format!("{};{}", stand_ins.display(), zlib.display());
    wine.env("WINEPREFIX", cache().join("wine-prefix"))
        .env("WINEPATH", libraries)
        // Without these two, a new prefix offers to download them.
        .env("WINEDLLOVERRIDES", "mscoree=;mshtml=")
        .env("WINEDEBUG", "-all");
    Ok(wine)
}
