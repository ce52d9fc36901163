//! Who has the triggers, and with them the reload and use keys and the choice of weapon.

use glam::Vec3;
use racc_games::{Keys, Typed};

use super::Arbiter;

pub type TriggerArbiter = Arbiter<TriggerPriority, TriggerIntent>;

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TriggerPriority {
    /// Typing `kill`, when it is stuck for good.
    GiveUp,
    /// Lifting the finger, in case that is what fires an unknown weapon.
    LetGo,
    /// It makes no bid while the legs need a hand.
    OutsideMind,
    /// A grenade whose pin is out.
    LiveGrenade,
    /// The detonator of a satchel that it has laid.
    Satchel,
    Duel,
    /// A switch, a charger, a crate in the way, or a gauss jump. Satchels and duels make no bid
    /// during a gauss jump.
    Legs,
    /// A charge that has been begun is kept up.
    Charge,
    /// A missile that follows the crosshair.
    Missile,
    /// A throw at where someone is expected, or a mine to lay.
    Throw,
    /// A snark that is coming.
    Pest,
    Monster,
    /// Someone's mine to shoot.
    Mine,
    /// Reloading, and holding the right weapon.
    Ready,
}

/// What is asked of the hands.
#[derive(Clone, Copy, Debug, Default)]
pub struct TriggerIntent {
    /// The aim that goes with it. The winner's is a bid for the gaze.
    pub look: Option<Vec3>,
    pub keys: Keys,
    pub typed: Option<Typed>,
}
