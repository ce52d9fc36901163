//! The engine's calls into its game library, which may be the plugin as a proxy, or Metamod.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::ptr;
use std::rc::Rc;

use racc_ffi::*;

use super::function::Function;
use super::library::Loaded;
use super::memory::{Blank, Fenced};
use super::{EngineEdict, c_string, owned, services};
use crate::engine::FakeEngine;
use crate::{Error, Flavour, Mode, Setup};

/// The room given for Xash's physics interface.
const PHYSICS_SLOTS: usize = 32;

/// The two tables that a game library fills.
pub struct Tables {
    pub functions: Blank,
    pub new_functions: Blank,
}

impl Tables {
    pub fn new(setup: &Setup) -> Self {
        Self {
            functions: Blank::new(DLL_FUNCTIONS::SLOTS.len()),
            new_functions: Blank::new(setup.quirks.new_dll_slots),
        }
    }
}

pub struct LoadedGame {
    pub(super) services: Fenced,
    pub(super) tables: Tables,
    physics: Blank,
    /// Where entity classes are looked up.
    pub(super) library: RefCell<Option<Rc<Loaded>>>,
    pub(super) plugin: RefCell<Option<Rc<Loaded>>>,
}

impl LoadedGame {
    pub fn new(setup: &Setup) -> Self {
        Self {
            services: services::fenced(&services::table(), setup),
            tables: Tables::new(setup),
            physics: Blank::new(PHYSICS_SLOTS),
            library: RefCell::default(),
            plugin: RefCell::default(),
        }
    }

    pub fn services(&self) -> *mut enginefuncs_t {
        self.services.raw()
    }

    pub fn functions(&self) -> *mut DLL_FUNCTIONS {
        self.tables.functions.raw()
    }

    pub fn unload(&self) {
        self.tables.functions.clear();
        self.tables.new_functions.clear();
        self.plugin.take();
        self.library.take();
    }
}

/// A console command's function, in a library that is still loaded.
#[derive(Clone, Copy)]
pub struct Handler(pub(super) unsafe extern "C" fn());

/// Gives the type of a slot, from a way to read it.
fn typed<T, F>(_: fn(T) -> Option<F>, function: Option<F>) -> Option<F> {
    function
}

/// Calls a slot of one of the game's tables. `None` if it is null.
macro_rules! call {
    ($engine:ident.$slot:ident($($argument:expr),*)) => {
        call!($engine.functions: DLL_FUNCTIONS, $slot($($argument),*))
    };
    ($engine:ident.$table:ident: $kind:ty, $slot:ident($($argument:expr),*)) => {{
        let arguments = ($($argument,)*);
        // SAFETY: the type is the slot's own, and each caller passes memory that outlives the call.
        unsafe {
            let function = $engine.game.tables.$table.get(slot_index!($kind, $slot));
            typed(|table: $kind| table.$slot, function).map(|function| $engine.invoke(function, arguments))
        }
    }};
}

/// The calls that take only edicts and return nothing.
macro_rules! notifications {
    ($($name:ident => $slot:ident($($edict:ident),*),)*) => {$(
        pub fn $name(&self, $($edict: EngineEdict),*) {
            call!(self.$slot($($edict.raw() as _),*));
        }
    )*};
}

impl FakeEngine {
    /// Calls a library, misaligning the stack if the function is the plugin's.
    ///
    /// # Safety
    /// That of the function.
    pub(super) unsafe fn invoke<F: Function>(
        &self,
        function: F,
        arguments: F::Arguments,
    ) -> F::Result {
        let skew = self.setup.quirks.stack_skew;
        let is_plugin = || {
            self.game
                .plugin
                .borrow()
                .as_ref()
                .is_some_and(|plugin| plugin.holds(function.address()))
        };
        // SAFETY: the caller's promise.
        unsafe {
            match cfg!(target_arch = "x86") && skew != 0 && is_plugin() {
                true => function.call_skewed(arguments, skew),
                false => function.call(arguments),
            }
        }
    }

    /// Hands a library the engine's functions.
    pub(super) fn greet(
        &self,
        library: &Loaded,
        services: *mut enginefuncs_t,
    ) -> Result<(), Error> {
        // Outside Windows, stdcall is cdecl, and so can be called on a skewed stack.
        #[cfg(not(windows))]
        type Greeting = unsafe extern "C" fn(*mut enginefuncs_t, *mut globalvars_t);
        #[cfg(windows)]
        type Greeting = racc_ffi::GiveFnptrsToDllFn;
        // SAFETY: the export has this type, and both pointers outlive the library.
        unsafe {
            let greeting: Option<Greeting> = library.export(c"GiveFnptrsToDll");
            let greeting =
                greeting.ok_or_else(|| library.refused("it does not export GiveFnptrsToDll"))?;
            #[cfg(not(windows))]
            self.invoke(greeting, (services, self.globals.raw()));
            #[cfg(windows)]
            greeting(services, self.globals.raw());
        }
        Ok(())
    }

