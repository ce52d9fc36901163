//! The cold build of a mesh, from reading the file on: for our arena, for crossfire, and for the
//! largest maps of the test data.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use racc_games::Physics;
use racc_harness::{our_map, test_data};
use racc_map::Map;
use racc_nav::build;
use racc_nav::mesh::Mesh;

/// By each of the two measures.
const LARGEST: usize = 2;

fn cold_build(path: &Path) -> Mesh {
    let map = Map::read(path).expect("the map can be read");
    build(&map, Physics::STOCK, &AtomicBool::new(false)).expect("the map has a mesh")
}

/// By file and by mesh, since textures and light make up most of some files.
fn largest_maps(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the test data has maps");
    let mut maps: Vec<PathBuf> = entries
        .map(|entry| entry.expect("the folder can be read").path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "bsp"))
        .collect();
    maps.sort_by_cached_key(|path| Reverse(path.metadata().map_or(0, |file| file.len())));
    let mut largest: Vec<PathBuf> = maps.iter().take(LARGEST).cloned().collect();
    maps.sort_by_cached_key(|path| Reverse(cold_build(path).bytes()));
    largest.extend(maps.into_iter().take(LARGEST));
    largest
}

fn meshes(criterion: &mut Criterion) {
    let mut maps = BTreeSet::from([our_map("racc_arena")]);
    if let Some(data) = test_data() {
        maps.insert(data.join("maps/crossfire.bsp"));
        maps.extend(largest_maps(&data.join("maps")));
    }
    let mut group = criterion.benchmark_group("cold mesh");
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500));
    for path in &maps {
        let name = path.file_stem().unwrap_or_default().display().to_string();
        let mesh = cold_build(path);
        println!(
            "{name}: {} areas, {} links, {:.2} MB of mesh",
            mesh.areas.len(),
            mesh.links.len(),
            mesh.bytes() as f64 / 1e6
        );
        group.bench_function(name, |bencher| bencher.iter(|| cold_build(path)));
    }
    group.finish();
}

criterion_group!(benches, meshes);
criterion_main!(benches);
