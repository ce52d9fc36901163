//! The order of maps, from the file that `mapcyclefile` names.

use crate::border::{Global, cvar};
use crate::prelude::*;

/// The file in use, and how many maps have been taken from it.
static PROGRESS: Global<RefCell<(String, usize)>> = Global::new(RefCell::new((String::new(), 0)));

/// The next map of the list that the server has, or the present one again.
pub fn next_map() -> String {
    let file = cvar::text("mapcyclefile");
    let bytes = engine::load_file(&file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let maps: Vec<_> = text
        .lines()
        .filter_map(|line| line.split("//").next()?.split_whitespace().next())
        .filter(|map| engine::is_map_valid(map))
        .collect();
    if maps.is_empty() {
        return engine::map_name();
    }
    let (last_file, taken) = PROGRESS.take();
    let turn = if last_file == file { taken } else { 0 };
    PROGRESS.replace((file, turn + 1));
    maps[turn % maps.len()].into()
}
