//! The one goal stack. A top goal is chosen by utility, and kept until another is clearly better.
//! It sets subgoals as it needs them, and a goal that is met drops those under it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_nav::motion::Stride;
use rand::RngExt;
use rand_pcg::Pcg32;

use super::review::Proposals;
use super::{
    Detours, Goal, GoalContext, GoalState, GoalStep, Next, Renewal, Review, Task, TaskProgress,
    collect, travel,
};
use crate::arbiters::MoveIntent;
use crate::brain::Beliefs;
use crate::brain::Reason;
use crate::brain::stuck::Stuck;
use crate::legs::LegsStatus;
use crate::percepts::Attention;

#[derive(Default)]
pub struct Goals {
    order: Option<Vec3>,
    /// The top goal is first.
    stack: ArrayVec<Task, 4>,
    /// Something that is taken on the way, before the stack goes on.
    distraction: Option<Task>,
    /// What was weighed last time, for `racc why`.
    proposals: Proposals,
    /// Places that there was no way to, and until when they are left alone.
    shunned: ArrayVec<(Vec3, f64), 8>,
    jitter: f32,
    state: GoalState,
    stuck: Stuck,
    /// What the legs were last asked, which is what their status is about.
    asked: Option<Vec3>,
    travels: bool,
    /// Of its route, and when it may next be revised.
    revision: (u8, f64),
}

impl Goals {
    /// The goals of a bot that has just appeared.
    pub fn spawned(order: Option<Vec3>, at: Vec3) -> Goals {
        let spawn = Task::new(Goal::Spawn, at, Reason::JustAppeared);
        Goals {
            order,
            stack: [spawn].into_iter().collect(),
            ..Goals::default()
        }
    }

    pub fn die(&mut self, at: Vec3) {
        self.adopt(Task::new(Goal::Die, at, Reason::Dead));
        self.proposals.clear();
    }

    pub fn obey(&mut self, order: Option<Vec3>) {
        if order != self.order {
            *self = Goals {
                order,
                ..Goals::default()
            };
        }
    }

    pub fn order(&self) -> Option<Vec3> {
        self.order
    }

    pub fn top(&self) -> Option<&Task> {
        self.stack.first()
    }

    pub fn stack(&self) -> &[Task] {
        &self.stack
    }

    pub fn innermost(&self) -> Option<Goal> {
        self.stack.last().map(|task| task.goal)
    }

    /// Whether it is where it means to be, with nothing to do but wait.
    pub fn is_waiting(&self, status: LegsStatus) -> bool {
        self.stack.last().is_some_and(|task| match task.goal {
            Goal::Obey => progress(task, &self.stack, self.asked, status).has_arrived,
            goal => goal == Goal::Wait,
        })
    }

    pub fn distraction(&self) -> Option<&Task> {
        self.distraction.as_ref()
    }

    pub fn proposals(&self) -> &[Task] {
        &self.proposals
    }

    pub fn jitter(&self) -> f32 {
        self.jitter
    }

    /// The legs have done something else than the goals asked, so their status is not about a goal.
    pub fn overrule(&mut self) {
        (self.asked, self.travels) = (None, false);
    }

    /// Whether it is time to type `kill`.
    pub fn gives_up(&mut self) -> bool {
        self.stuck.gives_up()
    }

    /// Drops the goals that are met or hopeless. Call it for every command. Returns whether a new
    /// top goal is wanted.
    pub fn prune(&mut self, context: &GoalContext, beliefs: &mut Beliefs) -> bool {
        self.state.hunt.take_in(beliefs.percepts, beliefs.now);
        let had_goal = !self.stack.is_empty();
        let is_stumped = matches!(context.status, LegsStatus::NoRoute | LegsStatus::Lacks(_));
        if let Some(place) = self
            .asked
            .filter(|&place| is_stumped && self.order != Some(place))
        {
            self.give_up(place, beliefs);
        }
        if self
            .distraction
            .is_some_and(|task| self.is_over(&task, context, beliefs))
        {
            self.distraction = None;
        }
        if let Some(depth) =
            (0..self.stack.len()).find(|&depth| self.is_over(&self.stack[depth], context, beliefs))
        {
            self.stack.truncate(depth);
        }
        had_goal && self.stack.is_empty()
    }

