//! How to make cargo build for a platform with the tools at hand, and what to install if they lack.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::platform::Platform;
use crate::{output, program, run, target_folder};

/// The newest glibc that anything in an archive may need: that of CentOS 7.
pub const GLIBC: &str = "2.17";
/// Names the `library` folder of Rust's source, for a toolchain that has no rust-src of its own.
const SOURCE_VARIABLE: &str = "__CARGO_TESTS_ONLY_SRC_ROOT";
const MINGW: &str = "i686-w64-mingw32-gcc";
pub const SETUP: &str = "On Debian, `.ci/setup` installs all that is needed";

pub struct Toolchain {
    pub platform: Platform,
    /// `cargo-zigbuild`, which links against an old glibc.
    zigbuild: Option<PathBuf>,
    /// Rust's source, where the target's standard library has to be built from it.
    source: Option<PathBuf>,
    /// Cargo's target folder.
    folder: PathBuf,
}

impl Toolchain {
    /// Links with this machine's C compiler, unless it is for ARM.
    pub fn local(platform: Platform) -> Result<Toolchain> {
        Toolchain::local_in(platform, target_folder())
    }

    pub fn local_in(platform: Platform, folder: PathBuf) -> Result<Toolchain> {
        // Debian's compiler for ARM cannot be installed beside gcc-multilib.
        let zigbuild = find_program("cargo-zigbuild").filter(|_| platform.is_emulated());
        Toolchain::new(platform, zigbuild, folder)
    }

    /// Links so that old servers can load the result, if the tools for that are installed.
    pub fn for_shipping(platform: Platform) -> Result<Toolchain> {
        // A change of linker rebuilds everything, so these builds keep apart from the others.
        let folder = target_folder().join("shipped");
        if platform.is_windows() {
            return Toolchain::new(platform, None, folder);
        }
        match find_program("cargo-zigbuild") {
            None => Toolchain::local(platform),
            zigbuild => Toolchain::new(platform, zigbuild, folder),
        }
    }

    fn new(platform: Platform, zigbuild: Option<PathBuf>, folder: PathBuf) -> Result<Toolchain> {
        ensure!(
            !platform.is_windows() || find_program(MINGW).is_some(),
            "{MINGW} is not installed: it is in Debian's gcc-mingw-w64-i686-win32. {SETUP}"
        );
        ensure!(
            platform != Platform::LinuxI386 || zigbuild.is_some() || links_i386()?,
            "nothing here links for i386: install gcc-multilib, or run \
             `pip install cargo-zigbuild`. {SETUP}"
        );
        ensure!(
            !platform.is_emulated() || zigbuild.is_some(),
            "nothing here links for arm64: run `pip install cargo-zigbuild`. {SETUP}"
        );
        let toolchain = Toolchain {
            platform,
            zigbuild,
            source: source_if_needed(platform.target())?,
            folder,
        };
        if let Some(source) = toolchain.source.as_ref().filter(|_| platform.is_windows()) {
            toolchain.build_startup_objects(source)?;
        }
        Ok(toolchain)
    }

    /// False if what it builds needs this machine's glibc.
    pub fn is_portable(&self) -> bool {
        self.platform.is_windows() || self.zigbuild.is_some()
    }

    /// A cargo command for a release build.
    pub fn cargo(&self, action: &str) -> Command {
        self.cargo_in_profile(action, "release")
    }

    pub fn cargo_in_profile(&self, action: &str, profile: &str) -> Command {
        let target = self.platform.target();
        let mut cargo = program("CARGO", "cargo");
        if let Some(zigbuild) = &self.zigbuild {
            cargo = Command::new(zigbuild);
            // It finds zig through the Python that it was installed with.
            cargo
                .current_dir(crate::root())
                .env("PATH", search_path(None));
            cargo.args([action, "--target", &format!("{target}.{GLIBC}")]);
        } else {
            cargo.args([action, "--target", target]);
        }
        cargo
            .args(["--profile", profile, "--target-dir"])
            .arg(&self.folder);
        if let Some(source) = &self.source {
            cargo.arg("-Zbuild-std=std,panic_unwind");
            cargo.env("RUSTC_BOOTSTRAP", "1");
            cargo.env(SOURCE_VARIABLE, source);
            if self.platform.is_windows() {
                let folder = self.startup_folder().display().to_string();
                cargo.arg("--config");
                cargo.arg(format!("target.{target}.rustflags=['-L', {folder:?}]"));
            }
        }
        cargo
    }

