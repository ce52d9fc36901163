//! LLVM's profiler for Windows, where Rust has none. `cargo xtask` links it into the library that
//! counts what it runs, and into nothing that is shipped.
#![cfg(windows)]
// That library has a standard library of its own.
#![no_std]

use core::ffi::{c_char, c_int, c_void};

use minicov::{CoverageWriteError, CoverageWriter};

unsafe extern "C" {
    safe fn abort() -> !;
    fn getenv(name: *const c_char) -> *const c_char;
    fn fopen(path: *const c_char, mode: *const c_char) -> *mut c_void;
    fn fwrite(bytes: *const u8, size: usize, count: usize, file: *mut c_void) -> usize;
    fn fclose(file: *mut c_void) -> c_int;
}

/// Run as the library is unloaded. The linker is asked for it by name.
#[unsafe(no_mangle)]
#[unsafe(link_section = ".dtors")]
static RACC_WRITE_COUNTS: extern "C" fn() = write_counts;

struct OpenFile(*mut c_void);

impl CoverageWriter for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> Result<(), CoverageWriteError> {
        // SAFETY: the file is open, and the length is that of the bytes.
        let written = unsafe { fwrite(bytes.as_ptr(), 1, bytes.len(), self.0) };
        (written == bytes.len())
            .then_some(())
            .ok_or(CoverageWriteError)
    }
}

/// Counts that follow each other in one file are read as their sum.
extern "C" fn write_counts() {
    // SAFETY: the texts end with a zero, each result is checked, and no other thread of the library
    // is left to count.
    unsafe {
        let path = getenv(c"LLVM_PROFILE_FILE".as_ptr());
        if path.is_null() {
            abort();
        }
        let file = fopen(path, c"ab".as_ptr());
        if file.is_null()
            || minicov::capture_coverage(&mut OpenFile(file)).is_err()
            || fclose(file) != 0
        {
            abort();
        }
    }
}

#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
