//! The engine's state, and the services that belong to no larger part.
//!
//! Any call into a library may come back in, so all state sits in cells, and no cell stays borrowed
//! across such a call.

mod clients;
mod clock;
mod console;
mod disguise;
mod entities;
mod folder;
pub mod info;
mod level;
mod messages;
mod resources;
mod search;

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::rc::Rc;

use racc_ffi::{at_logged, globalvars_t, string_t};
use rand::RngExt;
use rand_pcg::Pcg32;

pub use self::clients::{Client, Script};
pub use self::folder::Folder;
pub use self::resources::Resource;
use crate::border::{Edicts, EngineCvars, FakeMetamod, LoadedGame, Shared, Strings};
use crate::bsp::BspMap;
use crate::physics::{Links, Movement};
use crate::{Fault, LogEntry, LoggedCall, Setup};

/// What 64-bit Xash has room for once a map is running, before it overwrites live strings.
const STRING_BYTES_IN_PLAY: usize = 128 << 10;

pub struct FakeEngine {
    /// First, so that the libraries are unloaded before anything that they point to is freed.
    pub game: LoadedGame,
    pub metamod: FakeMetamod,
    pub setup: Setup,
    pub folder: Folder,
    pub globals: Shared<globalvars_t>,
    pub edicts: Edicts,
    pub strings: Strings,
    pub cvars: EngineCvars,
    pub clock: clock::EngineClock,
    pub console: console::Console,
    pub disguise: disguise::Disguise,
    pub messages: messages::Messages,
    pub sets: search::Sets,
    pub links: Links,
    pub movement: Movement,
    pub log: RefCell<Vec<LogEntry>>,
    /// The first fault that nobody has been told of.
    pub fault: RefCell<Option<Fault>>,
    map: RefCell<Rc<BspMap>>,
    level: level::EngineLevel,
    resources: resources::Resources,
    clients: Vec<Client>,
    last_user_id: Cell<i32>,
    server_info: info::Info,
    private_data: entities::PrivateData,
    chance: RefCell<Pcg32>,
}

impl FakeEngine {
    pub fn new(setup: Setup, folder: Folder, map: Rc<BspMap>) -> Self {
        let cvars = EngineCvars::new();
        Self {
            game: LoadedGame::new(&setup),
            metamod: FakeMetamod::new(&setup),
            folder,
            globals: Shared::default(),
            edicts: Edicts::new(900 + 15 * (setup.slots - 1)),
            strings: Strings::new(),
            clock: clock::EngineClock::new(&setup),
            console: Default::default(),
            disguise: Default::default(),
            messages: Default::default(),
            sets: Default::default(),
            links: Links::default(),
            movement: Movement::new(&cvars),
            cvars,
            log: RefCell::default(),
            fault: RefCell::default(),
            map: RefCell::new(map),
            level: Default::default(),
            resources: Default::default(),
            clients: (0..setup.slots).map(|_| Client::default()).collect(),
            last_user_id: Cell::new(0),
            server_info: Default::default(),
            private_data: Default::default(),
            chance: RefCell::new(Pcg32::new(setup.seed, 0)),
            setup,
        }
    }

    pub fn map(&self) -> Rc<BspMap> {
        self.map.borrow().clone()
    }

    /// Notes that a real server would have died. Nothing may unwind through the libraries, so the
    /// call goes on harmlessly, and [`crate::Server`] reports the fault when it is back in control.
    pub fn fault(&self, what: impl Into<String>) {
        let what = what.into();
        self.print(&format!("FATAL: {what}\n"));
        self.fault.borrow_mut().get_or_insert(Fault(what));
    }

    pub fn require(&self, outcome: Result<(), impl Into<String>>) {
        if let Err(what) = outcome {
            self.fault(what);
        }
    }

    /// For calls that overwrite what the game is in the middle of using.
    pub fn forbid_in_hook(&self, call: &str) {
        if let Some(hook) = self.metamod.hooking() {
            self.fault(format!("{call} was called from inside the hook on {hook}"));
        }
    }

    pub fn record(&self, call: LoggedCall) {
        let time = self.globals.with(|globals| globals.time);
        self.log.borrow_mut().push(LogEntry { time, call });
    }

    pub fn alert(&self, level: i32, text: &str) {
        if level == at_logged {
            self.record(LoggedCall::Log(text.into()));
        } else if self.cvars.number("developer") != 0.0 {
            self.print(text);
        }
    }

    pub fn pool(&self, text: &CStr) -> string_t {
        let string = self.strings.add(text);
        let has_wrapped = |at_start| self.strings.used() - at_start > STRING_BYTES_IN_PLAY;
        if string.is_none() || self.level.strings_at_start.get().is_some_and(has_wrapped) {
            self.fault("pfnAllocString: the pool has wrapped over live strings");
        }
        string.unwrap_or(0)
    }

    /// Both ends are included.
    pub fn random_int(&self, low: i32, high: i32) -> i32 {
        self.chance.borrow_mut().random_range(low..=high.max(low))
    }

    pub fn random_float(&self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.chance.borrow_mut().random::<f32>()
    }
}
