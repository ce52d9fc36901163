//! What every call from C passes through: an aligned stack, and a wall that no panic crosses.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::ops::{Deref, Range};
use std::ptr;

/// Defines functions for C to call. After a panic, they return zero.
macro_rules! entries {
    ($(
        $(#[$meta:meta])*
        $vis:vis unsafe extern $abi:literal fn $name:ident($($argument:ident: $kind:ty),* $(,)?)
        $(-> $result:ty)? $body:block
    )*) => {$(
        #[cfg(not(all(target_arch = "x86", not(windows))))]
        $(#[$meta])*
        $vis unsafe extern $abi fn $name($($argument: $kind),*) $(-> $result)? {
            racc_server::diagnostics::panics::contain(|| $body).unwrap_or_default()
        }

        // An i386 engine may keep its stack aligned to 4 bytes only, while rustc counts on 16. No
        // compiled code can mend that safely, so the arguments are pushed again on an aligned stack.
        #[cfg(all(target_arch = "x86", not(windows)))]
        $(#[$meta])*
        #[unsafe(naked)]
        $vis unsafe extern $abi fn $name($($argument: $kind),*) $(-> $result)? {
            core::arch::naked_asm!(
                ".cfi_startproc",
                "push ebp",
                ".cfi_def_cfa_offset 8",
                ".cfi_offset ebp, -8",
                "mov ebp, esp",
                ".cfi_def_cfa_register ebp",
                "mov ecx, {words}",
                "lea eax, [4 * ecx]",
                "sub esp, eax",
                "and esp, -16",
                "add esp, eax",
                "jecxz 3f",
                "2:",
                "push dword ptr [ebp + 4 * ecx + 4]",
                "dec ecx",
                "jnz 2b",
                "3:",
                "call {aligned}",
                "leave",
                ".cfi_def_cfa esp, 4",
                "ret",
                ".cfi_endproc",
                words = const 0 $(+ size_of::<$kind>().div_ceil(4))*,
                aligned = sym $name::aligned,
            )
        }

        #[cfg(all(target_arch = "x86", not(windows)))]
        #[allow(non_camel_case_types, reason = "a macro can make up no name of its own")]
        $vis enum $name {}

        #[cfg(all(target_arch = "x86", not(windows)))]
        impl $name {
            unsafe extern "C" fn aligned($($argument: $kind),*) $(-> $result)? {
                racc_server::diagnostics::panics::contain(|| $body).unwrap_or_default()
            }
        }
    )*};
}

/// A static that holds the engine's pointers.
pub struct MainThread<T>(Cell<T>);

// SAFETY: the type is private to the host, which runs on the engine's main thread alone.
unsafe impl<T> Sync for MainThread<T> {}

impl<T> MainThread<T> {
    pub const fn new(value: T) -> Self {
        MainThread(Cell::new(value))
    }
}

impl<T> Deref for MainThread<T> {
    type Target = Cell<T>;

    fn deref(&self) -> &Cell<T> {
        &self.0
    }
}

/// Null reads as empty.
///
/// # Safety
/// `text` is null, or a C string that lasts for `'a`.
pub unsafe fn c_text<'a>(text: *const c_char) -> &'a CStr {
    if text.is_null() {
        return c"";
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }
}

/// Copies from `source` to `target` the slots that `hooks` fills, and touches no other: the tables
/// of different engines end in different places.
///
/// # Safety
/// `T` is a table of function pointers, and `target` is writable at each slot that `hooks` fills.
pub unsafe fn copy_slots<T>(hooks: &T, source: &T, target: *mut T) {
    type Slot = Option<unsafe extern "C" fn()>;
    let [hooks, source] = [hooks, source].map(|table| (&raw const *table).cast::<Slot>());
    for index in 0..size_of::<T>() / size_of::<Slot>() {
        // SAFETY: the caller's promise.
        unsafe {
            if hooks.add(index).read().is_some() {
                target
                    .cast::<Slot>()
                    .add(index)
                    .write(source.add(index).read());
            }
        }
    }
}

/// Looks through memory for a table that is like `model` in the slots that `hooks` fills.
///
/// # Safety
/// `T` is a table of function pointers, and the memory is readable.
pub unsafe fn find_table<T>(hooks: &T, model: &T, memory: Range<usize>) -> Option<*mut T> {
    const SLOT: usize = size_of::<usize>();
    // SAFETY: the caller's promise. Another thread may be writing to memory that is no table.
    let read = |table: usize, slot: usize| unsafe {
        ptr::with_exposed_provenance::<usize>(table + slot * SLOT).read_volatile()
    };
    let [hooks, model] = [hooks, model].map(|table| (&raw const *table).expose_provenance());
    let slots = (0..size_of::<T>() / SLOT).filter(|&slot| read(hooks, slot) != 0);
    let (first, last) = (slots.clone().next()?, slots.clone().next_back()?);
    if slots.clone().any(|slot| read(model, slot) == 0) {
        return None;
    }
    let starts = memory.start.next_multiple_of(SLOT)..=memory.end.checked_sub((last + 1) * SLOT)?;
    let is_alike = |table, slot| read(table, slot) == read(model, slot);
    (starts.step_by(SLOT))
        .find(|&table| is_alike(table, first) && slots.clone().all(|slot| is_alike(table, slot)))
        .map(ptr::with_exposed_provenance_mut)
}
