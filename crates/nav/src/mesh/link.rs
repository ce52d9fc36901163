//! A link: one way of getting from an area to another, priced in seconds.

use glam::{Vec2, Vec3};
use racc_base::geometry::nearest_share;
use racc_games::ItemKind;
use serde::{Deserialize, Serialize};

use super::{AreaId, Need};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LinkId(pub u32);

bitflags::bitflags! {
    /// Everything that a link involves.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Travel: u32 {
        const WALK = 1;
        const STAIRS = 1 << 1;
        const SLOPE = 1 << 2;
        const CROUCH = 1 << 3;
        const JUMP = 1 << 4;
        const DUCK_JUMP = 1 << 5;
        const GAP_JUMP = 1 << 6;
        const LONG_JUMP = 1 << 7;
        const DROP = 1 << 8;
        const LADDER = 1 << 9;
        const SWIM = 1 << 10;
        const WATER_JUMP = 1 << 11;
        const DOOR = 1 << 12;
        const LIFT = 1 << 13;
        const TRAIN = 1 << 14;
        const CONVEYOR = 1 << 15;
        const TELEPORT = 1 << 16;
        const PUSH = 1 << 17;
        const BREAKABLE = 1 << 18;
        const LOW_GRAVITY = 1 << 19;
        const GAUSS_JUMP = 1 << 20;
        /// Copied from a player. Such links are in a bot's memory, and never in the mesh.
        const WATCHED = 1 << 21;
    }
}

impl Travel {
    /// The ways that take equipment.
    pub const EQUIPPED: Travel = Travel::LONG_JUMP.union(Travel::GAUSS_JUMP);

    /// The way, if any, that this item is the equipment for.
    pub fn enabled_by(item_kind: ItemKind) -> Travel {
        match item_kind {
            ItemKind::LongJump => Travel::LONG_JUMP,
            _ if item_kind.is_weapon("gauss") => Travel::GAUSS_JUMP,
            _ => Travel::empty(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub from: AreaId,
    pub to: AreaId,
    pub travel: Travel,
    pub way: Way,
    /// Beyond the walk to where it begins.
    pub seconds: f32,
    pub need: Option<Box<Need>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Way {
    /// Across a shared edge, whose ends are named as someone crossing sees them.
    Portal {
        left: Vec3,
        right: Vec3,
    },
    Stunt(Box<Stunt>),
    /// Stand at `from` until a mover or a teleporter has brought one to `to`.
    Carried {
        from: Vec3,
        to: Vec3,
    },
    /// In the steps of a player who was seen to go this way. There are at least two.
    Trail(Vec<Footprint>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    pub at: Vec3,
    pub speed: f32,
    /// Here, or in the air after leaving here.
    pub ducked: bool,
    /// He jumped from here.
    pub jumped: bool,
}

/// A move that has to be lined up and steered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stunt {
    pub launch: Launch,
    /// Where the run-up begins.
    pub start: Vec3,
    pub takeoff: Vec3,
    /// What to steer for.
    pub aim: Vec3,
    /// Where it ended in the trial run.
    pub landing: Vec3,
    /// At the takeoff.
    pub speed: f32,
    /// Duck on the ground and on ladders.
    pub crouch: bool,
    /// Duck in the air.
    pub tuck: bool,
    /// The outward normal of the ladder that it leaves, and of the one that it ends on; else zero.
    pub ladders: [Vec2; 2],
    /// It ends in water.
    pub wet: bool,
    /// Health lost on the way.
    pub damage: f32,
    /// The factor on gravity that it was tried under.
    pub gravity: f32,
    /// It worked in the trial run, but not from a slightly different start, or onto a sliver, or past
    /// something that turns.
    pub shaky: bool,
}

impl Stunt {
    /// What a likely failure is worth.
    pub const SHAKY_SECONDS: f32 = 5.0;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Launch {
    /// Walk, climb or swim on.
    Step,
    Jump,
    LongJump,
    /// A jump, with a shot at the floor that was charged for this many seconds.
    Gauss {
        charge: f32,
    },
}

impl Link {
    /// Whether it is made by standing on a mover.
    pub fn is_ride(&self) -> bool {
        matches!(self.way, Way::Carried { .. }) && !self.travel.contains(Travel::TELEPORT)
    }

    pub fn stunt(&self) -> Option<&Stunt> {
        match &self.way {
            Way::Stunt(stunt) => Some(stunt),
            _ => None,
        }
    }

    /// The health that its stunt costs, if it is one.
    pub fn stunt_damage(&self) -> f32 {
        self.stunt().map_or(0.0, |stunt| stunt.damage)
    }

    /// Whether it is a stunt that is likely to fail.
    pub fn is_shaky(&self) -> bool {
        self.stunt().is_some_and(|stunt| stunt.shaky)
    }

    /// Where someone coming from `point` enters the link, and where he leaves it.
    pub fn passage(&self, point: Vec3) -> (Vec3, Vec3) {
        match &self.way {
            Way::Portal { left, right } => {
                let crossing = left.lerp(
                    *right,
                    nearest_share(left.truncate(), right.truncate(), point.truncate()),
                );
                (crossing, crossing)
            }
            Way::Stunt(stunt) => (stunt.start, stunt.landing),
            Way::Carried { .. } | Way::Trail(_) => self.ends(),
        }
    }

    /// The link's two ends, by which it is drawn and remembered.
    pub fn ends(&self) -> (Vec3, Vec3) {
        match &self.way {
            Way::Portal { left, right } => (left.midpoint(*right), left.midpoint(*right)),
            Way::Stunt(stunt) => (stunt.takeoff, stunt.landing),
            Way::Carried { from, to } => (*from, *to),
            Way::Trail(prints) => (prints[0].at, prints[prints.len() - 1].at),
        }
    }
}
