//! The bots' route search on its own, for benchmarks.

use glam::Vec3;
use racc_nav::mesh::{Mesh, Spot};

use super::Traveller;
use super::ends::ends_for;
use super::prices::Prices;
use super::search::{Search, SearchOutcome};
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
        let ends = Some(ends_for(self.mesh, to)).filter(|ends| !ends.is_empty())?;
        let prices = Prices {
            mesh: self.mesh,
            layout: self.memory.layout.as_ref()?,
            traveller: Traveller {
                health: 100.0,
                ..Traveller::default()
            },
            now: 0.0,
        };
        self.search.start(&prices, from, 0.0, ends);
        matches!(self.search.run(&prices, u32::MAX), SearchOutcome::Found(_))
            .then(|| self.search.backtrack().count())
    }
}
