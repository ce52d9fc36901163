//! Finds RACC among the libraries of the process. With no engine to ask for `racc_library`, it goes by the export.

use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use libloading::Library;
use racc_ffi::api::{RACC_API_VERSION, racc_api, racc_get_api_fn};

use crate::forwards;

/// The handle keeps the table in memory, even if Metamod unloads RACC.
static FOUND: Mutex<Option<(Library, &racc_api)>> = Mutex::new(None);

fn found() -> MutexGuard<'static, Option<(Library, &'static racc_api)>> {
    FOUND.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It is looked for until it is found, since `meta load` may bring it at any time.
pub fn api() -> Result<&'static racc_api, &'static str> {
    let mut found = found();
    if let Some((_, api)) = *found {
        return Ok(api);
    }
    let racc = loaded_libraries().find_map(|library| {
        // SAFETY: the export has this type.
        let get_api = *unsafe { library.get::<racc_get_api_fn>(c"racc_get_api") }.ok()?;
        Some((library, get_api))
    });
    let (library, get_api) = racc.ok_or("RACC's library is not loaded: `racc doctor` says why")?;
    // SAFETY: null or a table comes back, which lasts as long as the library.
    let api = unsafe { get_api(RACC_API_VERSION).as_ref() };
    let api =
        api.ok_or("RACC's library is older than its module: run `racc install`, and restart")?;
    // SAFETY: the listener has the header's type, and `let_go` takes it back.
    unsafe { (api.listen)(Some(forwards::pass_on), ptr::null_mut()) };
    *found = Some((library, api));
    Ok(api)
}

pub fn let_go() {
    if let Some((_library, api)) = found().take() {
        // SAFETY: the library is still held.
        unsafe { (api.stop_listening)(Some(forwards::pass_on), ptr::null_mut()) };
    }
}

#[cfg(unix)]
fn loaded_libraries() -> impl Iterator<Item = Library> {
    use std::ffi::{CStr, CString, c_int, c_void};

    use libloading::os::unix;

    unsafe extern "C" fn note(
        library: *mut libc::dl_phdr_info,
        _: usize,
        paths: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes its record, whose name is a C string, and the list that it was given.
        unsafe {
            (*paths.cast::<Vec<CString>>()).push(CStr::from_ptr((*library).dlpi_name).into())
        };
        0
    }
    let mut paths = Vec::<CString>::new();
    // SAFETY: the list outlasts the call.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut paths).cast()) };
    paths.into_iter().filter_map(|path| {
        let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path.as_bytes());
        // SAFETY: it is loaded already, so no code runs.
        let library =
            unsafe { unix::Library::open(Some(path), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        library.ok().map(Library::from)
    })
}

#[cfg(windows)]
fn loaded_libraries() -> impl Iterator<Item = Library> {
    use libloading::os::windows;
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GetModuleHandleExW,
    };
    use windows_sys::Win32::System::ProcessStatus::K32EnumProcessModules;
    use windows_sys::Win32::System::Threading::GetCurrentProcess;

    let (mut all, mut bytes) = ([ptr::null_mut(); 512], 0);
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
        .take(bytes as usize / size_of::<usize>())
        .filter_map(|start| {
            let mut handle = ptr::null_mut();
            // SAFETY: the address is only looked up. The handle is counted, and the library gives it back.
            unsafe {
                (GetModuleHandleExW(
                    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                    start.cast(),
                    &mut handle,
                ) != 0)
                    .then(|| windows::Library::from_raw(handle as _).into())
            }
        })
}
