//! Outside minds: a program at the other end of a socket decides for a bot.
//!
//! The two ends take turns, a line of JSON each, so nothing queues up however slow the program is.
//! Sockets never block and there is no thread. `docs/scripter/outside-minds.md` has the protocol.

pub mod act;
mod aim;
mod lines;
pub mod mind;
mod percept;

pub use lines::{Every, Notice, append};
pub use mind::{Outside, Pause};

/// Fields may be added to the protocol without a new number, and none is removed or changed.
pub const PROTOCOL: u32 = 1;
