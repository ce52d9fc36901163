//! Carries out the intent that has the legs: by a route on the mesh, or by sight where there is none.

use std::fmt;

use racc_mind::arbiters::{LegsArbiter, LegsPriority, MoveIntent};
use racc_mind::brain::MindInput;
use racc_mind::legs::{BySight, Legs, LegsInput, LegsStatus};
use racc_nav::mesh::Mesh;
use racc_nav::motion::{Gaze, Hand, Stride};
use racc_nav::routes::SearchBudget;

pub struct Locomotion {
    /// `None` while there is no mesh.
    pub legs: Option<Legs>,
    pub status: LegsStatus,
    /// What the legs were last asked.
    pub intent: MoveIntent,
    by_sight: BySight,
}

impl Default for Locomotion {
    fn default() -> Locomotion {
        Locomotion {
            legs: None,
            status: LegsStatus::Going,
            intent: MoveIntent::Wander,
            by_sight: BySight::default(),
        }
    }
}

impl Locomotion {
    pub fn start_life(&mut self) {
        self.legs.iter_mut().for_each(Legs::halt);
        (self.by_sight, self.status) = (BySight::default(), LegsStatus::Going);
    }

    pub fn enter(&mut self, mesh: &Mesh) {
        self.legs = Some(Legs::new(mesh));
    }

    /// Call after the other bids. A new destination needs none, as the legs finish a move before
    /// they set out for it.
    pub fn bid_for_legs(&self, legs: &mut LegsArbiter) {
        let is_committed = self.legs.as_ref().is_some_and(Legs::is_committed);
        if is_committed && !matches!(legs.intent(), Some(MoveIntent::Go(..))) {
            legs.bid(LegsPriority::CommittedMove, Some(self.intent));
        }
    }

    /// The next step. `on_route` may vary one that is only a walk along a route.
    pub fn step(
        &mut self,
        intent: MoveIntent,
        seconds: f32,
        search_budget: &SearchBudget,
        input: &mut MindInput,
        on_route: impl FnOnce(Stride, &mut MindInput) -> Stride,
    ) -> Stride {
        let (percepts, mesh, now) = (
            input.beliefs.percepts,
            input.beliefs.mesh,
            input.beliefs.now,
        );
        (self.intent, self.status) = (intent, LegsStatus::Going);
        let layout = input.beliefs.memory.layout.as_mut();
        let stride = match (intent, self.legs.as_mut(), mesh, layout) {
            (MoveIntent::Go(to, traveller), Some(legs), Some(mesh), Some(layout)) => {
                let mut legs_input = LegsInput {
                    mesh,
                    layout,
                    percepts,
                    attention: input.attention,
                    traveller,
                    search_budget,
                    name: input.persona.name,
                    now,
                    seconds,
                };
                let mut stride;
                (stride, self.status) = legs.go(to, &mut legs_input);
                if legs.is_walking() {
                    stride = on_route(stride, input);
                }
                Some(stride).filter(|_| self.status != LegsStatus::Lost)
            }
            (_, legs, ..) => {
                legs.into_iter().for_each(Legs::halt);
                match intent {
                    MoveIntent::Step(stride) => Some(stride),
                    MoveIntent::Go(..) | MoveIntent::Wander => None,
                }
            }
        };
        let toward = match intent {
            MoveIntent::Go(to, _) if mesh.is_none() => Some(to),
            _ => None,
        };
        if toward.is_some_and(|to| BySight::is_at(to, percepts.body.feet)) {
            self.status = LegsStatus::Arrived;
        }
        let stride = stride.unwrap_or_else(|| {
            self.by_sight
                .steer(toward, percepts, input.attention, now, seconds)
        });
        // Whoever has the legs, they do not walk into a mine's beam.
        input
            .beliefs
            .memory
            .layout
            .as_mut()
            .map_or(stride, |layout| {
                layout
                    .mines
                    .direct_attention(&percepts.body, input.attention);
                layout.mines.stop_short(stride, &percepts.body, now)
            })
    }

    /// Whether the legs are on their way, and need neither eyes nor hands for it.
    pub fn is_plain_walk(&self, stride: &Stride) -> bool {
        self.status == LegsStatus::Going
            && self.legs.as_ref().is_some_and(Legs::is_walking)
            && stride.hand == Hand::Idle
            && !matches!(stride.gaze, Gaze::Needed(_))
    }
}

impl fmt::Display for Locomotion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let route = self.legs.as_ref().map(Legs::describe).unwrap_or_default();
        write!(out, "{}, {:?}{route}", self.intent, self.status)
    }
}
