//! Chase: go after an enemy whom it has lost sight of, or heard, if it expects to beat him.

use glam::Vec3;
use racc_base::geometry::heading;
use racc_games::player::CHEST;
use racc_nav::mesh::{Mesh, Traits};

use super::{Goal, GoalContext, GoalSpec, Next, Renewal, Task, When};
use crate::brain::Beliefs;
use crate::brain::Reason;
use crate::brain::needs::Needs;
use crate::memory::{Lead, LeadSource};
use crate::profile::Leaning;

pub(super) const CHASE: GoalSpec = GoalSpec {
    considered: When::OutOfDuel,
    propose: |review, context, beliefs| {
        let least = review.score_to_beat(Goal::Chase) / context.tuning.ambush.heading_off;
        review.offer(propose(least, context, beliefs));
    },
    step: |progress, _, context, beliefs| {
        step(progress.task, progress.has_arrived, context, beliefs)
    },
    // A trail that has moved on is followed at once.
    renewal: Renewal::MovesOn(192.0),
    ..GoalSpec::named("chase")
};

/// Go on past where the trail ends.
pub(super) const SEARCH: GoalSpec = GoalSpec {
    is_over: |progress, _, beliefs| progress.is_within(64.0, beliefs),
    ..GoalSpec::named("search")
};

/// It may leave out a chase that scores less than `least`.
fn propose(least: f32, context: &GoalContext, beliefs: &Beliefs) -> Option<Task> {
    let (now, tuning) = (beliefs.now, &context.tuning.chase);
    let keenness = 0.7 + 0.7 * context.persona.personality.share(Leaning::Achiever)
        - 0.6 * context.persona.personality.share(Leaning::Explorer);
    let weigh = |lead: &Lead| {
        let (edge, cold, reach) = match lead.source {
            LeadSource::Gunfire => (tuning.busy, tuning.goes_cold, tuning.draws_from),
            LeadSource::Radio if !context.game.mode.has_flags => (
                tuning.outnumbered,
                tuning.report_goes_cold,
                tuning.report_draws_from,
            ),
            _ => (1.0, tuning.goes_cold, tuning.draws_from),
        };
        let restlessness = context.fight_odds.restlessness;
        let odds = edge * restlessness * context.fight_odds.strength
            / Needs::of(lead, beliefs, context.game.weapon_table).strength();
        let (seconds, freshness) = (
            beliefs.seconds_to(lead.at, lead.post),
            1.0 - lead.age(now) / cold,
        );
        let score =
            tuning.utility * (keenness * odds).min(1.5 * restlessness) * freshness.max(0.0).sqrt()
                / (1.0 + seconds / reach);
        (odds > tuning.above
            && !lead.is_spent
            && !beliefs.may_be_a_mate(lead)
            && !context.game.hold_fire
            && score > least)
            .then_some((score, *lead, seconds))
    };
    let (score, lead, seconds) = beliefs
        .memory
        .leads
        .iter()
        .filter_map(weigh)
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let why = match lead.source {
        LeadSource::Sight => Reason::SawEnemy,
        LeadSource::Steps => Reason::HeardSteps,
        LeadSource::Gunfire => Reason::HeardShots,
        LeadSource::Wound => Reason::HitFromThere,
        LeadSource::Radio => Reason::TeammateSawEnemy,
    };
    let patience = if beliefs.mesh.is_some() {
        3.0 + 1.5 * seconds
    } else {
        2.0
    };
    let chase = Task::new(Goal::Chase, floor_near(lead.at, beliefs.mesh)?, why);
    Some(
        chase
            .watching(lead.at + lead.velocity + CHEST)
            .scoring(score)
            .lasting(patience, now),
    )
}

fn floor_near(point: Vec3, mesh: Option<&Mesh>) -> Option<Vec3> {
    let Some(mesh) = mesh else {
        return Some(point);
    };
    let floor = mesh.areas.nearest(point, [128.0, 192.0, 64.0], |area| {
        area.is(Traits::REACHABLE)
            && !area.is(Traits::TRAP | Traits::LADDER)
            && area.ground.harm == 0.0
    });
    Some(floor?.at)
}

fn step(task: &Task, has_arrived: bool, context: &GoalContext, beliefs: &mut Beliefs) -> Next {
    let now = beliefs.now;
    if beliefs
        .memory
        .leads
        .iter()
        .all(|lead| lead.is_spent || lead.at.distance(task.at) > 400.0)
    {
        return Next::Met;
    }
    if !beliefs.is_within(64.0, task.at) && !has_arrived {
        // One who was only heard may not know of the bot.
        let is_unaware = beliefs.memory.leads.iter().all(|lead| {
            matches!(lead.source, LeadSource::Steps | LeadSource::Gunfire)
                || lead.at.distance(task.at) > 200.0
        });
        let way = if is_unaware {
            task.step(Goal::Stalk, Reason::MayBeUnheard)
        } else {
            task.step(Goal::GoTo, Reason::TrailStarts)
        };
        return Next::Subgoal(way);
    }
    let leads = &mut beliefs.memory.leads;
    let ends: arrayvec::ArrayVec<Vec3, 6> = leads
        .iter()
        .map(|lead| lead.at)
        .filter(|at| at.distance(task.at) <= 400.0)
        .collect();
    ends.into_iter().for_each(|at| leads.spend(at, now));
    match onward(task, context, beliefs) {
        Some(at) => Next::Subgoal(
            Task::new(Goal::Search, at, Reason::EnemyWentOn)
                .lasting(context.tuning.chase.search, now),
        ),
        None => Next::Met,
    }
}

/// Where he has most likely gone from the end of the trail.
fn onward(task: &Task, context: &GoalContext, beliefs: &Beliefs) -> Option<Vec3> {
    let judgement = beliefs.judgement()?;
    let forecast = context
        .fight_odds
        .forecast
        .as_ref()
        .filter(|forecast| forecast.lead.at.distance(task.at) < 200.0);
    let course = heading(task.at, task.watch?);
    let straight_on = || {
        let near = judgement
            .geography
            .ids()
            .filter(|&post| judgement.can_stand(post) && judgement.seconds(post) < 3.0);
        let hidden = near.filter(|&post| !judgement.geography.sees(judgement.here, post));
        let along =
            |post| heading(task.at, judgement.at(post)).dot(course) - 0.3 * judgement.seconds(post);
        hidden.max_by(|&a, &b| along(a).total_cmp(&along(b)))
    };
    Some(
        judgement.at(forecast
            .map(|forecast| forecast.post_at(beliefs.now))
            .or_else(straight_on)?),
    )
}
