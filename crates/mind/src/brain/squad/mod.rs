//! Playing as a team. Bots share nothing but what they say, so each keeps its own idea of the
//! plan, and does its part as one goal among the rest.

mod approach;
mod escort;
mod group;
mod orders;
mod places;
mod roles;
mod support;
mod talk;

use glam::Vec3;
use racc_nav::geography::SHOULDERS;

use super::goals::{Goal, Task};
use super::odds::Odds;
use super::pickup_scores::PickupScore;
use crate::brain::Reason;
use crate::brain::{Beliefs, GameFacts, Persona};
use crate::percepts::{CallTopic, Role};
use crate::profile::{Leaning, Personality};
pub use approach::choose_approach;
pub use escort::station_by;
pub use orders::HumanOrder;
pub use talk::Utterance;

#[derive(Default)]
pub struct Squad {
    pub talk: talk::RadioTalk,
    role: Role,
    is_fit: bool,
    group: group::Group,
    is_in_group: bool,
    is_alert: bool,
    escort: escort::Escort,
    /// What it is doing for a teammate who has called.
    favour: Option<Task>,
    had_squad: bool,
}

impl Squad {
    /// A human's orders outlast a death, and nothing else does.
    pub fn start_life(&mut self) {
        (self.favour, self.role, self.is_fit, self.group) = Default::default();
    }

    /// Call for every command.
    pub fn listen(
        &mut self,
        fight_odds: &Odds,
        beliefs: &mut Beliefs,
        persona: &Persona,
        game: &GameFacts,
    ) {
        if std::mem::replace(&mut self.had_squad, persona.has_squad) && !self.had_squad {
            (
                self.favour,
                self.role,
                self.escort,
                beliefs.memory.mates.ward,
            ) = Default::default();
        }
        if !self.had_squad {
            return;
        }
        self.escort
            .take_in(&mut self.talk, beliefs, persona.name, game);
        let (feet, now, eagerness) = (beliefs.feet(), beliefs.now, eagerness(persona.personality));
        let tuning = &beliefs.tuning.squad;
        for &(_, call) in &beliefs.percepts.calls {
            let seconds = || beliefs.seconds_to_place(call.at);
            let favour = match call.topic {
                CallTopic::Help
                    if fight_odds.strength > tuning.helps_from
                        && seconds() < tuning.helps_within =>
                {
                    beliefs.standing_room(call.at).map(|at| {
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
        }
    }

    /// What its teammates want of it. Call a few times a second.
    pub fn duty(
        &mut self,
        fight_odds: &Odds,
        has_target: bool,
        beliefs: &Beliefs,
        persona: &Persona,
        game: &GameFacts,
    ) -> Option<Task> {
        (self.is_in_group, self.is_alert) = (false, false);
        if !persona.has_squad {
            return None;
        }
        let (now, tuning) = (beliefs.now, beliefs.tuning);
        self.favour = self.favour.filter(|favour| now < favour.until);
        let keenness = fight_odds.strength * eagerness(persona.personality);
        // It takes more to be counted fit than to stay so.
        self.is_fit = keenness >= tuning.group.fit_from * if self.is_fit { 0.7 } else { 1.0 };
        self.role = match (game.mode.has_flags, self.escort.ordered_role()) {
            (true, None) => roles::choose(self.role, persona.slot, beliefs),
            (_, ordered) => ordered.unwrap_or_default(),
        };
        if self.escort.is_engaged() {
            self.is_fit = false;
            return self.escort.duty(beliefs, persona.slot);
        }
        let keeps_together = game.mode.death_is_final && !game.hold_fire;
        let mut company =
            (beliefs.memory.mates).near(beliefs.feet(), tuning.group.deafens_within, 4.0, now);
        self.is_alert = keeps_together && company.next().is_some();
        // The last few of the enemy are found sooner by searching apart.
        let group =
            (keeps_together && self.is_fit && fight_odds.restlessness < tuning.group.splits_at)
                .then(|| {
                    self.group
                        .duty(persona.slot, fight_odds.restlessness, beliefs)
                })
                .flatten();
        self.is_in_group = group.is_some();
        let utility = if keeps_together {
            tuning.group.join_utility
        } else {
            tuning.squad.join_utility
        };
        // An attacker who turns aside for every fight brings fewer flags home.
        let is_free = !game.mode.has_flags || self.role == Role::Defence;
        let can_join =
            is_free && !has_target && !game.hold_fire && keenness > tuning.squad.joins_from;
        let support = can_join.then(|| support::duty(utility, beliefs)).flatten();
        let duties = self.favour.into_iter().chain(group).chain(support);
        duties.max_by(|a, b| a.score.total_cmp(&b.score))
    }

    pub fn is_in_group(&self) -> bool {
        self.is_in_group
    }

    /// Its teammates' steps drown an enemy's, so among them it keeps its gun ready all the time.
    pub fn is_alert(&self) -> bool {
        self.is_alert
    }

    pub fn role(&self) -> Role {
        self.role
    }

    /// Says where it is, and where its top goal takes it. Call a few times a second.
    pub fn tell_plan(&mut self, top: Option<&Task>, beliefs: &Beliefs) {
        let station = self.group.station.filter(|_| self.is_in_group);
        let here = CallTopic::Here {
            bound: station.or(top.map(|top| top.at)).unwrap_or(beliefs.feet()),
            is_fit: self.is_fit,
            role: self.role,
        };
        self.talk.say(here, beliefs.feet(), beliefs.now);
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
