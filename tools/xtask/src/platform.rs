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
    /// HLDS, ReHLDS, Half-Life itself and 32-bit Xash3D
    WindowsI386,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Platform::LinuxI386 => "linux-i386",
            Platform::LinuxAmd64 => "linux-amd64",
            Platform::WindowsI386 => "windows-i386",
        }
    }

    pub fn target(self) -> &'static str {
        match self {
            Platform::LinuxI386 => "i686-unknown-linux-gnu",
            Platform::LinuxAmd64 => "x86_64-unknown-linux-gnu",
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
            Platform::WindowsI386 => "racc.dll",
        }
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
