//! The `racc_version` variable. Server browsers show it, and by it a second copy sees the first.

use std::ffi::CStr;

use racc_ffi::{FCVAR_EXTDLL, FCVAR_SERVER, cvar_t};

use crate::VERSION;
use crate::border::{MainThread, c_text};
use crate::engine::Cvar;

const NAME: &CStr = c"racc_version";
/// Holds the path of this library, by which the C API is found.
const LIBRARY: &CStr = c"racc_library";

pub const LOADED_TWICE: &str = "RACC is loaded twice, as the game library and as a Metamod \
    plugin. Remove it from addons/metamod/plugins.ini, or name the real game library in its place";

/// The engine keeps a pointer to it, and rewrites it.
static VARIABLE: MainThread<cvar_t> = MainThread::new(cvar_t::ZERO);
static LIBRARY_VARIABLE: MainThread<cvar_t> = MainThread::new(cvar_t::ZERO);

/// Whether a copy of the library is running in this server.
pub fn is_claimed() -> bool {
    // SAFETY: a C string goes in, and null or a C string comes out.
    !unsafe { c_text(engine!(pfnCVarGetString(NAME.as_ptr()))) }.is_empty()
}

pub fn claim() {
    Cvar::register(NAME, FCVAR_SERVER | FCVAR_EXTDLL, &VARIABLE);
    Cvar::set(NAME, VERSION);
    Cvar::register(LIBRARY, FCVAR_EXTDLL, &LIBRARY_VARIABLE);
    Cvar::set(
        LIBRARY,
        &super::library_path::own_path().unwrap_or_default(),
    );
}

pub fn release() {
    if is_claimed() {
        Cvar::set(NAME, c"");
        Cvar::set(LIBRARY, c"");
    }
}
