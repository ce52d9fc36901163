//! Finds a map's hints: the admin's, or else those that came with the map.

use std::ffi::CString;
use std::path::Path;

use racc_admin::find;
use racc_base::limits::InputLimit;
use racc_nav::Hints;

use crate::HOME;
use crate::engine::Engine;

/// A file with a fault is left out whole.
pub fn for_map(engine: &dyn Engine, map: &str, game_folder: &Path) -> Hints {
    let name = format!("{map}{}", Hints::SUFFIX);
    let (shown, content) = match find(&game_folder.join(HOME), &format!("hints/{name}")) {
        None => {
            let beside = format!("maps/{name}");
            let path = CString::new(beside.as_str()).unwrap_or_default();
            let Some(content) = engine.load_file(&path) else {
                return Hints::default();
            };
            (beside, Ok(content))
        }
        Some(own) => (own.display().to_string(), InputLimit::HINTS.read(&own)),
    };
    let hints = content
        .map_err(|error| format!("cannot be read: {error}"))
        .and_then(|content| Hints::parse(&content).map_err(|error| error.to_string()));
    hints
        .inspect(|_| log::info!("hints read from {shown}"))
        .inspect_err(|cause| log::warn!("{shown}: {cause}; no hints are used"))
        .unwrap_or_default()
}