    /// Where cargo leaves a program.
    pub fn built(&self, name: &str) -> PathBuf {
        self.built_in("release", name)
    }

    pub fn built_in(&self, profile: &str, name: &str) -> PathBuf {
        let folder = self.folder.join(self.platform.target());
        folder
            .join(if profile == "dev" { "debug" } else { profile })
            .join(name)
    }

    /// Where cargo leaves a crate's shared library.
    pub fn library(&self, name: &str) -> PathBuf {
        self.library_in("release", name)
    }

    pub fn library_in(&self, profile: &str, name: &str) -> PathBuf {
        self.built_in(
            profile,
            &match self.platform.is_windows() {
                true => format!("{name}.dll"),
                false => format!("lib{name}.so"),
            },
        )
    }

    fn startup_folder(&self) -> PathBuf {
        self.folder.join("startup")
    }

    /// Panics unwind on i386 Windows only between these two, which `-Zbuild-std` leaves out.
    fn build_startup_objects(&self, source: &Path) -> Result<()> {
        let folder = self.startup_folder();
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        ["rsbegin", "rsend"].into_iter().try_for_each(|name| {
            run(program("RUSTC", "rustc")
                .env("RUSTC_BOOTSTRAP", "1")
                .args(["--target", self.platform.target()])
                .args(["--emit=obj", "--cap-lints=allow", "-o"])
                .arg(folder.join(format!("{name}.o")))
                .arg(source.join(format!("rtstartup/{name}.rs"))))
        })
    }
}

/// Where `.ci/setup` puts the tools that are not Debian's to install.
pub fn cache() -> PathBuf {
    let home = || env::home_dir().unwrap_or_default().join(".cache");
    let folder = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    folder.map_or_else(home, PathBuf::from).join("racc")
}

/// `PATH` with the tools that `.ci/setup` installs, and with a folder that comes `first`.
pub fn search_path(first: Option<&Path>) -> OsString {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = (first.map(Path::to_owned).into_iter()).chain([cache().join("python/bin")]);
    env::join_paths(folders.chain(env::split_paths(&path))).unwrap_or(path)
}

pub fn find_program(name: &str) -> Option<PathBuf> {
    env::split_paths(&search_path(None))
        .map(|folder| folder.join(format!("{name}{}", env::consts::EXE_SUFFIX)))
        .find(|path| path.is_file())
}

pub fn links_i386() -> Result<bool> {
    let folder = tempfile::tempdir()?;
    fs::write(
        folder.path().join("empty.c"),
        "int main(void) { return 0; }",
    )?;
    let mut compiler = Command::new("cc");
    let outcome = compiler
        .current_dir(&folder)
        .args(["-m32", "empty.c"])
        .output();
    Ok(outcome.is_ok_and(|outcome| outcome.status.success()))
}

fn ask_rustc(question: &str) -> Result<String> {
    output(program("RUSTC", "rustc").arg(question))
}

pub fn sysroot() -> Result<PathBuf> {
    Ok(ask_rustc("--print=sysroot")?.trim().into())
}

fn source_if_needed(target: &str) -> Result<Option<PathBuf>> {
    let sysroot = sysroot()?;
    if sysroot.join("lib/rustlib").join(target).is_dir() {
        return Ok(None);
    }
    let version = ask_rustc("--version")?;
    let version = version.split(' ').nth(1).unwrap_or_default();
    let prefixes = [sysroot, cache().join(format!("rust-src-{version}"))];
    let usual = prefixes.map(|prefix| prefix.join("lib/rustlib/src/rust/library"));
    let named = env::var_os(SOURCE_VARIABLE).map(PathBuf::from);
    let found = named.into_iter().chain(usual).find(|path| path.is_dir());
    found.map(Some).with_context(|| {
        format!(
            "Rust's {target} target is not installed. Run `rustup target add {target}`, or provide \
             Rust's source: `rustup component add rust-src`, or set {SOURCE_VARIABLE} to the \
             `library` folder of version {version}. {SETUP}"
        )
    })
}
