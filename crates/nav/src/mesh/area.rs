//! An area: a convex piece of the places where a player's feet can be.

use glam::{Vec2, Vec3};
use racc_base::geometry::{Bounds, nearest_share};
use racc_games::Physics;
use racc_games::physics::{DUCKED_PACE, SWIMMING_PACE};
use serde::{Deserialize, Serialize};

use super::MoverStop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AreaId(pub u32);

impl AreaId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A point in an area.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub area: AreaId,
    pub at: Vec3,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Traits: u16 {
        /// Too low to stand in.
        const CROUCH = 1;
        /// In liquid to the waist, so that a player swims.
        const WATER = 1 << 1;
        /// No air to breathe.
        const SUBMERGED = 1 << 2;
        /// No floor: a swimmer floats here with his head out.
        const SURFACE = 1 << 3;
        /// A hold on a ladder.
        const LADDER = 1 << 4;
        const TELEPORTER = 1 << 5;
        /// In a push that lifts whoever jumps.
        const UPDRAFT = 1 << 6;
        /// It has an edge that one can fall from.
        const LEDGE = 1 << 7;
        /// There is a way here from a spawn point.
        const REACHABLE = 1 << 8;
        /// There is no way from here back to the main part of the map.
        const TRAP = 1 << 9;
        /// A lift comes down on whoever is here.
        const PIT = 1 << 10;
        /// Its drift is that of a conveyor.
        const BELT = 1 << 11;
        /// Within the grip of a ladder, which turns a walk into a climb.
        const SNAG = 1 << 12;
        /// Its harm is that of lava or slime, which comes with each command.
        const CAUSTIC = 1 << 13;
    }
}

/// Everything about an area but its shape. Only areas that are alike in this are merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    pub traits: Traits,
    /// The mover that is the floor.
    pub on: Option<MoverStop>,
    /// Where a mover must be, to be out of the way.
    pub gate: Option<MoverStop>,
    /// The speed at which a conveyor, a wind or a current carries a player.
    pub drift: Vec2,
    /// Damage each second.
    pub harm: f32,
    /// The factor that a trigger here puts on gravity.
    pub gravity: Option<f32>,
    /// For a hold on a ladder: away from the ladder's face.
    pub facing: Vec2,
}

impl Ground {
    /// Whether it kills in under three seconds.
    pub fn is_deadly(&self) -> bool {
        self.harm >= 40.0
    }

    pub fn needs(&self) -> impl Iterator<Item = MoverStop> + use<> {
        self.on.into_iter().chain(self.gate)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Area {
    /// Anticlockwise, as seen from above.
    pub corners: Vec<Vec2>,
    pub centre: Vec3,
    /// The rise for each unit of x and of y.
    pub slope: Vec2,
    pub ground: Ground,
    /// The least health lost to harmful ground on the way from here to where players spawn.
    pub return_damage: f32,
}

impl Area {
    pub fn is(&self, traits: Traits) -> bool {
        self.ground.traits.intersects(traits)
    }

    /// Whether it is firm, still, harmless floor with room to stand, and nothing on it to catch a player.
    pub fn is_plain(&self) -> bool {
        let awkward = Traits::CROUCH
            | Traits::WATER
            | Traits::SURFACE
            | Traits::LADDER
            | Traits::TELEPORTER
            | Traits::UPDRAFT
            | Traits::PIT
            | Traits::SNAG;
        let ground = &self.ground;
        !self.is(awkward)
            && ground.harm == 0.0
            && ground.drift == Vec2::ZERO
            && ground.needs().next().is_none()
    }

    /// A player's top speed here, without any drift.
    pub fn pace(&self, physics: &Physics) -> f32 {
        let share = |traits, share| if self.is(traits) { share } else { 1.0 };
        physics.max_speed * share(Traits::CROUCH, DUCKED_PACE) * share(Traits::WATER, SWIMMING_PACE)
    }

    /// The time from one point of it to another, without any drift.
    pub(crate) fn seconds(&self, from: Vec3, to: Vec3, physics: &Physics) -> f32 {
        from.distance(to) / self.pace(physics)
    }

    /// The health lost on the way from a point of it to within `short` of another.
    pub fn damage(&self, from: Vec3, to: Vec3, short: f32, physics: &Physics) -> f32 {
        self.ground.harm * (from.distance(to) - short).max(0.0) / self.pace(physics)
    }

    /// The point of the area's plane over or under `point`.
    pub fn lift(&self, point: Vec2) -> Vec3 {
        point.extend(self.centre.z + self.slope.dot(point - self.centre.truncate()))
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let last = self.corners[self.corners.len() - 1];
        self.corners.iter().scan(last, |before, &corner| {
            Some((std::mem::replace(before, corner), corner))
        })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners.iter().map(|&corner| self.lift(corner)))
    }

    /// As seen from above.
    pub fn contains(&self, point: Vec2) -> bool {
        self.edges()
            .all(|(a, b)| (b - a).perp_dot(point - a) >= 0.0)
    }

    /// The point of the area that is nearest as seen from above.
    pub fn nearest(&self, point: Vec2) -> Vec3 {
        let mut best = (f32::INFINITY, point);
        for (a, b) in self
            .edges()
            .filter(|&(a, b)| (b - a).perp_dot(point - a) < 0.0)
        {
            let on_edge = a.lerp(b, nearest_share(a, b, point));
            let distance = on_edge.distance_squared(point);
            if distance < best.0 {
                best = (distance, on_edge);
            }
        }
        self.lift(best.1)
    }

    /// Like `nearest`, but about `margin` from the edges where there is room for that.
    pub fn well_inside(&self, point: Vec2, margin: f32) -> Vec3 {
        let (mut at, centre) = (self.nearest(point).truncate(), self.centre.truncate());
        for (a, b) in self.edges() {
            let inward = (b - a).perp().normalize_or_zero();
            let wanted = margin.min(inward.dot(centre - a));
            at += inward * (wanted - inward.dot(at - a)).max(0.0);
        }
        self.nearest(at)
    }

    /// The part of a segment that is over the area, as shares of its length.
    pub fn clip(&self, from: Vec2, to: Vec2) -> Option<(f32, f32)> {
        let (mut low, mut high) = (0.0_f32, 1.0_f32);
        for (a, b) in self.edges() {
            let (start, end) = ((b - a).perp_dot(from - a), (b - a).perp_dot(to - a));
            match (start < 0.0, end < 0.0) {
                (true, true) => return None,
                (true, false) => low = low.max(start / (start - end)),
                (false, true) => high = high.min(start / (start - end)),
                (false, false) => {}
            }
        }
        (low < high).then_some((low, high))
    }

    /// In square units, as seen from above.
    pub fn size(&self) -> f32 {
        let centre = self.centre.truncate();
        self.edges()
            .map(|(a, b)| (a - centre).perp_dot(b - centre))
            .sum::<f32>()
            / 2.0
    }
}