    /// Has a game library fill its tables.
    pub(super) fn ask_for_tables(&self, library: &Loaded, tables: &Tables) -> Result<(), Error> {
        let (mut version, mut new_version) = (INTERFACE_VERSION, NEW_DLL_FUNCTIONS_VERSION);
        // SAFETY: the exports have these types, and an overrun lands in the tables' margins.
        let accepted = unsafe {
            if let Some(getter) = library.export::<GetNewDLLFunctionsFn>(c"GetNewDLLFunctions") {
                self.invoke(getter, (tables.new_functions.raw(), &raw mut new_version));
            }
            if let Some(getter) = library.export::<GetEntityAPI2Fn>(c"GetEntityAPI2") {
                self.invoke(getter, (tables.functions.raw(), &raw mut version))
            } else if let Some(getter) = library.export::<GetEntityAPIFn>(c"GetEntityAPI") {
                self.invoke(getter, (tables.functions.raw(), version))
            } else {
                0
            }
        };
        self.require(tables.functions.check("DLL_FUNCTIONS"));
        self.require(tables.new_functions.check("NEW_DLL_FUNCTIONS"));
        match accepted {
            0 => Err(library.refused("it gave no table of game functions")),
            _ => Ok(()),
        }
    }

    /// Loads the libraries and starts the game, in the order of the engine that is imitated.
    pub fn load_game(&self) -> Result<(), Error> {
        let library = match (self.setup.mode, &self.setup.plugin) {
            (Mode::GameAlone, _) => Some(self.setup.game.load(&self.folder.game_library())?),
            (Mode::Proxy, Some(plugin)) => Some(plugin.load(&self.folder.plugin_library())?),
            _ => None,
        };
        match library.map(Rc::new) {
            Some(library) => {
                self.game
                    .plugin
                    .replace((self.setup.mode == Mode::Proxy).then(|| library.clone()));
                self.game.library.replace(Some(library.clone()));
                self.greet(&library, self.game.services())?;
                self.ask_for_tables(&library, &self.game.tables)?;
            }
            None => self.start_metamod()?,
        }
        self.globals
            .with(|globals| globals.pStringBase = self.strings.raw(0));
        if self.setup.flavour == Flavour::Xash {
            self.ask_for_optional_interfaces();
        }
        call!(self.pfnGetGameDescription());
        call!(self.pfnGameInit());
        call!(self.pfnPM_Init(self.movement.record.raw()));
        call!(self.pfnRegisterEncoders());
        for hull in 0..4 {
            let (mut mins, mut maxs) = ([0.0; 3], [0.0; 3]);
            call!(self.pfnGetHullBounds(hull, &raw mut mins, &raw mut maxs));
        }
        if self.setup.flavour == Flavour::GoldSrc {
            self.ask_for_optional_interfaces();
        }
        Ok(())
    }

    fn ask_for_optional_interfaces(&self) {
        let Some(library) = self.game.library.borrow().clone() else {
            return;
        };
        let (mut blending, nothing) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the exports have these types. The harness has no studio or physics services to
        // offer, so only a library that uses none can be loaded.
        unsafe {
            if let Some(getter) =
                library.export::<Server_GetBlendingInterfaceFn>(c"Server_GetBlendingInterface")
            {
                let arguments = (
                    SV_BLENDING_INTERFACE_VERSION,
                    &raw mut blending,
                    nothing,
                    nothing,
                    nothing,
                );
                if self.invoke(getter, arguments) != 0 && blending.is_null() {
                    self.fault("Server_GetBlendingInterface succeeded without giving an interface");
                }
            }
            if self.setup.flavour == Flavour::Xash
                && let Some(getter) =
                    library.export::<Server_GetPhysicsInterfaceFn>(c"Server_GetPhysicsInterface")
                && self.invoke(
                    getter,
                    (
                        SV_PHYSICS_INTERFACE_VERSION,
                        nothing,
                        self.game.physics.raw(),
                    ),
                ) == 0
            {
                self.game.physics.clear();
            }
        }
    }

