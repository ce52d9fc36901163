//! Player movement: the game's `PM_Init` and `PM_Move`.
//!
//! `stride` runs one command on a `Body` among `Surroundings`, and the modules beside it each add
//! one way of moving. All of that is safe code. `record` translates the engine's record of the move,
//! and `border` answers for the surroundings through the engine's callbacks.

mod body;
#[allow(unsafe_code)]
mod border;
mod duck;
mod footsteps;
mod ladder;
mod materials;
mod record;
mod slide;
mod stride;
mod stuck;
mod surroundings;
mod swim;
mod walk;

pub use border::{pm_find_texture_type, pm_init, pm_move};
