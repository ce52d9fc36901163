//! One bot's beliefs. They come from its percepts, and can be wrong.

mod enemy;
mod layout;
mod mines;
mod movers;
mod notes;
mod pickups;
mod record;
mod survey;
mod watching;

pub use enemy::{Enemies, Enemy};
pub use layout::Layout;
pub use notes::Notes;
pub use pickups::{PickupBelief, Pickups};
pub use record::GIVEN_UP;

use crate::navigation::mesh::Mesh;
use crate::profile::Knowledge;
use crate::sensing::{Attention, Percepts};

#[derive(Default)]
pub struct Memory {
    pub enemies: Enemies,
    pub pickups: Pickups,
    /// `None` while there is no mesh.
    pub layout: Option<Layout>,
    /// What is known of the map and has no place on the present mesh, such as after a recompile.
    shelved: Notes,
}

impl Memory {
    pub fn new(notes: Notes) -> Memory {
        Memory {
            shelved: notes,
            ..Memory::default()
        }
    }

    /// Places what is known on a mesh. A previous mesh must have been left first.
    pub fn enter(&mut self, mesh: &Mesh, knowledge: Knowledge, now: f64) {
        self.pickups
            .learn_from(mesh, knowledge, &mut self.shelved.pickups);
        self.layout = Some(Layout::recall(mesh, knowledge, &mut self.shelved, now));
    }

    pub fn leave(&mut self, mesh: &Mesh, now: f64) {
        self.shelved = self.notes(Some(mesh), now);
        self.layout = None;
    }

    /// Everything that is worth keeping, in the map's own coordinates.
    pub fn notes(&self, mesh: Option<&Mesh>, now: f64) -> Notes {
        let mut notes = self.shelved.clone();
        if let Some((layout, mesh)) = self.layout.as_ref().zip(mesh) {
            layout.write(mesh, &mut notes, now);
            notes
                .pickups
                .extend(self.pickups.discovered().map(|at| at.to_array()));
        }
        notes.bounded()
    }

    pub fn absorb(&mut self, percepts: &Percepts, mesh: Option<&Mesh>, now: f64) {
        self.enemies.absorb(percepts, now);
        if percepts.looked {
            self.pickups.absorb(percepts, mesh, now);
            if let Some((layout, mesh)) = self.layout.as_mut().zip(mesh) {
                layout.absorb(percepts, mesh, now);
            }
        }
    }

    /// Asks the next look to check on what is in doubt.
    pub fn wonder(&mut self, percepts: &Percepts, mesh: Option<&Mesh>, attention: &mut Attention) {
        if let Some((layout, mesh)) = self.layout.as_mut().zip(mesh) {
            layout.survey.wonder(mesh, &percepts.body, attention);
        }
    }
}
