//! The map file: its collision hulls, its entities and its light.

#![forbid(unsafe_code)]

mod audibility;
mod bsp;
mod entities;
mod hull;
mod sight;
mod surfaces;
mod textures;

use std::path::Path;

use racc_base::digest;
use racc_base::limits::InputLimit;

pub use audibility::AudibleSet;
pub use entities::{Entity, KeyValues, MOST_ENTITIES, entity_text};
pub use hull::{Contents, Hull, Hulls, Impact, Model, Node, Root};
pub use sight::LineOfSight;
pub use surfaces::Surfaces;

/// A map whose indices have all been checked.
pub struct Map {
    pub hulls: Hulls,
    /// The world, then the brush entities' models.
    pub models: Vec<Model>,
    pub entities: Vec<Entity>,
    /// The places of the entities that have a name, in the order of the names.
    by_name: Vec<usize>,
    /// Of the file's content. The atlas tells one build of a map from another by it.
    pub digest: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error("cannot be read: {0}")]
    Unreadable(std::io::Error),
    #[error("is not a BSP map")]
    NotBsp,
    #[error("is in the {0} format, and only BSP versions 29 and 30 are supported")]
    Unsupported(&'static str),
    #[error("is truncated: its {lump} end at byte {needed}, and the file has {size}")]
    Truncated {
        lump: &'static str,
        needed: u64,
        size: usize,
    },
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("is too large: it has over {most} {what}")]
    TooMany { what: &'static str, most: usize },
}

/// Not as its source, or a report of the whole chain would give the cause twice.
impl From<std::io::Error> for MapError {
    fn from(cause: std::io::Error) -> Self {
        Self::Unreadable(cause)
    }
}

impl Map {
    pub fn read(path: &Path) -> Result<Map, MapError> {
        Map::parse(&InputLimit::MAP.read(path)?)
    }

    pub fn parse(bytes: &[u8]) -> Result<Map, MapError> {
        let lumps = bsp::Lumps::find(bytes)?;
        let (hulls, models) = lumps.geometry()?;
        let map = Map {
            hulls,
            models,
            entities: Vec::new(),
            by_name: Vec::new(),
            digest: digest(0, bytes),
        };
        map.with_entities(entities::parse(lumps.entity_text())?)
    }

    /// With the entities that a server really spawned, which an `.ent` file may have changed.
    pub fn with_entities(self, entities: Vec<KeyValues>) -> Result<Map, MapError> {
        let mut tally = entities::EntityCount::default();
        entities.iter().try_for_each(|pairs| tally.add(pairs))?;
        let entities: Vec<_> = entities.into_iter().map(Entity::new).collect();
        let mut by_name = Vec::from_iter(0..entities.len());
        by_name.retain(|&index| entities[index].name().is_some());
        by_name.sort_by_cached_key(|&index| entities[index].name());
        Ok(Map {
            entities,
            by_name,
            ..self
        })
    }

    /// With the entities of an `.ent` file in place of its own.
    pub fn with_entity_file(self, path: &Path) -> Result<Map, MapError> {
        self.with_entities(entities::parse(&InputLimit::MAP.read(path)?)?)
    }

    /// Changes whenever the file or the entities do.
    pub fn fingerprint(&self) -> u64 {
        let words = self
            .entities
            .iter()
            .flat_map(Entity::pairs)
            .flat_map(|(key, value)| [key, value]);
        words.fold(self.digest, |sum, word| digest(sum, word.as_bytes()))
    }

    /// The brush model that an entity names, with its number.
    pub fn model_of(&self, entity: &Entity) -> Option<(u16, &Model)> {
        let number: u16 = entity.text("model")?.strip_prefix('*')?.parse().ok()?;
        Some((number, self.models.get(usize::from(number))?)).filter(|_| number > 0)
    }

    /// The first entity of that name, which is the one that the game finds.
    pub fn named(&self, name: &str) -> Option<&Entity> {
        let is_before = |&index: &usize| self.entities[index].name() < Some(name);
        let index = *self.by_name.get(self.by_name.partition_point(is_before))?;
        Some(&self.entities[index]).filter(|entity| entity.name() == Some(name))
    }
}

fn check_count(count: usize, most: usize, what: &'static str) -> Result<(), MapError> {
    if count > most {
        return Err(MapError::TooMany { what, most });
    }
    Ok(())
}
