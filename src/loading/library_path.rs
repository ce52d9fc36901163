//! Which library in the process an address belongs to.

use std::ffi::{CString, c_void};

/// This library's.
pub fn own_path() -> Option<CString> {
    library_at(own_path as *const _)
}

/// A hold on this library, which stays in memory until that is dropped.
pub fn hold_own() -> Option<libloading::Library> {
    // SAFETY: it is loaded already, so no code runs.
    unsafe { libloading::Library::new(crate::engine::path(&own_path()?)) }.ok()
}

/// Its path, as the system's loader knows it.
#[cfg(unix)]
pub fn library_at(address: *const c_void) -> Option<CString> {
    let mut found = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: the address is only looked up. Success fills the record, whose name is a C string.
    unsafe {
        let is_known = libc::dladdr(address, found.as_mut_ptr()) != 0;
        is_known.then(|| crate::border::c_text(found.assume_init().dli_fname).to_owned())
    }
}

/// Its path, in UTF-8.
#[cfg(windows)]
pub fn library_at(address: *const c_void) -> Option<CString> {
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
        GetModuleFileNameW, GetModuleHandleExW,
    };

    const FLAGS: u32 =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    let (mut module, mut path) = (std::ptr::null_mut(), [0; 1024]);
    // SAFETY: the address is only looked up, and the buffer is as long as is said.
    let length = unsafe {
        (GetModuleHandleExW(FLAGS, address.cast(), &mut module) != 0)
            .then(|| GetModuleFileNameW(module, path.as_mut_ptr(), path.len() as u32))?
    };
    CString::new(String::from_utf16(path.get(..length as usize)?).ok()?).ok()
}
