//! Who has the legs.

use std::fmt;

use glam::Vec3;
use racc_nav::motion::Stride;
use racc_nav::routes::Traveller;

use super::Arbiter;

pub type LegsArbiter = Arbiter<LegsPriority, MoveIntent>;

/// The most pressing first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum LegsPriority {
    /// A jump or another move that cannot be broken off.
    CommittedMove,
    /// An admin's `racc goto`.
    Order,
    OutsideMind,
    /// Away from an explosive.
    Scatter,
    /// Out of a missile's way.
    Dodge,
    /// Standing still for a throw.
    Plant,
    /// Out of a fight, by the gauss gun's recoil.
    Escape,
    /// Panic.
    Flee,
    Goal,
}

impl LegsPriority {
    /// For those that take the legs from the goals, their word in `racc why`.
    pub(crate) fn reflex_name(self) -> Option<&'static str> {
        match self {
            LegsPriority::Scatter => Some("scatter"),
            LegsPriority::Dodge => Some("dodge"),
            LegsPriority::Plant => Some("plant"),
            LegsPriority::Escape => Some("escape"),
            LegsPriority::Flee => Some("flee"),
            _ => None,
        }
    }
}

/// What is asked of the legs.
#[derive(Clone, Copy, Debug)]
pub enum MoveIntent {
    Go(Vec3, Traveller),
    /// Footwork in a fight, or a step out of harm's way.
    Step(Stride),
    /// Wherever sight leads.
    Wander,
}

impl fmt::Display for MoveIntent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            MoveIntent::Go(to, _) => write!(out, "for {to:.0}"),
            MoveIntent::Step(_) => write!(out, "stepping"),
            MoveIntent::Wander => write!(out, "wandering"),
        }
    }
}
