//! A review: every goal is asked for its proposals.

use arrayvec::ArrayVec;
use glam::Vec3;
use rand_pcg::Pcg32;

use super::{GOALS, Goal, GoalContext, GoalState, SPECS, Task};
use crate::brain::Beliefs;

/// Room for two from each goal.
pub type Proposals = ArrayVec<Task, { 2 * GOALS }>;

pub struct Review<'a> {
    /// The present goals, the top one first.
    pub stack: &'a [Task],
    pub state: &'a mut GoalState,
    pub random: &'a mut Pcg32,
    /// Places that there was no way to.
    pub shunned: &'a [(Vec3, f64)],
    pub proposals: &'a mut Proposals,
}

impl<'a> Review<'a> {
    pub fn run(mut self, context: &GoalContext, beliefs: &Beliefs) {
        // A human's order comes before the objective, unless the bot has that in its hands.
        let is_told = context.duty.is_some_and(|duty| duty.why.is_order())
            && !beliefs.percepts.objectives.is_marked;
        if context.order.is_none() && !is_told {
            (context.game.mode.propose)(&mut self, context, beliefs);
        }
        for spec in SPECS.iter().filter(|spec| spec.considered.holds(context)) {
            (spec.propose)(&mut self, context, beliefs);
        }
        self.proposals
            .retain(|task| !is_shunned(self.shunned, task));
    }

    pub fn offer(&mut self, tasks: impl IntoIterator<Item = Task>) {
        self.proposals.extend(tasks);
    }

    pub fn top(&self) -> Option<&'a Task> {
        self.stack.first()
    }

    pub fn is_busy_with(&self, goal: Goal) -> bool {
        self.top().is_some_and(|top| top.goal == goal)
    }

    /// Whether it is running to cover on its way, which serves as well as any goal of a fight.
    pub fn is_dashing(&self) -> bool {
        matches!(self.stack, [top, dash] if top.goal != Goal::Attack && dash.goal == Goal::TakeCover)
    }

    /// What cannot come first is not worth working out, unless it is the present goal.
    pub fn score_to_beat(&self, goal: Goal) -> f32 {
        let rivals = (self.proposals.iter())
            .filter(|task| !self.is_busy_with(goal) && !is_shunned(self.shunned, task));
        rivals.map(|task| task.score).fold(0.0, f32::max)
    }
}

fn is_shunned(shunned: &[(Vec3, f64)], task: &Task) -> bool {
    shunned.iter().any(|shunned| shunned.0 == task.at)
}
