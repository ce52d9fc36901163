//! What a player adds to the price of each walk and link, for what he wants and believes.

use glam::Vec3;

use super::{Preference, Price, ROUGH_SECONDS, RouteBeliefs, Traveller, boarding_seconds};
use crate::geography::PostId;
use crate::mesh::{AreaId, Link, LinkId, Mesh, Need, Stunt, Traits, Travel, Way};

/// An area that takes so many units to cross has room for a hop.
const OPEN: f32 = 128.0;

pub struct Penalties<'a, B> {
    pub mesh: &'a Mesh,
    pub beliefs: B,
    pub traveller: Traveller,
}

impl<B: RouteBeliefs> Penalties<'_, B> {
    /// The cost of a point of health.
    fn hurt(&self) -> f32 {
        let dearness = if self.traveller.preference == Preference::Safest {
            self.traveller.tuning.health_when_careful
        } else {
            self.traveller.tuning.health
        };
        dearness / self.traveller.health.max(10.0)
    }

    /// How many times as fast as a runner it crosses open ground.
    fn haste(&self) -> f32 {
        let Traveller {
            agility,
            equipment,
            tuning,
            ..
        } = &self.traveller;
        1.0 + agility
            * (tuning.hopping
                + tuning.long_jumping * f32::from(equipment.contains(Travel::LONG_JUMP)))
    }

    /// `None` against a drift that is too strong.
    pub(super) fn walk(&self, area: AreaId, from: Vec3, to: Vec3) -> Option<Price> {
        let (area, physics) = (&self.mesh.areas[area], &self.mesh.physics);
        let Price {
            seconds, damage, ..
        } = Price::of_walk(area, from, to, physics)?;
        let base = match self.traveller.preference {
            Preference::Shortest => from.distance(to) / physics.max_speed,
            Preference::Safest if area.is(Traits::LEDGE | Traits::SUBMERGED) => seconds * 1.5,
            _ if from.distance_squared(to) > OPEN * OPEN && area.is_plain() => {
                seconds / self.haste()
            }
            _ => seconds,
        };
        let harm = if damage > 0.0 {
            damage * self.hurt()
        } else {
            0.0
        };
        let hazard = match area.ground.traits {
            _ if self.beliefs.is_mined(from, to) => self.traveller.tuning.mine,
            traits if traits.intersects(Traits::PIT | Traits::UPDRAFT) => ROUGH_SECONDS,
            traits if traits.contains(Traits::SNAG) => 1.0,
            _ => 0.0,
        };
        Some(Price {
            seconds,
            cost: base + harm + hazard,
            damage,
        })
    }

    /// What each second on a post's ground costs on top.
    pub(super) fn danger(&self, post: PostId) -> f32 {
        let (traveller, geography) = (&self.traveller, &self.mesh.geography);
        traveller.caution * self.beliefs.dread(post)
            + traveller.tuning.exposure * traveller.route_dangers.at(post, geography)
    }

    /// `eta` is the seconds from now until the link is reached. `None` if it cannot be taken.
    pub(super) fn link(&self, id: LinkId, link: &Link, eta: f32) -> Option<Price> {
        let (traveller, belief) = (&self.traveller, self.beliefs.of_link(id));
        if belief.is_barred || belief.is_given_up && !traveller.retries_failed_links {
            return None;
        }
        let mut price = Price {
            cost: belief.doubt,
            ..Price::of_link(link, self.mesh)
        };
        if price.damage > 0.0 {
            price.cost += price.damage * self.hurt();
        }
        if let Some(need) = &link.need {
            price.seconds += self.wait(link, need, eta)?;
        }
        if matches!(link.way, Way::Portal { .. }) {
            return Some(Price {
                cost: price.cost + price.seconds,
                ..price
            });
        }
        let tuning = &traveller.tuning;
        // A missed jump costs far more time than a walk into a wall.
        price.cost += tuning.failure * belief.failures;
        let lacking = (link.travel & Travel::EQUIPPED) - traveller.equipment;
        if !traveller.obtainable.contains(lacking) || !traveller.survives(link.stunt_damage()) {
            return None;
        }
        // Beyond its time in the trial run, a jump has to be lined up, and can be missed.
        let risk = match link.travel {
            travel if travel.intersects(Travel::EQUIPPED | Travel::PUSH | Travel::WATCHED) => {
                tuning.stunt
            }
            travel if travel.intersects(Travel::GAP_JUMP | Travel::WATER_JUMP) => tuning.gap_jump,
            travel if travel.intersects(Travel::JUMP | Travel::DUCK_JUMP | Travel::DROP) => {
                tuning.jump
            }
            _ => 0.0,
        };
        let (from, to) = link.ends();
        price.cost += match traveller.preference {
            Preference::Shortest if !link.travel.contains(Travel::TELEPORT) => {
                from.distance(to) / self.mesh.physics.max_speed + risk
            }
            Preference::Safest => price.seconds + 5.0 * risk,
            _ => price.seconds + risk,
        };
        price.cost += if lacking.is_empty() {
            0.0
        } else {
            tuning.fetching
        };
        price.cost += match (link.is_shaky(), belief.is_proven) {
            (true, false) => Stunt::SHAKY_SECONDS,
            (true, true) => Stunt::SHAKY_SECONDS / 2.0,
            (false, false) if risk > 0.0 => tuning.unproven,
            (false, _) => 0.0,
        };
        Some(price)
    }

    fn wait(&self, link: &Link, need: &Need, eta: f32) -> Option<f32> {
        if link.is_ride() {
            return boarding_seconds(need, self.mesh);
        }
        let worked = need.switch.map(|_| need.seconds);
        self.beliefs.wait_for(self.mesh, need.stop, eta).or(worked)
    }
}
