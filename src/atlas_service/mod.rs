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

use racc_admin::{Drill, Outcome, Refusal, Reply, Settings};
use racc_atlas::{Finder, Gazetteer, Keeper, Present, Question, Recent};
use racc_base::worker::Workers;
use racc_games::{Event, SoundOrigin};
use racc_server::level::Level;

use crate::border::contain;
use crate::console::Live;
use crate::{drill, engine};
pub use api::note_thread;
use debug_draw::Easels;
pub use debug_draw::draw;
use entities::Census;
use guides::Guides;
pub use guides::guide;
use handles::Handles;
pub use library_path::own_path;

const NOT_READY: &str = "the mesh is not ready; `racc status` says why";

pub struct Office {
    keeper: Keeper,
    census: Census,
    present: Present,
    finder: Finder,
    handles: Handles,
    guides: Guides,
    easels: Easels,
    learns: bool,
}

/// All that a query needs.
struct Desk<'a> {
    gazetteer: &'a Gazetteer,
    recent: &'a Recent,
    census: &'a Census,
    /// Stale until [`Desk::look`].
    present: &'a mut Present,
    finder: &'a mut Finder,
    handles: &'a mut Handles,
}

impl Desk<'_> {
    fn look(&mut self) {
        self.census.describe(self.present);
    }
}

impl Office {
    pub fn open(level: &Level, data: Option<&Path>, workers: Arc<Workers>) -> Office {
        events::discard();
        Office {
            keeper: Keeper::start(level.source(), data, workers),
            census: Census::default(),
            present: Present::default(),
            finder: Finder::default(),
            handles: Handles::default(),
            guides: Guides::default(),
            easels: Easels::default(),
            learns: false,
        }
    }

    pub fn move_to(&mut self, data: Option<&Path>) {
        self.keeper.move_to(data);
    }

    pub fn frame(&mut self, now: f64, level: &mut Level, events: &[Event], settings: &Settings) {
        self.learns = settings.atlas;
        self.read_tidings(now, true);
        if self.learns {
            self.census.observe(&mut self.keeper, now);
        }
        let mesh = level.survey().map(|survey| survey.0);
        (self.keeper).update(mesh, level.source(), now, settings.wait_for_mesh);
        let charted = self.keeper.gazetteer();
        if self.handles.follow(charted.map(|it| &it.chart.mesh)) {
            self.guides.interrupt();
        }
        for event in events {
            match event {
                Event::Sound(sound) if sound.origin == SoundOrigin::Explosion => {
                    self.keeper.recent.hear(sound.at, now);
                }
                Event::Chat { by, text, .. } if settings.guide => {
                    self.guides.overhear(*by, text, self.keeper.gazetteer());
                }
                _ => {}
            }
        }
        if let Some(gazetteer) = self.keeper.gazetteer() {
            self.guides
                .lead(gazetteer, &self.census, settings.guide, now);
        }
        self.easels.paint(level, now);
    }

    /// Players' edicts may be read only while the map `is_running`.
    fn read_tidings(&mut self, now: f64, is_running: bool) {
        events::take(|noises, obituaries| {
            noises
                .iter()
                .for_each(|&at| self.keeper.recent.hear(at, now));
            for obituary in obituaries.iter().filter(|_| self.learns) {
                let kill = self.census.inquest(obituary, is_running);
                self.keeper.death(obituary.victim.0.into(), kill, now);
            }
        });
    }

    fn desk(&mut self) -> Option<Desk<'_>> {
        Some(Desk {
            gazetteer: self.keeper.gazetteer()?,
            recent: &self.keeper.recent,
            census: &self.census,
            present: &mut self.present,
            finder: &mut self.finder,
            handles: &mut self.handles,
        })
    }
}

impl Drop for Office {
    /// A death in the map's last frame counts too.
    fn drop(&mut self) {
        // It may be dropped because of a panic, and a second one would then end the process.
        contain(|| {
            drill::strike(Drill::MapEnd);
            self.read_tidings(engine::time(), false);
        });
    }
}

/// `racc query`.
pub fn query(live: &mut Live, words: &[&str]) -> Option<Outcome> {
    let answer = Question::parse(words).and_then(|question| {
        let mut desk = live.play.office.desk().ok_or(NOT_READY)?;
        desk.look();
        let answer = (desk.gazetteer).answer(question, desk.present, desk.recent, desk.finder);
        answer.map_err(|why| why.to_string())
    });
    Some(answer.map(|it| Reply::Say(it.to_string())).map_err(Refusal))
}
