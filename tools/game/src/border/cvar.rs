//! Console variables: the game's own, and the engine's by name.

use std::cell::Cell;
use std::ffi::CStr;
use std::ptr;

use racc_ffi::cvar_t;

use super::{Global, c_string, owned};

/// A variable that the game registers, quick enough to read in every frame.
pub struct GameCvar {
    name: &'static CStr,
    default: &'static CStr,
    record: Global<Cell<*mut cvar_t>>,
}

impl GameCvar {
    pub const fn new(name: &'static CStr, default: &'static CStr) -> Self {
        Self {
            name,
            default,
            record: Global::new(Cell::new(ptr::null_mut())),
        }
    }

    pub fn register(&self) {
        // SAFETY: the record is leaked, as the engine keeps it. An engine that already has the
        // name keeps its own record, so the one to read is asked for.
        unsafe {
            let mut record = call!(pfnCVarGetPointer(self.name.as_ptr()));
            if record.is_null() {
                record = Box::into_raw(Box::new(std::mem::zeroed::<cvar_t>()));
                (*record).name = self.name.as_ptr() as _;
                (*record).string = self.default.as_ptr() as _;
                call!(pfnCVarRegister(record));
                record = call!(pfnCVarGetPointer(self.name.as_ptr()));
            }
            self.record.set(record);
        }
    }

    fn record(&self) -> *mut cvar_t {
        let record = self.record.get();
        assert!(!record.is_null(), "{:?} is not registered", self.name);
        record
    }

    pub fn number(&self) -> f32 {
        // SAFETY: the record lives as long as the engine.
        unsafe { (*self.record()).value }
    }

    pub fn is_on(&self) -> bool {
        self.number() != 0.0
    }

    pub fn text(&self) -> String {
        // SAFETY: the record lives as long as the engine, and holds a terminated string.
        unsafe { owned((*self.record()).string) }
    }
}

pub fn number(name: &str) -> f32 {
    // SAFETY: the string is only read during the call.
    unsafe { call!(pfnCVarGetFloat(c_string(name).as_ptr())) }
}

pub fn text(name: &str) -> String {
    // SAFETY: the string is only read during the call, and a terminated one comes back.
    unsafe { owned(call!(pfnCVarGetString(c_string(name).as_ptr()))) }
}

pub fn set(name: &str, value: &str) {
    // SAFETY: the engine copies both strings.
    unsafe {
        call!(pfnCVarSetString(
            c_string(name).as_ptr(),
            c_string(value).as_ptr()
        ))
    }
}
