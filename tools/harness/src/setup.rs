//! The description of a server, before it starts.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use racc_ffi::{ENGINE_SLOTS_LEAST, MAX_CLIENTS, NEW_DLL_FUNCTIONS, enginefuncs_t};

use crate::{Error, Library, Server, our_map, seeds};

/// What the engine loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    GameAlone,
    /// The plugin as the game library. It must find and load the game itself.
    Proxy,
    /// The game under a fake Metamod, with the plugin attached from the start.
    Metamod,
    /// The same, but the plugin waits for [`Server::load_plugin`].
    MetamodLate,
}

/// Which engine to imitate where the two differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    GoldSrc,
    Xash,
}

/// The ways in which one real server differs from the next.
#[derive(Clone, Debug)]
pub struct Quirks {
    /// Frames last from a tenth to twice their time, and one in 200 stalls for up to 0.25 s.
    pub uneven_frames: bool,
    /// The length of the engine's table, from 144 to 159. Reading past it crashes.
    pub engine_slots: usize,
    /// Slots of the engine's table to leave null, such as `pfnGetPlayerAuthId`.
    pub null_slots: Vec<&'static str>,
    /// The length of `NEW_DLL_FUNCTIONS`, from 3 to 5.
    pub new_dll_slots: usize,
    /// On i386, how far the stack is from 16-byte alignment on entry to the plugin: 0, 4, 8 or 12.
    pub stack_skew: usize,
    /// The id of the first user message, in place of the flavour's.
    pub first_message_id: Option<i32>,
    /// The player in the first slot runs the server.
    pub listen_server: bool,
    /// Under Metamod, another plugin answers the game's calls in the engine's place.
    pub superseded: bool,
}

/// The shortest tables and a misaligned stack, with even frames.
impl Default for Quirks {
    fn default() -> Self {
        Self {
            uneven_frames: false,
            engine_slots: ENGINE_SLOTS_LEAST,
            null_slots: Vec::new(),
            new_dll_slots: 3,
            stack_skew: 4,
            first_message_id: None,
            listen_server: false,
            superseded: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ServerMap {
    pub path: PathBuf,
    /// `None` if it is to be read from `path`.
    pub content: Option<&'static [u8]>,
}

impl ServerMap {
    fn at(path: impl AsRef<Path>) -> Self {
        Self {
            path: path.as_ref().into(),
            content: None,
        }
    }
}

#[derive(Clone)]
pub struct Setup {
    pub(crate) mode: Mode,
    pub(crate) game: Library,
    pub(crate) plugin: Option<Library>,
    pub(crate) game_name: String,
    /// The server starts on the first.
    pub(crate) maps: Vec<ServerMap>,
    pub(crate) seed: u64,
    pub(crate) flavour: Flavour,
    pub(crate) quirks: Quirks,
    pub(crate) slots: usize,
    pub(crate) frame_seconds: f64,
    pub(crate) cvars: Vec<(String, String)>,
    pub(crate) commands: Vec<String>,
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) logs_traces: bool,
}

impl Setup {
    /// A GoldSrc server with 8 slots on our arena, at 100 frames a second. The seed is [`seeds::current`].
    pub fn new(mode: Mode, game: Library) -> Self {
        Self {
            mode,
            game,
            plugin: None,
            game_name: "valve".into(),
            maps: vec![ServerMap::at(our_map("racc_arena"))],
            seed: seeds::current(),
            flavour: Flavour::GoldSrc,
            quirks: Quirks::default(),
            slots: 8,
            frame_seconds: 0.01,
            cvars: Vec::new(),
            commands: Vec::new(),
            files: Vec::new(),
            logs_traces: false,
        }
    }

    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    pub fn game(self, game: Library) -> Self {
        Self { game, ..self }
    }

    pub fn plugin(self, plugin: Library) -> Self {
        Self {
            plugin: Some(plugin),
            ..self
        }
    }

    /// The name of the game's folder, in place of `valve`.
    pub fn game_name(self, name: &str) -> Self {
        Self {
            game_name: name.into(),
            ..self
        }
    }

    pub fn map(mut self, path: impl AsRef<Path>) -> Self {
        self.maps[0] = ServerMap::at(path);
        self
    }

    /// Starts on a map that is held in memory.
    pub fn embedded_map(mut self, file_name: &str, content: &'static [u8]) -> Self {
        self.maps[0] = ServerMap {
            path: file_name.into(),
            content: Some(content),
        };
        self
    }

    /// Offers another map to `changelevel` and `map`.
    pub fn extra_map(mut self, path: impl AsRef<Path>) -> Self {
        self.maps.push(ServerMap::at(path));
        self
    }

    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub fn flavour(self, flavour: Flavour) -> Self {
        Self { flavour, ..self }
    }

    /// # Panics
    /// If no real engine has such quirks.
    pub fn quirks(self, quirks: Quirks) -> Self {
        let slots = enginefuncs_t::SLOTS;
        assert!((ENGINE_SLOTS_LEAST..=slots.len()).contains(&quirks.engine_slots));
        assert!((3..=NEW_DLL_FUNCTIONS::SLOTS.len()).contains(&quirks.new_dll_slots));
        assert!([0, 4, 8, 12].contains(&quirks.stack_skew));
        assert!(quirks.null_slots.iter().all(|name| slots.contains(name)));
        Self { quirks, ..self }
    }

    /// # Panics
    /// Unless there are 1 to 32.
    pub fn slots(self, slots: usize) -> Self {
        assert!((1..=MAX_CLIENTS).contains(&slots));
        Self { slots, ..self }
    }

    /// # Panics
    /// Unless it is over 0 and at most 250.
    pub fn frame_msec(self, msec: f64) -> Self {
        assert!(msec > 0.0 && msec <= 250.0);
        Self {
            frame_seconds: msec / 1000.0,
            ..self
        }
    }

    /// Sets a cvar of the engine or the game before the map loads.
    pub fn cvar(mut self, name: &str, value: impl Display) -> Self {
        self.cvars.push((name.into(), value.to_string()));
        self
    }

    /// Types a line into the console before the map loads.
    pub fn command(mut self, line: &str) -> Self {
        self.commands.push(line.into());
        self
    }

    /// Puts a file in the game's folder. One under `maps/` changes what `LoadFileForMe` gives, but
    /// not what the engine plays.
    pub fn file(mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> Self {
        self.files.push((path.as_ref().into(), content.into()));
        self
    }

    pub fn log_traces(self) -> Self {
        Self {
            logs_traces: true,
            ..self
        }
    }

    pub fn start(self) -> Result<Server, Error> {
        Server::start(self, None)
    }
}
