//! What an entity does: the [`GameClass`] trait, and the table that ties each edict to its behaviour.
//!
//! Behaviours re-enter each other: a door fires a relay that fires the door. So every method takes
//! `&self`, state lives in `Cell`s, and the caller holds an `Rc` for the length of the call.
//!
//! To add a class, implement [`GameClass`] and list it in an `export_classes!` block.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use crate::border::Global;
use crate::keys;
use crate::prelude::*;

/// How a player's use key works an entity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UseKind {
    /// Once per press, with `Switch::Set(1.0)`.
    Press,
    /// In every command while the key is held, with `Switch::Set(1.0)`.
    Hold,
}

pub trait GameClass: Any {
    /// Offers a key of the map that is no entity variable. If this declines, `delay`,
    /// `killtarget` and `master` are kept for [`Ent::fire_targets`] and [`Ent::is_unlocked_for`].
    fn key_value(&self, _key: &str, _value: &str) -> bool {
        false
    }

    /// All keys are in. Sounds and models must be precached here.
    fn spawn(&self, _me: Ent) {}

    /// Every entity of the map has spawned.
    fn activate(&self, _me: Ent) {}

    fn think(&self, _me: Ent) {}

    fn touch(&self, _me: Ent, _other: Ent) {}

    /// `other` is in the way of this mover.
    fn blocked(&self, _me: Ent, _other: Ent) {}

    /// It was fired as a target, or a player used it.
    fn used(&self, _me: Ent, _signal: Signal) {}

    /// Whether the use key reaches it.
    fn usage(&self, _me: Ent) -> Option<UseKind> {
        None
    }

    /// A shot or a blast lands on it. Returns the damage that the hit is worth; the hits of one
    /// shot are then summed into one call of [`GameClass::hurt`].
    fn struck(&self, _me: Ent, hit: &DamageHit) -> f32 {
        hit.amount
    }

    /// Called only while `takedamage` is set.
    fn hurt(&self, _me: Ent, _damage: Damage) {}

    /// For a master: whether it lets its entities work. Others answer `None`.
    fn is_open(&self, _me: Ent, _activator: Option<Ent>) -> Option<bool> {
        None
    }

    /// The box about the origin in which it is touched, if that is not its size.
    fn touch_box(&self) -> Option<(Vec3, Vec3)> {
        None
    }
}

/// An entity together with the state of its class.
pub struct LiveEntity<T> {
    pub ent: Ent,
    state: Rc<T>,
}

impl<T> Clone for LiveEntity<T> {
    fn clone(&self) -> Self {
        Self {
            ent: self.ent,
            state: self.state.clone(),
        }
    }
}

impl<T> Deref for LiveEntity<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.state
    }
}

impl<T: GameClass> LiveEntity<T> {
    pub fn of(ent: Ent) -> Option<Self> {
        ent.class_as().map(|state| Self { ent, state })
    }

    /// Every entity of this class, in the order of their slots.
    pub fn every() -> impl Iterator<Item = Self> {
        Ent::all().filter_map(Self::of)
    }
}

/// The keys that any class may have.
#[derive(Clone, Default)]
pub struct Targets {
    pub delay: f32,
    pub killtarget: String,
    pub master: String,
}

struct Record {
    class: Rc<dyn GameClass>,
    wiring: Targets,
    /// Its next think removes it.
    doomed: Cell<bool>,
}

/// By edict index. A record counts only while its edict has private data.
static RECORDS: Global<RefCell<Vec<Option<Record>>>> = Global::new(RefCell::new(Vec::new()));

pub fn forget_all() {
    RECORDS.take();
}

impl Ent {
    /// Makes an entity without asking the engine for an export, and spawns it.
    pub fn create(classname: &str, origin: Vec3, class: impl GameClass) -> Self {
        let me = Self::allocate();
        me.attach(Rc::new(class));
        me.set_classname(classname);
        me.set_origin_unlinked(origin);
        me.spawn();
        me
    }

