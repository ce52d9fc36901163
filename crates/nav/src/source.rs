//! The map that a server has loaded, parsed once for all who read it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use racc_base::digest;
use racc_map::{KeyValues, Map, Surfaces};

use crate::Hints;

/// The map as the server loaded it.
pub struct MapSource {
    /// As the engine spells it, without folder or extension.
    pub name: String,
    pub bsp: MapFile,
    /// What the engine gave the game through KeyValue. `None` after a late load.
    pub entities: Option<Vec<KeyValues>>,
    /// The game's `sound` folder.
    pub sounds: PathBuf,
    pub hints: Hints,
}

/// The content of `maps/<name>.bsp`, which is let go once it has been parsed.
pub struct MapFile {
    bytes: Mutex<Option<Vec<u8>>>,
    parsed: OnceLock<Parsed>,
}

struct Parsed {
    map: Result<Map, String>,
    surfaces: Option<Arc<Surfaces>>,
    digest: u64,
}

impl MapFile {
    /// With `None` if the engine could not find it.
    pub fn new(bytes: Option<Vec<u8>>) -> MapFile {
        MapFile {
            bytes: Mutex::new(bytes),
            parsed: OnceLock::new(),
        }
    }
}

/// The first call of any of these parses the file, and others wait for it. So they are for workers,
/// and not for the game's thread.
impl MapSource {
    /// With the entities that the server spawned. The error follows the file's name in a sentence.
    pub fn map(&self) -> Result<&Map, String> {
        self.parsed().map.as_ref().map_err(String::clone)
    }

    pub fn surfaces(&self) -> Option<&Arc<Surfaces>> {
        self.parsed().surfaces.as_ref()
    }

    /// Of the file's content, even if that is no map.
    pub fn digest(&self) -> u64 {
        self.parsed().digest
    }

    fn parsed(&self) -> &Parsed {
        self.bsp.parsed.get_or_init(|| {
            let bytes = self.bsp.bytes.lock().ok().and_then(|mut it| it.take());
            match bytes {
                Some(bytes) => self.parse(&bytes),
                None => Parsed {
                    map: Err("cannot be found".into()),
                    surfaces: None,
                    digest: digest(0, &[]),
                },
            }
        })
    }

    fn parse(&self, bytes: &[u8]) -> Parsed {
        let map = Map::parse(bytes);
        let (surfaces, digest) = match &map {
            Ok(map) => (Surfaces::of(map, bytes), map.digest),
            // The fault may be in its entities alone.
            Err(_) => (Surfaces::parse(bytes), digest(0, bytes)),
        };
        let map = match self.entities.clone().filter(|spawned| !spawned.is_empty()) {
            Some(spawned) => map.and_then(|map| map.with_entities(spawned)),
            None => map,
        };
        Parsed {
            map: map.map_err(|error| error.to_string()),
            surfaces: surfaces.ok().map(Arc::new),
            digest,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(bytes: Option<&[u8]>) -> MapSource {
        MapSource {
            name: "rooms_walk".into(),
            bsp: MapFile::new(bytes.map(Vec::from)),
            entities: None,
            sounds: PathBuf::new(),
            hints: Hints::default(),
        }
    }

    #[test]
    fn all_readers_get_one_map_and_the_file_is_let_go() {
        let source = source(Some(include_bytes!("../../../maps/rooms_walk.bsp")));
        assert!(source.surfaces().is_some());
        assert!(source.bsp.bytes.lock().unwrap().is_none());
        assert!(std::ptr::eq(source.map().unwrap(), source.map().unwrap()));
    }

    #[test]
    fn a_file_that_is_missing_or_no_map_says_so() {
        assert_eq!(source(None).map().err().unwrap(), "cannot be found");
        assert_eq!(
            source(Some(&[7; 200])).map().err().unwrap(),
            "is not a BSP map"
        );
    }
}
