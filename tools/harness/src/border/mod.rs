//! The C border: the memory that the libraries share, the tables they call, and calls into them.
//!
//! The libraries may re-enter at any call, so no reference into shared memory outlives one
//! statement or closure, and no such closure calls a library.

#[macro_use]
mod callbacks;
#[macro_use]
mod function;

mod cvars;
mod edict;
mod game;
mod library;
mod memory;
mod metamod;
mod movement;
mod services;
mod strings;
mod system;
mod utilities;
mod variadic;

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};
use std::ptr;

pub use self::cvars::{BuiltInCvar, EngineCvars};
pub use self::edict::{Edicts, EngineEdict};
pub use self::game::{Handler, LoadedGame};
pub use self::library::Library;
pub use self::memory::Shared;
pub use self::metamod::FakeMetamod;
pub use self::movement::callbacks as movement_callbacks;
pub use self::strings::Strings;
use crate::engine::FakeEngine;

thread_local! {
    /// The C interface passes no context, so this is how servers run side by side.
    static CURRENT: Cell<*const FakeEngine> = const { Cell::new(ptr::null()) };
}

/// Runs `work`, during which the libraries may call `engine` from this thread.
pub fn enter<R>(engine: &FakeEngine, work: impl FnOnce() -> R) -> R {
    struct Restore(*const FakeEngine);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }
    let _restore = Restore(CURRENT.replace(engine));
    work()
}

fn with_engine<R>(work: impl FnOnce(&FakeEngine) -> R) -> R {
    // SAFETY: `enter` keeps the engine borrowed for as long as the pointer is set.
    let engine = unsafe { CURRENT.get().as_ref() };
    work(engine.expect("the engine was called from another thread, or after it had shut down"))
}

/// Text for C, cut at its first zero.
pub fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).expect("cut at the first zero")
}

/// # Safety
/// `text` is null or a C string.
unsafe fn owned(text: *const c_char) -> Option<String> {
    if text.is_null() {
        return None;
    }
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(text) };
    Some(text.to_string_lossy().into_owned())
}
