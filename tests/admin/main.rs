//! Running a server: the built library in the fake engine, as an admin and his players meet it.

mod chat;
mod commands;
mod files;
mod games;
mod levels;
mod players;
mod quota;
mod saving;
mod settings;
mod slots;
mod support;
mod teams;
mod tuning;
