//! Shelter: get out of the way of a strike that an alarm has announced, and stay there.

use racc_nav::geography::PostId;

use super::{Goal, Task};
use crate::brain::Situation;

pub fn propose(top: Option<&Task>, situation: &Situation) -> Option<Task> {
    let (alarms, judgement) = (&situation.memory.alarms, situation.judgement()?);
    let left = (alarms.alarm()?.strikes_by - situation.now) as f32;
    let safety = |post: PostId| alarms.safety(judgement.mesh, post);
    // Once it is safe it may fight, as it will not go far.
    let score = if safety(judgement.here) == 1.0 {
        0.78
    } else {
        1.4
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
    Some(
        Task::new(
            Goal::Shelter,
            judgement.at(refuge),
            "it has heard the alarm that a strike follows",
        )
        .scoring(score),
    )
}
