//! Keeps a mesh that fits the map and the server's physics, from the cache or freshly built.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Instant;

use racc_base::digest;
use racc_base::envelope::{Envelope, EnvelopeError, decode};
use racc_base::limits::InputLimit;
use racc_base::storage::{StoredKind, file_name, write_whole};
use racc_base::worker::{Worker, collect};
use racc_games::Physics;
use racc_nav::geography::Geography;
use racc_nav::mesh::{Access, Mesh};
use racc_nav::{MapSource, build_with};

use super::PlayOptions;

/// The version goes up with any change to the mesh's types.
const ENVELOPE: Envelope = Envelope {
    magic: *b"RACCMESH",
    version: 4,
    former: Some(2),
};
/// A mesh and its key. That of an earlier version is of no use, and is replaced.
const CACHE: StoredKind<Option<(u64, Mesh)>> = StoredKind {
    intake: InputLimit::MESH,
    open: |bytes| match ENVELOPE.body(bytes) {
        Ok((version, _)) | Err(EnvelopeError::OtherVersion(version))
            if version < ENVELOPE.version =>
        {
            Ok(None)
        }
        content => decode(content?.1).map(Some),
    },
};
/// An admin who is trying out settings should not start a build with each.
const SETTLED_AFTER: f64 = 1.0;

/// A mesh with a word on where it came from, or why there is none.
type Delivery = Result<(Mesh, String), String>;

pub struct MeshCache {
    source: Arc<MapSource>,
    mesh: Option<Arc<Mesh>>,
    state: String,
    /// The settings of the last order, and since when the server's have been different.
    physics: Physics,
    changed_at: Option<f64>,
    order: Option<(Receiver<Delivery>, Arc<AtomicBool>)>,
}

impl MeshCache {
    pub fn start(source: Arc<MapSource>, options: &PlayOptions, worker: &Worker) -> MeshCache {
        let mut mesh_cache = MeshCache {
            source,
            mesh: None,
            state: String::new(),
            physics: options.physics,
            changed_at: None,
            order: None,
        };
        mesh_cache.place_order(options, worker);
        mesh_cache
    }

    pub fn mesh(&self) -> Option<&Mesh> {
        self.mesh.as_deref()
    }

    pub fn source(&self) -> &Arc<MapSource> {
        &self.source
    }

    pub fn shared(&self) -> Option<(&Arc<Mesh>, &Arc<MapSource>)> {
        Some((self.mesh.as_ref()?, &self.source))
    }

    pub fn status(&self) -> String {
        self.state.clone()
    }

    pub fn cancel(&mut self) {
        if let Some((_, cancel)) = self.order.take() {
            cancel.store(true, Ordering::Relaxed);
        }
    }

    /// Returns the old mesh when a new one has taken its place.
    pub fn update(
        &mut self,
        options: &PlayOptions,
        worker: &Worker,
        now: f64,
    ) -> Option<Arc<Mesh>> {
        self.changed_at = (options.physics != self.physics).then(|| self.changed_at.unwrap_or(now));
        // A server's own settings file is often run just after the map has loaded.
        if self
            .changed_at
            .is_some_and(|since| now - since >= SETTLED_AFTER || self.mesh.is_none())
        {
            self.place_order(options, worker);
        }
        let (deliveries, _) = self.order.as_ref()?;
        let delivery = match collect(deliveries, options.wait_for_mesh) {
            Ok(delivery) => delivery,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => {
                Err("met an internal error in the route builder".into())
            }
        };
        self.order = None;
        match delivery {
            Ok((mesh, origin)) => {
                let reachable = mesh
                    .pickups
                    .iter()
                    .filter(|pickup| matches!(pickup.access, Access::Open { .. }))
                    .count();
                let (areas, links, pickups) =
                    (mesh.areas.len(), mesh.links.len(), mesh.pickups.len());
                self.state = format!(
                    "mesh {origin}: {areas} areas, {links} links, {reachable} of {pickups} pickups reachable"
                );
                log::info!("{}", self.state);
                for misfit in &mesh.landmarks.misfits {
                    log::warn!("in the hints for {}, {misfit}", self.source.name);
                }
                self.mesh.replace(Arc::new(mesh))
            }
            Err(cause) => {
                self.state = format!(
                    "no mesh: maps/{}.bsp {cause}; bots move by sight alone",
                    self.source.name
                );
                log::warn!("{}", self.state);
                self.mesh.take()
            }
        }
    }

    fn place_order(&mut self, options: &PlayOptions, worker: &Worker) {
        self.cancel();
        (self.physics, self.changed_at, self.state) =
            (options.physics, None, "the mesh is being built".into());
        let (source, physics, cancel) = (
            Arc::downgrade(&self.source),
            options.physics,
            Arc::new(AtomicBool::new(false)),
        );
        let cache: Option<PathBuf> = options.data.as_ref().map(|data| {
            data.join("cache")
                .join(file_name(&self.source.name, ".mesh"))
        });
        let (deliver, deliveries) = channel();
        self.order = Some((deliveries, Arc::clone(&cancel)));
        worker.give(move || {
            let Some(source) = source.upgrade().filter(|_| !cancel.load(Ordering::Relaxed)) else {
                return Ok(());
            };
            let mut to_save = None;
            _ = deliver.send(build_geography(
                &source,
                physics,
                cache.as_deref(),
                &cancel,
                &mut to_save,
            ));
            cache
                .zip(to_save)
                .map_or(Ok(()), |(path, bytes)| write_whole(&path, &bytes))
        });
    }
}

/// Leaves in `to_save` the new content of the cache, if it has changed.
fn build_geography(
    source: &MapSource,
    physics: Physics,
    cache: Option<&Path>,
    cancel: &AtomicBool,
    to_save: &mut Option<Vec<u8>>,
) -> Delivery {
    let began = Instant::now();
    let map = source.map()?;
    let key = digest(
        source.hints.fingerprint(map.fingerprint()),
        env!("CARGO_PKG_VERSION").as_bytes(),
    );
    let with_geography = |mut mesh: Mesh| {
        mesh.geography = Geography::build(map, &mesh, cancel);
        mesh
    };
    let cached = cache.map(|path| CACHE.load(path));
    let may_save = matches!(cached, Some(Ok(_)));
    let cached = cached.and_then(|found| {
        found
            .inspect_err(|cause| log::warn!("{cause}; it is left alone, and the mesh is not saved"))
            .ok()??
    });
    if let Some((_, mesh)) = cached.filter(|(own_key, mesh)| {
        *own_key == key && mesh.physics == physics.workable() && mesh.is_consistent()
    }) {
        return Ok((with_geography(mesh), "read from the cache".into()));
    }
    let mesh =
        build_with(map, &source.hints, physics, cancel).map_err(|error| error.to_string())?;
    if mesh.spawns.iter().all(|spawn| spawn.spot.is_none()) {
        return Err("has no floor that can be found under any spawn point".into());
    }
    *to_save = may_save.then(|| ENVELOPE.seal(&(key, &mesh)));
    Ok((
        with_geography(mesh),
        format!("built in {:.2} s", began.elapsed().as_secs_f32()),
    ))
}
