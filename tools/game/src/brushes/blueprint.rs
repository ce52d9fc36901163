//! Making a class from all of its keys at once, so that its settings need no cells.

use std::rc::Rc;

use crate::keys;
use crate::prelude::*;

/// The keys of an entity that are not entity variables, in the map's order.
#[derive(Default)]
pub struct EntityKeys(Vec<(String, String)>);

impl EntityKeys {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (&**key, &**value))
    }

    /// Empty if the key is absent. Of a repeated key, the last counts.
    pub fn text(&self, key: &str) -> &str {
        let found = self.0.iter().rfind(|(name, _)| name == key);
        found.map_or("", |(_, value)| value)
    }

    pub fn number(&self, key: &str) -> f32 {
        keys::number(self.text(key))
    }

    pub fn integer(&self, key: &str) -> i32 {
        keys::integer(self.text(key))
    }

    /// The game cannot tell a zero from an absent key.
    pub fn number_or(&self, key: &str, usual: f32) -> f32 {
        match self.number(key) {
            0.0 => usual,
            given => given,
        }
    }

    /// The signal that `triggerstate` asks for.
    pub fn switch(&self) -> UseType {
        match self.integer("triggerstate") {
            0 => UseType::Off,
            2 => UseType::Toggle,
            _ => UseType::On,
        }
    }
}

/// Stands in for a class while the keys arrive, and gives way to it at spawn.
pub struct Blueprint<T> {
    keys: RefCell<EntityKeys>,
    build: fn(Ent, &EntityKeys) -> T,
}

impl<T> Blueprint<T> {
    pub fn of(build: fn(Ent, &EntityKeys) -> T) -> Self {
        Self {
            keys: RefCell::default(),
            build,
        }
    }
}

impl<T: GameClass> GameClass for Blueprint<T> {
    fn key_value(&self, key: &str, value: &str) -> bool {
        self.keys.borrow_mut().0.push((key.into(), value.into()));
        !matches!(key, "delay" | "killtarget" | "master")
    }

    fn spawn(&self, me: Ent) {
        me.set_class(Rc::new((self.build)(me, &self.keys.take())));
    }
}

/// A class that does nothing once it has spawned.
pub struct Inert;

impl GameClass for Inert {}
