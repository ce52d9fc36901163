//! What each stretch and each link costs one bot, now. The mesh has times; the opinions are here.

use glam::{Vec2, Vec3};
use racc_games::physics::survives;
use racc_nav::geography::{Geography, PostId};
use racc_nav::mesh::{Area, AreaId, Link, LinkId, Mesh, Need, Stunt, Traits, Travel, Way};

use crate::memory::{GIVEN_UP, Layout};

/// What a route is chosen for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preference {
    /// The least distance, however slow the going.
    Shortest,
    #[default]
    Fastest,
    /// The least harm, and the fewest ledges and stunts.
    Safest,
}

/// Enemies whom it would rather not meet: where each is, and how much it minds him, up to about 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dangers {
    pub each: [Option<(PostId, f32)>; 3],
    /// It keeps out of their sight, and not only out of their way.
    pub hides: bool,
}

impl Dangers {
    pub fn at(&self, post: PostId, geography: &Geography) -> f32 {
        /// Within this many seconds of an enemy, it is likely to run into him.
        const BERTH: f32 = 2.5;
        const IN_SIGHT: f32 = 0.7;
        let each = self.each.iter().flatten().map(|&(his, weight)| {
            let nearness = (1.0 - geography.seconds(his, post) / BERTH).max(0.0);
            weight
                * (nearness
                    + if self.hides && geography.sees(his, post) {
                        IN_SIGHT
                    } else {
                        0.0
                    })
        });
        each.sum()
    }
}

/// What the route depends on, of whoever takes it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traveller {
    pub preference: Preference,
    pub health: f32,
    /// The kinds of travel that it has the equipment for.
    pub equipment: Travel,
    /// Those that it would go and fetch the equipment for.
    pub obtainable: Travel,
    /// It would try again a link that it has given up, for want of any other way.
    pub dogged: bool,
    /// It is drawing or reloading a weapon, during which the game ignores the use key.
    pub hands_busy: bool,
    /// How much it minds places where it or others have died. At 0 it does not.
    pub caution: f32,
    pub route_dangers: Dangers,
    /// The route is planned anew whenever this changes.
    pub revision: u8,
    /// It goes slowly enough to make no sound.
    pub is_quiet: bool,
}

impl Traveller {
    pub fn survives(&self, damage: f32) -> bool {
        survives(self.health, damage)
    }
}

/// About what it takes to go and find a piece of equipment.
const FETCHING_SECONDS: f32 = 45.0;
/// About what it takes to back off from a mine and shoot it, with the risk of that.
const MINED_SECONDS: f32 = 12.0;
/// A stunt is a guess until it has been done.
const UNPROVEN_SECONDS: f32 = 0.3;

pub struct Prices<'a> {
    pub mesh: &'a Mesh,
    pub layout: &'a Layout,
    pub traveller: Traveller,
    pub now: f64,
}

/// The time that something takes, and what it costs in all.
#[derive(Clone, Copy)]
pub struct Price {
    pub seconds: f32,
    pub cost: f32,
    pub damage: f32,
}

