//! The platforms that servers run on, and what things are called on each.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::target_folder;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Platform {
    /// HLDS, ReHLDS and 32-bit Xash3D
    LinuxI386,
    /// 64-bit Xash3D
    LinuxAmd64,
    /// Xash3D on ARM boards and handhelds
    LinuxArm64,
    /// HLDS, ReHLDS, Half-Life itself and 32-bit Xash3D
    WindowsI386,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Platform::LinuxI386 => "linux-i386",
            Platform::LinuxAmd64 => "linux-amd64",
            Platform::LinuxArm64 => "linux-arm64",
            Platform::WindowsI386 => "windows-i386",
        }
    }

    pub fn target(self) -> &'static str {
        match self {
            Platform::LinuxI386 => "i686-unknown-linux-gnu",
            Platform::LinuxAmd64 => "x86_64-unknown-linux-gnu",
            Platform::LinuxArm64 => "aarch64-unknown-linux-gnu",
            Platform::WindowsI386 => "i686-pc-windows-gnu",
        }
    }

    pub fn is_windows(self) -> bool {
        self == Platform::WindowsI386
    }

    /// What engines on this platform expect the library to be called.
    pub fn library_name(self) -> &'static str {
        match self {
            Platform::LinuxI386 => "racc.so",
            Platform::LinuxAmd64 => "racc_amd64.so",
            Platform::LinuxArm64 => "racc_arm64.so",
            Platform::WindowsI386 => "racc.dll",
        }
    }

    /// What AMX Mod X expects its module to be called. It runs on i386 alone.
    pub fn module_name(self) -> Option<&'static str> {
        match self {
            Platform::LinuxI386 => Some("racc_amxx_i386.so"),
            Platform::WindowsI386 => Some("racc_amxx.dll"),
            Platform::LinuxAmd64 | Platform::LinuxArm64 => None,
        }
    }

    /// Whether it takes qemu to run its programs here.
    pub fn is_emulated(self) -> bool {
        self == Platform::LinuxArm64 && !cfg!(target_arch = "aarch64")
    }

    pub fn tool_name(self) -> &'static str {
        if self.is_windows() {
            "racc.exe"
        } else {
            "racc"
        }
    }

    pub fn archive(self) -> PathBuf {
        let ending = if self.is_windows() { "zip" } else { "tar.gz" };
        let version = env!("CARGO_PKG_VERSION");
        target_folder().join(format!("dist/racc-{version}-{}.{ending}", self.name()))
    }
}
