//! A body inside something solid cannot move. It tries one small shift every so often.

use glam::Vec3;

use super::stride::MoveStep;
use super::surroundings::{MoveWorld, Overlap};

const RETRY_MSEC: u32 = 50;
/// The real game goes round this many shifts, so a way out may take 3 s to come up.
const ROUND: usize = 54;

/// How far one player has got in trying to come free.
#[derive(Debug, Default)]
pub struct Wriggle {
    tries: usize,
    /// Milliseconds until the next try.
    rest: u32,
}

/// All mixtures of the given shifts along each axis, lowest first.
fn lattice<'a>(across: &'a [f32], up: &'a [f32]) -> impl Iterator<Item = Vec3> + 'a {
    up.iter().flat_map(move |&z| {
        let row = move |&x| across.iter().map(move |&y| Vec3::new(x, y, z));
        across.iter().flat_map(row)
    })
}

/// The shift for a given try: an eighth of a unit at first, for rounding errors, then up to 6.
fn shift(attempt: usize) -> Vec3 {
    const HAIR: f32 = 0.125;
    let along = |axis: Vec3, reach: f32| [axis * -reach, Vec3::ZERO, axis * reach];
    [Vec3::Z, Vec3::Y, Vec3::X]
        .into_iter()
        .flat_map(|axis| along(axis, HAIR))
        .chain(lattice(&[-HAIR, HAIR], &[-HAIR, HAIR]))
        .chain(lattice(&[0.0], &[0.0, 1.0, 6.0]))
        .chain(along(Vec3::Y, 2.0))
        .chain(along(Vec3::X, 2.0))
        .chain(lattice(&[-2.0, 0.0, 2.0], &[0.0, 1.0, 6.0]))
        .nth(attempt % ROUND)
        .unwrap_or(Vec3::ZERO)
}

impl<S: MoveWorld> MoveStep<'_, S> {
    /// Whether the body is, or has now come, clear of everything solid. Ducking may free it.
    pub fn get_free(&mut self) -> bool {
        let wriggle = &mut self.habits.wriggle;
        wriggle.rest = wriggle.rest.saturating_sub(self.msec.into());
        self.wriggle() || {
            self.change_posture();
            self.wriggle()
        }
    }

    fn wriggle(&mut self) -> bool {
        let (hull, origin) = (self.body.hull(), self.body.origin);
        let wriggle = &mut self.habits.wriggle;
        if self.world.overlap(hull, origin).is_none() {
            wriggle.tries = 0;
            return true;
        }
        if wriggle.rest > 0 {
            return false;
        }
        let shifted = origin + shift(wriggle.tries);
        wriggle.tries += 1;
        wriggle.rest = RETRY_MSEC + 1;
        self.world.bump_overlapped(hull, origin);

        let struggling = self.keys.jump || self.keys.duck || self.keys.attack;
        let way_out = match self.world.overlap(hull, shifted) {
            None => Some(shifted),
            // Players who are stuck in each other can climb out.
            Some(Overlap::Player) if struggling => {
                lattice(&[-8.0, 0.0, 8.0], &[0.0, 18.0, 36.0, 54.0, 72.0])
                    .map(|heave| origin + heave)
                    .find(|&at| self.world.overlap(hull, at).is_none())
            }
            Some(_) => None,
        };
        self.body.origin = way_out.unwrap_or(origin);
        way_out.is_some()
    }
}
