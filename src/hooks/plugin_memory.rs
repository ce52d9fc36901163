//! Finds the data of the other Metamod plugins in this process.

use std::ops::Range;

/// Every plugin exports the first, and only RACC the second.
const PLUGIN: &std::ffi::CStr = c"Meta_Query";
const OURS: &std::ffi::CStr = c"racc_version";

/// The addresses of the writable parts of one library. Any more are left out.
pub type PluginSegments = arrayvec::ArrayVec<Range<usize>, 8>;

pub use system::{each_plugin, generation};

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::{CStr, c_int, c_void};
    use std::{ptr, slice};

    use libc::{PF_W, PT_DYNAMIC, PT_LOAD, dl_iterate_phdr, dl_phdr_info};

    use super::{OURS, PLUGIN, PluginSegments};

    /// The tags, in a library's dynamic section, of the place and the size of its symbols' names.
    const NAMES: usize = 5;
    const NAMES_SIZE: usize = 10;

    /// No library is unloaded meanwhile. It stops once `visit` gives false.
    fn each_library<F: FnMut(&dl_phdr_info) -> bool>(mut visit: F) {
        unsafe extern "C" fn step<F: FnMut(&dl_phdr_info) -> bool>(
            library: *mut dl_phdr_info,
            _size: usize,
            visit: *mut c_void,
        ) -> c_int {
            // SAFETY: the loader passes its record, and the closure that it was given.
            (!unsafe { (*visit.cast::<F>())(&*library) }).into()
        }
        // SAFETY: the closure outlasts the call, and does not panic.
        unsafe { dl_iterate_phdr(Some(step::<F>), (&raw mut visit).cast()) };
    }

    /// Changes whenever a library is loaded.
    pub fn generation() -> u64 {
        let mut loads = 0;
        each_library(|library| {
            loads = library.dlpi_adds;
            false
        });
        loads
    }

    pub fn each_plugin(mut visit: impl FnMut(PluginSegments)) {
        each_library(|library| {
            // SAFETY: the loader's record lists the library's segments.
            let segments =
                unsafe { slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into()) };
            let base = library.dlpi_addr as usize;
            let parts = |kind, flags| {
                let wanted = (segments.iter())
                    .filter(move |it| it.p_type == kind && it.p_flags & flags == flags);
                wanted.map(move |it| {
                    let start = base.wrapping_add(it.p_vaddr as usize);
                    start..start + it.p_memsz as usize
                })
            };
            let names = parts(PT_DYNAMIC, 0).next().and_then(|section| {
                let (start, count) = (
                    ptr::with_exposed_provenance(section.start),
                    section.len() / size_of::<[usize; 2]>(),
                );
                // SAFETY: the dynamic section is loaded, and is a list of tags and values.
                let entries: &[[usize; 2]] = unsafe { slice::from_raw_parts(start, count) };
                let value = |tag| Some(entries.iter().find(|it| it[0] == tag)?[1]);
                let (place, size) = (value(NAMES)?, value(NAMES_SIZE)?);
                // Some loaders have added the base, and some have not.
                let is_loaded = |&start: &usize| {
                    parts(PT_LOAD, 0).any(|it| it.contains(&start) && size <= it.end - start)
                };
                let start = [place, base.wrapping_add(place)]
                    .into_iter()
                    .find(is_loaded)?;
                // SAFETY: these bytes lie within a loaded segment.
                Some(unsafe {
                    slice::from_raw_parts(ptr::with_exposed_provenance::<u8>(start), size)
                })
            });
            let has = |name: &CStr| {
                let mut all = names.unwrap_or_default().split(|&byte| byte == 0);
                all.any(|it| it.ends_with(name.to_bytes()))
            };
            if has(PLUGIN) && !has(OURS) {
                visit(
                    parts(PT_LOAD, PF_W)
                        .take(PluginSegments::new().capacity())
                        .collect(),
                );
            }
            true
        });
    }
}

#[cfg(windows)]
mod system {
    use std::{mem, ptr};

    use arrayvec::ArrayVec;
    use racc_base::digest;
    use windows_sys::Win32::Foundation::HMODULE;
    use windows_sys::Win32::System::LibraryLoader::GetProcAddress;
    use windows_sys::Win32::System::Memory::{
        MEMORY_BASIC_INFORMATION, PAGE_READWRITE, PAGE_WRITECOPY, VirtualQuery,
    };
    use windows_sys::Win32::System::ProcessStatus::K32EnumProcessModules;
    use windows_sys::Win32::System::Threading::GetCurrentProcess;

    use super::{OURS, PLUGIN, PluginSegments};

    const MOST_LIBRARIES: usize = 512;

    fn libraries() -> ArrayVec<HMODULE, MOST_LIBRARIES> {
        let (mut all, mut bytes) = ([ptr::null_mut(); MOST_LIBRARIES], 0);
        // SAFETY: the list has room for the size that is passed.
        unsafe {
            K32EnumProcessModules(
                GetCurrentProcess(),
                all.as_mut_ptr(),
                size_of_val(&all) as u32,
                &mut bytes,
            )
        };
        all.into_iter()
            .take(bytes as usize / size_of::<HMODULE>())
            .collect()
    }

    /// Changes with the libraries that are loaded.
    pub fn generation() -> u64 {
        let all = libraries().into_iter();
        all.fold(0, |sum, library| digest(sum, &library.addr().to_le_bytes()))
    }

    /// Plugins are loaded and unloaded by the server's thread alone.
    pub fn each_plugin(mut visit: impl FnMut(PluginSegments)) {
        for library in libraries() {
            let has = |name: &std::ffi::CStr| {
                // SAFETY: a handle that the system checks, and a C string.
                unsafe { GetProcAddress(library, name.as_ptr().cast()) }.is_some()
            };
            if !has(PLUGIN) || has(OURS) {
                continue;
            }
            let (mut parts, mut at) = (PluginSegments::new(), library.expose_provenance());
            // SAFETY: zeros are a valid record, which the system fills in for any address.
            unsafe {
                let mut region: MEMORY_BASIC_INFORMATION = mem::zeroed();
                while VirtualQuery(
                    ptr::without_provenance(at),
                    &mut region,
                    size_of_val(&region),
                ) != 0
                    && region.AllocationBase == library
                {
                    let end = at + region.RegionSize;
                    if [PAGE_READWRITE, PAGE_WRITECOPY].contains(&region.Protect) {
                        // Pages that have been written to make a region of their own.
                        match parts.last_mut().filter(|last| last.end == at) {
                            Some(last) => last.end = end,
                            None => _ = parts.try_push(at..end),
                        }
                    }
                    at = end;
                }
            }
            visit(parts);
        }
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    pub fn generation() -> u64 {
        0
    }

    /// Gives one plugin that cannot be reached, so that none is taken to be.
    pub fn each_plugin(mut visit: impl FnMut(super::PluginSegments)) {
        visit(super::PluginSegments::new());
    }
}
