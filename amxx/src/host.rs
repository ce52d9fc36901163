//! The functions of AMX Mod X that the module uses.

use std::ffi::{CStr, CString, c_void};
use std::mem;
use std::sync::OnceLock;

use racc_ffi::amxx::*;

pub struct Host {
    add_natives: AddNativesFn,
    pub get_amx_addr: GetAmxAddrFn,
    log: LogFn,
    log_error: LogErrorFn,
    pub register_forward: RegisterForwardFn,
    pub execute_forward: ExecuteForwardFn,
}

/// AMX Mod X unloads its modules before it goes itself.
static HOST: OnceLock<Host> = OnceLock::new();

impl Host {
    /// `None` if a function is missing.
    ///
    /// # Safety
    /// `request` is AMX Mod X's.
    pub unsafe fn attach(request: RequestFunctionFn) -> Option<&'static Host> {
        unsafe fn find<F>(request: RequestFunctionFn, name: &CStr) -> Option<F> {
            // SAFETY: the function of that name has the type `F`, and null is `None`.
            unsafe { mem::transmute_copy::<*const c_void, Option<F>>(&request(name.as_ptr())) }
        }
        // SAFETY: the caller's promise, and each field has the type that goes with its name.
        let host = unsafe {
            Host {
                add_natives: find(request, c"AddNatives")?,
                get_amx_addr: find(request, c"GetAmxAddr")?,
                log: find(request, c"Log")?,
                log_error: find(request, c"LogError")?,
                register_forward: find(request, c"RegisterForward")?,
                execute_forward: find(request, c"ExecuteForward")?,
            }
        };
        Some(HOST.get_or_init(|| host))
    }

    pub fn get() -> Option<&'static Host> {
        HOST.get()
    }

    pub fn add_natives(&self, natives: &'static [AMX_NATIVE_INFO]) {
        // SAFETY: the list ends with a null name, and lasts as long as the module.
        unsafe { (self.add_natives)(natives.as_ptr()) };
    }

    pub fn log(&self, text: &str) {
        let text = CString::new(text).unwrap_or_default();
        // SAFETY: the format takes one C string.
        unsafe { (self.log)(c"%s".as_ptr(), text.as_ptr()) };
    }

    /// Logs the text, and ends the plugin's running function once the native returns.
    ///
    /// # Safety
    /// `amx` is the program that has called the native.
    pub unsafe fn raise(&self, amx: *mut AMX, text: &str) {
        let text = CString::new(text).unwrap_or_default();
        // SAFETY: the caller's promise, and the format takes one C string.
        unsafe { (self.log_error)(amx, AMX_ERR_NATIVE, c"%s".as_ptr(), text.as_ptr()) };
    }
}