impl Prices<'_> {
    /// The cost of a point of health.
    fn hurt(&self) -> f32 {
        let dearness = if self.traveller.preference == Preference::Safest {
            100.0
        } else {
            15.0
        };
        dearness / self.traveller.health.max(10.0)
    }

    /// `None` against a drift that is too strong.
    pub fn crossing(&self, area: &Area, from: Vec3, to: Vec3) -> Option<Price> {
        let (distance, run) = (from.distance(to), self.mesh.physics.max_speed);
        let mut speed = area.pace(&self.mesh.physics);
        let drift = area.ground.drift;
        if drift != Vec2::ZERO && distance > 8.0 {
            let way = (to - from).truncate().normalize_or_zero();
            let spare = speed * speed - drift.perp_dot(way).powi(2);
            speed = Some(spare.max(0.0).sqrt() + drift.dot(way))
                .filter(|&speed| spare > 0.0 && speed > 25.0)?;
        }
        let seconds = distance / speed;
        let base = match self.traveller.preference {
            Preference::Shortest => distance / run,
            Preference::Safest if area.is(Traits::LEDGE | Traits::SUBMERGED) => seconds * 1.5,
            _ => seconds,
        };
        let damage = area.ground.harm * seconds;
        let harm = if damage > 0.0 {
            damage * self.hurt()
        } else {
            0.0
        };
        let hazard = match area.ground.traits {
            _ if self.layout.mines.bar(from, to) => MINED_SECONDS,
            traits if traits.intersects(Traits::PIT | Traits::UPDRAFT) => 3.0,
            traits if traits.contains(Traits::SNAG) => 1.0,
            _ => 0.0,
        };
        Some(Price {
            seconds,
            cost: base + harm + hazard,
            damage,
        })
    }

    /// What it costs on top to spend some seconds about a point, for who may be watching it.
    pub fn peril(&self, area: AreaId, point: Vec3, seconds: f32) -> f32 {
        /// For each second near a menace, and in a place where the map has killed it.
        const EXPOSURE: f32 = 3.0;
        const LETHALITY: f32 = 1.0;
        let (traveller, geography, place_stats) = (
            &self.traveller,
            &self.mesh.geography,
            &self.layout.place_stats,
        );
        let Some(post) = (traveller.caution > 0.0)
            .then(|| geography.post_in(area, point))
            .flatten()
        else {
            return 0.0;
        };

        let bad_name = place_stats.dread(post, self.now)
            + LETHALITY * f32::from(place_stats.deaths(post)[1].min(3));
        seconds
            * (traveller.caution * bad_name
                + EXPOSURE * traveller.route_dangers.at(post, geography))
    }

    /// `eta` is the seconds from now until the link is reached. `None` if it cannot be taken.
    pub fn link(&self, id: LinkId, link: &Link, eta: f32) -> Option<Price> {
        let (traveller, entry) = (&self.traveller, self.layout.record.get(id));
        let mut price = Price {
            seconds: link.seconds,
            damage: link
                .stunt()
                .map_or_else(|| self.mesh.harm_of(link), |stunt| stunt.damage),
            cost: entry.map_or(0.0, |entry| entry.doubt(self.now)),
        };
        if entry.is_some_and(|entry| {
            entry.is_barred(self.now) || !traveller.dogged && entry.failures(self.now) >= GIVEN_UP
        }) {
            return None;
        }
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
        // A missed jump costs far more time than a walk into a wall.
        price.cost += entry.map_or(0.0, |entry| 2.0 * entry.failures(self.now));
        let lacking = (link.travel & Travel::EQUIPPED) - traveller.equipment;
        let damage = link.stunt().map_or(0.0, |stunt| stunt.damage);
        if !traveller.obtainable.contains(lacking) || !traveller.survives(damage) {
            return None;
        }
        // Beyond its rehearsed time, a jump has to be lined up, and can be missed.
        let risk = match link.travel {
            travel if travel.intersects(Travel::EQUIPPED | Travel::PUSH | Travel::WATCHED) => 1.0,
            travel if travel.intersects(Travel::GAP_JUMP | Travel::WATER_JUMP) => 0.7,
            travel if travel.intersects(Travel::JUMP | Travel::DUCK_JUMP | Travel::DROP) => 0.25,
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
            FETCHING_SECONDS
        };
        price.cost += match (
            link.stunt().is_some_and(|stunt| stunt.shaky),
            entry.is_some_and(|entry| entry.proven),
        ) {
            (true, false) => Stunt::SHAKY_SECONDS,
            (true, true) => Stunt::SHAKY_SECONDS / 2.0,
            (false, false) if risk > 0.0 => UNPROVEN_SECONDS,
            (false, _) => 0.0,
        };
        Some(price)
    }

    fn wait(&self, link: &Link, need: &Need, eta: f32) -> Option<f32> {
        let worked = need.switch.map(|_| need.seconds);
        if link.is_ride() {
            return worked.or(self
                .mesh
                .mover(need.stop.mover)
                .comes_unbidden(need.stop.index)
                .then_some(1.0));
        }
        self.layout
            .movers
            .wait_for(self.mesh, need.stop, self.now + f64::from(eta))
            .or(worked)
    }
}
