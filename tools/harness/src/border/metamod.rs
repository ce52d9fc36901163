//! A fake Metamod with room for one plugin: attaching and detaching it, and running its hooks.

use std::cell::Cell;
use std::ffi::c_int;
use std::ptr;
use std::rc::Rc;

use racc_ffi::*;

use super::function::Function;
use super::game::Tables;
use super::library::Loaded;
use super::memory::{Blank, Fenced};
use super::system::is_loaded;
use super::{Shared, owned, services, utilities, variadic, with_engine};
use crate::engine::FakeEngine;
use crate::{Error, Flavour, Mode, Setup};

// The tables that a plugin may hook.
const ENGINE: usize = 0;
const GAME: usize = 1;
const NEW_GAME: usize = 2;
const NAMES: [(&str, &[&str]); 3] = [
    ("enginefuncs_t", enginefuncs_t::SLOTS),
    ("DLL_FUNCTIONS", DLL_FUNCTIONS::SLOTS),
    ("NEW_DLL_FUNCTIONS", NEW_DLL_FUNCTIONS::SLOTS),
];

/// The length of Metamod-P's table of engine hooks.
const ENGINE_HOOK_SLOTS: usize = 158;

pub struct FakeMetamod {
    /// What the game calls.
    relays: Fenced,
    /// What the plugin calls. No hook sees these calls.
    direct: Fenced,
    services: enginefuncs_t,
    game: Tables,
    game_functions: Cell<gamedll_funcs_t>,
    utilities: mutil_funcs_t,
    /// For each table, the hooks before and after.
    hooks: [[Blank; 2]; 3],
    globals: Shared<meta_globals_t>,
    leftover: Cell<u64>,
    /// The engine function whose hook is running.
    hooking: Cell<Option<&'static str>>,
}

impl FakeMetamod {
    pub fn new(setup: &Setup) -> Self {
        let services = services::table();
        let mut direct = services;
        utilities::adapt_for_plugin(&mut direct);
        if setup.flavour == Flavour::Xash {
            direct.pfnGetPlayerAuthId = None;
        }
        let game = Tables::new(setup);
        let lengths = [
            ENGINE_HOOK_SLOTS,
            DLL_FUNCTIONS::SLOTS.len(),
            setup.quirks.new_dll_slots,
        ];
        Self {
            relays: Fenced::new(&engine_relays(), enginefuncs_t::SLOTS.len()),
            direct: services::fenced(&direct, setup),
            services,
            game_functions: Cell::new(gamedll_funcs_t {
                dllapi_table: game.functions.raw(),
                newapi_table: game.new_functions.raw(),
            }),
            game,
            utilities: utilities::table(),
            hooks: lengths.map(|slots| [Blank::new(slots), Blank::new(slots)]),
            globals: Shared::default(),
            leftover: Cell::new(0x5A5A_5A5A_5A5A_5A5A),
            hooking: Cell::new(None),
        }
    }

    pub fn relays(&self) -> *mut enginefuncs_t {
        self.relays.raw()
    }

    pub fn direct(&self) -> *mut enginefuncs_t {
        self.direct.raw()
    }

    pub fn hooking(&self) -> Option<&'static str> {
        self.hooking.get()
    }

    /// # Safety
    /// `F` is the slot's type.
    unsafe fn original<F: Copy>(&self, table: usize, slot: usize) -> Option<F> {
        // SAFETY: the caller's promise; the engine's table has every slot.
        unsafe {
            match table {
                ENGINE => (&raw const self.services)
                    .cast::<Option<F>>()
                    .add(slot)
                    .read(),
                GAME => self.game.functions.get(slot),
                _ => self.game.new_functions.get(slot),
            }
        }
    }
}

fn engine_relays() -> enginefuncs_t {
    let mut table = services::table();
    macro_rules! relays {
        ($($slot:ident)*) => {$(
            table.$slot = Some(Function::relay::<ENGINE, { slot_index!(enginefuncs_t, $slot) }>());
        )*};
    }
    services::fixed_slots!(relays);
    table.pfnAlertMessage = Some(variadic::racc_hooked_alert);
    table
}

