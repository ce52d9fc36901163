//! The functions of other plugins that are told of bots and of the mesh.

use std::ffi::{CString, c_void};
use std::io::Write;
use std::ptr;

use racc_bot::OrderOutcome;
use racc_ffi::api::*;
use racc_games::Slot;
use racc_server::Notice;

use super::{Served, on_main_thread};
use crate::border::MainThread;
use crate::loading::library_path::library_at;

#[derive(Clone, Copy)]
struct Listener {
    function: unsafe extern "C" fn(*const racc_event, *mut c_void),
    context: *mut c_void,
    /// A digest of the path of the library that the function was in.
    library: Option<u64>,
}

/// They outlast an unloading too, for as long as a caller holds the library in memory.
static LISTENERS: MainThread<[Option<Listener>; RACC_MAX_LISTENERS as usize]> =
    MainThread::new([None; RACC_MAX_LISTENERS as usize]);

impl Listener {
    fn new(function: racc_listener, context: *mut c_void) -> Result<Listener, racc_status> {
        let function = function.ok_or(RACC_BAD_ARGUMENT)?;
        let path = library_at(function as *const c_void);
        Ok(Listener {
            function,
            context,
            library: path.map(|path: CString| racc_base::digest(0, path.as_bytes())),
        })
    }

    fn is(self, other: Listener) -> bool {
        ptr::fn_addr_eq(self.function, other.function) && self.context == other.context
    }

    /// A plugin may have been unloaded without a word.
    fn is_loaded(self) -> bool {
        Listener::new(Some(self.function), self.context)
            .is_ok_and(|now| now.library == self.library)
    }
}

fn remove(unwanted: impl Fn(Listener) -> bool) {
    for place in LISTENERS.as_array_of_cells() {
        place.update(|it| it.filter(|&it| !unwanted(it)));
    }
}

fn add(listener: Listener) -> Served {
    remove(|it| it.is(listener) || !it.is_loaded());
    let mut places = LISTENERS.as_array_of_cells().iter();
    places
        .find(|it| it.get().is_none())
        .ok_or(RACC_REFUSED)?
        .set(Some(listener));
    Ok(RACC_OK)
}

entries! {
    pub unsafe extern "C" fn listen(function: racc_listener, context: *mut c_void) -> racc_status {
        on_main_thread(|| add(Listener::new(function, context)?))
    }

    pub unsafe extern "C" fn stop_listening(function: racc_listener, context: *mut c_void) -> racc_status {
        on_main_thread(|| {
            let listener = Listener::new(function, context)?;
            remove(|it| it.is(listener));
            Ok(RACC_OK)
        })
    }
}

pub fn any() -> bool {
    LISTENERS
        .as_array_of_cells()
        .iter()
        .any(|it| it.get().is_some())
}

/// Not under the server's lock, since a listener calls the API.
pub fn tell(notices: &[Notice]) {
    if !notices.is_empty() {
        remove(|it| !it.is_loaded());
    }
    for &notice in notices {
        let (kind, Slot(bot), name) = match notice {
            Notice::MeshReady => (RACC_EVENT_MESH_READY, Slot(0), ""),
            Notice::BotAdded(bot) => (RACC_EVENT_BOT_ADDED, bot, ""),
            Notice::BotRemoved(bot) => (RACC_EVENT_BOT_REMOVED, bot, ""),
            Notice::GoalChanged(bot, goal) => (RACC_EVENT_GOAL_CHANGED, bot, goal),
            Notice::OrderEnded(bot, OrderOutcome::Reached) => (RACC_EVENT_GOAL_REACHED, bot, ""),
            Notice::OrderEnded(bot, OrderOutcome::Unreachable) => {
                (RACC_EVENT_GOAL_UNREACHABLE, bot, "")
            }
        };
        let mut goal = [0; 32];
        _ = write!(&mut goal[..31], "{name}");
        let event = racc_event {
            kind,
            bot: bot.into(),
            goal: goal.as_ptr().cast(),
        };
        // Each is read as its turn comes, since the one before may have removed it.
        for listener in LISTENERS
            .as_array_of_cells()
            .iter()
            .filter_map(|it| it.get())
        {
            // SAFETY: the function has the header's type, and its library is loaded.
            unsafe { (listener.function)(&event, listener.context) };
        }
    }
}
