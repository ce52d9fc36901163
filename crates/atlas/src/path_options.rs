//! What an asker wants of a path, and what that adds to the price of each walk and link.

use glam::Vec3;
use racc_games::physics::{JUMP_SPEED, flight_seconds};
use racc_nav::mesh::{AreaId, Link, LinkId, Traits, Travel, Way};
use racc_nav::routes::{Price, ROUGH_SECONDS, boarding_seconds};

use crate::area_facts::{AirPath, WIDEST};
use crate::area_stats::Shortcut;
use crate::{Queries, Snapshot};

bitflags::bitflags! {
    /// The bits are those of `RACC_PATH_` in the C API, and the names are the commands' words.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PathOptions: u32 {
        const FASTEST = 1;
        const EASIEST = 1 << 1;
        const SHORTEST = 1 << 2;
        const SAFEST = 1 << 3;
        const NO_WATER_THROUGH = 1 << 4;
        const NO_WATER_CLOSE = 1 << 5;
        const NO_LAVA_CLOSE = 1 << 6;
        const FLYER = 1 << 7;
        const NO_STEPS = 1 << 8;
        const NO_FALLS = 1 << 9;
        const IN_DARK = 1 << 10;
        const NARROW_SPACES = 1 << 11;
        const OPEN_SPACES = 1 << 12;
        const NO_JUMPS = 1 << 13;
        const NO_LADDERS = 1 << 14;
        const LONG_JUMP = 1 << 15;
    }
}

impl PathOptions {
    /// Those that care where a path runs, and not only how.
    pub(super) const OF_PLACE: PathOptions = PathOptions::SAFEST
        .union(PathOptions::NO_WATER_THROUGH)
        .union(PathOptions::NO_WATER_CLOSE)
        .union(PathOptions::NO_LAVA_CLOSE)
        .union(PathOptions::IN_DARK)
        .union(PathOptions::NARROW_SPACES)
        .union(PathOptions::OPEN_SPACES);

    pub fn contradict(self) -> bool {
        self.contains(PathOptions::FASTEST | PathOptions::SHORTEST)
            || self.contains(PathOptions::NARROW_SPACES | PathOptions::OPEN_SPACES)
    }
}

/// How many times dearer the worst ground is than the best, for each option. A matter of taste.
const DISLIKE: f32 = 12.0;
/// No passage is narrower than a player, and one this wide already feels like a corridor.
const NARROWEST: f32 = 64.0;
/// A fall that does this much harm is not offered.
const DEADLY: f32 = 70.0;

pub(super) const JUMPS: Travel = Travel::JUMP
    .union(Travel::DUCK_JUMP)
    .union(Travel::GAP_JUMP)
    .union(Travel::LONG_JUMP)
    .union(Travel::WATER_JUMP);

/// Costs are seconds of running, with more for whatever is not asked for.
#[derive(Clone, Copy)]
pub struct PathPenalties<'a> {
    pub queries: &'a Queries,
    pub present: &'a Snapshot,
    pub path_options: PathOptions,
}

