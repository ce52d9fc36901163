//! The subgoals that the rest are made of: going somewhere, with more or less care, and waiting there.

use racc_base::geometry::heading;
use racc_nav::motion::Stride;
use racc_nav::routes::{Preference, Traveller};

use super::{Detours, Goal, GoalContext, GoalSpec, GoalStep, Next, RouteStyle, Task, TaskProgress};
use crate::arbiters::MoveIntent;
use crate::brain::Reason;
use crate::brain::{Beliefs, cover};

pub(super) const GO_TO: GoalSpec = GoalSpec {
    is_over: |progress, _, beliefs| progress.is_within(12.0, beliefs),
    ..GoalSpec::named("go")
};

/// Go there without a sound.
pub(super) const STALK: GoalSpec = GoalSpec {
    name: "stalk",
    route: RouteStyle::Quiet,
    ..GO_TO
};

pub(super) const TAKE_COVER: GoalSpec = GoalSpec {
    is_over: |progress, context, beliefs| {
        has_reloaded(progress, context) || progress.is_within(12.0, beliefs)
    },
    route: RouteStyle::Hurried,
    detours: Detours::None,
    ..GoalSpec::named("cover")
};

pub(super) const WAIT: GoalSpec = GoalSpec {
    is_over: |progress, context, beliefs| {
        has_reloaded(progress, context) || !beliefs.is_within(96.0, progress.task.at)
    },
    step: |progress, _, context, beliefs| Next::Do(stay(progress.task, context, beliefs)),
    detours: Detours::None,
    ..GoalSpec::named("wait")
};

pub fn toward(task: &Task, context: &GoalContext, beliefs: &Beliefs) -> GoalStep {
    let (faculties, tuning) = (context.persona.faculties, &context.tuning.travel);
    let route = task.goal.spec().route;
    let preference = match route {
        RouteStyle::Hurried => Preference::Fastest,
        _ if beliefs.percepts.health < tuning.frail => Preference::Safest,
        RouteStyle::Shortest => Preference::Shortest,
        RouteStyle::Usual | RouteStyle::Quiet => Preference::Fastest,
    };
    let mut route_dangers = context.fight_odds.route_dangers;
    if let Some(post) = task.round {
        route_dangers.each[2] = Some((post, context.tuning.squad.goes_round));
    }
    // A human who keeps it company could not follow it through the air.
    let leads_human = beliefs.memory.mates.ward.is_some() && task.goal != Goal::Cooperate;
    let traveller = Traveller {
        preference,
        caution: if faculties.mind {
            tuning.caution / context.fight_odds.strength.clamp(0.5, 1.5)
        } else {
            0.0
        },
        route_dangers,
        is_quiet: route == RouteStyle::Quiet
            && context.game.rules.footsteps
            && context.target.is_none()
            && beliefs.is_within(tuning.stalking, task.at),
        agility: f32::from(!leads_human)
            * agility(
                route,
                task.goal == Goal::CarryFlag && context.target.is_none(),
                context,
            ),
        may_use_gauss_recoil: !leads_human
            && beliefs.may_use_gauss_recoil(context.persona.skill_limits, context.game.rules),
        ..beliefs.traveller(context.persona.skill_limits)
    };
    GoalStep {
        watch: task.watch.filter(|&watch| {
            // What lies the way that it is going can be watched from farther off.
            let is_ahead =
                heading(beliefs.feet(), watch).dot(heading(beliefs.feet(), task.at)) > 0.3;
            beliefs.is_within(if is_ahead { 450.0 } else { 128.0 }, task.at)
        }),
        ..MoveIntent::Go(task.at, traveller).into()
    }
}

/// A hopper is heard, and looks where he flies. So it hops only with no enemy near, to aim at or to surprise.
fn agility(route: RouteStyle, runs_for_it: bool, context: &GoalContext) -> f32 {
    let is_free = context.fight_odds.threat.is_none()
        && context.fight_odds.expectation.is_none()
        && route != RouteStyle::Quiet
        || runs_for_it;
    let persona = context.persona;
    f32::from(is_free) * persona.skill_limits.agility * persona.habits.jumpiness.sqrt().min(1.0)
}

/// In an attack, it hides only until it can shoot again.
fn has_reloaded(progress: &TaskProgress, context: &GoalContext) -> bool {
    progress.top.is_some_and(|top| top.goal == Goal::Attack) && !context.is_unready
}

/// The subgoal of waiting, if it is at the task's place.
pub fn wait_in_place(progress: &TaskProgress, beliefs: &Beliefs) -> Option<Task> {
    let at = progress.task.at;
    let is_there =
        beliefs.is_within(80.0, at) && progress.has_arrived || beliefs.is_within(16.0, at);
    is_there.then(|| progress.task.step(Goal::Wait, Reason::InPlace))
}

pub fn go_and_wait(progress: &TaskProgress, beliefs: &Beliefs) -> Next {
    let go = || progress.task.step(Goal::GoTo, Reason::NotThereYet);
    Next::Subgoal(wait_in_place(progress, beliefs).unwrap_or_else(go))
}

/// The same with no subgoal, for a place that moves.
pub fn go_and_stay(progress: &TaskProgress, context: &GoalContext, beliefs: &Beliefs) -> GoalStep {
    let task = progress.task;
    // What is to be touched is gone right up to, and another player may be standing on a post.
    let room = if task.watch.is_some() { 48.0 } else { 12.0 };
    match beliefs.is_within(room, task.at) {
        true => stay(task, context, beliefs),
        false => toward(task, context, beliefs),
    }
}

/// Whoever stands still is hit, so it sways from foot to foot when an enemy is about to appear.
fn stay(task: &Task, context: &GoalContext, beliefs: &Beliefs) -> GoalStep {
    let (feet, now) = (beliefs.feet(), beliefs.now);
    let imminent = context.fight_odds.expectation.filter(|it| {
        it.from < now + context.tuning.travel.sways_before
            && context.persona.skill_limits.dodges
            && !context.is_unready
    });
    let sway = imminent
        .map(|it| heading(feet, it.at).perp() * if (now * 1.2).fract() < 0.5 { 1.0 } else { -1.0 });
    let way = sway.filter(|&way| beliefs.is_open(way)).unwrap_or_default();
    let stride = context.footwork.unwrap_or(Stride::running(way));
    GoalStep {
        watch: task.watch,
        ..MoveIntent::Step(stride).into()
    }
}

/// The next cover on the way to a goal, if the bot is exposed to a threat that it should avoid.
pub fn next_cover(task: &Task, context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
    let tuning = &context.tuning.travel;
    let (threat, judgement) = (
        context
            .fight_odds
            .threat
            .filter(|threat| threat.odds < tuning.dashes_below * context.wariness())?,
        beliefs.judgement()?,
    );
    if !context.persona.faculties.cover || !judgement.in_sight(beliefs.feet(), threat.at) {
        return None;
    }
    let objective = judgement
        .mesh
        .post_at(task.at)
        .filter(|&post| judgement.seconds(post) > tuning.longest_dash)?;
    let cover = cover::find(
        context.fight_odds,
        tuning.longest_dash,
        Some(objective),
        beliefs,
        context.persona.faculties,
        context.game.physics,
    )?;
    Some(
        Task::new(Goal::TakeCover, cover.at, Reason::Exposed)
            .lasting(cover.seconds + 1.0, beliefs.now),
    )
}
