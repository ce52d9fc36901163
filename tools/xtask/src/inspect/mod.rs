//! What a built file exports, and what it needs of a server: libraries, glibc, stack and processor.

mod instructions;
#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use goblin::elf::Elf;
use goblin::elf::header::{EM_386, EM_AARCH64, EM_X86_64};
use goblin::elf::program_header::{PF_X, PT_GNU_STACK};
use goblin::pe::PE;
use goblin::pe::header::COFF_MACHINE_X86;

use crate::platform::Platform;
use crate::toolchain::GLIBC;

/// What engines, Metamod and other plugins look up, besides the entity classes.
const ENTRIES: [&str; 11] = [
    "GiveFnptrsToDll",
    "GetEntityAPI",
    "GetEntityAPI2",
    "GetNewDLLFunctions",
    "Meta_Init",
    "Meta_Query",
    "Meta_Attach",
    "Meta_Detach",
    "custom",
    "racc_get_api",
    "racc_version",
];
const MODULE_ENTRIES: [&str; 5] = [
    "AMXX_Query",
    "AMXX_Attach",
    "AMXX_Detach",
    "AMXX_PluginsLoaded",
    "AMXX_PluginsUnloading",
];
const GLIBC_PARTS: [&str; 9] = [
    "libc.so.6",
    "libm.so.6",
    "libdl.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
    "ld-linux.so.2",
    "ld-linux-aarch64.so.1",
    "ld-linux-x86-64.so.2",
];
const WINDOWS_PARTS: [&str; 12] = [
    "advapi32.dll",
    "api-ms-win-core-synch-l1-2-0.dll",
    "api-ms-win-core-winrt-error-l1-1-0.dll",
    "bcryptprimitives.dll",
    "kernel32.dll",
    "ktmw32.dll",
    "msvcrt.dll",
    "ntdll.dll",
    "oleaut32.dll",
    "user32.dll",
    "userenv.dll",
    "ws2_32.dll",
];

#[derive(Default)]
struct Findings {
    exports: BTreeSet<String>,
    faults: Vec<String>,
    /// What it needs that an old server may not have.
    needs: Vec<String>,
    past_sse2: Vec<String>,
}

/// Unless `is_portable`, it may need the libraries of the machine that built it.
pub fn library(platform: Platform, path: &Path, is_portable: bool) -> Result<()> {
    let exports = ENTRIES.into_iter().chain(racc_ffi::entity_classes());
    loaded_by_server(platform, path, exports, is_portable)
}

/// The same for AMX Mod X's module.
pub fn module(platform: Platform, path: &Path, is_portable: bool) -> Result<()> {
    loaded_by_server(platform, path, MODULE_ENTRIES.into_iter(), is_portable)
}

fn loaded_by_server(
    platform: Platform,
    path: &Path,
    exports: impl Iterator<Item = &'static str>,
    is_portable: bool,
) -> Result<()> {
    let mut findings = read(platform, path)?;
    let missing: Vec<_> = exports
        .filter(|&name| !findings.exports.contains(name))
        .collect();
    if !missing.is_empty() {
        findings
            .faults
            .push(format!("does not export {}", missing.join(", ")));
    }
    // On amd64 some crates carry code for AVX, which they run only after asking the processor.
    if platform == Platform::LinuxI386 {
        findings.faults.append(&mut findings.past_sse2);
    }
    findings.judge(path, is_portable)
}

/// The tool's crates may ask the processor what it has, so its instructions are not judged.
pub fn tool(platform: Platform, path: &Path, is_portable: bool) -> Result<()> {
    read(platform, path)?.judge(path, is_portable)
}

impl Findings {
    fn judge(mut self, path: &Path, is_portable: bool) -> Result<()> {
        if is_portable {
            self.faults.append(&mut self.needs);
        }
        let faults = self.faults.join("\n  ");
        ensure!(faults.is_empty(), "{}:\n  {faults}", path.display());
        Ok(())
    }
}

fn read(platform: Platform, path: &Path) -> Result<Findings> {
    let file = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let findings = match platform {
        Platform::LinuxI386 => read_elf(&file, EM_386),
        Platform::LinuxAmd64 => read_elf(&file, EM_X86_64),
        Platform::LinuxArm64 => read_elf(&file, EM_AARCH64),
        Platform::WindowsI386 => read_pe(&file),
    };
    findings.with_context(|| format!("{} is not for {}", path.display(), platform.name()))
}

fn read_elf(file: &[u8], machine: u16) -> Result<Findings> {
    let elf = Elf::parse(file)?;
    ensure!(
        elf.header.e_machine == machine,
        "it is for another processor"
    );
    let mut findings = Findings::default();
    let name = |offset| elf.dynstrtab.get_at(offset).unwrap_or_default();
    let defined = elf.dynsyms.iter().filter(|symbol| symbol.st_shndx != 0);
    findings.exports = defined.map(|symbol| name(symbol.st_name).into()).collect();

    let foreign = elf
        .libraries
        .iter()
        .filter(|library| !GLIBC_PARTS.contains(library));
    findings
        .needs
        .extend(foreign.map(|library| format!("needs {library}")));
    for library in elf.verneed.iter().flatten() {
        let versions = library.iter().map(|version| name(version.vna_name));
        let newer = versions.filter(|version| !is_old_glibc(version));
        findings
            .needs
            .extend(newer.map(|version| format!("needs {version}")));
    }

    // Without this header, the loader takes it that the stack must be executable.
    let stack = elf
        .program_headers
        .iter()
        .find(|header| header.p_type == PT_GNU_STACK);
    if stack.is_none_or(|stack| stack.p_flags & PF_X != 0) {
        findings.faults.push("needs an executable stack".into());
    }
    if machine != EM_AARCH64 {
        findings.past_sse2 = instructions::past_sse2_in_elf(&elf, file);
    }
    Ok(findings)
}

fn is_old_glibc(version: &str) -> bool {
    let numbers = |text: &str| -> Option<Vec<u32>> {
        text.split('.').map(|number| number.parse().ok()).collect()
    };
    let version = version.strip_prefix("GLIBC_").and_then(numbers);
    version.is_some() && version <= numbers(GLIBC)
}

fn read_pe(file: &[u8]) -> Result<Findings> {
    let pe = PE::parse(file)?;
    ensure!(
        pe.header.coff_header.machine == COFF_MACHINE_X86,
        "it is for another processor"
    );
    let foreign = (pe.libraries.iter())
        .filter(|library| !WINDOWS_PARTS.contains(&library.to_lowercase().as_str()));
    Ok(Findings {
        exports: pe
            .exports
            .iter()
            .filter_map(|export| Some(export.name?.into()))
            .collect(),
        needs: foreign.map(|library| format!("needs {library}")).collect(),
        ..Findings::default()
    })
}
