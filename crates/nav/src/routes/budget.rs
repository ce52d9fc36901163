//! How much route searching one frame may hold. It is counted in areas and not in time, so that a seed
//! replays its match.

use std::cell::Cell;

/// A search takes about a microsecond for each.
const AREAS_A_SECOND: f64 = 35_000.0;
const LEAST_IN_A_FRAME: usize = 350;
/// Those who come last in a frame still get on.
const LEAST_FOR_ONE: usize = 40;

/// The areas that all the bots together may still look at.
pub struct SearchBudget(Cell<usize>);

impl SearchBudget {
    pub fn for_frame(seconds: f64) -> SearchBudget {
        let areas = (AREAS_A_SECOND * seconds.min(0.05)) as usize;
        SearchBudget(areas.max(LEAST_IN_A_FRAME).into())
    }

    /// `search` counts down the areas that it is given.
    pub fn spend<R>(&self, search: impl FnOnce(&mut usize) -> R) -> R {
        let mut left = self.0.get().max(LEAST_FOR_ONE);
        let outcome = search(&mut left);
        self.0.set(left.min(self.0.get()));
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_searches_of_a_frame_share_it_and_none_gets_nothing() {
        let budget = SearchBudget::for_frame(0.01);
        let given = [100, 1000, 0, 1000].map(|wanted: usize| {
            budget.spend(|left| std::mem::replace(left, left.saturating_sub(wanted)))
        });
        assert_eq!(given, [350, 250, 40, 40]);
    }
}
