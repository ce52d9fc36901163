//! The fake engine against recordings of real ones, and against plugins that make mistakes.

/// Calls a slot of the engine's table, as a plugin would.
macro_rules! ask {
    ($server:expr, $slot:ident($($argument:expr),*)) => {
        $server.engine(|table| {
            // SAFETY: the slot is within the shortest table, and the engine checks the arguments.
            unsafe { (*table).$slot.unwrap()($($argument),*) }
        })
    };
}

mod clients;
mod faults;
mod loading;
mod maps;
mod metamod;
mod physics;
mod recordings;
mod scenes;

use racc_harness::{Mode, Quirks, Server, Setup};

fn game_alone() -> Setup {
    racc_libraries::setup(Mode::GameAlone)
}

/// For a plugin made of a test's own functions, which do not realign the stack as a real one must.
fn aligned() -> Quirks {
    Quirks {
        stack_skew: 0,
        ..Quirks::default()
    }
}

fn arena() -> Server {
    game_alone().start().unwrap()
}

#[track_caller]
fn assert_fault<R>(server: &Server, words: &str, mistake: impl FnOnce() -> R) {
    let fault = server
        .attempt(mistake)
        .err()
        .unwrap_or_else(|| panic!("no fault about {words:?}"));
    assert!(fault.0.contains(words), "{fault}");
}
