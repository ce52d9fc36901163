//! The map file: its collision hulls, its entities and its light.

mod bsp;
mod earshot;
mod entities;
mod goods;
mod hull;
mod optics;

use std::path::Path;

pub use entities::{Entity, KeyValues};
pub use goods::{Goods, GoodsName};
pub use hull::{Contents, Hull, Hulls, Impact, Model, Node, Root};
pub use optics::Optics;

/// Eight times the largest maps in use.
const LARGEST_FILE: u64 = 64 << 20;

/// A map whose indices have all been checked.
pub struct Map {
    pub hulls: Hulls,
    /// The world, then the brush entities' models.
    pub models: Vec<Model>,
    pub entities: Vec<Entity>,
    /// Of the file's content.
    digest: u64,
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
    #[error("is too large: {0}")]
    TooLarge(&'static str),
}

impl Map {
    pub fn read(path: &Path) -> Result<Map, MapError> {
        check_size(std::fs::metadata(path).map_err(MapError::Unreadable)?.len())?;
        Map::parse(&std::fs::read(path).map_err(MapError::Unreadable)?)
    }

    pub fn parse(bytes: &[u8]) -> Result<Map, MapError> {
        check_size(bytes.len() as u64)?;
        let lumps = bsp::Lumps::find(bytes)?;
        let (hulls, models) = lumps.geometry()?;
        let entities = entities::parse(lumps.entity_text())?;
        Ok(Map {
            hulls,
            models,
            entities,
            digest: digest(0, bytes),
        })
    }

    /// Takes the entities that a server really spawned, which an `.ent` file may have changed.
    pub fn replace_entities(&mut self, entities: Vec<KeyValues>) {
        self.entities = entities.into_iter().map(Entity::new).collect();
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

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Entity> {
        self.entities
            .iter()
            .filter(move |entity| entity.name() == Some(name))
    }
}

fn check_size(bytes: u64) -> Result<(), MapError> {
    if bytes > LARGEST_FILE {
        return Err(MapError::TooLarge("the limit is 64 MB"));
    }
    Ok(())
}

/// A hash that is the same on every platform and in every release.
pub fn digest(seed: u64, bytes: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, seed)
}
