//! All that movement can ask of the world, and do to it.

use glam::Vec3;

use super::materials::Material;

/// Surfaces whose normal points up at least this much can be stood on: slopes up to 45.6°.
pub const FLOOR_NORMAL_Z: f32 = 0.7;

/// The shapes that can be swept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveHull {
    Standing,
    Ducked,
    Point,
}

impl MoveHull {
    pub fn half_height(self) -> f32 {
        match self {
            Self::Standing => 36.0,
            Self::Ducked => 18.0,
            Self::Point => 0.0,
        }
    }
}

/// A solid thing near the player, numbered by the engine for the length of one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveObstacle(pub i32);

impl MoveObstacle {
    pub const WORLD: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liquid {
    Water,
    Slime,
    Lava,
    /// The real game also swims in sky, and in other contents that are not meant to be entered.
    Other(i32),
}

/// What fills a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filling {
    Open,
    Solid,
    /// A liquid, and the direction of its current (zero when still).
    Liquid(Liquid, Vec3),
}

/// The outcome of moving a hull along a line.
#[derive(Clone, Copy, Debug)]
pub struct MoveTrace {
    pub end: Vec3,
    pub fraction: f32,
    /// Zero when nothing was hit.
    pub normal: Vec3,
    pub plane_distance: f32,
    pub hit: Option<MoveObstacle>,
    pub started_in_solid: bool,
    pub never_left_solid: bool,
}

impl MoveTrace {
    pub fn went_all_the_way(&self) -> bool {
        self.fraction == 1.0
    }

    /// Where the hull ended, unless it began inside something and the answer means nothing.
    pub fn valid_end(&self) -> Option<Vec3> {
        (!self.started_in_solid && !self.never_left_solid).then_some(self.end)
    }

    pub fn met_floor(&self) -> bool {
        self.normal.z >= FLOOR_NORMAL_Z
    }
}

/// A ladder that the hull overlaps.
#[derive(Clone, Copy, Debug)]
pub struct Ladder {
    /// The normal of the side between the player and the ladder's middle; none from inside it.
    pub face: Option<Vec3>,
}

/// What a hull overlaps where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Player,
    Other,
}

/// Sounds on one channel cut each other off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveSource {
    Body,
    Voice,
}

pub trait MoveWorld {
    fn sweep(&mut self, hull: MoveHull, from: Vec3, to: Vec3) -> MoveTrace;
    fn overlap(&mut self, hull: MoveHull, at: Vec3) -> Option<Overlap>;
    fn filling(&mut self, at: Vec3) -> Filling;
    fn ladder(&mut self, hull: MoveHull, at: Vec3) -> Option<Ladder>;
    /// What the surface of `ground` between two points is made of.
    fn material(&mut self, ground: Option<MoveObstacle>, from: Vec3, to: Vec3) -> Material;
    /// Has the thing that a sweep hit touched once the move is over.
    fn bump(&mut self, sweep: &MoveTrace, velocity: Vec3);
    /// Has the thing that the hull is stuck in touched once the move is over.
    fn bump_overlapped(&mut self, hull: MoveHull, at: Vec3);
    fn play(&mut self, source: MoveSource, sample: &str, volume: f32);
    /// A random number from 0 up to but not including `choices`.
    fn pick(&mut self, choices: u8) -> u8;
}
