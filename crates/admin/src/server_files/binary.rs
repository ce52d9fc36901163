//! Libraries and programs, looked at without loading them: their platform, and what they export.

use std::path::Path;
use std::{fmt, io};

use goblin::elf::Elf;
use goblin::elf::header::{EM_386, EM_AARCH64, EM_X86_64, machine_to_str};
use goblin::elf::program_header::{PF_X, PT_GNU_STACK, PT_LOAD};
use goblin::pe::PE;
use racc_base::limits::InputLimit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryPlatform {
    Linux32,
    Linux64,
    LinuxArm64,
    Windows32,
    /// One that RACC is not built for.
    Other(&'static str),
}

impl BinaryPlatform {
    pub const OWN: BinaryPlatform = match (cfg!(windows), cfg!(target_arch = "x86")) {
        (true, true) => BinaryPlatform::Windows32,
        (true, false) => BinaryPlatform::Other("64-bit Windows"),
        (false, true) => BinaryPlatform::Linux32,
        (false, false) if cfg!(target_arch = "aarch64") => BinaryPlatform::LinuxArm64,
        (false, false) => BinaryPlatform::Linux64,
    };

    /// What follows a library's name in the name of its file, the likeliest first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            BinaryPlatform::Linux32 => &[".so", "_i386.so"],
            BinaryPlatform::Linux64 => &["_amd64.so", ".so"],
            BinaryPlatform::LinuxArm64 => &["_arm64.so", ".so"],
            BinaryPlatform::Windows32 | BinaryPlatform::Other(_) => &[".dll"],
        }
    }

    pub fn is_linux(self) -> bool {
        matches!(
            self,
            BinaryPlatform::Linux32 | BinaryPlatform::Linux64 | BinaryPlatform::LinuxArm64
        )
    }
}

impl fmt::Display for BinaryPlatform {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            BinaryPlatform::Linux32 => "32-bit Linux",
            BinaryPlatform::Linux64 => "64-bit Linux",
            BinaryPlatform::LinuxArm64 => "Linux on arm64",
            BinaryPlatform::Windows32 => "32-bit Windows",
            BinaryPlatform::Other(name) => name,
        })
    }
}

/// Why a file cannot be loaded as what it is meant to be.
#[derive(Debug, thiserror::Error)]
pub enum BinaryError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a library")]
    NotLibrary,
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("it is for {theirs}, and this server is for {ours}")]
    Foreign {
        theirs: BinaryPlatform,
        ours: BinaryPlatform,
    },
    #[error("it is RACC itself")]
    Itself,
    #[error("it is a Metamod plugin, which belongs in addons/metamod/plugins.ini")]
    Plugin,
    #[error("it is not a game library, as it does not export {0}")]
    NotGame(&'static str),
    #[error("the system's loader says: {message}{hint}")]
    Refused { message: String, hint: &'static str },
}

impl BinaryError {
    pub fn refused(message: String) -> BinaryError {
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
        BinaryError::Refused {
            hint: hint.map_or("", |(_, hint)| hint),
            message,
        }
    }
}

pub struct Binary {
    pub platform: BinaryPlatform,
    /// The functions only.
    pub exports: Vec<String>,
    /// From 2.41 on, glibc refuses to load such a library.
    pub needs_executable_stack: bool,
}

impl Binary {
    /// Reads a file, if a server on `ours` could load it.
    pub fn read(path: &Path, ours: BinaryPlatform) -> Result<Binary, BinaryError> {
        let binary = Binary::parse(&InputLimit::LIBRARY.read(path)?)?;
        match binary.platform {
            theirs if theirs == ours => Ok(binary),
            theirs => Err(BinaryError::Foreign { theirs, ours }),
        }
    }

    pub fn parse(file: &[u8]) -> Result<Binary, BinaryError> {
        match file {
            [0x7f, b'E', b'L', b'F', ..] => Binary::elf(file),
            [b'M', b'Z', ..] => Binary::pe(file),
            [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] => Some(Binary {
                platform: BinaryPlatform::Other("macOS"),
                exports: Vec::new(),
                needs_executable_stack: false,
            }),
            _ => return Err(BinaryError::NotLibrary),
        }
        .ok_or(BinaryError::Damaged)
    }

    pub fn has(&self, name: &str) -> bool {
        self.exports.iter().any(|export| export == name)
    }

    pub fn is_racc(&self) -> bool {
        self.has("racc_version")
    }

    fn elf(file: &[u8]) -> Option<Binary> {
        let elf = Elf::parse(file).ok()?;
        let segments = |kind| {
            elf.program_headers
                .iter()
                .filter(move |segment| segment.p_type == kind)
        };
        if segments(PT_LOAD).any(|segment| segment.file_range().end > file.len()) {
            return None;
        }
        let functions =
            (elf.dynsyms.iter()).filter(|symbol| symbol.is_function() && symbol.st_shndx != 0);
        let names =
            functions.filter_map(|symbol| Some(elf.dynstrtab.get_at(symbol.st_name)?.into()));
        Some(Binary {
            platform: match elf.header.e_machine {
                EM_386 => BinaryPlatform::Linux32,
                EM_X86_64 => BinaryPlatform::Linux64,
                EM_AARCH64 => BinaryPlatform::LinuxArm64,
                other => BinaryPlatform::Other(machine_to_str(other)),
            },
            exports: names.collect(),
            needs_executable_stack: segments(PT_GNU_STACK).all(|stack| stack.p_flags & PF_X != 0),
        })
    }

    fn pe(file: &[u8]) -> Option<Binary> {
        let pe = PE::parse(file).ok()?;
        let names = pe
            .exports
            .iter()
            .filter_map(|export| Some(export.name?.into()));
        Some(Binary {
            platform: match pe.is_64 {
                true => BinaryPlatform::Other("64-bit Windows"),
                false => BinaryPlatform::Windows32,
            },
            exports: names.collect(),
            needs_executable_stack: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loaders_own_words_come_with_a_hint() {
        let words =
            "hl.so: cannot enable executable stack as shared object requires: Invalid argument";
        let message = BinaryError::refused(words.into()).to_string();
        assert!(
            message.contains(words) && message.contains("--clear-execstack"),
            "{message}"
        );
    }
}
