//! Writes one export for each entity class, since an engine looks for them in the library it loaded.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let exports: String = racc_ffi::entity_classes()
        .map(|class| format!("class!({class}, c\"{class}\");\n"))
        .collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("classes.rs"), exports).expect("cannot write to OUT_DIR");
}
