//! What the senses need of the map's file: its light, and the loops that it starts by itself.

use std::sync::Arc;

use racc_games::{Sound, SoundOrigin, Text};
use racc_map::{Entity, Surfaces};
use racc_nav::MapSource;

pub struct MapScenery {
    pub surfaces: Option<Arc<Surfaces>>,
    /// Each with whether it plays from the start. Those begin while the map loads, before any
    /// hook listens.
    pub loops: Vec<(Sound, bool)>,
}

impl MapScenery {
    /// Whatever is wrong with the map as a whole is reported with its mesh.
    pub fn read(source: &MapSource) -> MapScenery {
        let loops = match source.map() {
            Ok(map) => map.entities.iter().filter_map(ambient_loop).collect(),
            Err(_) => (source.entities.iter().flatten())
                .filter_map(|pairs| ambient_loop(&Entity::new(pairs.clone())))
                .collect(),
        };
        MapScenery {
            surfaces: source.surfaces().cloned(),
            loops,
        }
    }
}

fn ambient_loop(entity: &Entity) -> Option<(Sound, bool)> {
    /// Spawnflags, and the attenuation that each asks for.
    const REACHES: [(u32, f32); 4] = [(1, 0.0), (2, 2.0), (4, 1.25), (8, 0.8)];
    const STARTS_SILENT: u32 = 16;
    const PLAYS_ONCE: u32 = 32;
    if entity.class() != "ambient_generic" || entity.flag(PLAYS_ONCE) {
        return None;
    }
    let sound = Sound {
        origin: SoundOrigin::Ambient,
        name: Text::from(entity.text("message")?).ok()?,
        at: entity.origin(),
        by: None,
        volume: entity.number("health") / 10.0,
        attenuation: REACHES
            .iter()
            .find(|reach| entity.flag(reach.0))
            .map_or(1.25, |reach| reach.1),
        stops: false,
    };
    Some((sound, !entity.flag(STARTS_SILENT)))
}