fn fill_with_relays(tables: &Tables) {
    macro_rules! relays {
        ($blank:ident, $table:ident, $kind:ident: $($slot:ident)*) => {$({
            const SLOT: usize = slot_index!($kind, $slot);
            let typed = $kind { $slot: Some(Function::relay::<$table, SLOT>()), ..$kind::ZERO };
            tables.$blank.set(SLOT, typed.$slot.map_or(0, Function::address));
        })*};
    }
    relays! { functions, GAME, DLL_FUNCTIONS:
        pfnGameInit pfnSpawn pfnThink pfnUse pfnTouch pfnBlocked pfnKeyValue pfnSave pfnRestore
        pfnSetAbsBox pfnSaveWriteFields pfnSaveReadFields pfnSaveGlobalState pfnRestoreGlobalState
        pfnResetGlobalState pfnClientConnect pfnClientDisconnect pfnClientKill pfnClientPutInServer
        pfnClientCommand pfnClientUserInfoChanged pfnServerActivate pfnServerDeactivate
        pfnPlayerPreThink pfnPlayerPostThink pfnStartFrame pfnParmsNewLevel pfnParmsChangeLevel
        pfnGetGameDescription pfnPlayerCustomization pfnSpectatorConnect pfnSpectatorDisconnect
        pfnSpectatorThink pfnSys_Error pfnPM_Move pfnPM_Init pfnPM_FindTextureType
        pfnSetupVisibility pfnUpdateClientData pfnAddToFullPack pfnCreateBaseline
        pfnRegisterEncoders pfnGetWeaponData pfnCmdStart pfnCmdEnd pfnConnectionlessPacket
        pfnGetHullBounds pfnCreateInstancedBaselines pfnInconsistentFile pfnAllowLagCompensation
    }
    relays! { new_functions, NEW_GAME, NEW_DLL_FUNCTIONS:
        pfnOnFreeEntPrivateData pfnGameShutdown pfnCvarValue pfnCvarValue2
    }
}

/// Runs a slot's hooks around its original.
///
/// # Safety
/// `F` is the slot's type, and the arguments are fit for it.
pub unsafe fn relay<F: Function>(table: usize, slot: usize, arguments: F::Arguments) -> F::Result {
    with_engine(|engine| {
        // SAFETY: the caller's promise.
        unsafe {
            let call = |function: F| engine.invoke(function, arguments);
            let original = || {
                engine
                    .metamod
                    .original(table, slot)
                    .map_or_else(F::zero, call)
            };
            engine.run_hooks(table, slot, call, original)
        }
    })
}

impl FakeEngine {
    /// # Safety
    /// `F` is the slot's type.
    unsafe fn run_hooks<F: Copy, R: Copy>(
        &self,
        table: usize,
        slot: usize,
        call: impl Fn(F) -> R,
        original: impl FnOnce() -> R,
    ) -> R {
        let metamod = &self.metamod;
        // SAFETY: the caller's promise.
        let hook = |when: usize| unsafe { metamod.hooks[table][when].get::<F>(slot) };
        if hook(0).is_none() && hook(1).is_none() {
            return original();
        }
        let name = NAMES[table].1[slot];
        let outer = metamod.globals.with(|globals| *globals);
        let (mut status, mut replacement) = (MRES_UNSET, None::<R>);
        let mut run = |hook: F, orig_ret: *mut R, most: i32| {
            if self.setup.quirks.superseded && table == ENGINE && !orig_ret.is_null() {
                status = MRES_SUPERCEDE;
            }
            // Unless a result is overridden, this is left pointing at whatever an earlier call had.
            let override_ret = match &mut replacement {
                Some(result) if status == MRES_OVERRIDE => ptr::from_mut(result).cast(),
                _ => metamod.leftover.as_ptr().cast(),
            };
            metamod.globals.with(|globals| {
                *globals = meta_globals_t {
                    status,
                    orig_ret: orig_ret.cast(),
                    override_ret,
                    ..meta_globals_t::ZERO
                };
            });
            let hooking = metamod.hooking.replace((table == ENGINE).then_some(name));
            let result = call(hook);
            metamod.hooking.set(hooking);
            let verdict = metamod.globals.with(|globals| globals.mres);
            if !(MRES_IGNORED..=most).contains(&verdict) {
                self.fault(format!("the hook on {name} left mres at {verdict}"));
            }
            status = status.max(verdict);
            if verdict >= MRES_OVERRIDE {
                replacement = Some(result);
            }
            (verdict == MRES_SUPERCEDE).then_some(result)
        };
        let superseding = hook(0).and_then(|before| run(before, ptr::null_mut(), MRES_SUPERCEDE));
        let mut result = superseding.unwrap_or_else(original);
        if let Some(after) = hook(1) {
            run(after, &raw mut result, MRES_OVERRIDE);
        }
        // A hook further out that set `mres` before calling back in has lost it.
        metamod.globals.with(|globals| {
            *globals = meta_globals_t {
                mres: MRES_UNSET,
                ..outer
            }
        });
        replacement.unwrap_or(result)
    }

