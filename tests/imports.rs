//! Bots cannot cheat through what they cannot name, and unsafe code stays at the border.

use std::fs;
use std::path::{Path, PathBuf};

/// The parts that get only percepts, static geometry and a clock.
const BLIND: [&str; 5] = ["memory", "mind", "outside", "navigation", "actuation"];
const OUT_OF_SIGHT: [&str; 3] = ["host", "ffi", "atlas"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                sources(&path)
            } else {
                vec![path]
            }
        })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

/// The words of a source file that its part may not use. Comments may say anything.
fn offences<'a>(part: &str, source: &'a str) -> Vec<&'a str> {
    let forbidden = |word: &&str| match *word {
        "unsafe" | "racc_ffi" => part != "host",
        _ => BLIND.contains(&part) && OUT_OF_SIGHT.contains(word),
    };
    source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .filter(forbidden)
        .collect()
}

#[test]
fn every_part_keeps_to_what_it_may_name() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut blind_files = 0;
    for path in sources(&root) {
        let top = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap());
        let part = top.file_stem().unwrap().to_str().unwrap();
        blind_files += usize::from(BLIND.contains(&part));
        let source = fs::read_to_string(&path).unwrap();
        assert_eq!(offences(part, &source), [""; 0], "in {}", path.display());
    }
    assert!(blind_files > 0, "the layout has changed under this test");
}

#[test]
fn the_rule_catches_each_way_round_it() {
    assert_eq!(
        offences("mind", "use crate::{map,\n    host as h};"),
        ["host"]
    );
    assert_eq!(
        offences("memory", "let a = super::super::atlas::kills();"),
        ["atlas"]
    );
    assert_eq!(offences("sensing", "use racc_ffi::edict_t;"), ["racc_ffi"]);
    assert_eq!(offences("map", "unsafe { read() }"), ["unsafe"]);
    assert_eq!(
        offences("mind", "// The host asks.\nlet hostile = true;"),
        [""; 0]
    );
}
