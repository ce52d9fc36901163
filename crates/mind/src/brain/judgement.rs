//! Questions that every part of the mind asks of a situation: how far, how strong, is there room.

use glam::{Vec2, Vec3};
use racc_base::geometry::across;
use racc_map::LineOfSight;
use racc_nav::geography::{Geography, PostId, SHOULDERS};
use racc_nav::mesh::{Mesh, Travel};
use racc_nav::routes::Traveller;

use super::Situation;
use crate::memory::{Layout, Lead, LeadSource, Mate, PlaceStats};

/// Where a bot is on a map that has a geography.
#[derive(Clone, Copy)]
pub struct Judgement<'a> {
    pub mesh: &'a Mesh,
    pub geography: &'a Geography,
    pub place_stats: &'a PlaceStats,
    pub here: PostId,
    layout: &'a Layout,
    feet: Vec3,
}

impl Judgement<'_> {
    pub fn at(&self, post: PostId) -> Vec3 {
        self.geography.post(post).at
    }

    pub fn knows(&self, post: PostId) -> bool {
        self.layout.survey.knows(self.geography.post(post).area)
    }

    /// Only then may it reckon with the ways between any two places.
    pub fn knows_the_map(&self) -> bool {
        self.layout.survey.knows_most()
    }

    /// Whether it knows of a post as a place where it could stand and fight.
    pub fn can_stand(&self, post: PostId) -> bool {
        self.geography.post(post).is_firm
            && self.knows(post)
            && self.place_stats.deaths(post)[1] < 2
    }

    /// For a place on the ground of a post. A newcomer guesses until it has seen most of the map.
    pub fn seconds_to(&self, at: Vec3, post: PostId) -> f32 {
        if !self.knows_the_map() {
            return guess_seconds(self.feet, at);
        }
        let speed = self.mesh.physics.max_speed;
        let (between, straight) = (
            self.geography.seconds(self.here, post),
            self.feet.distance(at) / speed,
        );
        let detour = between - self.at(self.here).distance(self.at(post)) / speed;
        straight + detour.max(0.0)
    }

    pub fn seconds(&self, post: PostId) -> f32 {
        self.seconds_to(self.at(post), post)
    }

    /// Whether players with their feet at two places would see each other, doors aside.
    pub fn in_sight(&self, one: Vec3, other: Vec3) -> bool {
        self.geography
            .walls
            .is_clear(one + SHOULDERS, other + SHOULDERS)
    }
}

/// About how long the way to a place is, with no map: climbing is slow, and ways wind.
fn guess_seconds(from: Vec3, to: Vec3) -> f32 {
    (1.3 * across(from, to) + 3.0 * (to.z - from.z).abs()) / 270.0
}

impl Situation<'_> {
    pub(super) fn feet(&self) -> Vec3 {
        self.percepts.body.feet
    }

    pub(super) fn judgement(&self) -> Option<Judgement<'_>> {
        let (mesh, layout) = (self.mesh?, self.memory.layout.as_ref()?);
        Some(Judgement {
            mesh,
            geography: &mesh.geography,
            place_stats: &layout.place_stats,
            here: self.memory.here?,
            layout,
            feet: self.feet(),
        })
    }

    pub(super) fn seconds_to(&self, at: Vec3, post: Option<PostId>) -> f32 {
        match self.judgement().zip(post) {
            Some((judgement, post)) => judgement.seconds_to(at, post),
            None => guess_seconds(self.feet(), at),
        }
    }

    /// Steps alone do not tell friend from foe.
    pub(super) fn may_be_a_mate(&self, lead: &Lead) -> bool {
        let is_near = |mate: &Mate| {
            mate.feet.distance(lead.at) < 300.0 + 270.0 * (lead.when - mate.when).abs() as f32
        };
        lead.source == LeadSource::Steps
            && lead.who.is_none()
            && self.memory.mates.iter().any(is_near)
    }

    /// Whether its feet are within some distance of a place on the same floor.
    pub(super) fn is_within(&self, distance: f32, of: Vec3) -> bool {
        across(self.feet(), of) < distance && (-40.0..70.0).contains(&(of.z - self.feet().z))
    }

    /// Whether there is room for a few steps that way.
    pub(super) fn is_open(&self, way: Vec2) -> bool {
        let (feet, step) = (self.feet(), (way * 56.0).extend(0.0));
        match self.mesh {
            Some(mesh) => mesh.areas.is_open_between(feet, feet + step),
            None => self.percepts.ranges.is_none_or(|ranges| ranges.allow(step)),
        }
    }

    /// The kinds of travel that take equipment and that this bot has the skill for.
    pub(super) fn skills(&self) -> Travel {
        if self.skill_limits.gauss_jumps {
            Travel::EQUIPPED
        } else {
            Travel::LONG_JUMP
        }
    }

    pub(super) fn equipment(&self) -> Travel {
        /// A full charge burns about this many cells.
        const GAUSS_CELLS: u32 = 14;
        let inventory = &self.percepts.inventory;
        let has_gauss = || {
            self.known_weapons
                .gauss(inventory)
                .is_some_and(|gauss| gauss.rounds() >= GAUSS_CELLS)
        };
        let mut equipment = Travel::empty();
        equipment.set(Travel::LONG_JUMP, inventory.has_long_jump);
        equipment.set(
            Travel::GAUSS_JUMP,
            self.skill_limits.gauss_jumps && has_gauss(),
        );
        equipment
    }

    pub(super) fn traveller(&self) -> Traveller {
        Traveller {
            health: self.percepts.health,
            equipment: self.equipment(),
            ..Traveller::default()
        }
    }
}
