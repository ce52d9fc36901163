//! What a module sees of AMX Mod X. It is the same from 1.8.2 on.

use core::ffi::{c_char, c_void};

/// A word of a Pawn program: a number, the bits of a float, or an offset in the program's data.
pub type cell = i32;

pub const AMXX_INTERFACE_VERSION: i32 = 4;
pub const AMXX_OK: i32 = 0;
pub const AMXX_IFVERS: i32 = 1;
pub const AMXX_PARAM: i32 = 2;
pub const AMXX_FUNC_NOT_PRESENT: i32 = 3;

/// The run time error that a native raises.
pub const AMX_ERR_NATIVE: i32 = 10;
/// A forward whose results are ignored.
pub const ET_IGNORE: i32 = 0;
/// The types of a forward's parameters, and the end of their list.
pub const FP_CELL: i32 = 0;
pub const FP_STRING: i32 = 2;
pub const FP_DONE: i32 = -1;

records! {
    /// The start of a running Pawn program's record. Its data lies below `hea`, and from `stk` up to `stp`.
    struct AMX {
        base: *mut u8,
        data: *mut u8,
        callback: *mut c_void,
        debug: *mut c_void,
        cip: cell,
        frm: cell,
        hea: cell,
        hlw: cell,
        stk: cell,
        stp: cell,
    }

    /// A list of them ends with a null name.
    struct AMX_NATIVE_INFO {
        name: *const c_char,
        func: Option<AMX_NATIVE>,
    }

    struct amxx_module_info_s {
        name: *const c_char,
        author: *const c_char,
        version: *const c_char,
        /// Whether it is unloaded at each map's end.
        reload: i32,
        logtag: *const c_char,
        /// What `#pragma reqlib` asks for.
        library: *const c_char,
        libclass: *const c_char,
    }
}

/// The first parameter is the size of the others, in bytes.
pub type AMX_NATIVE = unsafe extern "C" fn(amx: *mut AMX, parameters: *const cell) -> cell;

/// Gives one of the functions below by its name, or null.
pub type RequestFunctionFn = unsafe extern "C" fn(name: *const c_char) -> *const c_void;
pub type AddNativesFn = unsafe extern "C" fn(natives: *const AMX_NATIVE_INFO) -> i32;
/// It checks nothing.
pub type GetAmxAddrFn = unsafe extern "C" fn(amx: *mut AMX, offset: cell) -> *mut cell;
pub type LogFn = unsafe extern "C" fn(format: *const c_char, ...);
pub type LogErrorFn = unsafe extern "C" fn(amx: *mut AMX, error: i32, format: *const c_char, ...);
pub type RegisterForwardFn = unsafe extern "C" fn(name: *const c_char, kind: i32, ...) -> i32;
pub type ExecuteForwardFn = unsafe extern "C" fn(forward: i32, ...) -> i32;
