//! Finds and reads a map's hints file.

use std::path::Path;

use anyhow::{Context, Result};
use racc_base::limits::InputLimit;
use racc_nav::Hints;

/// The `named` file, or else `MAP.hints.toml` beside the map, or else no hints.
pub fn for_map(map: &Path, named: Option<&Path>) -> Result<Hints> {
    let beside = map.with_extension(Hints::SUFFIX.trim_start_matches('.'));
    let Some(path) = named.or(beside.exists().then_some(&beside)) else {
        return Ok(Hints::default());
    };
    let read = || -> Result<Hints> {
        Ok(Hints::parse(
            &InputLimit::HINTS.read(path).context("cannot be read")?,
        )?)
    };
    read().with_context(|| format!("hints file {}", path.display()))
}
