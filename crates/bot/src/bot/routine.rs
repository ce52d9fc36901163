//! Walking on without the mind, while nothing is seen, heard or felt. It saves most of a command's cost.

use glam::Vec3;
use racc_games::Keys;
use racc_mind::arbiters::{GazeArbiter, GazePriority, MoveIntent};
use racc_mind::legs::LegsInput;

use super::hands::Controls;
use crate::{Bot, BotFrame};

/// Seconds after which the mind is asked all the same. It misses no more than every second look.
const LONGEST_ROUTINE: f32 = 0.13;

/// What the mind leaves the body to go on with.
#[derive(Clone, Copy)]
pub struct Routine {
    /// `None` for the way that the legs go.
    look: Option<(GazePriority, Vec3)>,
    keys: Keys,
}

impl Bot {
    /// `None` unless the mind would decide the same again.
    pub(super) fn routine_after(&self, controls: &Controls, now: f64) -> Option<Routine> {
        let is_routine = self.locomotion.is_plain_walk(&controls.stride)
            && Keys::RELOAD.contains(controls.keys)
            && self.mind.is_at_ease(now);
        is_routine.then(|| Routine {
            look: controls
                .look
                .filter(|look| !matches!(look.0, GazePriority::Ahead | GazePriority::Sweep)),
            keys: controls.keys,
        })
    }

    /// `None` if the mind is needed.
    pub(super) fn follow_routine(&mut self, frame: &BotFrame, seconds: f32) -> Option<Controls> {
        let (percepts, now) = (self.senses.percepts(), frame.now);
        // Even a look that shows none of the places that were asked about is an answer.
        let has_answer = percepts.looked && self.attention.places.iter().any(|place| !place.1);
        let routine = self
            .routine
            .filter(|_| self.routine_seconds < LONGEST_ROUTINE && !has_answer)
            .filter(|_| percepts.are_uneventful() && !self.outside.has_client())?;
        let MoveIntent::Go(to, traveller) = self.locomotion.intent else {
            return None;
        };
        let (legs, layout) = (self.locomotion.legs.as_mut()?, self.memory.layout.as_mut()?);
        // The legs ask anew, and what the mind has asked for stands.
        self.attention.brushes.clear();
        self.attention.feel = None;
        let mut legs_input = LegsInput {
            mesh: frame.mesh?,
            layout,
            percepts,
            attention: &mut self.attention,
            traveller,
            search_budget: &frame.search_budget,
            name: &self.profile.name,
            now,
            seconds,
        };
        let stride;
        (stride, self.locomotion.status) = legs.go(to, &mut legs_input);
        self.routine = self.locomotion.is_plain_walk(&stride).then_some(routine);
        self.routine_seconds += seconds;
        let mut gaze = GazeArbiter::default();
        gaze.bid_for_stride(stride.gaze);
        if let Some((priority, look)) = routine.look {
            gaze.bid(priority, Some(look));
        }
        Some(Controls {
            stride: layout.mines.stop_short(stride, &percepts.body, now),
            look: gaze.winner().zip(gaze.intent()),
            keys: routine.keys,
            typed: None,
        })
    }
}
