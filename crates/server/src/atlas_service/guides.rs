//! The players who are being led somewhere, and what is shown to them.

use racc_atlas::guide::{GuideDirection, GuidedPlayer, Tour, destinations};
use racc_atlas::{PathFinder, Queries, Snapshot};
use racc_games::Slot;

use super::NOT_READY;
use crate::console::outbox::{Outbox, OutputPlace};
use crate::engine::Engine;

/// Seconds between one direction and the search for the next.
const PAUSE: f64 = 0.3;
/// Text in the middle of the screen fades after two seconds.
const REPEAT_AFTER: f64 = 1.5;
/// He may be in the air over nothing, or behind a door that is about to open.
const GIVE_UP_AFTER: f64 = 3.0;
const UNITS_A_METRE: f32 = 39.37;

struct Follower {
    slot: Slot,
    user_id: i32,
    tour: Tour,
    due: f64,
    /// The last words, and when.
    told: Option<(&'static str, f64)>,
    lost_since: Option<f64>,
}

#[derive(Default)]
pub struct Guides {
    followers: Vec<Follower>,
    /// One search runs at a time, a little in each frame.
    searching: Option<Slot>,
    finder: PathFinder,
    snapshot: Snapshot,
}

/// What a line of chat asks of the guide, if anything.
pub fn request_in(line: &str) -> Option<&str> {
    let (verb, asked) = line.split_once(' ').unwrap_or((line, ""));
    ["!guide", "/guide"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(verb))
        .then(|| asked.trim())
}

impl Guides {
    /// The mesh has changed under the search.
    pub fn interrupt(&mut self) {
        self.searching = None;
    }

    /// His own words are never repeated to him.
    pub fn ask(
        &mut self,
        engine: &dyn Engine,
        slot: Slot,
        asked: &str,
        queries: Option<&Queries>,
    ) -> String {
        const MOST_LISTED: usize = 200;
        let (Some(queries), Some(user_id)) = (queries, engine.human_id(slot)) else {
            return NOT_READY.into();
        };
        let mesh = &queries.table.mesh;
        let list = |names: Vec<String>| match names.len() {
            0 => "nothing on this map".into(),
            1..=MOST_LISTED => names.join(", "),
            _ => names[..MOST_LISTED].join(", ") + ", and more",
        };
        if ["off", "stop"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(asked))
        {
            self.stop(slot);
            return "The guide has stopped".into();
        }
        match Tour::to(mesh, asked) {
            Ok(tour) => {
                let reply = format!("Leading you to {}. Say !guide off to stop", tour.name);
                self.stop(slot);
                self.followers.push(Follower {
                    slot,
                    user_id,
                    tour,
                    due: 0.0,
                    told: None,
                    lost_since: None,
                });
                reply
            }
            Err(alike) if alike.is_empty() => {
                format!("The guide knows the way to: {}", list(destinations(mesh)))
            }
            Err(alike) => format!("Which one? {}", list(alike)),
        }
    }

    fn stop(&mut self, slot: Slot) {
        self.followers.retain(|follower| follower.slot != slot);
        self.searching.take_if(|searching| *searching == slot);
    }

    pub fn lead(
        &mut self,
        engine: &dyn Engine,
        outbox: &mut Outbox,
        queries: &Queries,
        is_on: bool,
        now: f64,
    ) {
        let is_next =
            |it: &&mut Follower| self.searching.map_or(it.due <= now, |slot| slot == it.slot);
        let waiting = self.followers.iter_mut().filter(is_next);
        let Some(follower) = waiting.min_by(|a, b| a.due.total_cmp(&b.due)) else {
            return;
        };
        let slot = follower.slot;
        let is_there = is_on && engine.human_id(slot) == Some(follower.user_id);
        let Some(player) = engine.player(slot).filter(|_| is_there) else {
            return self.stop(slot);
        };
        let walker = GuidedPlayer {
            feet: player.feet,
            yaw: player.yaw,
            on_ladder: player.on_ladder,
        };
        follower.due = now + PAUSE;
        if self.searching.is_none() {
            if !player.is_playing || !follower.tour.begin(queries, walker, &mut self.finder) {
                return;
            }
            engine.describe(&mut self.snapshot);
        }
        let direction = follower
            .tour
            .advance(queries, &self.snapshot, walker, &mut self.finder);
        self.searching = direction.is_none().then_some(slot);
        if direction.is_some_and(|direction| follower.show(engine, outbox, direction, now)) {
            self.stop(slot);
        }
    }
}

impl Follower {
    /// True if the tour is over.
    fn show(
        &mut self,
        engine: &dyn Engine,
        outbox: &mut Outbox,
        direction: GuideDirection,
        now: f64,
    ) -> bool {
        let mut show = |words: &str| {
            outbox.tell(
                engine,
                self.slot,
                OutputPlace::Centre,
                &format!("{words}\n{}", self.tour.name),
            )
        };
        match direction {
            GuideDirection::Go(words, left) => {
                self.lost_since = None;
                if self
                    .told
                    .is_none_or(|told| told.0 != words || now - told.1 >= REPEAT_AFTER)
                {
                    show(&format!("{words} ({:.0} m)", (left / UNITS_A_METRE).ceil()));
                    self.told = Some((words, now));
                }
                return false;
            }
            GuideDirection::NoWay
                if self.told.is_some()
                    && now - *self.lost_since.get_or_insert(now) < GIVE_UP_AFTER =>
            {
                return false;
            }
            GuideDirection::NoWay => show("there is no way from here"),
            GuideDirection::Arrived => show("you have arrived"),
        };
        true
    }
}
