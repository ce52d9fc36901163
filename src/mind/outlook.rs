//! How things stand: the bot's strength, the odds of the fight that it is in, and what threatens it.
//! It is formed a few times a second, and every goal is weighed against it.

use glam::Vec3;

use super::Situation;
use super::anticipation::{Expectation, Forecast};
use super::wants::Means;
use crate::memory::{Enemy, Lead, Source};
use crate::navigation::geography::PostId;
use crate::navigation::{View, heading};

/// A lead is a threat for this many seconds, and from this many seconds away.
const THREATENS_FOR: f32 = 5.0;
const THREATENS_FROM: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Threat {
    pub at: Vec3,
    pub post: Option<PostId>,
    /// The bot's strength over his, and over that of his company.
    pub odds: f32,
}

#[derive(Default)]
pub struct Outlook {
    /// 1 is a stranger's.
    pub strength: f32,
    pub threat: Option<Threat>,
    pub expectation: Option<Expectation>,
    pub forecast: Option<Forecast>,
}

impl Outlook {
    pub fn update(&mut self, target: Option<&Enemy>, situation: &mut Situation) {
        situation
            .mesh
            .inspect(|mesh| situation.memory.leads.locate(mesh));
        let (situation, now) = (&*situation, situation.now);
        self.strength = Means::own(situation).strength();
        let leads = || {
            situation
                .memory
                .leads
                .iter()
                .filter(|lead| !lead.is_spent && !situation.hold_fire)
        };
        let remoteness = |lead: &&Lead| lead.age(now) + lead.at.distance(situation.feet()) / 400.0;
        let nearest = leads().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        self.threat = match target {
            Some(enemy) => Some(Threat {
                at: enemy.last.feet,
                post: leads()
                    .find(|lead| lead.who == Some(enemy.last.who))
                    .and_then(|lead| lead.post),
                odds: self.odds_in_fight(enemy, situation),
            }),
            None => nearest
                .filter(|lead| {
                    lead.age(now) < THREATENS_FOR
                        && lead.at.distance(situation.feet()) < THREATENS_FROM * 270.0
                })
                .map(|lead| Threat {
                    at: lead.at,
                    post: lead.post,
                    odds: self.strength / Means::of(lead, situation).strength(),
                }),
        };
        let anticipates =
            situation.faculties.anticipation && target.is_none() && !situation.hold_fire;
        self.expectation = anticipates.then(|| Expectation::of(situation)).flatten();
        let seen = leads().filter(|lead| lead.source == Source::Sight && anticipates);
        let lost = seen.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        let known = self
            .forecast
            .take()
            .filter(|known| lost.is_some_and(|lead| lead.when == known.lead.when));
        self.forecast = known.or_else(|| Forecast::of(lost?, situation));
    }

    fn odds_in_fight(&self, enemy: &Enemy, situation: &Situation) -> f32 {
        /// One who has his back to the bot, or is busy with someone else, counts for this much.
        const UNAWARE: f32 = 0.4;
        let players = &situation.percepts.players;
        let others = players
            .iter()
            .filter(|seen| !seen.friend && seen.in_the_clear && seen.who != enemy.last.who);
        let against = [&enemy.last].into_iter().chain(others).map(|seen| {
            let facing = View {
                pitch: 0.0,
                yaw: seen.yaw,
            }
            .level()
            .dot(heading(seen.feet, situation.feet()));
            Means::seen(seen.who, &seen.outfit.weapon, situation).strength()
                * if facing > 0.9 { 1.0 } else { UNAWARE }
        });
        let is_at_hand = |mate: &&crate::memory::Mate| {
            situation.now - mate.when < 3.0 && mate.feet.distance(situation.feet()) < 500.0
        };
        let allies = situation.memory.mates.iter().filter(is_at_hand).count() as f32;
        (self.strength + 0.7 * allies) / against.sum::<f32>()
    }
}
