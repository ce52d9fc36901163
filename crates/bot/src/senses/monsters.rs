//! Monsters, as they are seen.

use racc_mind::percepts::SeenMonster;

use super::sight::Eyes;
use super::{EntityClass, WorldEntity};

impl Eyes<'_> {
    /// A small one, or one in the dark, has to be near.
    pub(super) fn monster(&self, thing: &WorldEntity) -> Option<SeenMonster> {
        let EntityClass::Monster(kind) = thing.class else {
            return None;
        };
        let (centre, size) = (
            thing.min.midpoint(thing.max),
            (thing.max - thing.min).max_element(),
        );
        self.picture.eccentricity(centre - self.own.eyes)?;
        let range = size * (10.0 + 20.0 * self.surroundings.light(centre)) * self.picture.zoom;
        let is_plain = centre.distance(self.own.eyes) < range && !self.line_to(centre)?.glazed;
        is_plain.then_some(SeenMonster {
            kind,
            centre,
            velocity: thing.velocity,
        })
    }
}
