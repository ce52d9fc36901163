//! How things stand: the bot's strength, the odds of the fight that it is in, and what threatens it.
//! It is formed a few times a second, and every goal is weighed against it.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::{View, heading};
use racc_games::{Physics, WeaponTable};
use racc_nav::geography::PostId;
use racc_nav::routes::Dangers;

use super::anticipation::{Expectation, Forecast};
use super::cover::{Corner, corners};
use super::judgement::Judgement;
use super::needs::Needs;
use super::{Beliefs, GameFacts, Persona};
use crate::memory::{Enemy, Lead, LeadSource};
use crate::percepts::{Attention, Percepts};
use crate::profile::Faculties;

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
    /// It scales the wish for a fight. It is 1 after one, and grows while there is none. Where a death
    /// is final, it is greater for the side that has more left.
    pub restlessness: f32,
    /// When it last had an enemy in view, or came to life.
    fought_at: Option<f64>,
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
        beliefs: &mut Beliefs,
        persona: &Persona,
        game: &GameFacts,
    ) {
        beliefs
            .mesh
            .inspect(|mesh| beliefs.memory.leads.locate(mesh));
        let (now, tuning) = (beliefs.now, &beliefs.tuning.odds);
        self.strength = beliefs.own_needs().strength();
        self.fought_at = self.fought_at.filter(|_| target.is_none());
        let idle = (now - *self.fought_at.get_or_insert(now)) as f32 - tuning.restless_after;
        self.restlessness =
            (1.0 + idle.max(0.0) / tuning.restless_within).min(tuning.most_restless);
        if let Some([own, enemies]) = beliefs.percepts.objectives.survivors {
            let numbers = f32::from(own) / f32::from(enemies.max(1));
            self.restlessness *= numbers.powf(tuning.presses_numbers);
        }
        let leads =
            || {
                beliefs.memory.leads.iter().filter(|lead| {
                    !lead.is_spent && !game.hold_fire && !beliefs.may_be_a_mate(lead)
                })
            };
        let remoteness = |lead: &&Lead| lead.age(now) + lead.at.distance(beliefs.feet()) / 400.0;
        let nearest = leads().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        self.threat = match target {
            Some(enemy) => Some(Threat {
                at: enemy.last.feet,
                post: leads()
                    .find(|lead| lead.who == Some(enemy.last.who))
                    .and_then(|lead| lead.post),
                odds: self.odds_in_fight(enemy, beliefs, game.weapon_table),
            }),
            None => nearest
                .filter(|lead| {
                    lead.age(now) < tuning.threatens_for
                        && lead.at.distance(beliefs.feet())
                            < tuning.threatens_from * Physics::STOCK.max_speed
                })
                .map(|lead| Threat {
                    at: lead.at,
                    post: lead.post,
                    odds: self.strength / Needs::of(lead, beliefs, game.weapon_table).strength(),
                }),
        };
        let knows_the_map = beliefs.judgement().is_some_and(|it| it.knows_the_map());
        let anticipates =
            persona.faculties.anticipation && knows_the_map && target.is_none() && !game.hold_fire;
        self.expectation = anticipates
            .then(|| Expectation::of(lies_in_wait, beliefs))
            .flatten();
        let seen = leads().filter(|lead| lead.source == LeadSource::Sight && anticipates);
        let lost = seen.min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        let known = self
            .forecast
            .take()
            .filter(|known| lost.is_some_and(|lead| lead.when == known.lead.when));
        self.forecast = known.or_else(|| Forecast::of(lost?, beliefs, persona, game));
        self.route_dangers = Dangers {
            near_seconds: beliefs.tuning.routes.near_enemy,
            in_sight: f32::from(persona.faculties.cover) * beliefs.tuning.routes.in_sight,
            ..Dangers::default()
        };
        let shy_below = match beliefs.percepts.teammates {
            _ if game.mode.has_flags && beliefs.percepts.objectives.is_marked => f32::INFINITY,
            0 => tuning.shy_below,
            _ => tuning.shy_in_team_below,
        };
        let route_dangers = leads()
            .filter(|_| persona.faculties.mind && knows_the_map)
            .filter_map(|lead| {
                let odds = self.strength / Needs::of(lead, beliefs, game.weapon_table).strength();
                let weight =
                    (1.0 - odds / shy_below) * (1.0 - lead.age(now) / tuning.shy_for).max(0.0);
                let forecast = self
                    .forecast
                    .as_ref()
                    .filter(|forecast| forecast.lead.who == lead.who);
                Some((
                    forecast.map_or(lead.post, |it| Some(it.post_at(now + 1.0)))?,
                    tuning.shyness * weight,
                ))
                .filter(|_| weight > 0.0)
            });
        let mut route_dangers: ArrayVec<_, 6> = route_dangers.collect();
        route_dangers.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        self.route_dangers.each = std::array::from_fn(|index| route_dangers.get(index).copied());
    }

    /// Under threat, it sweeps its view for edges now and then. Call for every command.
    pub fn scan(
        &mut self,
        percepts: &Percepts,
        faculties: Faculties,
        now: f64,
        attention: &mut Attention,
    ) {
        const BETWEEN_FANS: f64 = 0.45;
        if let Some(fan) = percepts.fan.filter(|_| percepts.looked) {
            (self.corners, self.fanned_at) =
                (corners(&fan, percepts.body.feet).take(8).collect(), now);
        } else if now > self.fanned_at + 2.0 * BETWEEN_FANS {
            self.corners.clear();
        }
        // In a fight that it is winning, it has eyes only for the enemy.
        let is_wary = self
            .threat
            .is_some_and(|threat| threat.odds < 1.0 || percepts.players.is_empty());
        attention.fan |= is_wary && faculties.mind && now > self.fanned_at + BETWEEN_FANS;
    }

    /// The seconds that the quickest way to a post would have it spend near enemies.
    pub fn danger_on_way(&self, to: PostId, judgement: &Judgement) -> f32 {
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

    fn odds_in_fight(&self, enemy: &Enemy, beliefs: &Beliefs, weapon_table: &WeaponTable) -> f32 {
        let (players, tuning) = (&beliefs.percepts.players, &beliefs.tuning.odds);
        let others = players
            .iter()
            .filter(|seen| !seen.friend && seen.in_the_clear && seen.who != enemy.last.who);
        let against = [&enemy.last].into_iter().chain(others).map(|seen| {
            let facing = View {
                pitch: 0.0,
                yaw: seen.yaw,
            }
            .level()
            .dot(heading(seen.feet, beliefs.feet()));
            Needs::seen(seen.who, &seen.outfit.weapon, beliefs, weapon_table).strength()
                * if facing > 0.9 { 1.0 } else { tuning.unaware }
        });
        let allies = (beliefs.memory.mates)
            .near(beliefs.feet(), 500.0, 3.0, beliefs.now)
            .count() as f32;
        (self.strength + tuning.ally * allies) / against.sum::<f32>()
    }
}
