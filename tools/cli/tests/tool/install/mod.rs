//! `racc install`, `racc uninstall` and `racc doctor`, as an admin runs them.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod amxx;
mod damaged;
mod doctor;
mod finding;
mod lines;
mod support;
mod upkeep;
