//! A player's route search on its own, for the builder and for benchmarks.

use glam::Vec3;
use racc_games::physics::FULL_HEALTH;

use super::beliefs::JustJoined;
use super::{Penalties, RouteSearch, SearchOutcome, Traveller, ends_for};
use crate::mesh::{Mesh, Spot};

/// Plans as a veteran would on joining.
pub struct Planner<'a> {
    mesh: &'a Mesh,
    search: RouteSearch,
}

impl Planner<'_> {
    pub fn new(mesh: &Mesh) -> Planner<'_> {
        Planner {
            mesh,
            search: RouteSearch::new(mesh),
        }
    }

    /// The number of links on the quickest route in full health, if there is one.
    pub fn plan(&mut self, from: Spot, to: Vec3) -> Option<usize> {
        let traveller = Traveller {
            health: FULL_HEALTH,
            ..Traveller::default()
        };
        self.plan_for(traveller, from, to)
    }

    pub(crate) fn plan_for(&mut self, traveller: Traveller, from: Spot, to: Vec3) -> Option<usize> {
        let ends = Some(ends_for(self.mesh, to)).filter(|ends| !ends.is_empty())?;
        let penalties = Penalties {
            mesh: self.mesh,
            beliefs: JustJoined,
            traveller,
        };
        self.search.start(&penalties, from, 0.0, ends);
        let mut unlimited = usize::MAX;
        let outcome = self.search.run(&penalties, &mut unlimited);
        matches!(outcome, SearchOutcome::Found(_)).then(|| self.search.backtrack().count())
    }
}
