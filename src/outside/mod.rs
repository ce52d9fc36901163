//! Outside minds: a program at the other end of a socket decides for a bot.
//!
//! The two ends take turns, a line of JSON each, so nothing queues up however slow the program is.
//! Sockets never block and there is no thread. `docs/outside-minds.md` has the protocol.

mod act;
mod aim;
mod client;
mod line;
mod mind;
mod percept;
mod settings;
mod switchboard;

pub(crate) use mind::{Outside, Pause};
pub use settings::{Secret, Socket, parse_address, parse_timeout};
pub(crate) use switchboard::Switchboard;

/// Fields may be added to the protocol without a new number, and none is removed or changed.
const PROTOCOL: u32 = 1;
