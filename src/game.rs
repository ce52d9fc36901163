//! The game's functions, as the proxy or Metamod provides them.

use std::ffi::CStr;
use std::ptr;

use racc_ffi::DLL_FUNCTIONS;

use crate::border::MainThread;
use crate::edict::Edict;

#[derive(Clone, Copy)]
pub struct GameFunctions {
    /// Straight to the game.
    pub direct: fn() -> *const DLL_FUNCTIONS,
    /// Past every Metamod plugin on the way, as the engine's own calls go.
    pub public: fn() -> *const DLL_FUNCTIONS,
    /// Runs the export of a class on an entity. False if the game has none.
    pub construct: fn(&CStr, Edict) -> bool,
}

const NONE: GameFunctions = GameFunctions {
    direct: ptr::null,
    public: ptr::null,
    construct: |_, _| false,
};

static GAME: MainThread<GameFunctions> = MainThread::new(NONE);

/// Calls the game by one of its two routes, in an unsafe block. A null slot gives zero.
macro_rules! game {
    ($route:ident.$slot:ident($($argument:expr),* $(,)?)) => {
        match ($crate::game::get().$route)().as_ref().and_then(|table| table.$slot) {
            Some(function) => function($($argument),*),
            None => Default::default(),
        }
    };
}
pub(super) use game;

/// # Safety
/// Until [`forget`], the routes give null or a valid table.
pub unsafe fn adopt(game: GameFunctions) {
    GAME.set(game);
}

pub fn forget() {
    GAME.set(NONE);
}

pub fn get() -> GameFunctions {
    GAME.get()
}
