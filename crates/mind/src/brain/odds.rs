//! How things stand: the bot's strength, the odds of the fight that it is in, and what threatens it.
//! It is formed a few times a second, and every goal is weighed against it.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::{View, heading};
use racc_nav::geography::PostId;
use racc_nav::routes::Dangers;

use super::Situation;
use super::anticipation::{Expectation, Forecast};
use super::cover::{Corner, corners};
use super::judgement::Judgement;
use super::needs::Needs;
use crate::memory::{Enemy, Lead, LeadSource};

/// A lead is a threat for this many seconds, and from this many seconds away.
const THREATENS_FOR: f32 = 5.0;
const THREATENS_FROM: f32 = 4.0;
/// It keeps away from those against whom its odds are worse than this, for so many seconds.
const SHY_BELOW: f32 = 1.5;
/// In teamplay half of those that it meets are friends, so it can afford to pick its fights.
const SHY_IN_A_TEAM_BELOW: f32 = 2.5;
const ROUTE_DANGERS_FOR: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub struct Threat {
    pub at: Vec3,
    pub post: Option<PostId>,
    /// The bot's strength over his, and over that of his company.
    pub odds: f32,
}

#[derive(Default)]
pub struct Odds {
    /// 1 is a stranger's.
    pub strength: f32,
    pub threat: Option<Threat>,
    pub expectation: Option<Expectation>,
    pub forecast: Option<Forecast>,
    pub route_dangers: Dangers,
    /// What the sight fan last showed, and when.
    pub corners: ArrayVec<Corner, 8>,
    fanned_at: f64,
}

impl Odds {
    pub fn update(
        &mut self,
        target: Option<&Enemy>,
        lies_in_wait: bool,
        situation: &mut Situation,
    ) {
        situation
            .mesh
            .inspect(|mesh| situation.memory.leads.locate(mesh));
        let (situation, now) = (&*situation, situation.now);
        self.strength = Needs::own(situation).strength();
        let leads = || {
            situation.memory.leads.iter().filter(|lead| {
                !lead.is_spent && !situation.hold_fire && !situation.may_be_a_mate(lead)
            })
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
                    odds: self.strength / Needs::of(lead, situation).strength(),
                }),
        };
        let knows_the_map = situation.judgement().is_some_and(|it| it.knows_the_map());
        let anticipates = situation.faculties.anticipation
            && knows_the_map
            && target.is_none()
            && !situation.hold_fire;
        self.expectation = anticipates
            .then(|| Expectation::of(lies_in_wait, situation))
            .flatten();
        let seen = leads().filter(|lead| lead.source == LeadSource::Sight && anticipates);
        let lost = seen.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        let known = self
            .forecast
            .take()
            .filter(|known| lost.is_some_and(|lead| lead.when == known.lead.when));
        self.forecast = known.or_else(|| Forecast::of(lost?, situation));
        self.route_dangers = Dangers {
            hides: situation.faculties.cover,
            ..Dangers::default()
        };
        let shy_below = match situation.percepts.teammates {
            0 => SHY_BELOW,
            _ => SHY_IN_A_TEAM_BELOW,
        };
        let route_dangers = leads()
            .filter(|_| situation.faculties.mind && knows_the_map)
            .filter_map(|lead| {
                let odds = self.strength / Needs::of(lead, situation).strength();
                let weight =
                    (1.0 - odds / shy_below) * (1.0 - lead.age(now) / ROUTE_DANGERS_FOR).max(0.0);
                let forecast = self
                    .forecast
                    .as_ref()
                    .filter(|forecast| forecast.lead.who == lead.who);
                Some((
                    forecast.map_or(lead.post, |it| Some(it.post_at(now + 1.0)))?,
                    1.6 * weight,
                ))
                .filter(|_| weight > 0.0)
            });
        let mut route_dangers: ArrayVec<_, 6> = route_dangers.collect();
        route_dangers.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        self.route_dangers.each = std::array::from_fn(|index| route_dangers.get(index).copied());
    }

    /// Under threat, it sweeps its view for edges now and then. Call for every command.
    pub fn scan(&mut self, situation: &mut Situation) {
        const BETWEEN_FANS: f64 = 0.45;
        let (percepts, now) = (situation.percepts, situation.now);
        if let Some(fan) = percepts.fan.filter(|_| percepts.looked) {
            (self.corners, self.fanned_at) =
                (corners(&fan, situation.feet()).take(8).collect(), now);
        } else if now > self.fanned_at + 2.0 * BETWEEN_FANS {
            self.corners.clear();
        }
        // In a fight that it is winning, it has eyes only for the enemy.
        let is_wary = self
            .threat
            .is_some_and(|threat| threat.odds < 1.0 || percepts.players.is_empty());
        situation.attention.fan |=
            is_wary && situation.faculties.mind && now > self.fanned_at + BETWEEN_FANS;
    }

    /// The seconds that the quickest way to a post would have it spend near menaces.
    pub fn peril_on_way(&self, to: PostId, judgement: &Judgement) -> f32 {
        let steps = judgement.geography.route(judgement.here, to).take(
            if self.route_dangers.each[0].is_some() {
                12
            } else {
                0
            },
        );
        steps
            .map(|step| step.seconds.min(2.0) * self.route_dangers.at(step.to, judgement.geography))
            .sum()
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
            Needs::seen(seen.who, &seen.outfit.weapon, situation).strength()
                * if facing > 0.9 { 1.0 } else { UNAWARE }
        });
        let is_at_hand = |mate: &&crate::memory::Mate| {
            situation.now - mate.when < 3.0 && mate.feet.distance(situation.feet()) < 500.0
        };
        let allies = situation.memory.mates.iter().filter(is_at_hand).count() as f32;
        (self.strength + 0.7 * allies) / against.sum::<f32>()
    }
}