    pub(crate) fn attach(self, class: Rc<dyn GameClass>) {
        self.allocate_private_data();
        let mut records = RECORDS.borrow_mut();
        if records.len() <= self.index() {
            records.resize_with(self.index() + 1, || None);
        }
        records[self.index()] = Some(Record {
            class,
            wiring: Targets::default(),
            doomed: Cell::new(false),
        });
    }

    /// Gives an entity another behaviour, and keeps its wiring.
    pub(crate) fn set_class(self, class: Rc<dyn GameClass>) {
        if let Some(Some(record)) = RECORDS.borrow_mut().get_mut(self.index()) {
            record.class = class;
        }
    }

    fn record<T>(self, read: impl FnOnce(&Record) -> T) -> Option<T> {
        let records = RECORDS.borrow();
        let record = records.get(self.index())?.as_ref()?;
        self.has_private_data().then(|| read(record))
    }

    pub fn class(self) -> Option<Rc<dyn GameClass>> {
        self.record(|record| record.class.clone())
    }

    /// The behaviour, if it is a `T`.
    pub fn class_as<T: GameClass>(self) -> Option<Rc<T>> {
        let class: Rc<dyn Any> = self.class()?;
        class.downcast().ok()
    }

    pub fn wiring(self) -> Targets {
        self.record(|record| record.wiring.clone())
            .unwrap_or_default()
    }

    /// Every entity that has a class, in the order of their slots.
    pub fn all() -> impl Iterator<Item = Self> {
        let slots = RECORDS.borrow().len();
        (0..slots)
            .filter_map(Self::at)
            .filter(|ent| ent.has_private_data() && ent.exists())
    }

    /// The entities with this `targetname`. The empty name has none.
    pub fn named(name: &str) -> impl Iterator<Item = Self> {
        let wanted = if name.is_empty() { 0 } else { usize::MAX };
        Self::all()
            .take(wanted)
            .filter(move |ent| ent.is_named(name))
    }

    /// The entities whose box comes within `radius` of a point, the world aside.
    pub fn within(point: Vec3, radius: f32) -> impl Iterator<Item = Self> {
        Self::all().filter(move |ent| {
            !ent.is_world() && ent.nearest_point(point).distance_squared(point) <= radius * radius
        })
    }

    /// Applies one key of the map. False if nothing wanted it.
    pub fn key_value(self, key: &str, value: &str) -> bool {
        if keys::set_variable(self, key, value) {
            return true;
        }
        let Some(class) = self.class() else {
            return false;
        };
        if class.key_value(key, value) {
            return true;
        }
        let mut records = RECORDS.borrow_mut();
        let Some(Record { wiring, .. }) = &mut records[self.index()] else {
            return false;
        };
        match key {
            "delay" => wiring.delay = keys::number(value),
            "killtarget" => wiring.killtarget = value.into(),
            "master" => wiring.master = value.into(),
            _ => return false,
        }
        true
    }

    pub fn spawn(self) {
        if let Some(class) = self.class() {
            self.set_absmin(self.origin() - 1.0);
            self.set_absmax(self.origin() + 1.0);
            class.spawn(self);
        }
    }

    pub(crate) fn think(self) {
        if self.record(|record| record.doomed.get()) == Some(true) {
            self.remove();
        } else if let Some(class) = self.class() {
            class.think(self);
        }
    }

    pub fn touch(self, other: Self) {
        if self.exists()
            && other.exists()
            && other.has_private_data()
            && let Some(class) = self.class()
        {
            class.touch(self, other);
        }
    }

    /// Asks for a think, by the entity's own clock if it is a mover.
    pub fn think_in(self, seconds: f32) {
        let now = if self.movetype() == MOVETYPE_PUSH {
            self.ltime()
        } else {
            time()
        };
        self.set_nextthink(now + seconds);
    }

    /// Has the engine free the entity when it next comes to it.
    pub fn remove(self) {
        if self.index() > engine::max_clients() {
            self.add_flag(FL_KILLME);
            self.set_targetname("");
        }
    }

    /// Removes the entity in place of its next think.
    pub fn remove_in(self, seconds: f32) {
        self.record(|record| record.doomed.set(true));
        self.think_in(seconds);
    }
}
