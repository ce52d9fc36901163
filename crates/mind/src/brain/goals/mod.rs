//! The one goal stack. A top goal is chosen by utility, and kept until another is clearly better.
//! It sets subgoals as it needs them, and a goal that is met drops those under it.

mod ambush;
mod chase;
mod collect;
mod fight;
mod recharge;
mod roam;
mod shelter;
mod task;
mod travel;

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_nav::motion::Stride;
use rand::RngExt;

use super::odds::Odds;
use super::stuck::Stuck;
use super::{MoveIntent, Situation};
use crate::legs::LegsStatus;
use crate::memory::Enemy;
pub use ambush::lurking_place;
use task::Next;
pub use task::{Goal, GoalStep, Task};

/// Another goal has to score this many times the present one to take over.
const HYSTERESIS: f32 = 1.25;
/// Seconds for which a place is left alone after there was no way to it.
const SHUNNED: f64 = 30.0;

/// Whoever has lain in wait moves on for this many seconds.
const BETWEEN_CAMPS: f64 = 12.0;

/// What the rest of the mind has made of the moment.
pub struct GoalContext<'a> {
    pub fight_odds: &'a Odds,
    pub target: Option<&'a Enemy>,
    /// `None` when there is no duel to be fought.
    pub footwork: Option<Stride>,
    /// It cannot shoot until it has reloaded.
    pub is_unready: bool,
    /// The distance that its weapon likes.
    pub range: f32,
    /// What its teammates want of it.
    pub duty: Option<Task>,
    /// A number from 0 to 1 that changes with each top goal, so that bots do not all think alike.
    pub whim: f32,
}

#[derive(Default)]
pub struct Goals {
    order: Option<Vec3>,
    /// The top goal is first.
    stack: ArrayVec<Task, 4>,
    /// Something that is taken on the way, before the stack goes on.
    distraction: Option<Task>,
    /// What was weighed last time, for `racc why`.
    proposals: ArrayVec<Task, 16>,
    /// Places that there was no way to, and until when they are left alone.
    shunned: ArrayVec<(Vec3, f64), 8>,
    whim: f32,
    camps_from: f64,
    shortlist: collect::Shortlist,
    hunt: roam::Hunt,
    charging: recharge::Charging,
    stuck_state: Stuck,
    /// What the legs were last asked, which is what their status is about.
    asked: Option<Vec3>,
    travels: bool,
    /// Of its route, and when it may next be revised.
    revision: (u8, f64),
}

impl Goals {
    /// The goals of a bot that has just appeared.
    pub fn spawned(order: Option<Vec3>, at: Vec3) -> Goals {
        let spawn = Task::new(Goal::Spawn, at, "it has just appeared");
        Goals {
            order,
            stack: [spawn].into_iter().collect(),
            ..Goals::default()
        }
    }

