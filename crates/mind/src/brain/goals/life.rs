//! Die and spawn: they end every other goal, and give way to the next at once.

use super::{GoalSpec, Next};

pub(super) const DIE: GoalSpec = GoalSpec {
    is_over: |_, _, _| true,
    step: |_, _, _, _| Next::Met,
    ..GoalSpec::named("die")
};

pub(super) const SPAWN: GoalSpec = GoalSpec {
    name: "spawn",
    ..DIE
};
