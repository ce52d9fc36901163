//! Which maps are read, and where their pictures go.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use svg::Document;

fn is_named_as_map(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("bsp"))
}

/// The file itself, or the maps directly in a folder, by name.
pub fn maps_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut maps: Vec<PathBuf> = fs::read_dir(path)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .context("cannot be read")?;
    maps.retain(|path| is_named_as_map(path) && !path.is_dir());
    ensure!(!maps.is_empty(), "has no .bsp file in it");
    maps.sort_by_cached_key(|path| (path.as_os_str().to_ascii_lowercase(), path.clone()));
    Ok(maps)
}

pub enum Pictures {
    File(PathBuf),
    Folder {
        path: PathBuf,
        /// In lower case, since some file systems take `Rats.svg` and `rats.svg` for one file.
        taken: HashSet<String>,
    },
}

impl Pictures {
    /// Makes the folder, if `path` has to be one.
    pub fn at(path: &Path, is_batch: bool) -> Result<Pictures> {
        // What `racc mesh --svg *.bsp` comes to.
        ensure!(
            !is_named_as_map(path),
            "is the name of a map, and --svg takes the place for the picture"
        );
        if !is_batch && !path.is_dir() {
            return Ok(Pictures::File(path.into()));
        }
        let is_named_as_picture = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
        ensure!(
            path.is_dir() || !(path.exists() || is_named_as_picture),
            "is not a folder, which --svg takes with several maps or a folder of them"
        );
        fs::create_dir_all(path).context("cannot be made")?;
        Ok(Pictures::Folder {
            path: path.into(),
            taken: HashSet::new(),
        })
    }

    /// Maps of one name, from several folders, get `NAME.svg`, `NAME-2.svg` and so on.
    pub fn file_for(&mut self, map: &Path) -> PathBuf {
        match self {
            Pictures::File(path) => path.clone(),
            Pictures::Folder { path, taken } => {
                let stem = map.file_stem().unwrap_or_default().display();
                let (mut name, mut copy) = (format!("{stem}.svg"), 1);
                while !taken.insert(name.to_lowercase()) {
                    copy += 1;
                    name = format!("{stem}-{copy}.svg");
                }
                path.join(name)
            }
        }
    }
}

/// The first bytes of a file, or none if there is no ordinary file.
pub fn opening(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?
            .take(most as u64)
            .read_to_end(&mut start)?;
    }
    Ok(start)
}

/// Judged by content, which protects a map under any name or link.
fn is_replaceable(path: &Path) -> io::Result<bool> {
    let start = opening(path, 5)?;
    Ok(start.is_empty() || start.starts_with(b"<svg") || start == b"<?xml")
}

pub fn save(path: &Path, picture: &Document) -> Result<()> {
    ensure!(
        is_replaceable(path).context("cannot be read")?,
        "is not an SVG picture, so it is not overwritten"
    );
    fs::write(path, format!("{picture}\n")).context("cannot be written")
}
