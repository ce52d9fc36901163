//! What a mesh is built from.

use std::path::PathBuf;

use racc_map::{KeyValues, Map};

use crate::Hints;

/// The map as the server loaded it.
pub struct MapSource {
    /// As the engine spells it, without folder or extension.
    pub name: String,
    /// The content of `maps/<name>.bsp`, or `None` if the engine could not find it.
    pub bsp: Option<Vec<u8>>,
    /// What the engine gave the game through KeyValue. `None` after a late load.
    pub entities: Option<Vec<KeyValues>>,
    /// The game's `sound` folder.
    pub sounds: PathBuf,
    pub hints: Hints,
}

impl MapSource {
    /// With the entities that the server spawned. The error follows the file's name in a sentence.
    pub fn parse(&self) -> Result<Map, String> {
        let map = Map::parse(self.bsp.as_deref().ok_or("cannot be found")?)
            .map_err(|error| error.to_string())?;
        match self.entities.clone().filter(|spawned| !spawned.is_empty()) {
            Some(spawned) => map
                .with_entities(spawned)
                .map_err(|error| error.to_string()),
            None => Ok(map),
        }
    }
}
