//! Where this library's file is, so that others in the process can find it.

use std::ffi::CString;

/// As the system's loader knows it.
#[cfg(unix)]
pub fn own_path() -> Option<CString> {
    let mut found = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: the address is only looked up. Success fills the record, whose name is a C string.
    unsafe {
        let is_known = libc::dladdr(own_path as *const _, found.as_mut_ptr()) != 0;
        is_known.then(|| crate::border::c_text(found.assume_init().dli_fname).to_owned())
    }
}

/// In UTF-8.
#[cfg(windows)]
pub fn own_path() -> Option<CString> {
    use std::ffi::c_void;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
        fn GetModuleFileNameW(module: *mut c_void, path: *mut u16, capacity: u32) -> u32;
    }
    /// By an address inside it, and without holding it in memory.
    const FLAGS: u32 = 4 | 2;
    let (mut module, mut path) = (std::ptr::null_mut(), [0; 1024]);
    // SAFETY: the address is only looked up, and the buffer is as long as is said.
    let length = unsafe {
        (GetModuleHandleExW(FLAGS, own_path as *const _, &mut module) != 0)
            .then(|| GetModuleFileNameW(module, path.as_mut_ptr(), path.len() as u32))?
    };
    CString::new(String::from_utf16(path.get(..length as usize)?).ok()?).ok()
}
