//! The licences of the crates that are linked into the library and the tool.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::platform::Platform;
use crate::{output, program};

const PREFACE: &str = "The library and the tool contain Rust's standard library (MIT OR Apache-2.0), its \
    runtime support, and the crates below.\nEach text follows the crates that ship it.\n";

pub fn notices(platform: Platform) -> Result<String> {
    let cargo = |words: &str| {
        output(
            program("CARGO", "cargo")
                .args(words.split(' '))
                .arg(platform.target()),
        )
    };
    let linked = cargo(
        "tree -pracc-amxx -pracc-cli -pracc-game -enormal,no-proc-macro --prefix=none --target",
    )?;
    let metadata: Value =
        serde_json::from_str(&cargo("metadata --format-version=1 --filter-platform")?)?;
    let mut crates_by_text = BTreeMap::<String, BTreeSet<String>>::new();
    for package in metadata["packages"]
        .as_array()
        .context("cargo lists no packages")?
    {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        let is_linked = linked
            .lines()
            .any(|line| line.trim_end_matches(" (*)") == name);
        if is_linked && !package["source"].is_null() {
            let folder = Path::new(field("manifest_path")).with_file_name("");
            for text in texts_in(&folder)? {
                let crates = crates_by_text.entry(text).or_default();
                crates.insert(format!("{name} ({})", field("license")));
            }
        }
    }
    let mut notices = PREFACE.to_owned();
    for (text, crates) in crates_by_text {
        let crates = Vec::from_iter(crates).join("\n");
        writeln!(notices, "\n{}\n{crates}\n\n{text}", "=".repeat(79))?;
    }
    Ok(notices)
}

fn texts_in(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let is_notice = ["LICEN", "COPYING", "NOTICE"]
            .iter()
            .any(|start| name.starts_with(start));
        if is_notice && entry.path().is_file() {
            texts.push(
                String::from_utf8_lossy(&fs::read(entry.path())?)
                    .trim_end()
                    .to_owned(),
            );
        }
    }
    if texts.is_empty() {
        texts.push("These ship no text of their own.".into());
    }
    Ok(texts)
}