    /// Metamod formats the text once, and gives hooks `"%s"`.
    pub(super) fn relay_alert(&self, level: c_int, text: &str) {
        type Hook = unsafe extern "C" fn(c_int, *const std::ffi::c_char, ...);
        let raw = super::c_string(text);
        // SAFETY: this is the slot's type, and the format takes the one string that is passed.
        unsafe {
            let call = |hook: Hook| hook(level, c"%s".as_ptr(), raw.as_ptr());
            self.run_hooks(
                ENGINE,
                slot_index!(enginefuncs_t, pfnAlertMessage),
                call,
                || self.alert(level, text),
            );
        }
    }

    pub(super) fn start_metamod(&self) -> Result<(), Error> {
        // A real Metamod loads the game first. This order shows a plugin that loads it too.
        let plugin = (self.setup.mode != Mode::MetamodLate)
            .then(|| self.open_plugin())
            .transpose()?;
        if is_loaded(&self.folder.game_library()) {
            self.fault("the plugin loaded the game library while running under Metamod");
        }
        let game = Rc::new(self.setup.game.load(&self.folder.game_library())?);
        self.game.library.replace(Some(game.clone()));
        self.greet(&game, self.metamod.relays.raw())?;
        self.ask_for_tables(&game, &self.metamod.game)?;
        fill_with_relays(&self.game.tables);
        plugin.map_or(Ok(()), |plugin| self.attach(&plugin, PT_STARTUP))
    }

    fn open_plugin(&self) -> Result<Rc<Loaded>, Error> {
        let path = self.folder.plugin_library();
        let Some(plugin) = &self.setup.plugin else {
            return Err(Error::Library {
                path,
                cause: "the setup has no plugin".into(),
            });
        };
        let plugin = Rc::new(plugin.load(&path)?);
        self.game.plugin.replace(Some(plugin.clone()));
        // SAFETY: the export has this type.
        unsafe {
            plugin
                .export::<Meta_InitFn>(c"Meta_Init")
                .map(|init| self.invoke(init, ()))
        };
        let before = self.metamod.direct.slots().to_vec();
        self.greet(&plugin, self.metamod.direct.raw())?;
        if before != self.metamod.direct.slots() {
            self.fault("the plugin patched the engine's table while running under Metamod");
        }
        Ok(plugin)
    }

    fn query(&self, plugin: &Loaded, now: i32) -> Result<(), Error> {
        let mut info = ptr::null();
        let arguments = (
            META_INTERFACE_VERSION.as_ptr(),
            &raw mut info,
            &raw const self.metamod.utilities,
        );
        // SAFETY: the export has this type, and what it gives is null or a record of C strings.
        let (version, loadable) = unsafe {
            let answer = plugin
                .export::<Meta_QueryFn>(c"Meta_Query")
                .map(|query| self.invoke(query, arguments));
            let info: &plugin_info_t = info
                .as_ref()
                .filter(|_| answer == Some(1))
                .ok_or_else(|| plugin.refused("Meta_Query failed"))?;
            (owned(info.ifvers).unwrap_or_default(), info.loadable)
        };
        if !version
            .strip_prefix("5:")
            .is_some_and(|minor| minor.parse().is_ok_and(|minor: u8| minor <= 13))
        {
            return Err(plugin.refused(&format!("it wants Metamod interface {version}")));
        }
        match loadable >= now {
            true => Ok(()),
            false => Err(plugin.refused("it may not be loaded now")),
        }
    }

