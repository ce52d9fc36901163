//! The bots' route search on its own, for the builder and for benchmarks.

use glam::Vec3;

use super::Traveller;
use super::ends::ends_for;
use super::mesh::{Mesh, Spot};
use super::physics::FULL_HEALTH;
use super::prices::Prices;
use super::search::{Outcome, Search};
use crate::memory::Memory;
use crate::profile::Knowledge;

/// Plans as a veteran in full health would on joining.
pub struct Planner<'a> {
    mesh: &'a Mesh,
    memory: Memory,
    search: Search,
}

impl Planner<'_> {
    pub fn new(mesh: &Mesh) -> Planner<'_> {
        let mut memory = Memory::default();
        memory.enter(mesh, Knowledge::Veteran, 0.0);
        Planner {
            mesh,
            memory,
            search: Search::new(mesh),
        }
    }

    /// The number of links on the quickest route, if there is one.
    pub fn plan(&mut self, from: Spot, to: Vec3) -> Option<usize> {
        let traveller = Traveller {
            health: FULL_HEALTH,
            ..Traveller::default()
        };
        self.plan_for(traveller, from, to)
    }

    pub(super) fn plan_for(&mut self, traveller: Traveller, from: Spot, to: Vec3) -> Option<usize> {
        let ends = Some(ends_for(self.mesh, to)).filter(|ends| !ends.is_empty())?;
        let prices = Prices {
            mesh: self.mesh,
            layout: self.memory.layout.as_ref()?,
            traveller,
            now: 0.0,
        };
        self.search.start(&prices, from, 0.0, ends);
        matches!(self.search.run(&prices, u32::MAX), Outcome::Found(_))
            .then(|| self.search.backtrack().count())
    }
}
