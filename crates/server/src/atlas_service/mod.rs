//! Watches the server for [`racc_atlas`], and serves its queries, the guide and the drawing.

mod debug_draw;
pub mod events;
mod guides;

use std::path::Path;
use std::sync::Arc;

use racc_admin::{Drill, Settings};
use racc_atlas::{AtlasRecorder, LOOK_EVERY, PathFinder, Queries, Recent, Snapshot};
use racc_base::worker::Workers;
use racc_games::{Event, Slot, SoundOrigin};
use racc_nav::mesh::Mesh;

use crate::console::outbox::{Outbox, OutputPlace};
use crate::diagnostics::drill;
use crate::diagnostics::panics::contain;
use crate::engine::Engine;
use crate::level::Level;
use debug_draw::DebugDraw;
pub use debug_draw::DrawRequest;
use guides::Guides;

pub const NOT_READY: &str = "the mesh is not ready; `racc status` says why";
/// Seconds between looks at a map with nobody on it.
const IDLE_EVERY: f64 = 1.0;

pub struct AtlasService {
    recorder: AtlasRecorder,
    snapshot: Snapshot,
    finder: PathFinder,
    /// The one that the queries were on at the last frame.
    mesh: Option<Arc<Mesh>>,
    guides: Guides,
    pub debug_draw: DebugDraw,
    learns: bool,
    next_look: f64,
    is_idle: bool,
}

/// All that a query needs.
pub struct AtlasQuery<'a> {
    engine: &'a dyn Engine,
    pub queries: &'a Queries,
    pub recent: &'a Recent,
    /// Stale until [`AtlasQuery::refresh`].
    pub snapshot: &'a mut Snapshot,
    pub finder: &'a mut PathFinder,
}

impl AtlasQuery<'_> {
    pub fn refresh(&mut self) {
        self.engine.describe(self.snapshot);
    }
}

impl AtlasService {
    pub fn start(
        engine: &dyn Engine,
        level: &Level,
        data: Option<&Path>,
        workers: Arc<Workers>,
    ) -> AtlasService {
        engine.inbox().atlas.clear();
        AtlasService {
            recorder: AtlasRecorder::start(level.source(), data, workers),
            snapshot: Snapshot::default(),
            finder: PathFinder::default(),
            mesh: None,
            guides: Guides::default(),
            debug_draw: DebugDraw::default(),
            learns: false,
            next_look: 0.0,
            is_idle: false,
        }
    }

    pub fn move_to(&mut self, data: Option<&Path>) {
        self.recorder.move_to(data);
    }

    pub fn frame(
        &mut self,
        now: f64,
        engine: &dyn Engine,
        level: &mut Level,
        events: &[Event],
        settings: &Settings,
        outbox: &mut Outbox,
    ) {
        self.learns = settings.atlas;
        self.take_events(engine, now, true);
        if self.learns {
            self.look_if_due(engine, now);
        }
        self.recorder
            .update(level.mesh(), level.source(), now, settings.wait_for_mesh);
        let mesh = self.recorder.queries().map(|it| &it.table.mesh);
        if mesh.map(Arc::as_ptr) != self.mesh.as_ref().map(Arc::as_ptr) {
            self.mesh = mesh.cloned();
            self.guides.interrupt();
        }
        for event in events {
            match event {
                Event::Sound(sound) if sound.origin == SoundOrigin::Explosion => {
                    self.recorder.recent.hear(sound.at, now);
                }
                Event::Chat { by, text, .. } if settings.guide => {
                    if let Some(asked) = guides::request_in(text) {
                        let reply = self.ask_guide(engine, *by, asked);
                        outbox.tell(engine, *by, OutputPlace::Chat, &reply);
                    }
                }
                _ => {}
            }
        }
        if let Some(queries) = self.recorder.queries() {
            self.guides
                .lead(engine, outbox, queries, settings.guide, now);
        }
        self.debug_draw.frame(engine, level, now);
    }

    /// A death in the map's last frame counts too. A panic here does not keep the rest from being saved.
    pub fn end(&mut self, engine: &dyn Engine) {
        contain(|| {
            drill::panic_if_ordered(Drill::MapEnd);
            self.take_events(engine, engine.time(), false);
        });
    }

    /// Returns the reply.
    pub fn ask_guide(&mut self, engine: &dyn Engine, slot: Slot, asked: &str) -> String {
        self.guides
            .ask(engine, slot, asked, self.recorder.queries())
    }

    /// `None` until the mesh is ready.
    pub fn query<'a>(&'a mut self, engine: &'a dyn Engine) -> Option<AtlasQuery<'a>> {
        Some(AtlasQuery {
            engine,
            queries: self.recorder.queries()?,
            recent: &self.recorder.recent,
            snapshot: &mut self.snapshot,
            finder: &mut self.finder,
        })
    }

    fn take_events(&mut self, engine: &dyn Engine, now: f64, is_running: bool) {
        let events = &mut engine.inbox().atlas;
        for &at in &events.noises {
            self.recorder.recent.hear(at, now);
        }
        for death in events.deaths.iter().filter(|_| self.learns) {
            let kill = death.to_kill(engine, is_running);
            self.recorder.death(death.victim.0.into(), kill, now);
        }
        events.clear();
    }

    fn look_if_due(&mut self, engine: &dyn Engine, now: f64) {
        let has_players = || engine.slots().taken().next().is_some();
        if now < self.next_look && !(self.is_idle && has_players()) {
            return;
        }
        engine.observe(&mut self.recorder, now);
        self.is_idle = !self.recorder.end_round(now) && !has_players();
        self.next_look = match self.is_idle {
            true => now + IDLE_EVERY,
            // On the beat, so that each look stands for a tenth of a second at any frame rate.
            false => (self.next_look + LOOK_EVERY).clamp(now + LOOK_EVERY / 2.0, now + LOOK_EVERY),
        };
    }
}
