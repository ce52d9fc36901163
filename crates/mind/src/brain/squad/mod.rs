//! Playing as a team. Bots share nothing but what they say, so each keeps its own idea of the
//! plan, and does its part as one goal among the rest.

mod escort;
mod orders;
mod raid;
mod raid_places;
mod talk;

use glam::Vec3;
use racc_nav::geography::SHOULDERS;

use super::goals::{Goal, Task};
use super::odds::Odds;
use super::pickup_scores::PickupScore;
use crate::brain::Reason;
use crate::brain::{Beliefs, GameFacts, Persona};
use crate::percepts::CallTopic;
use crate::profile::{Leaning, Personality};
pub use talk::Utterance;

#[derive(Default)]
pub struct Squad {
    pub talk: talk::RadioTalk,
    raid: raid::Raiding,
    escort: escort::Escort,
    /// What it is doing for a teammate who has called.
    favour: Option<Task>,
    had_squad: bool,
}

impl Squad {
    /// Promises outlast a death, and favours do not.
    pub fn start_life(&mut self) {
        self.favour = None;
        self.raid.start_life();
    }

    /// Call for every command.
    pub fn listen(&mut self, fight_odds: &Odds, beliefs: &mut Beliefs, persona: &Persona) {
        if std::mem::replace(&mut self.had_squad, persona.has_squad) && !self.had_squad {
            (
                self.favour,
                self.raid,
                self.escort,
                beliefs.memory.mates.ward,
            ) = Default::default();
        }
        if !self.had_squad {
            return;
        }
        self.escort.take_in(&mut self.talk, beliefs, persona.name);
        self.raid.read_obituaries(beliefs.percepts);
        let (feet, now, eagerness) = (beliefs.feet(), beliefs.now, eagerness(persona.personality));
        let tuning = &beliefs.tuning.squad;
        for &(who, call) in &beliefs.percepts.calls {
            let seconds =
                || beliefs.seconds_to(call.at, beliefs.mesh.and_then(|mesh| mesh.post_at(call.at)));
            let favour = match call.topic {
                CallTopic::Help
                    if fight_odds.strength > tuning.helps_from
                        && seconds() < tuning.helps_within =>
                {
                    standing_room(call.at, beliefs).map(|at| {
                        Task::new(Goal::Cooperate, at, Reason::CalledForHelp)
                            .scoring(tuning.help_utility * eagerness)
                            .lasting(seconds() + 1.0, now)
                    })
                }
                CallTopic::CoverMe if call.at.distance(feet) < 450.0 => {
                    let cover = Task::new(Goal::Cooperate, feet, Reason::CoversTeammate)
                        .scoring(tuning.cover_utility * eagerness)
                        .lasting(1.5, now);
                    Some(Task {
                        watch: fight_odds.threat.map(|it| it.at + SHOULDERS),
                        ..cover
                    })
                }
                _ => None,
            };
            self.favour = favour.or(self.favour);
            if !self.escort.is_engaged() {
                self.raid
                    .hear(who, call, fight_odds, &mut self.talk, beliefs, persona);
            }
        }
    }

    /// What its teammates want of it. Call a few times a second.
    pub fn duty(
        &mut self,
        fight_odds: &Odds,
        beliefs: &Beliefs,
        persona: &Persona,
        game: &GameFacts,
    ) -> Option<Task> {
        if !persona.has_squad {
            return None;
        }
        self.favour = self.favour.filter(|favour| beliefs.now < favour.until);
        if self.escort.is_engaged() {
            self.raid = Default::default();
            return self.escort.duty(beliefs, persona.slot);
        }
        let raid = self
            .raid
            .duty(fight_odds, &mut self.talk, beliefs, persona, game);
        self.favour.or(raid)
    }

    /// Where to look now and then, so as not to lose track of a human.
    pub fn glance(&self, beliefs: &Beliefs, has_squad: bool) -> Option<Vec3> {
        self.escort.glance(beliefs, has_squad)
    }
}

/// About 1. Escorts put their teammates first, and explorers last.
fn eagerness(personality: Personality) -> f32 {
    0.95 + 0.35 * personality.share(Leaning::Escort) - 0.5 * personality.share(Leaning::Explorer)
}

/// Firm ground near a place that was only spoken of.
fn standing_room(near: Vec3, beliefs: &Beliefs) -> Option<Vec3> {
    let Some(judgement) = beliefs.judgement() else {
        return Some(near);
    };
    let post = judgement.mesh.post_at(near)?;
    let beside = judgement
        .geography
        .post(post)
        .steps
        .iter()
        .map(|step| step.to);
    [post]
        .into_iter()
        .chain(beside)
        .find(|&post| judgement.can_stand(post))
        .map(|post| judgement.at(post))
}

/// How badly something is needed, in the four grades that speech has for it.
fn need(worth: f32) -> u8 {
    (worth * 3.0).min(3.0) as u8
}

/// A pickup goes to the teammate who needs it more, or else to the nearer.
pub fn is_left_to_a_mate(pickup: &PickupScore, beliefs: &Beliefs, has_squad: bool) -> bool {
    if !has_squad {
        return false;
    }
    let (mates, belief, own_need) = (&beliefs.memory.mates, pickup.belief, need(pickup.worth));
    let is_claimed = mates.claims().any(|claim| {
        let lead = beliefs.now + f64::from(pickup.seconds) - claim.due;
        claim.item_kind == belief.item_kind
            && claim.at.distance(belief.at) < 128.0
            && (claim.need > own_need && lead > -beliefs.tuning.squad.waits_for_needier
                || claim.need == own_need && lead > 0.0)
    });
    // Nothing tells what a human needs, so he has whatever the bot can do without.
    let is_his = mates.iter().any(|mate| {
        let reach = if mates.ward == Some(mate.who) {
            600.0
        } else {
            belief.at.distance(beliefs.feet())
        };
        mate.human
            && own_need < 3
            && beliefs.now - mate.when < 5.0
            && mate.feet.distance(belief.at) < reach
    });
    is_claimed || is_his
}