    fn give_up(&mut self, place: Vec3, beliefs: &mut Beliefs) {
        let until = beliefs.now + beliefs.tuning.review.shuns_for;
        beliefs.memory.pickups.shun(place, until);
        self.shunned.drain(..usize::from(self.shunned.is_full()));
        self.shunned.push((place, until));
        if self.distraction.take().is_none_or(|task| task.at != place) {
            self.stack.truncate(
                self.stack
                    .iter()
                    .position(|task| task.at == place)
                    .unwrap_or(0),
            );
        }
        self.asked = None;
    }

    fn is_over(&self, task: &Task, context: &GoalContext, beliefs: &mut Beliefs) -> bool {
        let progress = progress(task, &self.stack, self.asked, context.status);
        (task.goal.spec().is_over)(&progress, context, beliefs) || beliefs.now > task.until
    }

    /// Weighs everything that the bot could be doing.
    pub fn review(&mut self, context: &GoalContext, beliefs: &Beliefs, random: &mut Pcg32) {
        let now = beliefs.now;
        self.avoid_threats(context, beliefs);
        self.shunned.retain(|shunned| now < shunned.1);
        self.proposals.clear();
        let review = Review {
            stack: &self.stack,
            state: &mut self.state,
            random,
            shunned: &self.shunned,
            proposals: &mut self.proposals,
        };
        review.run(context, beliefs);
        self.renew_top(context, beliefs);
        let best = self
            .proposals
            .iter()
            .max_by(|a, b| a.score.total_cmp(&b.score));
        if let Some(&best) = best.filter(|best| {
            self.top()
                .is_none_or(|top| outdoes(best, top, context.tuning.review.hysteresis))
        }) {
            log::debug!("{} {now:.2} resolves to {best}", context.persona.name);
            self.adopt(best);
            self.jitter = random.random();
        }
        if let Some(top) = self.top().filter(|_| self.distraction.is_none())
            && self
                .innermost()
                .is_some_and(|goal| goal.spec().detours != Detours::None)
        {
            self.distraction = collect::in_passing(&self.state.shortlist, top, context, beliefs);
        }
    }

    /// The present goal is weighed anew if it has been proposed again.
    fn renew_top(&mut self, context: &GoalContext, beliefs: &Beliefs) {
        let [top, subgoals @ ..] = &mut self.stack[..] else {
            return;
        };
        let spec = top.goal.spec();
        match self.proposals.iter().find(|task| is_same(task, top)) {
            Some(again) if spec.renewal == Renewal::Replace => *top = *again,
            Some(again) => (top.score, top.watch) = (again.score, again.watch),
            None if (spec.lapses)(context, beliefs) => return self.stack.clear(),
            None => {}
        }
        for task in subgoals.iter_mut().filter(|task| task.at == top.at) {
            task.watch = top.watch;
        }
    }

    fn adopt(&mut self, task: Task) {
        self.stack.clear();
        self.stack.push(task);
        if !task.goal.spec().keeps_detour {
            self.distraction = None;
        }
    }

