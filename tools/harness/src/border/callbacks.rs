//! Turns safe functions into slots of a C table, checking each argument on the way in.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::NonNull;

use glam::Vec3;
use racc_ffi::{edict_t, entvars_t, vec3_t};

use super::{EngineEdict, owned};
use crate::engine::FakeEngine;

/// Fills slots of `$table`. Each body gets the engine as `$engine`, and its arguments as the types
/// given; a bad argument is a fault, and the call then returns zero.
macro_rules! callbacks {
    ($table:ident, $engine:ident:
        $($slot:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? $body:block)*
    ) => {$({
        // The raw types come from the slot. Each is named after its argument.
        #[allow(non_camel_case_types)]
        unsafe extern "C" fn slot<$($argument: $crate::border::callbacks::Raw<$kind>),*>(
            $($argument: $argument),*
        ) $(-> $result)? {
            $crate::border::with_engine(|$engine| {
                let _ = $engine;
                $(
                    // SAFETY: the library passes what the slot's C declaration asks for.
                    let $argument: $kind = match unsafe { $argument.check($engine) } {
                        Ok(argument) => argument,
                        Err(problem) => {
                            let (slot, name) = (stringify!($slot), stringify!($argument));
                            $engine.fault(format!("{slot}: {name} is {problem}"));
                            return Default::default();
                        }
                    };
                )*
                $body
            })
        }
        $table.$slot = Some(slot);
    })*};
}

type Checked<T> = Result<T, &'static str>;

/// An argument as C passes it.
pub trait Raw<T> {
    /// # Safety
    /// A pointer is null, or valid for its type during the call.
    unsafe fn check(self, engine: &FakeEngine) -> Checked<T>;
}

impl<T> Raw<T> for T {
    unsafe fn check(self, _: &FakeEngine) -> Checked<T> {
        Ok(self)
    }
}

/// An argument that the engine has no use for.
pub struct Unused;

/// Where the caller wants a result. Null means that it wants none.
pub struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    pub fn set(&self, value: impl Into<T>) {
        if let Some(place) = self.0 {
            // SAFETY: it was made from an argument of the call that is still running.
            unsafe { place.write(value.into()) }
        }
    }
}

impl Out<c_char> {
    /// Writes a C string, given the room that the interface promises.
    pub fn set_text(&self, text: &[u8], room: usize) {
        if let Some(place) = self.0 {
            let length = text.len().min(room - 1);
            // SAFETY: as in `set`, and at most `room` bytes are written.
            unsafe {
                place.as_ptr().copy_from(text.as_ptr().cast(), length);
                place.add(length).write(0);
            }
        }
    }
}

impl<T> Raw<Out<T>> for *mut T {
    unsafe fn check(self, _: &FakeEngine) -> Checked<Out<T>> {
        Ok(Out(NonNull::new(self)))
    }
}

macro_rules! raw {
    ($($raw:ty => $kind:ty, |$value:pat_param, $engine:pat_param| $body:expr;)*) => {$(
        impl Raw<$kind> for $raw {
            unsafe fn check(self, $engine: &FakeEngine) -> Checked<$kind> {
                let $value = self;
                $body
            }
        }
    )*};
}

impl<T> Raw<Unused> for *const T {
    unsafe fn check(self, _: &FakeEngine) -> Checked<Unused> {
        Ok(Unused)
    }
}

impl<T> Raw<Unused> for *mut T {
    unsafe fn check(self, _: &FakeEngine) -> Checked<Unused> {
        Ok(Unused)
    }
}

fn edict(raw: *const edict_t, engine: &FakeEngine) -> Checked<Option<EngineEdict>> {
    match engine.edicts.find(raw) {
        None if !raw.is_null() => Err("not an edict of this map"),
        found => Ok(found),
    }
}

/// # Safety
/// `raw` is null or points to a vector.
unsafe fn vector(raw: *const vec3_t) -> Checked<Option<Vec3>> {
    // SAFETY: the caller's promise.
    match unsafe { raw.as_ref() }.copied().map(Vec3::from) {
        Some(vector) if !vector.is_finite() => Err("not finite"),
        found => Ok(found),
    }
}

raw! {
    *const edict_t => Option<EngineEdict>, |raw, engine| edict(raw, engine);
    *mut edict_t => Option<EngineEdict>, |raw, engine| edict(raw, engine);
    *const edict_t => EngineEdict, |raw, engine| edict(raw, engine)?.ok_or("null");
    *mut edict_t => EngineEdict, |raw, engine| edict(raw, engine)?.ok_or("null");
    *mut entvars_t => EngineEdict, |raw, engine| {
        let start = raw.wrapping_byte_sub(std::mem::offset_of!(edict_t, v));
        edict(start.cast(), engine)?.ok_or("null")
    };
    // SAFETY: the promise of `check`.
    *const vec3_t => Option<Vec3>, |raw, _| unsafe { vector(raw) };
    // SAFETY: the promise of `check`.
    *const vec3_t => Vec3, |raw, _| unsafe { vector(raw) }?.ok_or("null");
    // SAFETY: the promise of `check`.
    *const c_char => Option<String>, |raw, _| Ok(unsafe { owned(raw) });
    // SAFETY: the promise of `check`.
    *const c_char => String, |raw, _| unsafe { owned(raw) }.ok_or("null");
    // SAFETY: the promise of `check`.
    *mut c_char => String, |raw, _| unsafe { owned(raw) }.ok_or("null");
    *const c_char => CString, |raw, _| {
        // SAFETY: the promise of `check`.
        (!raw.is_null()).then(|| unsafe { CStr::from_ptr(raw) }.into()).ok_or("null")
    };
    *const c_char => Text, |raw, _| NonNull::new(raw.cast_mut()).map(Text).ok_or("null");
    *mut c_void => Address, |raw, _| Ok(Address(raw.addr()));
    *mut c_char => Address, |raw, _| Ok(Address(raw.addr()));
}

/// A C string that is read where it lies, in calls that are too frequent to copy it.
pub struct Text(NonNull<c_char>);

impl Text {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: it was made from an argument of the call that is still running.
        unsafe { CStr::from_ptr(self.0.as_ptr()) }.to_bytes()
    }
}

/// A pointer that only has to be recognised.
#[derive(Clone, Copy)]
pub struct Address(pub usize);
