//! The C API's arguments, checked: points, texts, and places for answers.

use std::ffi::c_char;
use std::ptr::NonNull;

use glam::Vec3;
use racc_ffi::api::*;

use super::Served;
use crate::border::c_text;

/// No engine can place anything this far from the origin.
const FARTHEST: f32 = 1e6;

/// `None` for null, and for an empty one.
///
/// # Safety
/// `text` is null, or a C string that lasts for `'a`.
pub unsafe fn optional_text<'a>(text: *const c_char) -> Result<Option<&'a str>, racc_status> {
    // SAFETY: the caller's promise.
    let text = unsafe { c_text(text) }
        .to_str()
        .or(Err(RACC_BAD_ARGUMENT))?;
    Ok(Some(text).filter(|it| !it.is_empty()))
}

/// # Safety
/// `at` is null or three floats.
pub unsafe fn point(at: *const f32) -> Result<Vec3, racc_status> {
    // SAFETY: the caller's promise.
    let at =
        (!at.is_null()).then(|| Vec3::from(unsafe { at.cast::<racc_point>().read_unaligned() }));
    at.filter(|at| at.abs().cmple(Vec3::splat(FARTHEST)).all())
        .ok_or(RACC_BAD_ARGUMENT)
}

/// A place for one answer.
pub struct Out<T>(NonNull<T>);

impl<T> Out<T> {
    /// # Safety
    /// `place` is null, or can be written for as long as the result lasts.
    pub unsafe fn new(place: *mut T) -> Result<Out<T>, racc_status> {
        NonNull::new(place).map(Out).ok_or(RACC_BAD_ARGUMENT)
    }

    pub fn put(self, value: T) -> Served {
        // SAFETY: `new`'s promise.
        unsafe { self.0.write_unaligned(value) };
        Ok(RACC_OK)
    }
}

/// A place for a list.
pub struct List<T> {
    first: *mut T,
    capacity: usize,
    count: Out<u32>,
}

impl<T> List<T> {
    /// # Safety
    /// Each pointer is null, or can be written for as long as the result lasts: `first` for
    /// `capacity` entries.
    pub unsafe fn new(
        first: *mut T,
        capacity: u32,
        count: *mut u32,
    ) -> Result<List<T>, racc_status> {
        if first.is_null() && capacity > 0 {
            return Err(RACC_BAD_ARGUMENT);
        }
        // SAFETY: the caller's promise.
        let count = unsafe { Out::new(count) }?;
        Ok(List {
            first,
            capacity: capacity as usize,
            count,
        })
    }

    pub fn fill(self, items: impl IntoIterator<Item = T>) -> Served {
        let mut count = 0;
        for item in items {
            if count < self.capacity {
                // SAFETY: `new`'s promise.
                unsafe { self.first.add(count).write_unaligned(item) };
            }
            count += 1;
        }
        self.count.put(count as u32)?;
        Ok(if count > self.capacity {
            RACC_TRUNCATED
        } else {
            RACC_OK
        })
    }
}

impl List<c_char> {
    /// It ends with a zero even if it is cut, and is cut between letters.
    pub fn fill_with_text(self, text: &str) -> Served {
        let end = text.floor_char_boundary(self.capacity.saturating_sub(1));
        let bytes = text.bytes().chain([0]).enumerate();
        self.fill(bytes.map(|(index, byte)| if index < end { byte as c_char } else { 0 }))
    }
}
