//! The atlas's side of the border: it watches the server for [`racc_atlas`], and serves the C API,
//! `racc query`, the guide and the drawing.

mod api;
mod debug_draw;
mod entities;
pub mod events;
mod guides;
mod handles;
mod library_path;

use std::path::Path;
use std::sync::Arc;

use racc_admin::{CommandOutcome, Drill, Refusal, Reply, Settings};
use racc_atlas::{AtlasRecorder, PathFinder, Queries, Question, Recent, Snapshot};
use racc_base::worker::Workers;
use racc_games::{Event, SoundOrigin};
use racc_server::level::Level;

use crate::border::contain;
use crate::console::LiveCommand;
use crate::{drill, engine};
pub use api::note_thread;
use debug_draw::DebugDraw;
pub use debug_draw::draw;
use entities::AtlasEntities;
use guides::Guides;
pub use guides::guide;
use handles::Handles;
pub use library_path::own_path;

const NOT_READY: &str = "the mesh is not ready; `racc status` says why";

pub struct AtlasService {
    atlas_recorder: AtlasRecorder,
    census: AtlasEntities,
    present: Snapshot,
    finder: PathFinder,
    handles: Handles,
    guides: Guides,
    drawings: DebugDraw,
    learns: bool,
}

/// All that a query needs.
struct Desk<'a> {
    queries: &'a Queries,
    recent: &'a Recent,
    census: &'a AtlasEntities,
    /// Stale until [`Desk::look`].
    present: &'a mut Snapshot,
    finder: &'a mut PathFinder,
    handles: &'a mut Handles,
}

impl Desk<'_> {
    fn look(&mut self) {
        self.census.describe(self.present);
    }
}

impl AtlasService {
    pub fn open(level: &Level, data: Option<&Path>, workers: Arc<Workers>) -> AtlasService {
        events::discard();
        AtlasService {
            atlas_recorder: AtlasRecorder::start(level.source(), data, workers),
            census: AtlasEntities::default(),
            present: Snapshot::default(),
            finder: PathFinder::default(),
            handles: Handles::default(),
            guides: Guides::default(),
            drawings: DebugDraw::default(),
            learns: false,
        }
    }

    pub fn move_to(&mut self, data: Option<&Path>) {
        self.atlas_recorder.move_to(data);
    }

    pub fn frame(&mut self, now: f64, level: &mut Level, events: &[Event], settings: &Settings) {
        self.learns = settings.atlas;
        self.read_atlas_events(now, true);
        if self.learns {
            self.census.observe(&mut self.atlas_recorder, now);
        }
        let mesh = level.survey().map(|survey| survey.0);
        (self.atlas_recorder).update(mesh, level.source(), now, settings.wait_for_mesh);
        let charted = self.atlas_recorder.queries();
        if self.handles.follow(charted.map(|it| &it.table.mesh)) {
            self.guides.interrupt();
        }
        for event in events {
            match event {
                Event::Sound(sound) if sound.origin == SoundOrigin::Explosion => {
                    self.atlas_recorder.recent.hear(sound.at, now);
                }
                Event::Chat { by, text, .. } if settings.guide => {
                    self.guides
                        .overhear(*by, text, self.atlas_recorder.queries());
                }
                _ => {}
            }
        }
        if let Some(queries) = self.atlas_recorder.queries() {
            self.guides.lead(queries, &self.census, settings.guide, now);
        }
        self.drawings.paint(level, now);
    }

    /// Players' edicts may be read only while the map `is_running`.
    fn read_atlas_events(&mut self, now: f64, is_running: bool) {
        events::take(|noises, obituaries| {
            noises
                .iter()
                .for_each(|&at| self.atlas_recorder.recent.hear(at, now));
            for obituary in obituaries.iter().filter(|_| self.learns) {
                let kill = self.census.inquest(obituary, is_running);
                self.atlas_recorder
                    .death(obituary.victim.0.into(), kill, now);
            }
        });
    }

    fn desk(&mut self) -> Option<Desk<'_>> {
        Some(Desk {
            queries: self.atlas_recorder.queries()?,
            recent: &self.atlas_recorder.recent,
            census: &self.census,
            present: &mut self.present,
            finder: &mut self.finder,
            handles: &mut self.handles,
        })
    }
}

impl Drop for AtlasService {
    /// A death in the map's last frame counts too.
    fn drop(&mut self) {
        // It may be dropped because of a panic, and a second one would then end the process.
        contain(|| {
            drill::strike(Drill::MapEnd);
            self.read_atlas_events(engine::time(), false);
        });
    }
}

/// `racc query`.
pub fn query(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let answer = Question::parse(words).and_then(|question| {
        let mut desk = live.play.atlas_service.desk().ok_or(NOT_READY)?;
        desk.look();
        let answer = (desk.queries).answer(question, desk.present, desk.recent, desk.finder);
        answer.map_err(|why| why.to_string())
    });
    Some(answer.map(|it| Reply::Say(it.to_string())).map_err(Refusal))
}
