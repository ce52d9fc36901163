//! The hands: a mouse and a keyboard, and the command that they add up to.

mod command;

pub use command::{Command, Keys, Typed};
