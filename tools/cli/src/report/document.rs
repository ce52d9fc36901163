//! Puts the page together from its sources and its content, and saves it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use serde::Serialize;

use crate::mesh::{opening, shown};

const FRAME: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// They share one scope, and the last starts the page.
const SCRIPTS: [&str; 14] = [
    include_str!("page/elements.js"),
    include_str!("page/camera.js"),
    include_str!("page/ground.js"),
    include_str!("page/heat.js"),
    include_str!("page/marks.js"),
    include_str!("page/findings.js"),
    include_str!("page/views.js"),
    include_str!("page/sites.js"),
    include_str!("page/track.js"),
    include_str!("page/knowledge.js"),
    include_str!("page/deaths.js"),
    include_str!("page/replay.js"),
    include_str!("page/address.js"),
    include_str!("page/main.js"),
];

/// Finds out, before any long work, whether a page may be saved here. A map or any other file
/// that is not a page is never overwritten.
pub fn check_writable(path: &Path) -> Result<()> {
    const DOCTYPE: &[u8] = b"<!doctype html";
    let check = || {
        ensure!(!path.is_dir(), "is a folder");
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        ensure!(folder.is_none_or(Path::is_dir), "its folder does not exist");
        let start = opening(path, DOCTYPE.len()).context("cannot be read")?;
        ensure!(
            start.is_empty() || start.eq_ignore_ascii_case(DOCTYPE),
            "is not an HTML page, so it is not overwritten"
        );
        Ok(())
    };
    check().with_context(|| shown(path))
}

/// The content goes in compressed, as Base64, so no text of it can be taken for markup.
pub fn save(content: &impl Serialize, path: &Path) -> Result<()> {
    let packed = STANDARD.encode(compress_to_vec_zlib(&serde_json::to_vec(content)?, 6));
    let page = FRAME
        .replacen("/* STYLE */", STYLE, 1)
        .replacen("/* SCRIPT */", &SCRIPTS.join("\n"), 1)
        .replacen("/* CONTENT */", &packed, 1);
    fs::write(path, page).context("cannot be written")
}
