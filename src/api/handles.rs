//! The numbers by which the C API's callers hold areas and paths. None outlasts its mesh.

#![forbid(unsafe_code)]

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use racc_atlas::AreaPath;
use racc_ffi::api::{RACC_MAX_PATHS, racc_area, racc_path};
use racc_nav::mesh::{AreaId, Mesh};

/// An area's handle has its number in this many bits, which hold that of any mesh, and the
/// edition of the mesh in the rest.
const AREA_BITS: u32 = 17;

/// These outlast maps. They begin from the clock, in case the library is unloaded and loaded again.
static EDITIONS: AtomicU32 = AtomicU32::new(0);
static PATHS: AtomicU32 = AtomicU32::new(0);

fn next(counter: &AtomicU32) -> u32 {
    let last = match counter.load(Ordering::Relaxed) {
        0 => SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_micros() as u32,
        last => last,
    };
    let next = last.checked_add(1).unwrap_or(1);
    counter.store(next, Ordering::Relaxed);
    next
}

#[derive(Default)]
pub struct Handles {
    mesh: Weak<Mesh>,
    areas: usize,
    edition: u32,
    /// The last to be used is first.
    paths: VecDeque<(racc_path, AreaPath)>,
}

impl Handles {
    /// Another mesh ends all handles.
    pub fn follow(&mut self, mesh: &Arc<Mesh>) {
        if Arc::as_ptr(mesh) != self.mesh.as_ptr() {
            *self = Handles {
                mesh: Arc::downgrade(mesh),
                areas: mesh.areas.len(),
                edition: 1 + next(&EDITIONS) % (u32::MAX >> AREA_BITS),
                paths: VecDeque::new(),
            };
        }
    }

    pub fn of_area(&self, area: AreaId) -> racc_area {
        self.edition << AREA_BITS | area.0
    }

    pub fn area(&self, handle: racc_area) -> Option<AreaId> {
        let area = AreaId(handle % (1 << AREA_BITS));
        (self.of_area(area) == handle && area.index() < self.areas).then_some(area)
    }

    pub fn keep(&mut self, path: AreaPath) -> racc_path {
        let handle = next(&PATHS);
        self.paths.truncate(RACC_MAX_PATHS as usize - 1);
        self.paths.push_front((handle, path));
        handle
    }

    pub fn path(&mut self, handle: racc_path) -> Option<&AreaPath> {
        let path = self.release(handle)?;
        self.paths.push_front((handle, path));
        self.paths.front().map(|kept| &kept.1)
    }

    pub fn release(&mut self, handle: racc_path) -> Option<AreaPath> {
        let place = self.paths.iter().position(|kept| kept.0 == handle)?;
        self.paths.remove(place).map(|kept| kept.1)
    }
}
