//! Notices that a bot is getting nowhere, whatever the cause, and says what a player would do:
//! thrash about by sight for a moment, and in the end type `kill`.

use glam::Vec3;

use super::Situation;
use crate::navigation::Status;
use crate::navigation::mesh::Traits;

/// A bot that stays within this of one place is not getting anywhere.
const SAME_PLACE: f32 = 80.0;
/// Seconds of pushing or of finding no route, after which it thrashes, and for how long.
const RESTLESS: f64 = 5.0;
const THRASHING: f64 = 1.5;
/// Seconds after which it gives up on this life.
const DESPAIR: f64 = 14.0;
/// It does so sooner where it knows of no way out, and where it cannot stir at all.
const TRAPPED: f64 = 7.0;
const WEDGED: f64 = 2.5;

#[derive(Default)]
pub struct Plight {
    place: Vec3,
    /// Seconds spent at that place in trying to leave it.
    struggled: f64,
    /// Since when it has been somewhere that nothing leads out of.
    trapped_since: Option<f64>,
    /// Where it is, and the seconds spent on that very spot in trying to move.
    wedged: (Vec3, f64),
    last: f64,
}

impl Plight {
    pub fn despairs(&mut self, now: f64) -> bool {
        let despairs = self.struggled > DESPAIR
            || self.wedged.1 > WEDGED
            || self
                .trapped_since
                .is_some_and(|since| now - since > TRAPPED);
        if despairs {
            *self = Plight::default();
        }
        despairs
    }

    /// A bot under orders stays where it is when there is no way to obey them.
    pub fn calls_for_instinct(&mut self, situation: &Situation, ordered: bool) -> bool {
        let (percepts, now, status) = (situation.percepts, situation.now, situation.status);
        let elapsed = (now - std::mem::replace(&mut self.last, now)).min(0.25);
        if percepts.body.feet.distance(self.place) > SAME_PLACE
            || status == Status::Arrived && ordered
        {
            (self.place, self.struggled) = (percepts.body.feet, 0.0);
        }
        let is_patient = status == Status::Waiting
            || ordered && (status != Status::Going || percepts.touching.is_some());
        self.struggled += if is_patient { 0.0 } else { elapsed };
        let pushes = matches!(status, Status::Going | Status::Lost)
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
        if let Some(mesh) = situation
            .mesh
            .filter(|_| percepts.looked && !percepts.body.is_airborne())
        {
            let trapped = || {
                mesh.areas
                    .holding(&percepts.body, |_| true)
                    .is_none_or(|spot| mesh.areas[spot.area].is(Traits::TRAP))
            };
            let stays_so = self.trapped_since.is_some() && !(ordered && status == Status::Arrived);
            let is_trapped =
                (stays_so || matches!(status, Status::NoRoute | Status::Lost)) && trapped();
            self.trapped_since = is_trapped.then(|| self.trapped_since.unwrap_or(now));
        }
        let pause = if ordered { 2.0 * RESTLESS } else { RESTLESS };
        self.struggled % (pause + THRASHING) > pause
    }
}