    fn attach(&self, plugin: &Loaded, now: i32) -> Result<(), Error> {
        self.query(plugin, now)?;
        let metamod = &self.metamod;
        let mut getters = META_FUNCTIONS::ZERO;
        let arguments = (
            now,
            &raw mut getters,
            metamod.globals.raw(),
            metamod.game_functions.as_ptr(),
        );
        // SAFETY: the export has this type, and all that the plugin may keep outlives it.
        let answer = unsafe {
            plugin
                .export::<Meta_AttachFn>(c"Meta_Attach")
                .map(|attach| self.invoke(attach, arguments))
        };
        if answer != Some(1) {
            return Err(plugin.refused("Meta_Attach failed"));
        }
        let before = (
            getters.pfnGetEngineFunctions,
            getters.pfnGetEntityAPI2,
            getters.pfnGetEntityAPI,
            getters.pfnGetNewDLLFunctions,
        );
        let after = (
            getters.pfnGetEngineFunctions_Post,
            getters.pfnGetEntityAPI2_Post,
            getters.pfnGetEntityAPI_Post,
            getters.pfnGetNewDLLFunctions_Post,
        );
        for (when, (engine, game, old_game, new_game)) in [before, after].into_iter().enumerate() {
            let table = |table: usize| &metamod.hooks[table][when];
            let mut versions = [
                ENGINE_INTERFACE_VERSION,
                INTERFACE_VERSION,
                NEW_DLL_FUNCTIONS_VERSION,
            ];
            // SAFETY: each getter is given its own kind of table, and an overrun lands in the margin.
            unsafe {
                engine
                    .map(|get| self.invoke(get, (table(ENGINE).raw(), &raw mut versions[ENGINE])));
                game.map(|get| self.invoke(get, (table(GAME).raw(), &raw mut versions[GAME])))
                    .or_else(|| {
                        old_game.map(|get| self.invoke(get, (table(GAME).raw(), versions[GAME])))
                    });
                new_game.map(|get| {
                    self.invoke(get, (table(NEW_GAME).raw(), &raw mut versions[NEW_GAME]))
                });
            }
            for (index, (name, _)) in NAMES.into_iter().enumerate() {
                self.require(table(index).check(name));
            }
        }
        Ok(())
    }

    pub fn load_plugin(&self) -> Result<(), Error> {
        assert!(
            self.game.plugin.borrow().is_none(),
            "the plugin is loaded already"
        );
        assert!(
            self.setup.mode != Mode::GameAlone,
            "this server has no Metamod"
        );
        let attached = self
            .open_plugin()
            .and_then(|plugin| self.attach(&plugin, PT_ANYTIME));
        attached.inspect_err(|_| self.forget_plugin())
    }

    /// Unloads the plugin whatever it answers, as a forced unload does. Returns whether it agreed.
    pub fn unload_plugin(&self) -> bool {
        assert!(self.setup.mode != Mode::Proxy, "this server has no Metamod");
        let plugin = self
            .game
            .plugin
            .borrow()
            .clone()
            .expect("the plugin is not loaded");
        // SAFETY: the export has this type.
        let answer = unsafe {
            plugin
                .export::<Meta_DetachFn>(c"Meta_Detach")
                .map(|detach| self.invoke(detach, (PT_ANYTIME, PNL_COMMAND)))
        };
        let play_sound = self.movement.record.with(|record| record.PM_PlaySound);
        if play_sound.map(Function::address) != self.movement.play_sound.map(Function::address) {
            self.fault("the plugin was unloaded with PM_PlaySound still pointing into it");
            self.movement.restore_play_sound();
        }
        drop(plugin);
        self.forget_plugin();
        self.run_commands();
        if let Some(bot) = self
            .players()
            .find(|&player| self.client(player).script.get().is_none())
        {
            self.fault(format!(
                "the plugin was unloaded with its bot {} still playing",
                self.name(bot)
            ));
        }
        answer == Some(1)
    }

    fn forget_plugin(&self) {
        self.metamod
            .hooks
            .as_flattened()
            .iter()
            .for_each(Blank::clear);
        self.console.forget_plugin_commands();
        self.game.plugin.take();
    }
}
