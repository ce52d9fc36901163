//! Tells the crate which files to embed: the fake game and the plugin.
//!
//! Both are dependencies, so cargo has linked them by the time that this crate is compiled.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

/// Where cargo leaves a dependency's shared library.
fn built(out: &Path, stem: &str) -> PathBuf {
    let name = match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => format!("{stem}.dll"),
        Ok("macos") => format!("lib{stem}.dylib"),
        _ => format!("lib{stem}.so"),
    };
    let profile = out.ancestors().nth(3);
    let profile = profile.expect("OUT_DIR is inside the profile's folder");
    let path = profile.join("deps").join(name);
    // `cargo check` links nothing, and still needs a file. A linker replaces this empty one.
    _ = File::create_new(&path);
    path
}

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, stem) in [("FAKE_GAME", "racc_game"), ("PLUGIN", "racc")] {
        let ready_made = format!("RACC_EMBED_{name}");
        println!("cargo::rerun-if-env-changed={ready_made}");
        let path = env::var_os(ready_made).map_or_else(|| built(&out, stem), PathBuf::from);
        println!("cargo::rustc-env={name}_FILE={}", path.display());
    }
}
