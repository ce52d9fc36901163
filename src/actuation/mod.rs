//! The hands: a mouse and a keyboard, and the command that they add up to.

mod command;
mod keyboard;
mod mouse;

pub use command::{Command, Keys, Typed};
pub use keyboard::Keyboard;
pub use mouse::Mouse;
