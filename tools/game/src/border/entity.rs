//! The handle to an entity, and the engine's calls that take one.

use std::ptr;

use glam::Vec3;
use racc_ffi::{edict_t, entvars_t};

use super::engine::{lasting, pool};
use super::{LINK, c_string, owned};

/// An edict and the life of it that is meant. Keep it as long as you like, and ask
/// [`Ent::exists`] before acting on an old one: its slot may have a new tenant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ent {
    index: u32,
    serial: i32,
}

impl Ent {
    /// # Safety
    /// `edict` is null or in the current map's array.
    pub(super) unsafe fn from_edict(edict: *const edict_t) -> Option<Self> {
        // SAFETY: the caller's promise.
        (!edict.is_null()).then(|| unsafe {
            Self {
                index: edict.offset_from(LINK.edicts.get()) as u32,
                serial: (*edict).serialnumber,
            }
        })
    }

    pub(super) fn edict(self) -> *mut edict_t {
        LINK.edicts.get().wrapping_add(self.index as usize)
    }

    pub(super) fn edict_or_null(ent: Option<Self>) -> *mut edict_t {
        ent.map_or(ptr::null_mut(), Self::edict)
    }

    pub(super) fn vars(self) -> *mut entvars_t {
        // SAFETY: a handle's index is inside the array, whose length is fixed for a server.
        unsafe { &raw mut (*self.edict()).v }
    }

    pub fn world() -> Self {
        Self::at(0).expect("a map is loaded")
    }

    /// The entity in a slot, unless the slot is free.
    pub fn at(index: usize) -> Option<Self> {
        let edicts = LINK.edicts.get();
        // SAFETY: the array holds `maxEntities` edicts.
        unsafe {
            if edicts.is_null() || index >= (*LINK.globals.get()).maxEntities as usize {
                return None;
            }
            let edict = edicts.add(index);
            Self::from_edict(edict).filter(|_| (*edict).free == 0)
        }
    }

    pub fn index(self) -> usize {
        self.index as usize
    }

    pub fn is_world(self) -> bool {
        self.index == 0
    }

    /// Whether the engine still holds this very entity, and it is not marked for removal.
    pub fn exists(self) -> bool {
        // SAFETY: the edict is inside the array.
        let held =
            unsafe { (*self.edict()).free == 0 && (*self.edict()).serialnumber == self.serial };
        held && !self.has_flag(racc_ffi::FL_KILLME)
    }

    pub(crate) fn has_private_data(self) -> bool {
        // SAFETY: the edict is inside the array.
        unsafe { (*self.edict()).free == 0 && !(*self.edict()).pvPrivateData.is_null() }
    }

    /// Gives the edict private data. The real state is in Rust; this is noise that means nothing,
    /// so a plugin that reads it learns nothing and one that follows a pointer in it crashes.
    pub(crate) fn allocate_private_data(self) {
        const LENGTH: usize = 64;
        let mut noise = self.index.wrapping_add(1);
        // SAFETY: the engine returns `LENGTH` writable bytes.
        unsafe {
            let data = call!(pfnPvAllocEntPrivateData(self.edict(), LENGTH as _)).cast::<u8>();
            for offset in 0..LENGTH {
                noise = noise.wrapping_mul(0x9E37_79B1).wrapping_add(1);
                data.add(offset).write((noise >> 24) as u8 | 0x81);
            }
        }
    }

    /// A blank edict.
    pub(crate) fn allocate() -> Self {
        // SAFETY: the engine returns one of its edicts, or dies.
        unsafe { Self::from_edict(call!(pfnCreateEntity())) }.expect("the engine has a free edict")
    }

    /// Has the engine look up a class's export. The entity is not yet spawned.
    pub fn create_named(class: &str) -> Option<Self> {
        // SAFETY: the engine returns null or one of its edicts.
        unsafe { Self::from_edict(call!(pfnCreateNamedEntity(pool(class) as _))) }
    }

    /// Moves the entity and links it into the world there.
    pub fn set_origin(self, origin: Vec3) {
        // SAFETY: the vector is only read during the call.
        unsafe { call!(pfnSetOrigin(self.edict(), &origin.to_array())) }
    }

    pub fn set_size(self, mins: Vec3, maxs: Vec3) {
        let (mins, maxs) = (mins.to_array(), maxs.to_array());
        // SAFETY: the vectors are only read during the call.
        unsafe { call!(pfnSetSize(self.edict(), &mins, &maxs)) }
    }

    /// Gives the entity a precached model, and with it a size.
    pub fn set_model(self, name: &str) {
        // SAFETY: the string lasts for the map.
        unsafe { call!(pfnSetModel(self.edict(), lasting(name))) }
    }

    /// Lowers the entity by up to 256. False if that finds no floor.
    pub fn drop_to_floor(self) -> bool {
        // SAFETY: the edict is the engine's.
        unsafe { call!(pfnDropToFloor(self.edict())) != 0 }
    }

    pub fn user_id(self) -> i32 {
        // SAFETY: the edict is the engine's.
        unsafe { call!(pfnGetPlayerUserId(self.edict())) }
    }

    pub fn auth_id(self) -> String {
        // SAFETY: the edict is the engine's, and a terminated string comes back.
        unsafe { owned(call!(pfnGetPlayerAuthId(self.edict()))) }
    }

    /// A key of a client's user info, such as `model`.
    pub fn info(self, key: &str) -> String {
        // SAFETY: the buffer is the engine's, and a terminated string comes back.
        unsafe {
            let buffer = call!(pfnGetInfoKeyBuffer(self.edict()));
            owned(call!(pfnInfoKeyValue(buffer, c_string(key).as_ptr())))
        }
    }

    pub fn set_info(self, key: &str, value: &str) {
        let (key, value) = (c_string(key), c_string(value));
        // SAFETY: the buffer is the engine's, and it copies both strings.
        unsafe {
            let buffer = call!(pfnGetInfoKeyBuffer(self.edict()));
            call!(pfnSetClientKeyValue(
                self.index as _,
                buffer,
                key.as_ptr(),
                value.as_ptr()
            ));
        }
    }

    /// Sets a key that the movement code reads, such as `slj` for the long jump.
    pub fn set_physics_key(self, key: &str, value: &str) {
        let (key, value) = (c_string(key), c_string(value));
        // SAFETY: the engine copies both strings.
        unsafe {
            call!(pfnSetPhysicsKeyValue(
                self.edict(),
                key.as_ptr(),
                value.as_ptr()
            ))
        }
    }
}
