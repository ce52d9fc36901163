//! The engine's functions as they were before any hook, behind safe calls.

use std::ffi::{CStr, CString, c_char};
use std::path::{self, PathBuf};
use std::ptr::{self, NonNull};

use racc_base::limits::{InputLimit, stays_inside};
use racc_ffi::{ENGINE_SLOTS_LEAST, cvar_t, enginefuncs_t, globalvars_t, string_t};

use crate::border::{MainThread, c_text};

/// Only the slots that every engine has are filled.
pub static TABLE: MainThread<enginefuncs_t> = MainThread::new(enginefuncs_t::ZERO);
static GLOBALS: MainThread<*mut globalvars_t> = MainThread::new(ptr::null_mut());

/// Calls the engine, in an unsafe block. A null slot does nothing, and gives zero.
macro_rules! engine {
    ($slot:ident($($argument:expr),* $(,)?)) => {
        match (*$crate::engine::TABLE.as_ptr()).$slot {
            Some(function) => function($($argument),*),
            None => Default::default(),
        }
    };
}

/// # Safety
/// Both are the engine's, and stay valid while the library is loaded.
pub unsafe fn adopt(table: *const enginefuncs_t, globals: *mut globalvars_t) {
    GLOBALS.set(globals);
    let own = TABLE.as_ptr().cast::<*const ()>();
    // SAFETY: both tables are arrays of pointers, at least this long.
    unsafe { own.copy_from_nonoverlapping(table.cast(), ENGINE_SLOTS_LEAST) };
}

/// Says which abilities are off because the engine lacks a function. False if bots cannot play.
pub fn check_slots() -> bool {
    fn have(loss: &str, slots: &[(&str, bool)]) -> bool {
        let missing = slots.iter().filter(|(_, present)| !present);
        missing
            .inspect(|(slot, _)| log::warn!("this engine has no {slot}, so {loss}"))
            .count()
            == 0
    }
    let table = TABLE.get();
    macro_rules! have {
        ($loss:literal: $($slot:ident),*) => {
            have($loss, &[$((stringify!($slot), table.$slot.is_some())),*])
        };
    }
    have!("there is no `racc` command": pfnAddServerCommand, pfnCmd_Args);
    have!("maps cannot be read": pfnLoadFileForMe);
    have!("bots keep the default model and team": pfnGetInfoKeyBuffer, pfnSetClientKeyValue);
    have!("bots assume the default gravity and speed, and settings have no variables":
        pfnCVarGetPointer);
    have!("replies do not reach players' consoles": pfnClientPrintf);
    have!("racc.cfg is looked for in the working folder": pfnGetGameDir);
    have!("there can be no bots": pfnCreateFakeClient, pfnRunPlayerMove, pfnTraceLine,
        pfnFreeEntPrivateData, pfnGetPlayerUserId, pfnPEntityOfEntOffset, pfnServerCommand,
        pfnSzFromIndex)
}

fn globals<R>(read: impl FnOnce(&globalvars_t) -> R) -> R {
    // SAFETY: `adopt`'s promise. The engine does not run while `read` does.
    read(unsafe { GLOBALS.get().as_ref() }.unwrap_or(&globalvars_t::ZERO))
}

pub fn time() -> f64 {
    globals(|globals| globals.time.into())
}

pub fn frame_seconds() -> f64 {
    globals(|globals| globals.frametime.into())
}

/// Puts the engine's clock back after `work`, since each bot's move overwrites it.
pub fn keeping_time(work: impl FnOnce()) {
    let (time, frametime) = globals(|globals| (globals.time, globals.frametime));
    work();
    // SAFETY: `adopt`'s promise, and the engine is not running.
    if let Some(globals) = unsafe { GLOBALS.get().as_mut() } {
        (globals.time, globals.frametime) = (time, frametime);
    }
}

pub fn max_clients() -> usize {
    globals(|globals| globals.maxClients.clamp(0, racc_ffi::MAX_CLIENTS as i32) as usize)
}

pub fn max_entities() -> usize {
    globals(|globals| globals.maxEntities.max(0) as usize)
}

pub fn is_deathmatch() -> bool {
    max_clients() > 1 && globals(|globals| globals.deathmatch != 0.0)
}

/// An engine that cannot tell is taken to be, so that no player is mistaken for its host.
pub fn is_dedicated() -> bool {
    // SAFETY: no arguments.
    (TABLE.get().pfnIsDedicatedServer).is_none_or(|ask| unsafe { ask() } != 0)
}

/// The text is only borrowed, since the engine may reuse its memory.
pub fn with_string<R>(string: string_t, read: impl FnOnce(&CStr) -> R) -> R {
    // SAFETY: the offset comes from the engine or the game, and the text outlasts `read`.
    read(unsafe { c_text(engine!(pfnSzFromIndex(string))) })
}

pub fn map_name() -> CString {
    with_string(globals(|globals| globals.mapname), CStr::to_owned)
}

