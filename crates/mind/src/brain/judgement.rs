//! How far things are, and what can be seen, from where a bot stands on the map.

use glam::Vec3;
use racc_base::geometry::across;
use racc_games::Physics;
use racc_map::LineOfSight;
use racc_nav::geography::{Geography, PostId, SHOULDERS};
use racc_nav::mesh::Mesh;

use crate::memory::{Layout, Memory, PlaceStats};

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

impl<'a> Judgement<'a> {
    pub fn new(mesh: &'a Mesh, memory: &'a Memory, feet: Vec3) -> Option<Judgement<'a>> {
        let layout = memory.layout.as_ref()?;
        Some(Judgement {
            mesh,
            geography: &mesh.geography,
            place_stats: &layout.place_stats,
            here: memory.here?,
            layout,
            feet,
        })
    }

    pub fn at(&self, post: PostId) -> Vec3 {
        self.geography.post(post).at
    }

    pub fn knows(&self, post: PostId) -> bool {
        self.layout.explored.knows(self.geography.post(post).area)
    }

    /// Only then may it reckon with the ways between any two places.
    pub fn knows_the_map(&self) -> bool {
        self.layout.explored.knows_most()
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
pub fn guess_seconds(from: Vec3, to: Vec3) -> f32 {
    (1.3 * across(from, to) + 3.0 * (to.z - from.z).abs()) / Physics::STOCK.max_speed
}
