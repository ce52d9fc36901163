//! A handle on one of the engine's entities. It is never kept: a map change moves them all.

use std::ffi::CStr;
use std::ptr::NonNull;

use racc_ffi::{FL_SPECTATOR, edict_t, entvars_t};
use racc_games::{Slot, Text};
use racc_server::engine::{PlayerText, short_text};

use crate::border::c_text;
use crate::engine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Edict(NonNull<edict_t>);

impl Edict {
    /// # Safety
    /// `edict` is null or one of the engine's, on this map.
    pub unsafe fn new(edict: *const edict_t) -> Option<Edict> {
        NonNull::new(edict.cast_mut()).map(Edict)
    }

    fn world() -> Option<Edict> {
        // SAFETY: offset 0 is the head of the engine's array.
        unsafe { Edict::new(engine!(pfnPEntityOfEntOffset(0))) }
    }

    /// By its place in the array, since `PEntityOfEntIndex` may give null for the last slot.
    pub fn player(slot: Slot) -> Option<Edict> {
        let index = usize::from(slot.0);
        let world = Edict::world().filter(|_| (1..=engine::max_clients()).contains(&index))?;
        // SAFETY: the players follow the world.
        Some(Edict(unsafe { world.0.add(index) }))
    }

    /// The entities after the players, free ones included, up to the first that was never used.
    pub fn others() -> impl Iterator<Item = Edict> {
        let (world, first) = (Edict::world(), engine::max_clients() + 1);
        // SAFETY: the array holds `max_entities` edicts.
        let at = move |index| Some(Edict(unsafe { world?.0.add(index) }));
        (first..engine::max_entities())
            .map_while(at)
            .take_while(|edict| {
                // In the order of their places in memory, as the first two nearly always settle it.
                edict.read(|it| {
                    it.serialnumber != 0
                        || !it.pvPrivateData.is_null()
                        || !it.v.pContainingEntity.is_null()
                })
            })
    }

    pub fn is_world(self) -> bool {
        Some(self) == Edict::world()
    }

    /// Its place in the engine's array.
    pub fn index(self) -> u16 {
        let world = Edict::world().unwrap_or(self);
        let bytes = self.0.addr().get().saturating_sub(world.0.addr().get());
        (bytes / size_of::<edict_t>())
            .try_into()
            .unwrap_or(u16::MAX)
    }

    pub fn slot(self) -> Option<Slot> {
        let index = usize::from(self.index());
        (1..=engine::max_clients())
            .contains(&index)
            .then_some(Slot(index as u8))
    }

    /// Tells apart those who have held one player slot. `None` while nobody does.
    pub fn user_id(self) -> Option<i32> {
        // SAFETY: one of the engine's edicts, whose info is null or a C string.
        let (user_id, info) = unsafe {
            let info = engine!(pfnGetInfoKeyBuffer(self.raw()));
            (
                engine!(pfnGetPlayerUserId(self.raw())),
                info.as_ref().copied(),
            )
        };
        // Xash goes on giving the last player's id, but both engines empty the info string.
        (user_id >= 0 && info != Some(0)).then_some(user_id)
    }

    /// A player's name, as the engine shows it.
    pub fn name(self) -> String {
        let name = self.read(|player| player.v.netname);
        engine::with_string(name, |name| name.to_string_lossy().into())
    }

    /// The same, without taking memory.
    pub fn short_name(self) -> Text {
        engine::with_string(self.read(|player| player.v.netname), short_text)
    }

    pub fn text(self, which: PlayerText) -> Text {
        match which {
            PlayerText::Name => self.short_name(),
            PlayerText::AuthId => self.auth_id(),
            PlayerText::Info(key) => self.info(key),
        }
    }

    /// A value from a player's info string. It is empty if there is none.
    fn info(self, key: &CStr) -> Text {
        // SAFETY: a player's edict goes in. Out come null or a C string, which is copied at once.
        unsafe {
            let keys = engine!(pfnGetInfoKeyBuffer(self.raw()));
            if keys.is_null() {
                return Text::new();
            }
            short_text(c_text(engine!(pfnInfoKeyValue(keys, key.as_ptr()))))
        }
    }

    /// Such as `STEAM_0:1:234` or `BOT`. It is empty where the engine cannot tell.
    fn auth_id(self) -> Text {
        // SAFETY: a player's edict goes in. Out come null or a C string, which is copied at once.
        short_text(unsafe { c_text(engine!(pfnGetPlayerAuthId(self.raw()))) })
    }

    /// A player who is among the spectators.
    pub fn spectates(self) -> bool {
        self.read(|player| player.v.flags & FL_SPECTATOR != 0 || player.v.iuser1 != 0)
    }

    /// Whether the game has told a player's client that one of his physics keys is 1.
    pub fn has_physics_key(self, key: &CStr) -> bool {
        // SAFETY: a player's edict and a C string go in. Out come null or a C string.
        unsafe { c_text(engine!(pfnGetPhysicsKeyValue(self.raw(), key.as_ptr()))) == c"1" }
    }

    pub fn raw(self) -> *mut edict_t {
        self.0.as_ptr()
    }

    /// `read` must not call anything that changes an entity.
    pub fn read<R>(self, read: impl FnOnce(&edict_t) -> R) -> R {
        // SAFETY: the edict is valid, and nothing writes to it meanwhile.
        read(unsafe { self.0.as_ref() })
    }

    /// `edit` must not call the engine or the game.
    pub fn edit(mut self, edit: impl FnOnce(&mut entvars_t)) {
        // SAFETY: the edict is valid, and nothing else uses it meanwhile.
        edit(unsafe { &mut self.0.as_mut().v });
    }

    pub fn vars(self) -> *mut entvars_t {
        // SAFETY: a field of a valid edict.
        unsafe { &raw mut (*self.raw()).v }
    }
}
