//! One bot: its senses, its mind and its hands, joined once a command.

#![forbid(unsafe_code)]

mod bot;
mod mouse;
pub mod outside;
pub mod sense_record;
pub mod senses;

pub use bot::{Bot, BotBeliefs, BotFrame, BotPlan, MoveOrder, OrderOutcome};
pub use mouse::{Effort, Mouse};
