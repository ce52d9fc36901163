//! The built library in the fake engine, through the C interface alone. These tests hold whatever
//! the bots decide to do: they are about the host. `cargo xtask test-i386` runs them for i386.

mod amxx;
mod amxx_host;
mod clients;
mod commands;
mod engines;
mod faults;
mod hearing;
mod lifetime;
mod loading;
mod plugins;
mod proxy;
mod support;
