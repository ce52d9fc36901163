//! The entities that a page's findings cite, each with what a mapper needs to find it in his editor.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_map::{Entity, Map};
use racc_nav::terrain::Brush;
use serde::Serialize;

use super::floors::{Floors, Pin};
use super::plan::sides;

/// For one entity: the keys that are shown, the letters of each, and the entities that work it.
const MOST_KEYS: usize = 16;
const MOST_LETTERS: usize = 64;
const MOST_SOURCES: usize = 6;
/// Steps back along the targets, and the notes of a page after which no more are taken.
const DEEPEST: usize = 4;
const MOST_WIRED: usize = 3000;

#[derive(Serialize)]
pub struct EntityNote<'a> {
    label: String,
    at: Pin,
    /// Of its brushes.
    sides: Option<[i32; 4]>,
    keys: Vec<[&'a str; 2]>,
    /// Its master, and those that target it.
    sources: Vec<usize>,
}

pub struct CitedEntities<'a, 'f> {
    map: &'a Map,
    floors: &'f Floors<'f>,
    pub notes: BTreeMap<usize, EntityNote<'a>>,
}

impl<'a, 'f> CitedEntities<'a, 'f> {
    pub fn new(map: &'a Map, floors: &'f Floors<'f>) -> Self {
        CitedEntities {
            map,
            floors,
            notes: BTreeMap::new(),
        }
    }

    fn all(&self) -> impl Iterator<Item = (usize, &'a Entity)> + use<'a> {
        self.map
            .entities
            .iter()
            .enumerate()
            .filter(|it| it.1.in_deathmatch())
    }

    fn bounds(&self, entity: &Entity) -> Bounds {
        let brush = self
            .map
            .model_of(entity)
            .map(|(_, model)| Brush::new(model, entity.origin(), Vec3::ZERO));
        brush.map_or(entity.origin().into(), |brush| brush.bounds)
    }

    pub fn with_model(&mut self, model: u16) -> Option<usize> {
        let (number, _) = self
            .all()
            .find(|it| self.map.model_of(it.1).is_some_and(|it| it.0 == model))?;
        Some(self.cite(number, DEEPEST))
    }

    /// The nearest whose class is wanted, if it is `within` so many units.
    pub fn nearest(
        &mut self,
        at: Vec3,
        within: f32,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let wanted = self.all().filter(|it| is_wanted(it.1.class()));
        let gaps = wanted.map(|(number, entity)| (number, self.bounds(entity).distance(at)));
        let (number, _) = gaps
            .filter(|it| it.1 <= within)
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(self.cite(number, DEEPEST))
    }

    /// The one of a class that has fallen to a place, or has stayed there.
    pub fn above(&mut self, at: Vec3, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let is_over = |entity: &Entity| entity.origin().truncate().distance(at.truncate()) < 1.0;
        let height = |entity: &Entity| (entity.origin().z - at.z).abs();
        let over = self
            .all()
            .filter(|it| is_wanted(it.1.class()) && is_over(it.1));
        let (number, _) = over.min_by(|a, b| height(a.1).total_cmp(&height(b.1)))?;
        Some(self.cite(number, DEEPEST))
    }

    fn cite(&mut self, number: usize, depth: usize) -> usize {
        if self.notes.contains_key(&number) {
            return number;
        }
        let entity = &self.map.entities[number];
        let bounds = self.bounds(entity);
        let cut = |text: &'a str| &text[..text.floor_char_boundary(MOST_LETTERS)];
        let is_wired = depth > 0 && self.notes.len() < MOST_WIRED;
        let sources = self
            .all()
            .filter(|it| it.0 != number && works(it.1, entity));
        let sources: Vec<_> = sources
            .take(if is_wired { MOST_SOURCES } else { 0 })
            .map(|it| it.0)
            .collect();
        let keys = entity
            .pairs()
            .filter(|it| !["classname", "model"].contains(&it.0) && !is_unset(it.1));
        let note = EntityNote {
            label: entity.label(),
            at: self.floors.pin(bounds.centre().with_z(bounds.min.z)),
            sides: self.map.model_of(entity).map(|_| sides(bounds)),
            keys: keys
                .take(MOST_KEYS)
                .map(|(key, value)| [cut(key), cut(value)])
                .collect(),
            sources: sources.clone(),
        };
        self.notes.insert(number, note);
        sources
            .into_iter()
            .for_each(|source| _ = self.cite(source, depth - 1));
        number
    }
}

/// Editors write every key, and the game takes zeros for no value.
fn is_unset(value: &str) -> bool {
    value.bytes().all(|byte| b"0 ".contains(&byte))
}

/// Whether one entity is another's master, or sends it a signal.
fn works(source: &Entity, entity: &Entity) -> bool {
    let targets = |name: &str| match source.class() {
        "multi_manager" => source
            .pairs()
            .any(|(key, _)| key.split('#').next() == Some(name)),
        _ => source.text("target") == Some(name),
    };
    entity.name().is_some_and(targets)
        || source
            .name()
            .is_some_and(|it| entity.text("master") == Some(it))
}
