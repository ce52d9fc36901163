//! The parts of a map that change: doors, lifts, trains, breakables, and the switches for them.

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_base::limits::at_most;
use serde::{Deserialize, Serialize};

use super::Spot;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MoverId(pub u16);

/// A mover at one of its resting places. Stop 0 is home: where it is when the map starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MoverStop {
    pub mover: MoverId,
    pub index: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mover {
    /// The number of its model in the map, by which it is recognised on sight.
    pub model: u16,
    /// Its entity, for reports.
    pub label: String,
    pub kind: MoverKind,
    /// `None` where it is broken or switched off.
    #[serde(deserialize_with = "at_most::<{ Mover::MOST_STOPS }, _, _>")]
    pub stops: Vec<Option<MoverPlace>>,
    /// Seconds from one stop to the next.
    pub travel: f32,
    pub drive: Drive,
    /// How it is worked, if it is its own switch.
    pub own_switch: Option<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MoverKind {
    /// It may serve as a lift too.
    Door,
    Lift,
    Train,
    Breakable,
    Wall,
    /// A push or a teleporter that is switched on, which cannot be seen.
    Field,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MoverPlace {
    pub origin: Vec3,
    pub angles: Vec3,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Drive {
    /// A switch sends it away, and it comes home after a wait.
    Returns { wait: f32 },
    /// A switch sends it away for good.
    Stays,
    /// A switch sends it to its next stop.
    Toggles,
    /// It goes round its stops by itself.
    Cycles { wait: f32 },
}

impl Mover {
    pub const MOST_STOPS: usize = 12;

    /// In words, what a way lacks that cannot have it.
    pub fn lack(&self) -> String {
        match self.kind {
            MoverKind::Field => format!(
                "{} to be on, and no switch within reach keeps it on for long enough",
                self.label
            ),
            MoverKind::Breakable => format!(
                "{} to break, and nothing within reach breaks it",
                self.label
            ),
            _ => format!(
                "{} to move, and no switch within reach moves it",
                self.label
            ),
        }
    }

    /// Whether it gets to this stop without anybody's doing.
    pub fn arrives_by_itself(&self, index: u8) -> bool {
        match self.drive {
            Drive::Returns { .. } => index == 0,
            Drive::Cycles { .. } => true,
            Drive::Stays | Drive::Toggles => false,
        }
    }

    /// Seconds from leaving a stop to being back, where it does that by itself.
    pub fn round_trip(&self) -> f32 {
        match self.drive {
            Drive::Returns { wait } => 2.0 * self.travel + wait,
            Drive::Cycles { wait } => (self.travel + wait) * self.stops.len() as f32,
            Drive::Stays | Drive::Toggles => self.travel,
        }
    }

    /// Whether someone on top of it is carried rather than dropped.
    pub fn carries(&self) -> bool {
        let places = || self.stops.iter().flatten();
        let Some(first) = places().next() else {
            return false;
        };
        let level = places().all(|place| place.angles == first.angles);
        level && places().count() > 1 && first.bounds.size().truncate().min_element() >= 24.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    pub action: Action,
    pub bounds: Bounds,
    /// Seconds until the mover starts.
    pub delay: f32,
    /// Seconds from being worked until it is off again. Infinite for one that stays on.
    pub holds: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Touch,
    Use,
    Shoot,
}

/// A switch that unlocks a mover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub switch: Switch,
    pub stance: Spot,
}

pub const MOST_KEYS: usize = 5;

/// In the order in which they are worked.
pub type SwitchChoices = [Option<Key>; MOST_KEYS];

/// What a link asks of a mover, and how to get it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Need {
    pub stop: MoverStop,
    /// `None` if it can only be waited for, or found so.
    pub switch: Option<Switch>,
    /// Where to work the switch from, if not from the link itself.
    pub stance: Option<Spot>,
    /// What has to be worked first, for the switch to have any effect.
    pub keys: SwitchChoices,
    /// The detour to the switch and the wait after it.
    pub seconds: f32,
}

impl Need {
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Key> {
        self.keys.iter().flatten()
    }
}
