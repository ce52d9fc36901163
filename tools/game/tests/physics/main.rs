//! Movement and brushes, played through the C ABI: against the recordings of a real server, and in
//! our own rooms for what no recording covers.

mod breaking;
mod doors;
mod entity_states;
mod every_map;
mod moves;
mod moving;
mod rides;
mod room;
mod wiring;
mod zones;

use std::path::{Path, PathBuf};

/// Every file of one kind in a folder of the test data.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir();
    let entries = entries.unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == extension));
    files.sort();
    assert!(!files.is_empty(), "{} is empty", folder.display());
    files
}
