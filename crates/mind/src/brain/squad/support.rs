//! Joining a teammate's fight, which is over in a few seconds, from the nearest place that sees it.

use glam::Vec3;
use racc_games::player::CHEST;

use crate::brain::goals::{Goal, Task};
use crate::brain::judgement::Judgement;
use crate::brain::{Beliefs, Reason};
use crate::memory::{Lead, LeadSource};

/// Someone who is this near to an enemy is taken to be fighting him.
const FIGHTING_RANGE: f32 = 1000.0;

/// For a bot that has no enemy in view.
pub fn duty(utility: f32, beliefs: &Beliefs) -> Option<Task> {
    let (judgement, now, tuning) = (beliefs.judgement()?, beliefs.now, &beliefs.tuning.squad);
    let is_engaged = |lead: &&Lead| {
        let mut fighters = beliefs.memory.mates.near(lead.at, FIGHTING_RANGE, 4.0, now);
        match lead.source {
            _ if lead.is_spent || lead.age(now) > tuning.fight_lasts => false,
            LeadSource::Radio => true,
            LeadSource::Steps => false,
            _ => fighters.next().is_some(),
        }
    };
    let ((_, at), lead) = (beliefs.memory.leads.iter().filter(is_engaged))
        .filter_map(|lead| Some((firing_place(lead, &judgement)?, lead)))
        .filter(|((seconds, _), _)| *seconds < tuning.joins_within)
        .min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
    let task = Task::new(Goal::Cooperate, at, Reason::JoinsFight);
    Some(task.watching(lead.at + CHEST).scoring(utility))
}

/// The seconds until it could have him in sight, and where to go for that.
fn firing_place(lead: &Lead, judgement: &Judgement) -> Option<(f32, Vec3)> {
    let (his, geography) = (lead.post?, judgement.geography);
    if geography.sees(judgement.here, his) {
        // He is just round something, and may show at any step.
        return Some((0.0, judgement.at(his)));
    }
    let post = (geography.in_sight(his).chain([his]))
        .filter(|&post| judgement.can_stand(post))
        // Times are never negative, so their bits order as they do.
        .min_by_key(|&post| geography.seconds(judgement.here, post).to_bits())?;
    Some((judgement.seconds(post), judgement.at(post)))
}