    pub fn pursue(
        &mut self,
        context: &GoalContext,
        beliefs: &mut Beliefs,
        attention: &mut Attention,
    ) -> GoalStep {
        if self.order.is_some()
            && let Some(outside) = self.stuck.way_out(context.status, beliefs)
        {
            self.obey(Some(outside));
        }
        // Whatever it means to do, a mine's beam may pen it in.
        let layout = beliefs.memory.layout.as_ref();
        let is_penned = layout.is_some_and(|it| it.mines.barring(beliefs.now).is_some());
        if (self.travels || is_penned)
            && self
                .stuck
                .should_go_by_sight(context.status, beliefs, self.order.is_some())
        {
            if let Some(place) = self.asked.take().filter(|&place| self.order != Some(place)) {
                self.give_up(place, beliefs);
            }
            return MoveIntent::Wander.into();
        }
        let goal_step = match self.distraction {
            Some(task) => Some(travel::toward(&task, context, beliefs)),
            None => (0..self.stack.capacity()).find_map(|_| self.advance(context, beliefs)),
        };
        // On a mesh, a bot with no goal has one again within a moment.
        let idle = if beliefs.memory.here.is_some() && self.travels && self.asked.is_some() {
            MoveIntent::Step(Stride::running(Vec2::ZERO))
        } else {
            MoveIntent::Wander
        };
        let mut goal_step = goal_step.unwrap_or(idle.into());
        if let MoveIntent::Go(_, traveller) = &mut goal_step.movement {
            traveller.revision = self.revision.0;
        }
        self.asked = if let MoveIntent::Go(to, _) = goal_step.movement {
            Some(to)
        } else {
            None
        };
        self.travels = !matches!(goal_step.movement, MoveIntent::Step(_));
        let wanted = self
            .distraction
            .or(self.top().copied())
            .filter(|task| task.goal == Goal::Collect);
        if let Some(task) = wanted {
            _ = attention.places.try_push((task.at, true));
        }
        goal_step
    }

    /// One step with the innermost goal.
    fn advance(&mut self, context: &GoalContext, beliefs: &mut Beliefs) -> Option<GoalStep> {
        let task = *self.stack.last()?;
        let progress = progress(&task, &self.stack, self.asked, context.status);
        let next = (task.goal.spec().step)(&progress, &mut self.state, context, beliefs);
        match next {
            Next::Do(goal_step) => return Some(goal_step),
            Next::Subgoal(subgoal) => _ = self.stack.try_push(subgoal),
            Next::Met => _ = self.stack.pop(),
        }
        None
    }

    /// It goes round enemies whom it would rather not meet, and from cover to cover in their sight.
    fn avoid_threats(&mut self, context: &GoalContext, beliefs: &Beliefs) {
        const BETWEEN_REVISIONS: f64 = 1.2;
        let is_in_danger = context.fight_odds.route_dangers.each[0].is_some()
            && self.order.is_none()
            && beliefs.now >= self.revision.1;
        if let Some((judgement, to)) = beliefs.judgement().zip(self.asked).filter(|_| is_in_danger)
            && judgement
                .mesh
                .post_at(to)
                .is_some_and(|to| context.fight_odds.danger_on_way(to, &judgement) > 0.4)
        {
            self.revision = (
                self.revision.0.wrapping_add(1),
                beliefs.now + BETWEEN_REVISIONS,
            );
        }
        if let [top] = &self.stack[..]
            && top.goal.spec().uses_cover
            && self.distraction.is_none()
        {
            self.stack.extend(travel::next_cover(top, context, beliefs));
        }
    }
}

fn progress<'a>(
    task: &'a Task,
    stack: &'a [Task],
    asked: Option<Vec3>,
    status: LegsStatus,
) -> TaskProgress<'a> {
    let was_asked = asked == Some(task.at);
    TaskProgress {
        task,
        top: stack.first(),
        was_asked,
        has_arrived: was_asked && status == LegsStatus::Arrived,
    }
}

fn is_same(task: &Task, top: &Task) -> bool {
    let is_anywhere = matches!(
        top.goal.spec().renewal,
        Renewal::AnyPlace | Renewal::Replace
    );
    task.goal == top.goal && (task.at == top.at || is_anywhere)
}

fn outdoes(best: &Task, top: &Task, hysteresis: f32) -> bool {
    let has_moved = best.goal == top.goal
        && matches!(top.goal.spec().renewal, Renewal::MovesOn(far) if best.at.distance(top.at) > far);
    !is_same(best, top) && (has_moved || best.score > hysteresis * top.score)
}
