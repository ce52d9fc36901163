//! What makes up a goal, and what it is given to go by.

use glam::Vec3;
use racc_nav::motion::Stride;
use racc_tuning::Tuning;

use super::{GoalState, Next, Review, Task, travel};
use crate::brain::odds::Odds;
use crate::brain::{Beliefs, GameFacts, Persona};
use crate::legs::LegsStatus;
use crate::memory::Enemy;
use crate::percepts::{Role, SeenMonster};

pub struct GoalSpec {
    /// Its word in `racc why` and `racc plans`.
    pub name: &'static str,
    /// When `propose` is called.
    pub considered: When,
    /// Offers tasks, each with its score and its reason.
    pub propose: fn(&mut Review, &GoalContext, &Beliefs),
    /// Whether it is met or hopeless. Any task also ends when its time is up.
    pub is_over: fn(&TaskProgress, &GoalContext, &mut Beliefs) -> bool,
    /// What to do for one command, while it is the innermost goal.
    pub step: fn(&TaskProgress, &mut GoalState, &GoalContext, &mut Beliefs) -> Next,
    pub renewal: Renewal,
    /// Whether it is dropped when a review does not propose it again. If not, it keeps its score.
    pub lapses: fn(&GoalContext, &Beliefs) -> bool,
    pub route: RouteStyle,
    pub detours: Detours,
    /// A detour that is under way goes on when this becomes the top goal.
    pub keeps_detour: bool,
    /// In a stronger enemy's sight, it goes from cover to cover.
    pub uses_cover: bool,
}

impl GoalSpec {
    /// A goal that is never proposed, and goes to its place until its time is up. Every other
    /// states only where it differs.
    pub const fn named(name: &'static str) -> GoalSpec {
        GoalSpec {
            name,
            considered: When::Never,
            propose: |_, _, _| {},
            is_over: |_, _, _| false,
            step: |progress, _, context, beliefs| {
                Next::Do(travel::toward(progress.task, context, beliefs))
            },
            renewal: Renewal::SamePlace,
            lapses: |_, _| false,
            route: RouteStyle::Usual,
            detours: Detours::Any,
            keeps_detour: false,
            uses_cover: false,
        }
    }

    /// A goal whose place may move. It is gone to and stayed at for as long as it is proposed.
    pub const fn objective(name: &'static str) -> GoalSpec {
        GoalSpec {
            step: |progress, _, context, beliefs| {
                Next::Do(travel::go_and_stay(progress, context, beliefs))
            },
            renewal: Renewal::Replace,
            lapses: |_, _| true,
            keeps_detour: true,
            ..GoalSpec::named(name)
        }
    }
}

#[derive(Clone, Copy)]
pub enum When {
    Never,
    /// Nothing else is considered then.
    Ordered,
    /// Even by the bare mind.
    Free,
    FullMind,
    /// By the full mind, with no duel to be fought.
    OutOfDuel,
}

impl When {
    pub fn holds(self, context: &GoalContext) -> bool {
        let (is_free, is_full) = (context.order.is_none(), context.persona.faculties.mind);
        match self {
            When::Never => false,
            When::Ordered => !is_free,
            When::Free => is_free,
            When::FullMind => is_free && is_full,
            When::OutOfDuel => is_free && is_full && context.footwork.is_none(),
        }
    }
}

/// Which proposal of the top goal is that same goal again, and what it changes.
#[derive(Clone, Copy, PartialEq)]
pub enum Renewal {
    /// One at the same place gives it a new score and a new point to watch.
    SamePlace,
    /// As that, and one that is more than this far off takes over without having to be clearly better.
    MovesOn(f32),
    /// One at any place gives it a new score and a new point to watch.
    AnyPlace,
    /// One at any place replaces it, and its subgoals stay.
    Replace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RouteStyle {
    /// The fastest, or the safest for a bot that is badly hurt.
    Usual,
    /// The fastest, however hurt it is.
    Hurried,
    /// As the usual, with the shortest for the fastest.
    Shortest,
    /// As the usual, and the end of it without a sound.
    Quiet,
}

/// How far it goes out of its way for a pickup. A subgoal can only forbid it.
#[derive(Clone, Copy, PartialEq)]
pub enum Detours {
    None,
    Short,
    Any,
}

/// How far a task has got.
pub struct TaskProgress<'a> {
    pub task: &'a Task,
    /// The top goal, which may be the task itself.
    pub top: Option<&'a Task>,
    /// The legs were last sent to its place, so their status is about it.
    pub was_asked: bool,
    /// They have got as near as they can.
    pub has_arrived: bool,
}

impl TaskProgress<'_> {
    pub fn is_within(&self, distance: f32, beliefs: &Beliefs) -> bool {
        self.has_arrived || beliefs.is_within(distance, self.task.at)
    }
}

/// What the rest of the mind has made of the moment.
pub struct GoalContext<'a> {
    pub persona: &'a Persona<'a>,
    pub game: &'a GameFacts<'a>,
    pub tuning: &'a Tuning,
    /// How the legs got on in the last command.
    pub status: LegsStatus,
    /// Since the mind last decided.
    pub seconds: f32,
    pub fight_odds: &'a Odds,
    pub target: Option<&'a Enemy>,
    /// `None` when there is no duel to be fought.
    pub footwork: Option<Stride>,
    /// It cannot shoot until it has reloaded, or charged.
    pub is_unready: bool,
    /// The distance that its weapon likes.
    pub range: f32,
    /// Where an admin has sent it.
    pub order: Option<Vec3>,
    /// What its teammates want of it.
    pub duty: Option<Task>,
    pub role: Role,
    /// A monster that is after it.
    pub monster: Option<SeenMonster>,
    /// A number from 0 to 1 that changes with each top goal, so that bots do not all think alike.
    pub jitter: f32,
}

impl GoalContext<'_> {
    /// It scales the odds below which the bot takes cover.
    pub fn wariness(&self) -> f32 {
        match self.game.mode.death_is_final {
            true => self.tuning.cover.sooner_if_final,
            false => 1.0,
        }
    }
}
