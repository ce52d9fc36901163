//! One call of a native: its parameters, and the caller's memory, with every access checked.

use std::ffi::CString;
use std::{ptr, slice};

use racc_ffi::amxx::{AMX, cell};
use racc_ffi::api::{racc_activity, racc_area_info, racc_kills, racc_point, racc_spot};

use crate::host::Host;

const CELL: usize = size_of::<cell>();
/// In bytes. A name has 31.
const LONGEST_TEXT: usize = 255;

/// The error is the plugin's mistake, in words for the log.
pub type Checked<T> = Result<T, String>;

/// A value that Pawn holds as so many cells in a row.
///
/// # Safety
/// It consists of 32-bit numbers alone.
pub unsafe trait Cells: Copy + Default {}

macro_rules! cells {
    ($($kind:ty),*) => {$(
        // SAFETY: see its declaration.
        unsafe impl Cells for $kind {}
    )*};
}
cells!(
    i32,
    u32,
    racc_point,
    racc_area_info,
    racc_spot,
    racc_kills,
    racc_activity
);

pub struct Call<'a> {
    host: &'a Host,
    amx: *mut AMX,
    parameters: &'a [cell],
}

impl<'a> Call<'a> {
    /// # Safety
    /// The two pointers are those that a native has been given.
    pub unsafe fn new(host: &'a Host, amx: *mut AMX, parameters: *const cell) -> Call<'a> {
        // SAFETY: the caller's promise. The first cell is the size of those that follow.
        let parameters = unsafe {
            slice::from_raw_parts(parameters.add(1), (*parameters).max(0) as usize / CELL)
        };
        Call {
            host,
            amx,
            parameters,
        }
    }

    /// A parameter that is passed by value. They count from 0.
    pub fn number(&self, index: usize) -> Checked<cell> {
        let parameter = self.parameters.get(index).copied();
        parameter.ok_or_else(|| {
            "a parameter is missing: compile the plugin with this module's racc.inc".into()
        })
    }

    pub fn size(&self, index: usize) -> Checked<usize> {
        let size = self.number(index)?;
        usize::try_from(size).map_err(|_| format!("the size {size} is negative"))
    }

    /// The place of so many cells, if all are in the program's data, its heap or its stack.
    fn memory(&self, offset: cell, cells: usize) -> Checked<*mut cell> {
        // SAFETY: `new`'s promise.
        let AMX { hea, stk, stp, .. } = unsafe { self.amx.read_unaligned() };
        let end = i64::from(offset) + cells as i64 * CELL as i64;
        let is_within = |start: cell, limit: cell| start <= offset && end <= limit.into();
        if !is_within(0, hea) && !is_within(stk, stp) {
            return Err(format!(
                "an array does not have the {cells} cells that it should"
            ));
        }
        // SAFETY: `new`'s promise, and the offset is within the program.
        Ok(unsafe { (self.host.get_amx_addr)(self.amx, offset) })
    }

    fn read_at<T: Cells>(&self, offset: cell) -> Checked<T> {
        let place = self.memory(offset, size_of::<T>() / CELL)?;
        // SAFETY: there is room for a `T`, and any bits are one.
        Ok(unsafe { place.cast::<T>().read_unaligned() })
    }

    fn write_at<T: Cells>(&self, offset: cell, values: &[T]) -> Checked<()> {
        let place = self.memory(offset, size_of_val(values) / CELL)?;
        // SAFETY: there is room for them, and they are not in the program's memory.
        unsafe {
            ptr::copy_nonoverlapping(
                values.as_ptr().cast::<u8>(),
                place.cast(),
                size_of_val(values),
            )
        };
        Ok(())
    }

    pub fn point(&self, index: usize) -> Checked<racc_point> {
        self.read_at(self.number(index)?)
    }

    /// Pawn has a cell for each byte.
    pub fn text(&self, index: usize) -> Checked<CString> {
        let (start, mut bytes) = (self.number(index)?, Vec::new());
        while bytes.len() <= LONGEST_TEXT {
            match self.read_at::<cell>(start.saturating_add((bytes.len() * CELL) as cell))? as u8 {
                0 => return Ok(CString::new(bytes).unwrap_or_default()),
                byte => bytes.push(byte),
            }
        }
        Err(format!("a string is longer than {LONGEST_TEXT} bytes"))
    }

    /// To a reference, or to an array of a fixed size.
    pub fn put<T: Cells>(&self, index: usize, value: T) -> Checked<()> {
        self.write_at(self.number(index)?, &[value])
    }

    /// To a buffer whose length, without the final zero, is the next parameter. Returns the text's.
    pub fn put_text(&self, index: usize, text: &[u8]) -> Checked<cell> {
        let room = self.size(index + 1)?;
        self.memory(self.number(index)?, room + 1)?;
        if text.len() > room {
            return Err(format!(
                "the buffer holds {room} bytes, and the text has {}",
                text.len()
            ));
        }
        let cells: Vec<_> = text
            .iter()
            .chain([&0])
            .map(|&byte| cell::from(byte))
            .collect();
        self.write_at(self.number(index)?, &cells)
            .and(Ok(text.len() as cell))
    }

    /// To an array whose size is the next parameter. Returns their number, which is all that a size of 0 asks for.
    pub fn put_list<T: Cells>(&self, index: usize, values: &[T]) -> Checked<cell> {
        let (start, room, count) = (self.number(index)?, self.size(index + 1)?, values.len());
        self.memory(start, room)?;
        match room {
            0 => {}
            _ if count > room => {
                return Err(format!("the array holds {room}, and the list has {count}"));
            }
            _ if size_of::<T>() == CELL => self.write_at(start, values)?,
            // An array of arrays begins with a cell for each, which has the offset from itself to that row.
            _ => (0..).zip(values).try_for_each(|(row, &value)| {
                let head = start + row * CELL as cell;
                let offset = head.saturating_add(self.read_at(head)?);
                match offset >= start + (room * CELL) as cell {
                    true => self.write_at(offset, &[value]),
                    false => Err(format!(
                        "the array does not have the {room} rows that it should"
                    )),
                }
            })?,
        }
        Ok(count as cell)
    }
}
