//! What the server says besides percepts, and how a message is written.

use serde::{Deserialize, Serialize};

use super::Pause;

/// Adds a message as one line of JSON.
pub fn append(lines: &mut Vec<u8>, message: &impl Serialize) {
    if serde_json::to_writer(&mut *lines, message).is_ok() {
        lines.push(b'\n');
    }
}

/// What the server says, other than percepts. None of it is answered.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice<'a> {
    Welcome { protocol: u32, racc: &'a str },
    Waiting { reason: &'a str },
    Seated { name: &'a str, map: &'a str },
    Pause { reason: Pause },
    Bye { reason: String },
}

/// When a percept is due.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Every {
    #[default]
    Look,
    Command,
}
