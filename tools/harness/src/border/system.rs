//! The loader and the pages of memory, on Linux and on Windows.

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

/// A whole number of pages on every processor.
pub const PAGE: usize = 64 * 1024;

#[cfg(unix)]
mod unix {
    use std::mem::MaybeUninit;
    use std::path::Path;
    use std::ptr;

    use libloading::os::unix::{Library, RTLD_LAZY, RTLD_NOW};

    use super::PAGE;

    /// # Safety
    /// The library's start-up code runs.
    pub unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
        // SAFETY: the caller's promise.
        unsafe { Library::open(Some(path), RTLD_NOW) }.map(Into::into)
    }

    pub fn is_loaded(path: &Path) -> bool {
        // SAFETY: with this flag no code is loaded or run.
        unsafe { Library::open(Some(path), RTLD_LAZY | libc::RTLD_NOLOAD) }.is_ok()
    }

    /// The base of the program or library that an address is in. `None` for the heap and the stack.
    pub fn image_of(address: usize) -> Option<usize> {
        let mut found = MaybeUninit::<libc::Dl_info>::uninit();
        // SAFETY: the address is only looked up, and success fills the record.
        unsafe {
            let is_known = libc::dladdr(ptr::without_provenance(address), found.as_mut_ptr()) != 0;
            is_known.then(|| found.assume_init().dli_fbase.addr())
        }
    }

    /// A writable page with an unreadable one after it.
    pub fn fenced_page() -> *mut u8 {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
        // SAFETY: maps two new pages, and opens the first.
        unsafe {
            let pages = libc::mmap(ptr::null_mut(), 2 * PAGE, libc::PROT_NONE, flags, -1, 0);
            assert!(pages != libc::MAP_FAILED, "out of memory");
            assert!(libc::mprotect(pages, PAGE, libc::PROT_READ | libc::PROT_WRITE) == 0);
            pages.cast()
        }
    }

    /// # Safety
    /// It came from [`fenced_page`], and is not used again.
    pub unsafe fn free_fenced_page(page: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { libc::munmap(page.cast(), 2 * PAGE) };
    }
}

/// The same functions as in `unix`.
#[cfg(windows)]
mod windows {
    use std::path::Path;
    use std::ptr;

    use libloading::Library;
    use windows_sys::Win32::System::{LibraryLoader as loader, Memory as memory};

    use super::PAGE;

    pub unsafe fn open(path: &Path) -> Result<Library, libloading::Error> {
        // SAFETY: the caller's promise.
        unsafe { Library::new(path) }
    }

    pub fn is_loaded(path: &Path) -> bool {
        libloading::os::windows::Library::open_already_loaded(path).is_ok()
    }

    pub fn image_of(address: usize) -> Option<usize> {
        let flags = loader::GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS
            | loader::GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
        let mut image = ptr::null_mut();
        // SAFETY: with these flags the address is only looked up.
        let is_known = unsafe {
            loader::GetModuleHandleExW(flags, ptr::without_provenance(address), &mut image)
        };
        (is_known != 0).then(|| image.addr())
    }

    pub fn fenced_page() -> *mut u8 {
        // SAFETY: reserves two new pages, and opens the first.
        unsafe {
            let pages = memory::VirtualAlloc(
                ptr::null(),
                2 * PAGE,
                memory::MEM_RESERVE,
                memory::PAGE_NOACCESS,
            );
            assert!(!pages.is_null(), "out of memory");
            assert!(
                memory::VirtualAlloc(pages, PAGE, memory::MEM_COMMIT, memory::PAGE_READWRITE)
                    == pages
            );
            pages.cast()
        }
    }

    pub unsafe fn free_fenced_page(page: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { memory::VirtualFree(page.cast(), 0, memory::MEM_RELEASE) };
    }
}