pub fn game_folder() -> PathBuf {
    let mut buffer = [0u8; 4096];
    // SAFETY: the buffer holds any path.
    unsafe { engine!(pfnGetGameDir(buffer.as_mut_ptr().cast::<c_char>())) };
    let name = CStr::from_bytes_until_nul(&buffer).unwrap_or_default();
    let folder = PathBuf::from(".").join(game_path(name));
    path::absolute(&folder).unwrap_or(folder)
}

/// On Windows an old engine gives the whole path, in the system's code page. Its last part is enough
/// then, since the engine runs in the folder above.
fn game_path(text: &CStr) -> PathBuf {
    let whole = path(text);
    match whole.file_name() {
        Some(name) if cfg!(windows) && text.to_str().is_err() => name.into(),
        _ => whole,
    }
}

pub fn path(text: &CStr) -> PathBuf {
    #[cfg(unix)]
    let text = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(text.to_bytes());
    #[cfg(not(unix))]
    let text = text.to_string_lossy().into_owned();
    text.into()
}

/// Reads a file through the engine's search paths and archives. Of a file that is past every limit,
/// just enough is kept for its reader to refuse it.
pub fn load_file(path: &CStr) -> Option<Vec<u8>> {
    if !stays_inside(&path.to_string_lossy()) {
        return None;
    }
    let mut length = 0;
    // SAFETY: the engine returns null or `length` bytes, which are ours until they are freed.
    unsafe {
        let content = NonNull::new(engine!(pfnLoadFileForMe(path.as_ptr(), &mut length)))?;
        let length = (length.max(0) as usize).min(InputLimit::MAP.largest + 1);
        let bytes = NonNull::slice_from_raw_parts(content, length);
        let copy = bytes.as_ref().to_vec();
        engine!(pfnFreeFile(content.as_ptr().cast()));
        Some(copy)
    }
}

/// Prints to the console, or to whoever sent the running command by rcon.
pub fn print(text: &str) {
    /// The engines format into buffers of 1024 bytes and more.
    const LONGEST_LINE: usize = 900;
    for line in text.lines() {
        let line = line[..line.floor_char_boundary(LONGEST_LINE)].replace(char::is_control, " ");
        let line = CString::new(format!("[RACC] {line}\n")).unwrap_or_default();
        // SAFETY: a C string, which this function does not take as a format.
        unsafe { engine!(pfnServerPrint(line.as_ptr())) };
    }
}

/// The first word of the running console command, in lower case.
pub fn command_verb() -> String {
    // SAFETY: null or a C string, copied at once.
    unsafe { c_text(engine!(pfnCmd_Argv(0))) }
        .to_string_lossy()
        .to_ascii_lowercase()
}

/// What follows the first word of the running console command.
pub fn command_line() -> String {
    // SAFETY: null or a C string, copied at once.
    unsafe { c_text(engine!(pfnCmd_Args())) }
        .to_string_lossy()
        .into()
}

/// Queues the kick. A user id is never given out again, so it cannot hit a later arrival.
pub fn kick(user_id: i32) {
    let command = CString::new(format!("kick #{user_id}\n")).unwrap_or_default();
    // SAFETY: a C string.
    unsafe { engine!(pfnServerCommand(command.as_ptr())) };
}

/// One of the engine's or the game's variables, which last as long as the game is loaded.
#[derive(Clone, Copy)]
pub struct Cvar(NonNull<cvar_t>);

// SAFETY: the host, which alone can name the type, runs on the main thread.
unsafe impl Send for Cvar {}

impl Cvar {
    pub fn find(name: &CStr) -> Option<Cvar> {
        // SAFETY: a C string.
        NonNull::new(unsafe { engine!(pfnCVarGetPointer(name.as_ptr())) }).map(Cvar)
    }

    /// Metamod keeps the variables of a plugin that it unloads, so this one may be there already.
    pub fn register(
        name: &'static CStr,
        flags: i32,
        home: &'static MainThread<cvar_t>,
    ) -> Option<Cvar> {
        if Cvar::find(name).is_none() {
            home.set(cvar_t {
                name: name.as_ptr(),
                string: c"".as_ptr(),
                flags,
                ..cvar_t::ZERO
            });
            // SAFETY: a variable in static storage, which the engine does not hold yet.
            unsafe { engine!(pfnCVarRegister(home.as_ptr())) };
        }
        Cvar::find(name)
    }

    pub fn set(name: &CStr, value: &CStr) {
        // SAFETY: C strings.
        unsafe { engine!(pfnCVarSetString(name.as_ptr(), value.as_ptr())) };
    }

    pub fn with_text<R>(self, read: impl FnOnce(&CStr) -> R) -> R {
        // SAFETY: the variable outlasts us, and its text lasts until it is next set.
        read(unsafe { c_text(self.0.as_ref().string) })
    }

    pub fn value(self) -> f32 {
        // SAFETY: the variable outlasts us.
        unsafe { self.0.as_ref().value }
    }
}
