//! Measures sides against each other, for `racc match --versus` and `racc tune`.

mod conditions;
mod measures;
pub mod parallel;
mod ratio;
mod round;
mod side;
mod versus;

pub use conditions::{Conditions, Lab};
pub use measures::{Measure, SideCounts};
pub use ratio::{Ratio, Verdict};
pub use side::Side;
pub use versus::{Versus, VersusResult};
