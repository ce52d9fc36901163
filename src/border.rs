//! What the whole border needs of C: statics that hold its pointers, its strings and its tables.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::ops::{Deref, Range};
use std::ptr;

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
