//! The array of entities, and the handle to one.

use std::cell::{Cell, UnsafeCell};
use std::ptr;

use glam::Vec3;
use racc_ffi::{edict_t, entvars_t};

use crate::geometry::Extents;

/// Two arrays take turns, so that a pointer kept over a map change is seen to be stale.
pub struct Edicts {
    arrays: [Box<[UnsafeCell<edict_t>]>; 2],
    current: Cell<usize>,
    /// How many have been used on this map.
    pub count: Cell<usize>,
}

impl Edicts {
    pub fn new(capacity: usize) -> Self {
        let array = || {
            (0..capacity)
                .map(|_| UnsafeCell::new(edict_t::ZERO))
                .collect()
        };
        Self {
            arrays: [array(), array()],
            current: Cell::new(0),
            count: Cell::new(0),
        }
    }

    fn array(&self) -> &[UnsafeCell<edict_t>] {
        &self.arrays[self.current.get() & 1]
    }

    pub fn capacity(&self) -> usize {
        self.array().len()
    }

    /// Fills the old array with rubbish, and starts a blank one with so many in use.
    pub fn renew(&self, count: usize) {
        for old in self.array() {
            // SAFETY: nothing refers to the edict, and any bytes are a valid one.
            unsafe { old.get().write_bytes(0xDD, 1) };
        }
        self.current.set(self.current.get() ^ 1);
        self.count.set(count);
        // As on a real server, the unused ones are all zeros, by which a plugin knows where to stop.
        (0..self.capacity()).for_each(|index| self.get(index).with(|all| *all = edict_t::ZERO));
        (0..count).for_each(|index| self.get(index).blank());
    }

    pub fn get(&self, index: usize) -> EngineEdict {
        EngineEdict {
            raw: self.array()[index].get(),
            index,
        }
    }

    pub fn find(&self, raw: *const edict_t) -> Option<EngineEdict> {
        let offset = raw.addr().wrapping_sub(self.array().as_ptr().addr());
        let index = offset / size_of::<edict_t>();
        (index < self.capacity() && offset.is_multiple_of(size_of::<edict_t>()))
            .then(|| self.get(index))
    }

    /// Those in use from an index on, including any that appear meanwhile.
    pub fn from(&self, first: usize) -> impl Iterator<Item = EngineEdict> {
        let indices = (first..).take_while(|&index| index < self.count.get());
        indices
            .map(|index| self.get(index))
            .filter(|edict| !edict.is_free())
    }
}

/// Never leaves the engine whose array it points into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct EngineEdict {
    raw: *mut edict_t,
    pub index: usize,
}

macro_rules! getters {
    ($($name:ident: $kind:ty),* $(,)?) => {$(
        pub fn $name(self) -> $kind {
            self.edit(|vars| vars.$name.into())
        }
    )*};
}

macro_rules! setters {
    ($($setter:ident: $name:ident),*) => {$(
        pub fn $setter(self, value: Vec3) {
            self.edit(|vars| vars.$name = value.into());
        }
    )*};
}

impl EngineEdict {
    pub fn raw(self) -> *mut edict_t {
        self.raw
    }

    pub fn raw_or_null(edict: Option<Self>) -> *mut edict_t {
        edict.map_or(ptr::null_mut(), Self::raw)
    }

    pub fn raw_vars(self) -> *mut entvars_t {
        self.raw
            .wrapping_byte_add(std::mem::offset_of!(edict_t, v))
            .cast()
    }

    /// `work` must neither call a library nor come back to this edict.
    pub fn with<R>(self, work: impl FnOnce(&mut edict_t) -> R) -> R {
        // SAFETY: the arrays live as long as the engine, and `work` is the only user while it runs.
        work(unsafe { &mut *self.raw })
    }

    /// As `with`.
    pub fn edit<R>(self, work: impl FnOnce(&mut entvars_t) -> R) -> R {
        self.with(|edict| work(&mut edict.v))
    }

    pub fn blank(self) {
        self.edit(|vars| {
            *vars = entvars_t {
                pContainingEntity: self.raw,
                ..entvars_t::ZERO
            }
        });
    }

    pub fn is_free(self) -> bool {
        self.with(|edict| edict.free != 0)
    }

    pub fn has_private_data(self) -> bool {
        self.with(|edict| !edict.pvPrivateData.is_null())
    }

    getters! {
        origin: Vec3, angles: Vec3, velocity: Vec3, avelocity: Vec3, basevelocity: Vec3, v_angle: Vec3,
        view_ofs: Vec3, classname: i32, modelindex: i32, movetype: i32, solid: i32, skin: i32,
        rendermode: i32, watertype: i32, nextthink: f32, ltime: f32, friction: f32, health: f32,
        owner: *mut edict_t, groundentity: *mut edict_t, aiment: *mut edict_t,
    }

    setters!(set_origin: origin, set_angles: angles, set_velocity: velocity, set_avelocity: avelocity);

    /// Whether any of these flags is set.
    pub fn has(self, flags: i32) -> bool {
        self.edit(|vars| vars.flags & flags != 0)
    }

    pub fn set_flags(self, flags: i32, on: bool) {
        self.edit(|vars| {
            vars.flags = if on {
                vars.flags | flags
            } else {
                vars.flags & !flags
            }
        });
    }

    /// Its box, from its origin.
    pub fn body(self) -> Extents {
        self.edit(|vars| Extents::new(vars.mins, vars.maxs))
    }

    /// Its box in the world, as the game last gave it.
    pub fn bounds(self) -> Extents {
        self.edit(|vars| Extents::new(vars.absmin, vars.absmax))
    }
}
