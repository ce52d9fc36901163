//! The `racc` tool, as its users run it.

mod atlas;
#[path = "../../../../tests/input/damage.rs"]
#[expect(dead_code, reason = "the tool's own files are all text")]
mod damage;
#[path = "../../../../tests/input/fuzz.rs"]
mod fuzz;
#[path = "../../../../tests/input/heap.rs"]
mod heap;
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
