//! Shelter: get out of the way of a strike that an alarm has announced, and stay there.

use racc_nav::geography::PostId;

use super::{Detours, Goal, GoalSpec, Task, When, travel};
use crate::brain::Beliefs;
use crate::brain::Reason;

pub(super) const SHELTER: GoalSpec = GoalSpec {
    considered: When::FullMind,
    propose: |review, _, beliefs| review.offer(propose(review.top(), beliefs)),
    is_over: |_, _, beliefs| beliefs.memory.alarms.alarm().is_none(),
    step: |progress, _, _, beliefs| travel::go_and_wait(progress, beliefs),
    detours: Detours::Short,
    ..GoalSpec::named("shelter")
};

fn propose(top: Option<&Task>, beliefs: &Beliefs) -> Option<Task> {
    let (alarms, judgement) = (&beliefs.memory.alarms, beliefs.judgement()?);
    let left = (alarms.alarm()?.strikes_by - beliefs.now) as f32;
    let safety = |post: PostId| alarms.safety(judgement.mesh, post);
    // Once it is safe it may fight, as it will not go far.
    let score = if safety(judgement.here) == 1.0 {
        beliefs.tuning.shelter.utility_when_safe
    } else {
        beliefs.tuning.shelter.utility
    };
    if let Some(top) = top.filter(|top| top.goal == Goal::Shelter) {
        return Some(top.scoring(score));
    }
    // A shelter's doors shut, so it goes at once, and well inside.
    let merit = |post: PostId| {
        let steps = &judgement.geography.post(post).steps;
        let worst_beside = steps.iter().map(|step| safety(step.to)).fold(1.0, f32::min);
        let is_spawn = judgement.place_stats.is_spawn(post);
        40.0 * safety(post) + 4.0 * worst_beside
            - judgement.seconds(post)
            - if is_spawn { 2.0 } else { 0.0 }
    };
    let in_time = judgement.geography.ids().filter(|&post| {
        safety(post) > 0.0 && judgement.can_stand(post) && judgement.seconds(post) < left + 2.0
    });
    let (_, refuge) = in_time
        .map(|post| (merit(post), post))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Task::new(Goal::Shelter, judgement.at(refuge), Reason::Alarm).scoring(score))
}
