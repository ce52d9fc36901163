//! The exports that decide between plugin and proxy, and the proxy's entity classes.

use std::ffi::c_char;

use racc_ffi::{enginefuncs_t, entvars_t, globalvars_t};

use crate::border::MainThread;
use crate::loading::proxy;
use crate::{VERSION, engine};

/// `Meta_Init` is the only sign, ahead of `GiveFnptrsToDll`, that the caller is Metamod.
static METAMOD_CALLING: MainThread<bool> = MainThread::new(false);

entries! {
    /// By this export the proxy knows that it has been pointed at a copy of itself.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn racc_version() -> *const c_char {
        VERSION.as_ptr()
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn Meta_Init() {
        METAMOD_CALLING.set(true);
    }

    #[unsafe(no_mangle)]
    unsafe extern "system" fn GiveFnptrsToDll(table: *mut enginefuncs_t, globals: *mut globalvars_t) {
        let plugin = METAMOD_CALLING.take();
        // One file may be listed as both. It stays the proxy, and `Meta_Query` explains.
        if table.is_null() || plugin && proxy::is_running() {
            return;
        }
        // SAFETY: the table and the globals are the engine's.
        unsafe {
            proxy::unload();
            engine::adopt(table, globals);
            if !plugin {
                proxy::start(table, globals);
            }
        }
    }

    /// Both engines fall back on this for a class in a map that has no export.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn custom(vars: *mut entvars_t) {
        // SAFETY: the engine passes an entity's variables.
        unsafe { proxy::spawn(None, vars) };
    }
}

macro_rules! class {
    ($export:ident, $class:literal) => {
        entries! {
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $export(vars: *mut entvars_t) {
                // SAFETY: the engine passes an entity's variables.
                unsafe { proxy::spawn(Some($class), vars) };
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/classes.rs"));
