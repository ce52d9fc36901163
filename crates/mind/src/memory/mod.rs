//! One bot's beliefs. They come from its percepts, and can be wrong.

mod alarms;
mod buster;
mod enemy;
mod explored;
mod flags;
mod layout;
mod leads;
mod link_history;
mod mates;
mod mines;
mod movers;
mod notes;
mod pickups;
mod place_stats;
mod protection;
mod respawn_times;
mod revision;
mod stock;
mod watching;

use glam::Vec3;
use racc_nav::geography::PostId;
use racc_nav::mesh::Mesh;
use racc_tuning::Tuning;

use crate::percepts::{Attention, DeathRole, Percepts};
use crate::profile::Knowledge;
pub use enemy::{Enemies, Enemy};
pub use flags::Flags;
pub use layout::Layout;
pub use leads::{Lead, LeadSource, Leads};
pub use link_history::GIVEN_UP;
pub use mates::{Mate, Mates};
pub use notes::Notes;
pub use pickups::{PickupBelief, Pickups};
pub use place_stats::PlaceStats;
pub use revision::Revision;
pub use stock::MOST_KINDS;

/// Posts are far enough apart that a bot need not place itself anew before it has gone this far.
const A_STEP: f32 = 32.0;

#[derive(Default)]
pub struct Memory {
    pub enemies: Enemies,
    pub leads: Leads,
    pub mates: Mates,
    pub pickups: Pickups,
    pub alarms: alarms::Alarms,
    pub flags: Flags,
    pub buster: buster::Buster,
    /// `None` while there is no mesh.
    pub layout: Option<Layout>,
    /// The post that it is at, or was last.
    pub here: Option<PostId>,
    placed_at: Vec3,
    /// Where its feet were at the last command, and where its last life ended.
    feet: Vec3,
    pub died_at: Option<Vec3>,
    /// What is known of the map and has no place on the present mesh, such as after a recompile.
    shelved: Notes,
    is_veteran: bool,
}

impl Memory {
    pub fn new(mut notes: Notes) -> Memory {
        let mut memory = Memory::default();
        memory.alarms.learnt = std::mem::take(&mut notes.alarms);
        Memory {
            shelved: notes,
            ..memory
        }
    }

    /// Places what is known on a mesh. A previous mesh must have been left first.
    pub fn enter(&mut self, mesh: &Mesh, knowledge: Knowledge, now: f64) {
        self.pickups
            .learn_from(mesh, knowledge, &mut self.shelved.pickups);
        self.layout = Some(Layout::recall(mesh, knowledge, &mut self.shelved, now));
        self.is_veteran = knowledge == Knowledge::Veteran;
    }

    pub fn leave(&mut self, mesh: &Mesh, now: f64) {
        self.shelved = Notes {
            alarms: Vec::new(),
            ..self.notes(Some(mesh), now)
        };
        (self.layout, self.here) = (None, None);
        self.leads.forget();
        self.pickups.leave_mesh();
        self.alarms.leave_mesh();
    }

    /// Everybody has been put back at a spawn point.
    pub fn start_round(&mut self) {
        self.leads.forget();
        self.mates.forget();
        self.enemies.start_round();
    }

    /// Everything that is worth keeping, in the map's own coordinates.
    pub fn notes(&self, mesh: Option<&Mesh>, now: f64) -> Notes {
        let mut notes = Notes {
            alarms: self.alarms.learnt.clone(),
            ..self.shelved.clone()
        };
        if let Some((layout, mesh)) = self.layout.as_ref().zip(mesh) {
            layout.write(mesh, &mut notes, now);
            notes
                .pickups
                .extend(self.pickups.discovered().map(|at| at.to_array()));
        }
        notes.bounded()
    }

    pub fn absorb(&mut self, percepts: &Percepts, mesh: Option<&Mesh>, tuning: &Tuning, now: f64) {
        self.enemies.tuning = tuning.targets;
        if let Some(layout) = &mut self.layout {
            layout.place_stats.tuning = tuning.places;
        }
        let was_at = std::mem::replace(&mut self.feet, percepts.body.feet);
        let strikes = mesh
            .filter(|_| self.is_veteran)
            .map_or(&[][..], |mesh| &mesh.geography.strikes);
        let was_struck = self.alarms.absorb(percepts, strikes, was_at, now);
        self.read_obituaries(percepts, mesh, was_at, was_struck, now);
        let has_moved = self.here.is_none() || self.feet.distance(self.placed_at) > A_STEP;
        if percepts.looked && has_moved && !percepts.body.is_airborne() {
            self.here = mesh.and_then(|mesh| mesh.post_at(self.feet).or(self.here));
            self.placed_at = self.feet;
        }
        self.enemies.absorb(percepts, now);
        self.mates.absorb(percepts, now);
        self.buster.absorb(percepts, &self.leads, now);
        self.leads
            .absorb(percepts, &self.mates, tuning.places.lead_lasts, now);
        self.flags
            .absorb(percepts, (&self.leads, &self.mates), mesh, now);
        self.pickups.listen(percepts, mesh, now);
        if percepts.looked {
            self.pickups.look(percepts, mesh, self.here, now);
        }
        if let Some((layout, mesh)) = self.layout.as_mut().zip(mesh) {
            layout.place_stats.absorb(percepts, mesh, self.here, now);
            if percepts.looked {
                layout.absorb(percepts, mesh, now);
            }
        }
    }

    fn read_obituaries(
        &mut self,
        percepts: &Percepts,
        mesh: Option<&Mesh>,
        was_at: Vec3,
        was_struck: bool,
        now: f64,
    ) {
        for obituary in &percepts.obituaries {
            let fallen = self
                .leads
                .iter()
                .find(|lead| lead.who == Some(obituary.victim) && lead.age(now) < 2.0);
            fallen.inspect(|lead| self.pickups.see_fall(lead.at, lead.weapon));
            let mate = self.mates.get(obituary.victim).filter(|mate| {
                now - mate.when < 4.0 && obituary.killer.is_some_and(|killer| killer != mate.who)
            });
            mate.inspect(|mate| self.leads.avenge(mate.feet, now));
            if obituary.part != DeathRole::Victim {
                continue;
            }
            self.died_at = Some(was_at);
            self.here = mesh.and_then(|mesh| mesh.post_at(self.feet));
            if let Some(Layout { place_stats, .. }) = &mut self.layout {
                // Its own hand, or a strike, says nothing of the place.
                if was_struck || obituary.killer == Some(obituary.victim) {
                    place_stats.forget_footprints();
                }
                place_stats.note_death(obituary.killer.is_none(), now);
                self.here.inspect(|&here| place_stats.appear(here));
            }
        }
    }

    /// Asks the next look to check on what is in doubt.
    pub fn direct_attention(
        &mut self,
        percepts: &Percepts,
        mesh: Option<&Mesh>,
        attention: &mut Attention,
    ) {
        self.pickups.direct_attention(attention);
        if let Some((layout, mesh)) = self.layout.as_mut().zip(mesh) {
            layout
                .explored
                .direct_attention(mesh, &percepts.body, attention);
        }
    }
}
