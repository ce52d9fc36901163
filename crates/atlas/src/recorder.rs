//! The atlas on a running server. The server's thread only appends observations to a list; a
//! worker thread counts them, and reads and writes the file.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use glam::Vec3;
use parking_lot::Mutex;
use racc_base::storage::{SAVE_EVERY, StorageError};
use racc_base::worker::{Workers, collect};
use racc_nav::MapSource;
use racc_nav::mesh::Mesh;

use crate::observing::{Journal, Observation, Observer, PlayerSample};
use crate::recent::Recent;
use crate::saving::AtlasSaver;
use crate::{AreaTable, Kill, Name, Point, Queries, path_in};

/// Observations that go to the worker together. The list has room for a busy frame beyond this.
const BATCH: usize = 1024;

/// Dropping it saves the atlas.
pub struct AtlasRecorder {
    map: String,
    path: Option<PathBuf>,
    observer: Observer,
    entries: Vec<Observation>,
    /// How many of `entries` the queries have been told of.
    told: usize,
    saved_at: Option<f64>,
    pub recent: Recent,
    /// That of the last order.
    mesh: Option<Arc<Mesh>>,
    order: Option<Receiver<Queries>>,
    queries: Option<Queries>,
    saver: Arc<Mutex<AtlasSaver>>,
    workers: Arc<Workers>,
}

impl AtlasRecorder {
    /// With no `data` folder, it learns for as long as the map lasts.
    pub fn start(
        source: &Arc<MapSource>,
        data: Option<&Path>,
        workers: Arc<Workers>,
    ) -> AtlasRecorder {
        let path = data.map(|data| path_in(data, &source.name));
        let atlas_recorder = AtlasRecorder {
            saver: Arc::new(Mutex::new(AtlasSaver::new(&source.name, path.clone()))),
            map: source.name.clone(),
            path,
            observer: Observer::default(),
            entries: Vec::with_capacity(2 * BATCH),
            told: 0,
            saved_at: None,
            recent: Recent::default(),
            mesh: None,
            order: None,
            queries: None,
            workers,
        };
        let source = Arc::clone(source);
        atlas_recorder.give(move |saver| {
            saver.build = source.digest();
            Ok(())
        });
        atlas_recorder
    }

    /// `None` until the mesh is there, and the file has been read.
    pub fn queries(&self) -> Option<&Queries> {
        self.queries.as_ref()
    }

    pub fn move_to(&mut self, data: Option<&Path>) {
        let path = data.map(|data| path_in(data, &self.map));
        if path != self.path {
            self.hand_over();
            (self.path, self.mesh) = (path.clone(), None);
            self.give(move |saver| saver.move_to(path));
        }
    }

    /// Call each frame, after the observations. With `waits`, it holds the frame for the worker.
    pub fn update(
        &mut self,
        mesh: Option<&Arc<Mesh>>,
        source: &Arc<MapSource>,
        now: f64,
        waits: bool,
    ) {
        if mesh.map(Arc::as_ptr) != self.mesh.as_ref().map(Arc::as_ptr) {
            self.request_queries(mesh, source);
        }
        match self.order.as_ref().map(|order| collect(order, waits)) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(delivery) => (self.queries, self.order, self.told) = (delivery.ok(), None, 0),
        }
        if let Some(queries) = &mut self.queries {
            self.entries[self.told..]
                .iter()
                .for_each(|entry| queries.learn(entry));
        }
        self.told = self.entries.len();
        let is_due = now - *self.saved_at.get_or_insert(now) > SAVE_EVERY;
        // What is handed over after an order would be missing from its answer.
        if self.order.is_none() && (is_due || self.entries.len() >= BATCH)
            || self.entries.len() >= 64 * BATCH
        {
            self.hand_over();
            if is_due {
                self.saved_at = Some(now);
                self.give(AtlasSaver::save);
            }
        }
    }

    fn request_queries(&mut self, mesh: Option<&Arc<Mesh>>, source: &Arc<MapSource>) {
        self.hand_over();
        (self.mesh, self.order) = (mesh.cloned(), None);
        let Some(mesh) = mesh.cloned() else {
            self.queries = None;
            return;
        };
        let (source, (deliver, deliveries)) = (Arc::downgrade(source), channel());
        self.order = Some(deliveries);
        self.give(move |saver| {
            // The map may be over already.
            let Some(source) = source.upgrade() else {
                return Ok(());
            };
            let (encoded_record, outcome) = saver.everything();
            let surfaces = source.surfaces().map(Arc::as_ref);
            let table = AreaTable::new(Arc::clone(&mesh), source.map()?, surfaces);
            let visits = encoded_record
                .visits()
                .filter(|it| it.counts_on(&mesh, saver.build));
            _ = deliver.send(Queries::of_visits(table, visits));
            outcome
        });
    }

    fn hand_over(&mut self) {
        if !self.entries.is_empty() {
            let entries = mem::replace(&mut self.entries, Vec::with_capacity(2 * BATCH));
            self.told = 0;
            self.give(move |saver| {
                saver.note(&entries);
                Ok(())
            });
        }
    }

    fn give(&self, job: impl FnOnce(&mut AtlasSaver) -> Result<(), StorageError> + Send + 'static) {
        let saver = Arc::clone(&self.saver);
        self.workers.atlas.give(move || job(&mut saver.lock()));
    }

    fn observing(&mut self, now: f64) -> (&mut Observer, Journal<'_>) {
        let journal = Journal {
            mesh: self.mesh.as_deref(),
            now,
            entries: &mut self.entries,
        };
        (&mut self.observer, journal)
    }

    pub fn see(&mut self, look: PlayerSample, now: f64) {
        self.recent.see(&look, now);
        let (observer, mut journal) = self.observing(now);
        observer.see(look, &mut journal);
    }

    /// After everybody has been seen. True if that was anybody.
    pub fn end_round(&mut self, now: f64) -> bool {
        let (observer, mut journal) = self.observing(now);
        observer.end_round(&mut journal)
    }

    pub fn death(&mut self, who: u16, kill: Kill, now: f64) {
        self.recent.note_kill(kill, now);
        let (observer, mut journal) = self.observing(now);
        observer.death(who, kill, &mut journal);
    }

    pub fn pickup(&mut self, at: Vec3, class: Name) {
        self.entries.push(Observation::Pickup(Point::of(at), class));
    }
}

impl Drop for AtlasRecorder {
    fn drop(&mut self) {
        self.hand_over();
        self.give(AtlasSaver::save);
    }
}
