//! The C border: everything that dereferences the engine's memory or calls through its table.
//!
//! Two promises of the engine make the rest of the crate safe. It enters the library from one
//! thread at a time, and it has called `GiveFnptrsToDll` before anything else. No reference into
//! the engine's memory outlives one statement, so the engine may re-enter at any call.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};
use std::ops::Deref;
use std::ptr;

use racc_ffi::{edict_t, enginefuncs_t, globalvars_t};

/// Calls a slot of the engine's table.
macro_rules! call {
    ($slot:ident($($argument:expr),* $(,)?)) => {
        (*$crate::border::LINK.table.as_ptr())
            .$slot
            .expect(concat!("the engine lacks ", stringify!($slot)))($($argument),*)
    };
}

/// Exports entity classes: `export_classes! { func_wall => Wall::default(), }`.
macro_rules! export_classes {
    ($($name:ident => $class:expr),* $(,)?) => {$(
        const _: () = {
            fn make() -> std::rc::Rc<dyn $crate::class::GameClass> {
                std::rc::Rc::new($class)
            }

            #[allow(unsafe_code)]
            #[unsafe(export_name = stringify!($name))]
            unsafe extern "C" fn export(vars: *mut racc_ffi::entvars_t) {
                // SAFETY: the engine passes the variables of one of its edicts.
                unsafe { $crate::border::exports::construct(vars, make) }
            }
        };
    )*};
}

pub mod cvar;
pub mod engine;
pub mod entity;
pub mod exports;
mod fields;
pub mod message;
pub mod sound;
pub mod trace;

/// State that lives as long as the library. Each server loads its own copy of the file.
pub struct Global<T>(T);

// SAFETY: the engine enters from one thread at a time, and the game starts no thread.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for Global<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

struct Link {
    /// A copy, as in the real game: hooks that are patched in later go unnoticed.
    table: Cell<enginefuncs_t>,
    globals: Cell<*mut globalvars_t>,
    /// The current map's array of edicts.
    edicts: Cell<*mut edict_t>,
}

impl Link {
    /// # Safety
    /// `table` has the slots of the oldest engines, and `globals` outlive the library.
    unsafe fn adopt(&self, table: *const enginefuncs_t, globals: *mut globalvars_t) {
        const OLDEST_SLOTS: usize = 144;
        // SAFETY: the caller's promise, and our own table is longer.
        unsafe {
            self.table
                .as_ptr()
                .cast::<usize>()
                .copy_from(table.cast(), OLDEST_SLOTS)
        };
        self.globals.set(globals);
    }
}

static LINK: Global<Link> = Global::new(Link {
    table: Cell::new(enginefuncs_t::ZERO),
    globals: Cell::new(ptr::null_mut()),
    edicts: Cell::new(ptr::null_mut()),
});

fn c_string(text: &str) -> CString {
    let end = text.find('\0').unwrap_or(text.len());
    CString::new(&text[..end]).expect("cut at the first zero")
}

/// # Safety
/// `text` is null or a terminated string.
unsafe fn owned(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }
        .to_string_lossy()
        .into_owned()
}
