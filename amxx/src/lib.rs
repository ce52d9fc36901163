//! RACC for Pawn: a module of AMX Mod X that passes the natives of `racc.inc` on to the C API, and
//! its events back as forwards. It holds no bots, and is no Metamod plugin.

#[macro_use]
extern crate racc_ffi;

mod call;
mod finding;
mod forwards;
mod host;
mod natives;

use std::panic::{AssertUnwindSafe, catch_unwind};

use racc_ffi::amxx::*;

use host::Host;

fn contain<R>(work: impl FnOnce() -> R) -> Option<R> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

entries! {
    #[unsafe(no_mangle)]
    pub unsafe extern "C" fn AMXX_Query(version: *mut i32, info: *mut amxx_module_info_s) -> i32 {
        // SAFETY: each is null, or a place of AMX Mod X's for the answer.
        let (Some(version), Some(info)) = (unsafe { (version.as_mut(), info.as_mut()) }) else {
            return AMXX_PARAM;
        };
        if std::mem::replace(version, AMXX_INTERFACE_VERSION) != AMXX_INTERFACE_VERSION {
            return AMXX_IFVERS;
        }
        *info = amxx_module_info_s {
            name: c"RACC".as_ptr(),
            author: c"The RACC project".as_ptr(),
            version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
            reload: 0,
            logtag: c"RACC".as_ptr(),
            library: c"racc".as_ptr(),
            libclass: c"".as_ptr(),
        };
        AMXX_OK
    }

    #[unsafe(no_mangle)]
    pub unsafe extern "C" fn AMXX_Attach(request: Option<RequestFunctionFn>) -> i32 {
        // SAFETY: AMX Mod X passes the function that gives its others.
        match request.map(|request| unsafe { Host::attach(request) }) {
            Some(Some(host)) => {
                host.add_natives(natives::table());
                AMXX_OK
            }
            Some(None) => AMXX_FUNC_NOT_PRESENT,
            None => AMXX_PARAM,
        }
    }

    #[unsafe(no_mangle)]
    pub unsafe extern "C" fn AMXX_Detach() -> i32 {
        forwards::forget();
        finding::let_go();
        AMXX_OK
    }

    /// On each map, before `plugin_init`.
    #[unsafe(no_mangle)]
    pub unsafe extern "C" fn AMXX_PluginsLoaded() {
        if let Some(host) = Host::get() {
            forwards::register(host);
            if let Err(why) = finding::api() {
                host.log(why);
            }
        }
    }

    #[unsafe(no_mangle)]
    pub unsafe extern "C" fn AMXX_PluginsUnloading() {
        forwards::forget();
    }
}