impl PathPenalties<'_> {
    pub fn has(&self, option: PathOptions) -> bool {
        self.path_options.contains(option)
    }

    pub fn run(&self) -> f32 {
        self.queries.table.mesh.physics.max_speed
    }

    pub fn may_enter(&self, area: AreaId) -> bool {
        !(self.has(PathOptions::NO_WATER_THROUGH) && self.queries.table.facts(area).wet)
    }

    /// The factor on the cost of being in an area. It is at least 1.
    fn cost_factor(&self, id: AreaId) -> f32 {
        let table = &self.queries.table;
        let (area, facts) = (&table.mesh.areas[id], table.facts(id));
        let openness = ((facts.width - NARROWEST) / (WIDEST - NARROWEST)).clamp(0.0, 1.0);
        let is = |traits| f32::from(area.is(traits) && !self.has(PathOptions::FLYER));
        let dislikes = [
            (
                PathOptions::SAFEST,
                self.queries.stats.danger(id)
                    + 0.05 * is(Traits::LEDGE)
                    + 0.2 * is(Traits::SUBMERGED),
            ),
            (
                PathOptions::EASIEST,
                0.1 * is(Traits::CROUCH) + 0.4 * is(Traits::WATER | Traits::SURFACE),
            ),
            (PathOptions::NO_WATER_CLOSE, facts.near_water.into()),
            (PathOptions::NO_LAVA_CLOSE, facts.near_lava.into()),
            (PathOptions::IN_DARK, (facts.light / 128.0).min(1.0)),
            (PathOptions::NARROW_SPACES, openness),
            (PathOptions::OPEN_SPACES, 1.0 - openness),
        ];
        let chosen = dislikes.into_iter().filter(|(option, _)| self.has(*option));
        1.0 + DISLIKE * chosen.map(|(_, dislike)| dislike).sum::<f32>()
    }

    fn per_health(&self) -> f32 {
        match self.path_options {
            path_options if path_options.contains(PathOptions::SAFEST) => 1.0,
            path_options if path_options.contains(PathOptions::EASIEST) => 0.3,
            _ => 0.02,
        }
    }

    /// `None` against a drift that is too strong.
    pub fn crossing(&self, id: AreaId, from: Vec3, to: Vec3) -> Option<Price> {
        let mesh = &self.queries.table.mesh;
        let (area, at_a_run) = (&mesh.areas[id], from.distance(to) / self.run());
        let price = match self.has(PathOptions::FLYER) {
            true => Price::new(at_a_run, area.ground.harm * at_a_run),
            false => Price::of_walk(area, from, to, &mesh.physics)?,
        };
        let base = if self.has(PathOptions::SHORTEST) {
            at_a_run
        } else {
            price.seconds
        };
        Some(Price {
            cost: base * self.cost_factor(id) + price.damage * self.per_health(),
            ..price
        })
    }

    /// Whether a link depends on where its mover is now. A flyer needs no floor.
    fn waits_at(&self, link: &Link) -> bool {
        let floor = self.queries.table.mesh.areas[link.to].ground.on;
        link.need.as_ref().is_some_and(|need| {
            !(link.is_ride() || self.has(PathOptions::FLYER) && floor == Some(need.stop))
        })
    }

    /// The part of a link's cost that changes as its mover does. `None` while it is impassable.
    pub fn wait(&self, link: &Link) -> Option<f32> {
        let Some(need) = link.need.as_deref().filter(|_| self.waits_at(link)) else {
            return Some(0.0);
        };
        let seconds = self.present.wait(&self.queries.table.mesh, need)?;
        Some(if self.has(PathOptions::SHORTEST) {
            0.0
        } else {
            seconds
        })
    }

    /// The rest of its cost. `None` if it is ruled out.
    pub fn link(&self, id: LinkId, link: &Link) -> Option<f32> {
        let (mesh, (from, to)) = (&self.queries.table.mesh, link.ends());
        let is_teleport = link.travel.contains(Travel::TELEPORT);
        let distance = if is_teleport { 0.0 } else { from.distance(to) };
        if self.has(PathOptions::FLYER) {
            let is_straight = match link.way {
                Way::Portal { .. } => true,
                Way::Carried { .. } => is_teleport,
                _ => link.travel == Travel::SWIM && self.queries.table.facts(link.from).wet,
            };
            return is_straight.then(|| distance / self.run() * self.cost_factor(link.to));
        }
        if link.stunt_damage() >= DEADLY {
            return None;
        }
        let Price {
            mut seconds,
            damage,
            ..
        } = Price::of_link(link, mesh);
        if let Some(need) = link.need.as_deref().filter(|_| link.is_ride()) {
            seconds += boarding_seconds(need, mesh)?;
        }
        let outcomes = self.queries.stats.of_link(id);
        let doubt = if link.is_shaky() && outcomes.good == 0 {
            1.0
        } else {
            2.0 * (1.0 - outcomes.chance()) - 1.0
        };
        let passage = Passage {
            travel: link.travel,
            descent: link.stunt().map_or(0.0, |_| from.z - to.z),
            distance,
            seconds,
            damage,
            doubt,
        };
        let is_rough = mesh.areas[link.to].is(Traits::PIT | Traits::UPDRAFT);
        Some(self.passage(passage, link.to)? + if is_rough { ROUGH_SECONDS } else { 0.0 })
    }

    pub fn shortcut(&self, shortcut: &Shortcut) -> Option<f32> {
        let physics = self.queries.table.mesh.physics;
        let (from, to) = (shortcut.from, shortcut.to.at);
        let seconds = flight_seconds(JUMP_SPEED, (to.z - from.z).min(0.0), physics.gravity)?;
        let passage = Passage {
            travel: Travel::GAP_JUMP,
            descent: from.z - to.z,
            distance: from.distance(to),
            // It is taken only where it saves something.
            seconds: 0.5 + seconds.max(from.distance(to) / self.run()),
            damage: 0.0,
            doubt: 0.0,
        };
        self.passage(passage, shortcut.to.area)
    }

    pub fn airway(&self, way: &AirPath) -> f32 {
        let distance = way.from.at.distance(way.bend) + way.bend.distance(way.to.at);
        distance / self.run()
            * self
                .cost_factor(way.from.area)
                .max(self.cost_factor(way.to.area))
    }

    fn passage(&self, passage: Passage, into: AreaId) -> Option<f32> {
        let travel = passage.travel;
        let step = self.queries.table.mesh.physics.step_height;
        let is_held =
            travel.intersects(Travel::LADDER | Travel::TELEPORT) || travel == Travel::SWIM;
        let falls = travel.contains(Travel::DROP) || passage.descent > step && !is_held;
        let bans = [
            (
                PathOptions::NO_STEPS,
                travel.intersects(Travel::STAIRS | Travel::JUMP | Travel::DUCK_JUMP),
            ),
            (PathOptions::NO_FALLS, falls),
            (PathOptions::NO_JUMPS, travel.intersects(JUMPS)),
            (PathOptions::NO_LADDERS, travel.contains(Travel::LADDER)),
            (
                PathOptions::NO_WATER_THROUGH,
                travel.intersects(Travel::SWIM | Travel::WATER_JUMP),
            ),
        ];
        if bans
            .into_iter()
            .any(|(option, applies)| applies && self.has(option))
            || travel.contains(Travel::GAUSS_JUMP)
            || travel.contains(Travel::LONG_JUMP) && !self.has(PathOptions::LONG_JUMP)
        {
            return None;
        }
        // In seconds: what it is worth going out of one's way to be spared it.
        let efforts = [
            (Travel::GAP_JUMP | Travel::LONG_JUMP | Travel::PUSH, 8.0),
            (Travel::JUMP | Travel::DUCK_JUMP | Travel::WATER_JUMP, 4.0),
            (Travel::BREAKABLE | Travel::DROP, 2.0),
            (Travel::LADDER | Travel::LIFT | Travel::TRAIN, 1.0),
            (Travel::STAIRS, 0.05),
        ];
        let effort = efforts
            .into_iter()
            .find(|it| travel.intersects(it.0))
            .map_or(0.0, |it| it.1);
        let caution = match self.path_options {
            path_options if path_options.contains(PathOptions::EASIEST) => 1.0,
            path_options if path_options.contains(PathOptions::SAFEST) => 0.3,
            _ => 0.0,
        };
        let base = if self.has(PathOptions::SHORTEST) {
            passage.distance / self.run()
        } else {
            passage.seconds
        };
        let failures = passage.doubt.max(0.0) * if caution > 0.0 { 20.0 } else { 3.0 };
        let trouble = caution * effort * (1.0 + 0.5 * passage.doubt) + failures;
        Some(base * self.cost_factor(into) + trouble + passage.damage * self.per_health())
    }
}

/// A link or a shortcut, as far as its cost goes.
struct Passage {
    travel: Travel,
    descent: f32,
    distance: f32,
    seconds: f32,
    damage: f32,
    /// From -1 for one that has always worked, through 0 for the untried, to 1.
    doubt: f32,
}
