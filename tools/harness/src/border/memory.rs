//! Memory that the libraries hold pointers to: records, and tables whose ends are watched.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::{self, NonNull};

use racc_ffi::{globalvars_t, hull_t, meta_globals_t, movevars_t, playermove_t, pmtrace_t};

use super::system::{self, PAGE};

/// A record of the interface.
///
/// # Safety
/// All zeros is a valid value.
pub unsafe trait Record: Copy {}

macro_rules! records {
    ($($record:ty),*) => {$(
        // SAFETY: it has a `ZERO`.
        unsafe impl Record for $record {}
    )*};
}

records!(
    globalvars_t,
    hull_t,
    meta_globals_t,
    movevars_t,
    playermove_t,
    pmtrace_t
);

/// A record at a fixed address, which the libraries read and write between our uses of it.
pub struct Shared<T: Record>(NonNull<T>);

impl<T: Record> Default for Shared<T> {
    fn default() -> Self {
        let layout = Layout::new::<T>();
        // SAFETY: no record is empty.
        let memory = unsafe { alloc::alloc_zeroed(layout) };
        Self(NonNull::new(memory.cast()).unwrap_or_else(|| alloc::handle_alloc_error(layout)))
    }
}

impl<T: Record> Shared<T> {
    pub fn raw(&self) -> *mut T {
        self.0.as_ptr()
    }

    /// `work` must neither call a library nor come back to this record.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: only one thread runs the server, and `work` is the only user while it runs.
        work(unsafe { &mut *self.raw() })
    }
}

impl<T: Record> Drop for Shared<T> {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout.
        unsafe { alloc::dealloc(self.raw().cast(), Layout::new::<T>()) }
    }
}

/// A table for a library to read. It ends where an unreadable page begins.
pub struct Fenced {
    page: *mut u8,
    slots: usize,
}

impl Fenced {
    /// Copies the first `slots` of a table.
    pub fn new<T>(table: &T, slots: usize) -> Self {
        assert!(slots * size_of::<usize>() <= size_of::<T>().min(PAGE));
        let fenced = Self {
            page: system::fenced_page(),
            slots,
        };
        // SAFETY: both the table and the page have that many slots.
        unsafe {
            fenced
                .raw::<usize>()
                .copy_from(ptr::from_ref(table).cast(), slots)
        };
        fenced
    }

    pub fn raw<T>(&self) -> *mut T {
        self.page
            .wrapping_add(PAGE - self.slots * size_of::<usize>())
            .cast()
    }

    pub fn slots(&self) -> &[Cell<usize>] {
        // SAFETY: these are the copied slots, and cells allow the libraries to write to them.
        unsafe { std::slice::from_raw_parts(self.raw(), self.slots) }
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        // SAFETY: it is the page that `new` was given.
        unsafe { system::free_fenced_page(self.page) };
    }
}

/// A table for a library to fill. It starts out null, with a margin that shows an overrun.
pub struct Blank {
    words: Box<[Cell<usize>]>,
    slots: usize,
}

impl Blank {
    const MARGIN: usize = 16;
    const UNTOUCHED: usize = 0xDEAD_BEEF;

    pub fn new(slots: usize) -> Self {
        let word = |index| Cell::new(if index < slots { 0 } else { Self::UNTOUCHED });
        Self {
            words: (0..slots + Self::MARGIN).map(word).collect(),
            slots,
        }
    }

    pub fn raw<T>(&self) -> *mut T {
        self.words.as_ptr().cast_mut().cast()
    }

    pub fn clear(&self) {
        self.words[..self.slots].iter().for_each(|slot| slot.set(0));
    }

    /// `None` if the slot is null or past the end.
    ///
    /// # Safety
    /// `F` is the slot's type of function pointer.
    pub unsafe fn get<F: Copy>(&self, slot: usize) -> Option<F> {
        let address = self.words[..self.slots].get(slot)?.get();
        // SAFETY: the caller's promise.
        (address != 0).then(|| unsafe { std::mem::transmute_copy(&address) })
    }

    pub fn set(&self, slot: usize, address: usize) {
        if slot < self.slots {
            self.words[slot].set(address);
        }
    }

    pub fn check(&self, name: &str) -> Result<(), String> {
        match self.words[self.slots..]
            .iter()
            .all(|word| word.get() == Self::UNTOUCHED)
        {
            true => Ok(()),
            false => Err(format!(
                "{name} has {} slots, and more were written",
                self.slots
            )),
        }
    }
}
