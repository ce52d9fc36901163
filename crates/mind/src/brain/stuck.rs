//! Notices that a bot is getting nowhere, whatever the cause, and says what a player would do:
//! thrash about by sight for a moment, and in the end type `kill`.

use glam::Vec3;
use racc_nav::mesh::Traits;

use super::Beliefs;
use crate::legs::LegsStatus;

/// A bot that stays within this of one place is not getting anywhere.
const SAME_PLACE: f32 = 80.0;
/// Seconds of pushing or of finding no route, after which it thrashes, and for how long.
const RESTLESS: f64 = 5.0;
const THRASHING: f64 = 1.5;
/// Seconds after which it gives up on this life.
const GIVES_UP: f64 = 14.0;
/// It does so sooner where it knows of no way out, and where it cannot stir at all.
const TRAPPED: f64 = 7.0;
const WEDGED: f64 = 2.5;

#[derive(Default)]
pub struct Stuck {
    place: Vec3,
    /// Seconds spent at that place in trying to leave it.
    struggled: f64,
    /// Seconds spent somewhere that nothing leads out of.
    trapped: f64,
    /// Where it is, and the seconds spent on that very spot in trying to move.
    wedged: (Vec3, f64),
    last: f64,
    /// Where it last stood on lasting ground that has a way home.
    last_free: Option<Vec3>,
}

impl Stuck {
    /// Where to step back to, for a bot that has arrived just behind a door which would shut it in.
    pub fn way_out(&mut self, status: LegsStatus, beliefs: &Beliefs) -> Option<Vec3> {
        const NEAR: f32 = 160.0;
        let (areas, feet) = (&beliefs.mesh?.areas, beliefs.feet());
        // It may cover the last stretch to the door in a hop.
        let below = || areas.nearest(feet, [4.0, 64.0, 0.0], |_| true);
        let spot = (areas.holding(&beliefs.percepts.body, |_| true)).or_else(below)?;
        let (area, feet) = (&areas[spot.area], spot.at);
        if !area.is(Traits::TRAP) && area.ground.needs().next().is_none() {
            // It steps well clear of the door, if there is room.
            let back = feet
                - beliefs
                    .percepts
                    .body
                    .velocity
                    .with_z(0.0)
                    .normalize_or_zero()
                    * 48.0;
            self.last_free = Some(if areas.is_open_between(feet, back) {
                back
            } else {
                feet
            });
        }
        let is_level = |free: &Vec3| free.distance(feet) < NEAR && (free.z - feet.z).abs() < 24.0;
        (self.last_free.filter(is_level))
            .filter(|_| area.is(Traits::TRAP) && status == LegsStatus::Arrived)
    }

    pub fn gives_up(&mut self) -> bool {
        let gives_up =
            self.struggled > GIVES_UP || self.wedged.1 > WEDGED || self.trapped > TRAPPED;
        if gives_up {
            *self = Stuck::default();
        }
        gives_up
    }

    /// A bot under orders stays where it is when there is no way to obey them.
    pub fn should_go_by_sight(
        &mut self,
        status: LegsStatus,
        beliefs: &Beliefs,
        ordered: bool,
    ) -> bool {
        let (percepts, now) = (beliefs.percepts, beliefs.now);
        let elapsed = (now - std::mem::replace(&mut self.last, now)).min(0.25);
        if percepts.body.feet.distance(self.place) > SAME_PLACE
            || status == LegsStatus::Arrived && ordered
        {
            (self.place, self.struggled) = (percepts.body.feet, 0.0);
        }
        let is_patient = status == LegsStatus::Waiting
            || ordered && (status != LegsStatus::Going || percepts.touching.is_some());
        self.struggled += if is_patient { 0.0 } else { elapsed };
        let pushes = matches!(status, LegsStatus::Going | LegsStatus::Lost)
            && percepts.touching.is_none()
            && percepts.body.charge == 0.0;
        let is_wedged = pushes && percepts.body.feet == self.wedged.0;
        self.wedged = (
            percepts.body.feet,
            if is_wedged {
                self.wedged.1 + elapsed
            } else {
                0.0
            },
        );
        let in_doubt =
            self.trapped > 0.0 || matches!(status, LegsStatus::NoRoute | LegsStatus::Lost);
        let mesh = beliefs
            .mesh
            .filter(|_| in_doubt && !(ordered && status == LegsStatus::Arrived));
        self.trapped = match mesh.map(|mesh| {
            mesh.areas
                .holding(&percepts.body, |_| true)
                .map(|spot| mesh.areas[spot.area].is(Traits::TRAP))
        }) {
            Some(Some(true)) => self.trapped + elapsed,
            // Off the mesh, going by sight may yet find a way back.
            Some(None) => self.trapped + elapsed / 4.0,
            _ => 0.0,
        };
        let pause = if ordered { 2.0 * RESTLESS } else { RESTLESS };
        self.struggled % (pause + THRASHING) > pause
    }
}
