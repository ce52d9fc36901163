//! The pool behind `string_t`, and the short-lived strings that the engine hands out.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};

use racc_ffi::{MAX_CLIENTS, string_t};

const POOL_BYTES: usize = 1 << 20;
const NAME_BYTES: usize = 32;
/// How many lent strings stay valid. The engines reuse this many buffers.
const LENT: usize = 4;

/// The base is at the top of the pool, so every offset is negative, as it may be on 64-bit Xash.
/// Two pools take turns, so the base moves with each map.
pub struct Strings {
    pools: [Box<[Cell<u8>]>; 2],
    current: Cell<usize>,
    used: Cell<usize>,
    known: RefCell<BTreeMap<CString, string_t>>,
    lent: RefCell<[Vec<u8>; LENT]>,
    next_lent: Cell<usize>,
}

impl Strings {
    pub fn new() -> Self {
        let pool = || vec![Cell::new(0); POOL_BYTES + 1].into();
        Self {
            pools: [pool(), pool()],
            current: Cell::new(0),
            used: Cell::new(MAX_CLIENTS * NAME_BYTES),
            known: RefCell::default(),
            lent: RefCell::default(),
            next_lent: Cell::new(0),
        }
    }

    /// The pool from `depth` bytes below the base.
    fn top(&self, depth: usize) -> &[Cell<u8>] {
        &self.pools[self.current.get()][POOL_BYTES - depth..]
    }

    fn write(&self, depth: usize, text: &[u8]) -> string_t {
        let terminated = text.iter().chain(&[0]);
        self.top(depth)
            .iter()
            .zip(terminated)
            .for_each(|(cell, &byte)| cell.set(byte));
        -(depth as string_t)
    }

    /// Spoils the old map's strings.
    pub fn renew(&self) {
        let old = self.top(self.used.replace(MAX_CLIENTS * NAME_BYTES));
        old.iter()
            .filter(|byte| byte.get() != 0)
            .for_each(|byte| byte.set(b'?'));
        self.current.set(self.current.get() ^ 1);
        self.known.take();
    }

    pub fn used(&self) -> usize {
        self.used.get()
    }

    /// `None` if the pool is full.
    pub fn add(&self, text: &CStr) -> Option<string_t> {
        if let Some(&known) = self.known.borrow().get(text) {
            return Some(known);
        }
        let depth =
            Some(self.used() + text.count_bytes() + 1).filter(|&depth| depth <= POOL_BYTES)?;
        self.used.set(depth);
        let string = self.write(depth, text.to_bytes());
        self.known.borrow_mut().insert(text.into(), string);
        Some(string)
    }

    /// A player's name has a buffer of its own, which changes in place.
    pub fn set_name(&self, player: usize, name: &str) -> string_t {
        self.write(
            player * NAME_BYTES,
            &name.as_bytes()[..name.floor_char_boundary(NAME_BYTES - 1)],
        )
    }

    pub fn raw(&self, string: string_t) -> *const c_char {
        let start = self.pools[self.current.get()].as_ptr().cast::<c_char>();
        start
            .wrapping_add(POOL_BYTES)
            .wrapping_offset(string as isize)
    }

    /// On 32 bits, a library may make a string out of any pointer.
    pub fn is_valid(&self, string: string_t) -> bool {
        cfg!(target_pointer_width = "32") || (-(self.used() as string_t)..=0).contains(&string)
    }

    pub fn get(&self, string: string_t) -> CString {
        if !self.is_valid(string) {
            return CString::default();
        }
        // SAFETY: it is inside the pool, which ends in a zero, or is a library's own string.
        unsafe { CStr::from_ptr(self.raw(string)) }.into()
    }

    pub fn text(&self, string: string_t) -> String {
        self.get(string).to_string_lossy().into_owned()
    }

    /// A C string that lasts until a few more have been lent.
    pub fn lend(&self, text: impl AsRef<[u8]>) -> *const c_char {
        self.next_lent.update(|next| (next + 1) % LENT);
        let buffer = &mut self.lent.borrow_mut()[self.next_lent.get()];
        buffer.clear();
        buffer.extend(text.as_ref());
        buffer.push(0);
        buffer.as_ptr().cast()
    }
}
