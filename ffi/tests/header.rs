//! `racc.h` says what the code says.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_is_what_the_declarations_generate() {
    let home = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(home.join("cbindgen.toml")).unwrap())
        .with_src(home.join("src/api.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    if env::var_os("RACC_BLESS").is_some() {
        fs::write(home.join("racc.h"), &generated).unwrap();
    }
    assert!(
        fs::read(home.join("racc.h")).unwrap() == generated,
        "racc.h is out of date: run this test with RACC_BLESS=1"
    );
}
