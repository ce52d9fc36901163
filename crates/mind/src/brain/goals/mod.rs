//! Goals. Each has a file with its [`GoalSpec`]: its score and reason, its step, and when it is over.
//!
//! To add one, write that file and list it below.

mod ambush;
mod attack;
mod chase;
mod collect;
mod cooperate;
mod evade;
mod face;
mod hunt;
mod life;
mod obey;
mod recharge;
mod retreat;
mod review;
mod shelter;
mod spec;
mod stack;
mod task;
mod travel;
mod wander;

use super::modes::{busters, capture_the_flag};
pub use ambush::ambush_spot;
pub(super) use review::Review;
pub(super) use spec::{Detours, GoalContext, GoalSpec};
use spec::{Renewal, RouteStyle, TaskProgress, When};
pub use stack::Goals;
use task::Next;
pub use task::{GoalStep, Task};

macro_rules! goals {
    ($($goal:ident => $spec:path,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Goal {
            $($goal,)*
        }

        const GOALS: usize = [$(Goal::$goal,)*].len();
        static SPECS: [GoalSpec; GOALS] = [$($spec,)*];
    };
}

// They are proposed in this order, so a goal that is dear to work out goes late, where it knows the
// score to beat. Of two with the same score, the later wins.
goals! {
    Die => life::DIE,
    Spawn => life::SPAWN,
    Obey => obey::OBEY,
    Wander => wander::WANDER,
    Explore => wander::EXPLORE,
    Collect => collect::COLLECT,
    Attack => attack::ATTACK,
    Retreat => retreat::RETREAT,
    Face => face::FACE,
    Shelter => shelter::SHELTER,
    Evade => evade::EVADE,
    Cooperate => cooperate::COOPERATE,
    Recharge => recharge::RECHARGE,
    Chase => chase::CHASE,
    AvoidCorpse => wander::AVOID_CORPSE,
    Ambush => ambush::AMBUSH,
    Hunt => hunt::HUNT,
    // These are proposed by their mode.
    TakeFlag => capture_the_flag::TAKE_FLAG,
    CarryFlag => capture_the_flag::CARRY_FLAG,
    ReturnFlag => capture_the_flag::RETURN_FLAG,
    ChaseCarrier => capture_the_flag::CHASE_CARRIER,
    EscortCarrier => capture_the_flag::ESCORT_CARRIER,
    Defend => capture_the_flag::DEFEND,
    FetchGun => busters::FETCH_GUN,
    HuntBuster => busters::HUNT_BUSTER,
    // The rest are only ever subgoals.
    GoTo => travel::GO_TO,
    Stalk => travel::STALK,
    Search => chase::SEARCH,
    TakeCover => travel::TAKE_COVER,
    Wait => travel::WAIT,
    Use => recharge::USE,
}

impl Goal {
    fn spec(self) -> &'static GoalSpec {
        &SPECS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.spec().name
    }
}

/// What goals keep from one command to the next, for those that keep anything. It ends with a life.
#[derive(Default)]
pub(super) struct GoalState {
    camping: ambush::Camping,
    charging: recharge::Charging,
    hunt: hunt::Hunt,
    shortlist: collect::Shortlist,
}
