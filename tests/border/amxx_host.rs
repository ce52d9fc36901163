//! A stand-in for AMX Mod X, with one plugin whose memory the test fills.
//!
//! Its functions take fixed arguments where the real ones are variadic, which comes to the same for numbers and pointers.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use racc_ffi::amxx::*;
use racc_harness::Server;

/// In cells. The plugin's data is the first half, and its stack the last sixteenth.
const MEMORY: usize = 4096;

#[derive(Default)]
pub struct HostState {
    pub natives: Vec<(String, AMX_NATIVE)>,
    /// Each has its name and its number of parameters.
    pub forwards: Vec<(String, usize)>,
    /// The forwards that were run, such as `racc_bot_added 1`, and the lines that were logged.
    pub heard: Vec<String>,
    error: Option<String>,
}

thread_local!(pub static HOST: RefCell<HostState> = RefCell::default());

unsafe fn text(text: *const c_char) -> String {
    // SAFETY: the module passes C strings.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
}

unsafe extern "C" fn add_natives(list: *const AMX_NATIVE_INFO) -> i32 {
    // SAFETY: the list ends with a null entry.
    let all = (0..).map_while(|index| unsafe {
        let entry = *list.add(index);
        entry.func.map(|function| (text(entry.name), function))
    });
    HOST.with_borrow_mut(|host| host.natives = all.collect());
    1
}

unsafe extern "C" fn get_amx_addr(amx: *mut AMX, offset: cell) -> *mut cell {
    // SAFETY: the record is the plugin's.
    unsafe { (*amx).base }
        .wrapping_offset(offset as isize)
        .cast()
}

unsafe extern "C" fn log(format: *const c_char, line: *const c_char) {
    // SAFETY: C strings.
    let [format, line] = unsafe { [text(format), text(line)] };
    HOST.with_borrow_mut(|host| host.heard.push(format.replace("%s", &line)));
}

unsafe extern "C" fn log_error(
    _: *mut AMX,
    error: i32,
    format: *const c_char,
    line: *const c_char,
) {
    // SAFETY: C strings.
    let [format, line] = unsafe { [text(format), text(line)] };
    assert_eq!((error, format.as_str()), (AMX_ERR_NATIVE, "%s"));
    HOST.with_borrow_mut(|host| host.error = Some(line));
}

unsafe extern "C" fn register_forward(name: *const c_char, _: i32, first: i32, second: i32) -> i32 {
    let count = [first, second]
        .iter()
        .take_while(|&&it| it != FP_DONE)
        .count();
    HOST.with_borrow_mut(|host| {
        // SAFETY: a C string.
        host.forwards.push((unsafe { text(name) }, count));
        host.forwards.len() as i32 - 1
    })
}

unsafe extern "C" fn execute_forward(number: i32, bot: cell, goal: *const c_char) -> i32 {
    HOST.with_borrow_mut(|host| {
        let (name, count) = host.forwards[number as usize].clone();
        // SAFETY: a C string.
        let words = [name, bot.to_string(), unsafe { text(goal) }];
        host.heard.push(words[..=count].join(" "));
    });
    0
}

unsafe extern "C" fn request(name: *const c_char) -> *const c_void {
    // SAFETY: a C string.
    match unsafe { text(name) }.as_str() {
        "AddNatives" => add_natives as _,
        "GetAmxAddr" => get_amx_addr as _,
        "Log" => log as _,
        "LogError" => log_error as _,
        "RegisterForward" => register_forward as _,
        "ExecuteForward" => execute_forward as _,
        _ => ptr::null(),
    }
}

pub struct Plugin {
    memory: Vec<cell>,
    used: usize,
}

impl Plugin {
    /// Attaches the module, and loads the plugin.
    pub fn start() -> Plugin {
        let (mut version, mut info) = (AMXX_INTERFACE_VERSION, amxx_module_info_s::ZERO);
        // SAFETY: the calls are those that AMX Mod X makes.
        unsafe {
            assert_eq!(racc_amxx::AMXX_Query(&mut version, &mut info), AMXX_OK);
            assert_eq!(text(info.library), "racc");
            assert_eq!(racc_amxx::AMXX_Attach(Some(request)), AMXX_OK);
        }
        Plugin::load()
    }

    /// As on each map.
    pub fn load() -> Plugin {
        // SAFETY: no arguments.
        unsafe {
            racc_amxx::AMXX_PluginsUnloading();
            HOST.with_borrow_mut(|host| host.forwards.clear());
            racc_amxx::AMXX_PluginsLoaded();
        }
        Plugin {
            memory: vec![0; MEMORY],
            used: 0,
        }
    }

    /// Puts cells in its data, and gives their offset.
    pub fn array(&mut self, cells: &[cell]) -> cell {
        self.memory[self.used..][..cells.len()].copy_from_slice(cells);
        self.used += cells.len();
        4 * (self.used - cells.len()) as cell
    }

    pub fn point(&mut self, at: glam::Vec3) -> cell {
        self.array(&at.to_array().map(|axis| axis.to_bits() as cell))
    }

    pub fn string(&mut self, text: &str) -> cell {
        self.array(&Vec::from_iter(text.bytes().chain([0]).map(cell::from)))
    }

    /// As Pawn lays out `new array[rows][width]`. The rows begin at cell `rows`.
    pub fn table(&mut self, rows: cell, width: cell) -> cell {
        let heads = (0..rows).map(|row| 4 * (rows - row + row * width));
        self.array(&Vec::from_iter(heads.chain((0..rows * width).map(|_| 0))))
    }

    pub fn cells(&self, offset: cell) -> &[cell] {
        &self.memory[offset as usize / 4..]
    }

    /// What a native returns, or the error that it raises.
    pub fn call(
        &mut self,
        server: &Server,
        name: &str,
        parameters: &[cell],
    ) -> Result<cell, String> {
        let native =
            HOST.with_borrow(|host| host.natives.iter().find(|it| it.0 == name).unwrap().1);
        let bytes = 4 * MEMORY as cell;
        let mut amx = AMX {
            base: self.memory.as_mut_ptr().cast(),
            hea: bytes / 2,
            stk: bytes - bytes / 16,
            stp: bytes,
            ..AMX::ZERO
        };
        let parameters = [&[4 * parameters.len() as cell], parameters].concat();
        // SAFETY: the record describes the memory, and the first parameter is the size of the rest.
        let result = server.engine(|_| unsafe { native(&mut amx, parameters.as_ptr()) });
        HOST.with_borrow_mut(|host| host.error.take())
            .map_or(Ok(result), Err)
    }
}

pub fn heard() -> Vec<String> {
    HOST.with_borrow_mut(|host| std::mem::take(&mut host.heard))
}
