//! The `racc` tool, as its users run it.

mod atlas;
mod import;
mod install;
mod matches;
mod mesh;
mod outside;
mod plots;
mod python;
mod report;
mod tune;
mod versus;
