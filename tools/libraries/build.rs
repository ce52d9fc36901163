//! Builds the fake game, and with the `plugin` feature the plugin, by running cargo again.
//!
//! Cargo does not hand one package's cdylib to another, and `cargo install` delivers none.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

struct Library {
    package: &'static str,
    /// `RACC_NAME` names a ready-made file to load instead, and `RACC_EMBED_NAME` one to embed.
    name: &'static str,
    is_wanted: bool,
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn is_set(name: &str) -> bool {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).is_some()
}

/// Builds a package, and returns its library.
fn build(package: &str, workspace: &Path, out: &Path) -> PathBuf {
    // The outer cargo has its own folders locked. All configurations of this crate share this one.
    let folder = out
        .ancestors()
        .nth(3)
        .expect("OUT_DIR is inside the profile's folder")
        .join("libraries");
    let (target, profile) = (variable("TARGET"), variable("PROFILE"));
    let mut cargo = Command::new(variable("CARGO"));
    cargo
        .current_dir(workspace)
        .args(["build", "--lib", "--package", package]);
    cargo
        .args(["--target", &target, "--target-dir"])
        .arg(&folder);
    cargo.args((profile == "release").then_some("--release"));
    let status = cargo
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cargo runs");
    assert!(status.success(), "{package} did not build");
    let stem = package.replace('-', "_");
    let name = match variable("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => format!("{stem}.dll"),
        "macos" => format!("lib{stem}.dylib"),
        _ => format!("lib{stem}.so"),
    };
    folder.join(target).join(profile).join(name)
}

/// Watches every source file that went into a library, from the list that cargo leaves beside it,
/// and the manifests of their packages.
fn watch_sources(library: &Path, workspace: &Path) {
    let list = fs::read_to_string(library.with_extension("d")).expect("cargo lists the sources");
    let (_, sources) = list
        .trim_end()
        .split_once(": ")
        .expect("the list is a make rule");
    for source in sources
        .replace("\\ ", "\0")
        .split(' ')
        .map(|path| PathBuf::from(path.replace('\0', " ")))
    {
        // Generated files are newer than this run, and would make every build look stale.
        if !library
            .ancestors()
            .nth(3)
            .is_some_and(|built| source.starts_with(built))
        {
            let manifest = source
                .ancestors()
                .map(|folder| folder.join("Cargo.toml"))
                .find(|path| path.exists());
            for path in manifest.iter().chain([&source]) {
                println!("cargo::rerun-if-changed={}", path.display());
            }
        }
    }
    for file in ["Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", workspace.join(file).display());
    }
}

fn main() {
    let (out, manifest) = (
        PathBuf::from(variable("OUT_DIR")),
        PathBuf::from(variable("CARGO_MANIFEST_DIR")),
    );
    let workspace = manifest
        .ancestors()
        .nth(2)
        .expect("this crate is in tools/libraries");
    let is_linting = is_set("CLIPPY_ARGS");
    let libraries = [
        Library {
            package: "racc-game",
            name: "FAKE_GAME",
            is_wanted: true,
        },
        Library {
            package: "racc",
            name: "PLUGIN",
            is_wanted: is_set("CARGO_FEATURE_PLUGIN"),
        },
    ];
    for Library {
        package,
        name,
        is_wanted,
    } in libraries
    {
        let mut image = Vec::new();
        let embedded = format!("RACC_EMBED_{name}");
        if is_set(&embedded) {
            let path = variable(&embedded);
            println!("cargo::rerun-if-changed={path}");
            image = fs::read(&path).unwrap_or_else(|error| panic!("{embedded}: {path}: {error}"));
        } else if is_wanted && !is_set(&format!("RACC_{name}")) && !is_linting {
            let library = build(package, workspace, &out);
            watch_sources(&library, workspace);
            image = fs::read(library).expect("cargo built the library");
        }
        fs::write(out.join(package), image).expect("OUT_DIR is writable");
    }
}