    pub fn die(&mut self, at: Vec3) {
        self.adopt(Task::new(
            Goal::Die,
            at,
            "it is dead, and will press a key to come back",
        ));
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

    /// Whether it is where it means to be, with nothing to do but wait.
    pub fn is_waiting(&self, situation: &Situation) -> bool {
        self.stack.last().is_some_and(|task| match task.goal {
            Goal::Obey => self.has_arrived(task, situation),
            goal => goal == Goal::Wait,
        })
    }

    pub fn distraction(&self) -> Option<&Task> {
        self.distraction.as_ref()
    }

    pub fn proposals(&self) -> &[Task] {
        &self.proposals
    }

    pub fn whim(&self) -> f32 {
        self.whim
    }

    /// The legs have done something else than the goals asked, so their status is not about a goal.
    pub fn overrule(&mut self) {
        (self.asked, self.travels) = (None, false);
    }

    /// Whether it is time to type `kill`.
    pub fn despairs(&mut self) -> bool {
        self.stuck_state.despairs()
    }

    /// Drops the goals that are met or hopeless. Call it for every command. Returns whether a new
    /// top goal is wanted.
    pub fn prune(&mut self, context: &GoalContext, situation: &mut Situation) -> bool {
        self.hunt.take_in(situation);
        let had_goal = !self.stack.is_empty();
        let is_stumped = matches!(situation.status, LegsStatus::NoRoute | LegsStatus::Lacks(_));
        if let Some(place) = self
            .asked
            .filter(|&place| is_stumped && self.order != Some(place))
        {
            self.give_up(place, situation);
        }
        if self
            .distraction
            .is_some_and(|task| self.is_over(&task, context, situation))
        {
            self.distraction = None;
        }
        if let Some(depth) = (0..self.stack.len())
            .find(|&depth| self.is_over(&self.stack[depth].clone(), context, situation))
        {
            self.stack.truncate(depth);
        }
        had_goal && self.stack.is_empty()
    }

    fn give_up(&mut self, place: Vec3, situation: &mut Situation) {
        let until = situation.now + SHUNNED;
        situation.memory.pickups.shun(place, until);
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

    fn has_arrived(&self, task: &Task, situation: &Situation) -> bool {
        self.asked == Some(task.at) && situation.status == LegsStatus::Arrived
    }

    fn is_over(&self, task: &Task, context: &GoalContext, situation: &mut Situation) -> bool {
        let has_arrived = self.has_arrived(task, situation);
        match task.goal {
            Goal::Collect => {
                let is_main = self.top().is_some_and(|top| top.at == task.at);
                let patience = if is_main { collect::PATIENCE } else { 0.0 };
                collect::is_over(task, has_arrived, patience, self.order.is_some(), situation)
            }
            _ if situation.now > task.until => true,
            Goal::Die | Goal::Spawn => true,
            Goal::Attack => context.footwork.is_none() && !context.is_unready,
            Goal::Wait | Goal::TakeCover
                if self.stack[0].goal == Goal::Attack && !context.is_unready =>
            {
                true
            }
            Goal::Face => fight::has_faced(task, context, situation),
            Goal::Explore if roam::has_seen(task.at, situation) => true,
            Goal::Wander | Goal::Explore | Goal::Hunt | Goal::Search => {
                has_arrived || situation.is_within(64.0, task.at)
            }
            Goal::GoTo | Goal::Stalk | Goal::TakeCover | Goal::Retreat => {
                has_arrived || situation.is_within(12.0, task.at)
            }
            Goal::Wait => !situation.is_within(96.0, task.at),
            Goal::Shelter => situation.memory.alarms.alarm().is_none(),
            Goal::Cooperate => context.duty.is_none(),
            Goal::Obey | Goal::Recharge | Goal::Chase | Goal::Ambush | Goal::Use => false,
        }
    }

    /// Weighs everything that the bot could be doing.
    pub fn review(&mut self, context: &GoalContext, situation: &mut Situation) {
        self.mind_the_way(context, situation);
        let (top, now) = (self.top().copied(), situation.now);
        // Cover on its way serves as well as cover behind it.
        let is_dashing = matches!(self.stack[..], [top, dash] if top.goal != Goal::Attack && dash.goal == Goal::TakeCover);
        if top.is_some_and(|top| top.goal == Goal::Ambush) {
            self.camps_from = now + BETWEEN_CAMPS;
        }
        self.shunned.retain(|shunned| now < shunned.1);
        let mut proposals = ArrayVec::<Task, 16>::new();
        if let Some(order) = self.order {
            proposals.push(Task::new(Goal::Obey, order, "it has an order").scoring(f32::MAX));
        } else {
            let stroll = top.is_none().then(|| roam::stroll(situation)).flatten();
            proposals.extend(stroll.into_iter().chain(collect::propose(
                &mut self.shortlist,
                top.as_ref(),
                context,
                situation,
            )));
        }
        if self.order.is_none() && situation.faculties.mind {
            proposals.extend(fight::propose(context, situation).filter(|_| !is_dashing));
            proposals.extend(
                shelter::propose(top.as_ref(), situation)
                    .into_iter()
                    .chain(context.duty),
            );
            if context.footwork.is_none() {
                let is_busy_with = |goal: Goal| top.is_some_and(|top| top.goal == goal);
                // What cannot come first is not worth working out, unless it is the present goal.
                let bar = |proposals: &[Task], goal: Goal| {
                    let rivals = proposals
                        .iter()
                        .filter(|task| !is_busy_with(goal) && !self.shuns(task));
                    rivals.map(|task| task.score).fold(0.0, f32::max)
                };
                let least = bar(&proposals, Goal::Recharge);
                proposals.extend(recharge::propose(top.as_ref(), least, context, situation));

                let chase = chase::propose(
                    bar(&proposals, Goal::Chase) / ambush::HEADING_OFF,
                    context,
                    situation,
                );
                proposals.extend(chase);
                proposals.extend(roam::shy_away(situation));
                if !is_busy_with(Goal::Ambush) || context.fight_odds.threat.is_some() {
                    proposals.extend(ambush::propose(
                        chase.as_ref(),
                        now >= self.camps_from,
                        context,
                        situation,
                    ));
                }
                if top.is_none_or(|top| {
                    top.goal != Goal::Hunt && HYSTERESIS * top.score < roam::BEST_HUNT
                }) {
                    let least = bar(&proposals, Goal::Hunt);
                    proposals.extend(self.hunt.propose(least, context, situation));
                }
            }
        }
        proposals.retain(|task| !self.shuns(task));
        // The present goal is weighed anew if it is proposed again, and otherwise keeps its score.
        let is_same = |task: &Task, top: &Task| {
            task.goal == top.goal
                && (task.at == top.at
                    || matches!(top.goal, Goal::Attack | Goal::Retreat | Goal::Face))
        };
        if let Some(top) = self.stack.first_mut() {
            match proposals.iter().find(|task| is_same(task, top)) {
                Some(again) if top.goal == Goal::Attack => *top = *again,
                Some(again) => (top.score, top.watch) = (again.score, again.watch),
                // It is no longer wanted, is left to a teammate, or has moved.
                None if top.goal == Goal::Cooperate
                    || top.goal == Goal::Collect
                        && context.footwork.is_none()
                        && situation.mesh.is_some() =>
                {
                    self.stack.clear()
                }
                None => {}
            }
        }
        if let [top, subgoals @ ..] = &mut self.stack[..] {
            subgoals
                .iter_mut()
                .filter(|task| task.at == top.at)
                .for_each(|task| task.watch = top.watch);
        }
        let best = proposals
            .iter()
            .max_by(|a, b| a.score.total_cmp(&b.score))
            .copied();
        let outdoes = |best: &Task, top: &Task| {
            // A trail that has moved on is followed at once.
            let has_moved = best.goal == Goal::Chase
                && top.goal == Goal::Chase
                && best.at.distance(top.at) > 192.0;
            !is_same(best, top) && (has_moved || best.score > HYSTERESIS * top.score)
        };
        if let Some(best) = best.filter(|best| self.top().is_none_or(|top| outdoes(best, top))) {
            log::debug!("{} {now:.2} resolves to {best}", situation.name);
            self.adopt(best);
            self.whim = situation.random.random();
        }
        self.proposals = proposals;
        if let Some(top) = self.top().filter(|_| self.distraction.is_none()) {
            self.distraction =
                collect::in_passing(&self.shortlist, top, self.stack.last(), context, situation);
        }
    }

    fn shuns(&self, task: &Task) -> bool {
        self.shunned.iter().any(|shunned| shunned.0 == task.at)
    }

    fn adopt(&mut self, task: Task) {
        self.stack.clear();
        self.stack.push(task);
        if !matches!(
            task.goal,
            Goal::Wander | Goal::Explore | Goal::Collect | Goal::Hunt | Goal::Cooperate
        ) {
            self.distraction = None;
        }
    }

    pub fn pursue(&mut self, context: &GoalContext, situation: &mut Situation) -> GoalStep {
        // Whatever it means to do, a mine's beam may pen it in.
        let layout = situation.memory.layout.as_ref();
        let is_penned = layout.is_some_and(|it| it.mines.barring(situation.now).is_some());
        if (self.travels || is_penned)
            && self
                .stuck_state
                .calls_for_instinct(situation, self.order.is_some())
        {
            if let Some(place) = self.asked.take().filter(|&place| self.order != Some(place)) {
                self.give_up(place, situation);
            }
            return MoveIntent::Wander.into();
        }
        let conduct = match self.distraction {
            Some(task) => Some(travel::toward(&task, context, situation)),
            None => (0..self.stack.capacity()).find_map(|_| self.advance(context, situation)),
        };
        // On a mesh, a bot with no goal has one again within a moment.
        let idle = if situation.memory.here.is_some() && self.travels && self.asked.is_some() {
            MoveIntent::Step(Stride::default())
        } else {
            MoveIntent::Wander
        };
        let mut conduct = conduct.unwrap_or(idle.into());
        if let MoveIntent::Go(_, traveller) = &mut conduct.errand {
            traveller.revision = self.revision.0;
        }
        self.asked = if let MoveIntent::Go(to, _) = conduct.errand {
            Some(to)
        } else {
            None
        };
        self.travels = !matches!(conduct.errand, MoveIntent::Step(_));
        let wanted = self
            .distraction
            .or(self.top().copied())
            .filter(|task| task.goal == Goal::Collect);
        if let Some(task) = wanted {
            _ = situation.attention.places.try_push((task.at, true));
        }
        conduct
    }

    /// One step with the innermost goal.
    fn advance(&mut self, context: &GoalContext, situation: &mut Situation) -> Option<GoalStep> {
        let task = *self.stack.last()?;
        let next = match task.goal {
            Goal::Die | Goal::Spawn => Next::Met,
            Goal::Obey => collect::equip_for(&task, self.asked == Some(task.at), situation),
            Goal::Collect => collect::advance(&task, context, situation),
            Goal::Recharge | Goal::Use => {
                self.charging
                    .advance(&task, self.has_arrived(&task, situation), situation)
            }
            Goal::Attack => fight::attack(context, situation),

            Goal::Chase => chase::advance(
                &task,
                self.has_arrived(&task, situation),
                context,
                situation,
            ),
            Goal::Ambush | Goal::Shelter | Goal::Cooperate => {
                travel::go_and_wait(&task, self.has_arrived(&task, situation), situation)
            }
            Goal::Face => fight::sidestep(&task, situation),
            Goal::Wait => Next::Do(travel::stay(&task, context, situation)),
            Goal::Wander
            | Goal::Explore
            | Goal::Hunt
            | Goal::GoTo
            | Goal::Stalk
            | Goal::Search
            | Goal::Retreat
            | Goal::TakeCover => Next::Do(travel::toward(&task, context, situation)),
        };
        match next {
            Next::Do(conduct) => return Some(conduct),
            Next::Subgoal(subgoal) => _ = self.stack.try_push(subgoal),
            Next::Met => _ = self.stack.pop(),
        }
        None
    }

    /// It goes round enemies whom it would rather not meet, and from cover to cover in their sight.
    fn mind_the_way(&mut self, context: &GoalContext, situation: &Situation) {
        const BETWEEN_REVISIONS: f64 = 1.2;
        let is_menaced = context.fight_odds.route_dangers.each[0].is_some()
            && self.order.is_none()
            && situation.now >= self.revision.1;
        if let Some((judgement, to)) = situation.judgement().zip(self.asked).filter(|_| is_menaced)
            && judgement
                .mesh
                .post_at(to)
                .is_some_and(|to| context.fight_odds.peril_on_way(to, &judgement) > 0.4)
        {
            self.revision = (
                self.revision.0.wrapping_add(1),
                situation.now + BETWEEN_REVISIONS,
            );
        }
        if let [top] = &self.stack[..]
            && matches!(top.goal, Goal::Collect | Goal::Wander | Goal::Explore)
            && self.distraction.is_none()
        {
            self.stack
                .extend(travel::next_cover(top, context, situation));
        }
    }
}
