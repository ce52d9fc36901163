//! Bad input: every parser under seeded damage, the limits, other formats of map, and hostile names.
//! docs/contributor/faults.md says how to run the fuzzing for longer.

mod bsp;
mod damage;
mod formats;
mod fuzz;
mod heap;
mod limits;
mod maps;
mod messages;
mod names;
mod other_files;
mod settings;
mod socket;
mod stored;

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use racc_games::Physics;
use racc_harness::{Mode, Server, Setup, our_map};
use racc_libraries::assert_says;
use racc_map::Map;
use racc_nav::BuildError;
use racc_nav::mesh::Mesh;

fn map_file(name: &str) -> Vec<u8> {
    fs::read(our_map(name)).unwrap()
}

fn build(map: &Map) -> Result<Mesh, BuildError> {
    racc_nav::build(map, Physics::STOCK, &AtomicBool::new(false))
}

/// A server that has its mesh from the first frame on.
fn setup(map: &str) -> Setup {
    let setup = racc_libraries::setup(Mode::Proxy).map(our_map(map));
    setup.command("racc set wait_for_mesh on")
}

fn write(path: &Path, content: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// The plugin catches its own panics, on either thread, so only the console tells of them.
/// Returns what was printed since the last call.
#[track_caller]
fn assert_no_fault(server: &Server) -> String {
    let console = server.take_console();
    let signs = ["a fault in RACC", "internal error"];
    assert!(!signs.iter().any(|it| console.contains(it)), "{console}");
    server.take_log();
    console
}
