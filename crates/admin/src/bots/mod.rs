//! The bots that should be on the server: who they are, how many, on which teams, and what they may say.

pub mod chat_lines;
pub mod entry;
pub mod list;
pub mod name_list;
pub mod names;
pub mod quota;
pub mod rating;
pub mod skill_choice;
pub mod teams;
