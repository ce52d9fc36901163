//! Measures sides against each other, for `racc match --versus` and `racc tune`.

mod measures;
mod pair;
pub mod parallel;
mod ratio;
mod round;
mod side;
mod venue;
mod versus;

pub use measures::{Measure, SideCounts};
pub use pair::Pair;
pub use ratio::{Ratio, Verdict};
pub use side::Side;
pub use venue::{Conditions, Venue};
pub use versus::{Versus, VersusResult};