    /// Calls the export of an entity class. False if the loaded library has none.
    pub fn call_class(&self, class: &CStr, edict: EngineEdict) -> bool {
        let library = self.game.library.borrow().clone();
        // SAFETY: a function that the library itself exports under a class's name has this type.
        unsafe {
            let export = library.and_then(|library| {
                library
                    .export::<EntityFn>(class)
                    .filter(|export| library.holds(export.address()))
            });
            export
                .map(|export| self.invoke(export, (edict.raw_vars(),)))
                .is_some()
        }
    }

    /// Offers a class to Xash's physics interface. False if it is declined.
    pub fn call_create_entity(&self, class: &CStr, edict: EngineEdict) -> bool {
        // SAFETY: the type is the slot's own.
        unsafe {
            let create = self
                .game
                .physics
                .get(slot_index!(physics_interface_t, SV_CreateEntity));
            typed(|table: physics_interface_t| table.SV_CreateEntity, create)
                .is_some_and(|create| self.invoke(create, (edict.raw(), class.as_ptr())) != -1)
        }
    }

    pub fn call_handler(&self, handler: Handler) {
        // SAFETY: it takes nothing, and commands are forgotten before their library is unloaded.
        unsafe { self.invoke(handler.0, ()) }
    }

    notifications! {
        call_think => pfnThink(edict),
        call_touch => pfnTouch(touched, other),
        call_blocked => pfnBlocked(blocked, other),
        call_set_abs_box => pfnSetAbsBox(edict),
        call_disconnect => pfnClientDisconnect(player),
        call_kill => pfnClientKill(player),
        call_put_in_server => pfnClientPutInServer(player),
        call_client_command => pfnClientCommand(player),
        call_deactivate => pfnServerDeactivate(),
        call_pre_think => pfnPlayerPreThink(player),
        call_post_think => pfnPlayerPostThink(player),
        call_start_frame => pfnStartFrame(),
        call_command_end => pfnCmdEnd(player),
    }

    /// False if the game wants the entity removed.
    pub fn call_spawn(&self, edict: EngineEdict) -> bool {
        call!(self.pfnSpawn(edict.raw())).is_none_or(|result| result >= 0)
    }

    pub fn call_key_value(
        &self,
        edict: EngineEdict,
        class: Option<&CStr>,
        key: &CStr,
        value: &CStr,
    ) {
        // The game may write to the strings, and must not keep them.
        let [mut key, mut value] = [key, value].map(|text| text.to_bytes_with_nul().to_vec());
        let mut pair = KeyValueData {
            szClassName: class.map_or(ptr::null(), CStr::as_ptr),
            szKeyName: key.as_mut_ptr().cast(),
            szValue: value.as_mut_ptr().cast(),
            fHandled: 0,
        };
        call!(self.pfnKeyValue(edict.raw(), &raw mut pair));
    }

    pub fn call_activate(&self) {
        let (count, slots) = (self.edicts.count.get() as i32, self.setup.slots as i32);
        call!(self.pfnServerActivate(self.edicts.get(0).raw(), count, slots));
    }

    /// The error is the game's reason for refusing.
    pub fn call_connect(&self, player: EngineEdict, name: &str) -> Result<(), String> {
        let (name, mut refusal) = (c_string(name), [0 as c_char; 129]);
        let address = c"127.0.0.1".as_ptr();
        match call!(self.pfnClientConnect(
            player.raw(),
            name.as_ptr(),
            address,
            refusal.as_mut_ptr()
        )) {
            // SAFETY: the game writes at most 128 bytes, so a zero remains.
            Some(0) => Err(unsafe { owned(refusal.as_ptr()) }.unwrap_or_default()),
            _ => Ok(()),
        }
    }

    pub fn call_info_changed(&self, player: EngineEdict) {
        call!(self.pfnClientUserInfoChanged(player.raw(), self.client(player).info.raw()));
    }

    pub fn call_command_start(&self, player: EngineEdict, command: &usercmd_t, seed: u32) {
        call!(self.pfnCmdStart(player.raw().cast_const(), ptr::from_ref(command), seed));
    }

    pub fn call_move(&self) {
        call!(self.pfnPM_Move(self.movement.record.raw(), 1));
    }

    pub fn call_update_client_data(&self, player: EngineEdict) {
        let mut data = clientdata_t::ZERO;
        call!(self.pfnUpdateClientData(player.raw().cast_const(), 1, &raw mut data));
    }

    pub fn call_free_private_data(&self, edict: EngineEdict) {
        call!(self.new_functions: NEW_DLL_FUNCTIONS, pfnOnFreeEntPrivateData(edict.raw()));
    }

    pub fn call_shutdown(&self) {
        call!(self.new_functions: NEW_DLL_FUNCTIONS, pfnGameShutdown());
    }
}
