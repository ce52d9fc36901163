//! Where a bot believes the Buster to be, or the gun that he has dropped.

use glam::Vec3;
use racc_games::Slot;

use super::Leads;
use crate::percepts::Percepts;

/// The game takes a gun away that nobody has picked up in this time.
const GUN_LASTS: f64 = 10.0;

#[derive(Default)]
pub struct Buster {
    /// Who he is, and where and when he was last known of.
    pub trace: Option<(Slot, Vec3, f64)>,
    /// With when it will be gone.
    pub gun: Option<(Vec3, f64)>,
}

impl Buster {
    /// Call before the leads forget the dead.
    pub(super) fn absorb(&mut self, percepts: &Percepts, leads: &Leads, now: f64) {
        for obituary in &percepts.obituaries {
            if let Some((_, at, _)) = self.trace.take_if(|trace| trace.0 == obituary.victim) {
                self.gun = Some((at, obituary.when + GUN_LASTS));
            }
        }
        if !percepts.looked {
            return;
        }
        if let Some(seen) = percepts.players.iter().find(|seen| seen.is_marked) {
            (self.trace, self.gun) = (Some((seen.who, seen.feet, now)), None);
        }
        if let Some((who, at, when)) = &mut self.trace
            && let Some(lead) = leads
                .iter()
                .find(|it| it.who == Some(*who) && it.when > *when)
        {
            (*at, *when) = (lead.at, lead.when);
        }
        let is_left =
            |&(at, until): &(Vec3, f64)| now < until && at.distance(percepts.body.feet) > 32.0;
        let seen = percepts.objectives.gun.map(|at| (at, now + GUN_LASTS));
        self.gun = seen.or(self.gun.filter(is_left));
    }
}
