//! Finds the names that the game's own file gives the places on a map.

use std::ffi::CString;

use racc_base::limits::InputLimit;
use racc_games::Locations;

use crate::engine::Engine;

/// A file with a fault is left out whole.
pub fn for_map(engine: &dyn Engine, map: &str) -> Locations {
    let path = format!("locs/{map}.loc");
    let Some(file) = engine.load_file(&CString::new(path.as_str()).unwrap_or_default()) else {
        return Locations::default();
    };
    (InputLimit::SETTINGS
        .admit(file.len())
        .map_err(|error| error.to_string()))
    .and_then(|()| Locations::parse(&file))
    .inspect_err(|cause| log::warn!("{path}: {cause}; its names are not used"))
    .unwrap_or_default()
}
