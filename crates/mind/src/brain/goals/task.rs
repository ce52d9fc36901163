//! The entries of the goal stack, and what pursuing one comes to.

use std::fmt;

use glam::Vec3;
use racc_nav::geography::PostId;

use super::Goal;
use crate::arbiters::MoveIntent;
use crate::brain::Reason;

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub goal: Goal,
    pub at: Vec3,
    /// What to keep an eye on there.
    pub watch: Option<Vec3>,
    /// A post that teammates come by, so that it comes another way if there is one.
    pub round: Option<PostId>,
    /// It is given up after this.
    pub until: f64,
    /// For a top goal, its utility.
    pub score: f32,
    pub why: Reason,
}

impl Task {
    pub fn new(goal: Goal, at: Vec3, why: Reason) -> Task {
        Task {
            goal,
            at,
            watch: None,
            round: None,
            until: f64::INFINITY,
            score: 0.0,
            why,
        }
    }

    pub fn scoring(self, score: f32) -> Task {
        Task { score, ..self }
    }

    pub fn lasting(self, seconds: f32, now: f64) -> Task {
        Task {
            until: now + f64::from(seconds),
            ..self
        }
    }

    pub fn watching(self, point: Vec3) -> Task {
        Task {
            watch: Some(point),
            ..self
        }
    }

    /// A subgoal at the same place, for as long as this one lasts.
    pub fn step(&self, goal: Goal, why: Reason) -> Task {
        Task {
            goal,
            why,
            score: 0.0,
            ..*self
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Vec3 { x, y, z } = self.at;
        write!(
            out,
            "{} at {x:.0} {y:.0} {z:.0}: {}",
            self.goal.name(),
            self.why
        )
    }
}

/// What the goals ask of the body for one command.
#[derive(Clone, Copy, Debug)]
pub struct GoalStep {
    pub movement: MoveIntent,
    /// A point to look at, unless there is an enemy to.
    pub watch: Option<Vec3>,
    pub uses: bool,
}

impl From<MoveIntent> for GoalStep {
    fn from(movement: MoveIntent) -> GoalStep {
        GoalStep {
            movement,
            watch: None,
            uses: false,
        }
    }
}

/// How the innermost goal is to be got on with.
pub enum Next {
    Do(GoalStep),
    Subgoal(Task),
    Met,
}
