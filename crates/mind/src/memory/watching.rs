//! Follows the players in view, to learn from how they get about.

use racc_base::geometry::across;
use racc_games::Slot;
use racc_games::physics::{JUMP_SPEED, LONG_JUMP_SPEED};
use racc_nav::mesh::{AreaId, Footprint, Mesh, Spot};

use crate::percepts::{Percepts, SeenPlayer};

/// A player who is out of view for longer may have done anything meanwhile.
const LONGEST_BLINK: f64 = 0.35;
const PRINT_SPACING: f32 = 24.0;
const MOST_PRINTS: usize = 96;
const MOST_WATCHED: usize = 4;

/// A player's way from one area of the mesh to another, by the air or off the mesh.
pub struct Passage<'a> {
    pub from: Spot,
    pub to: Spot,
    pub prints: &'a [Footprint],
}

struct Track {
    who: Slot,
    seen: f64,
    last: SeenPlayer,
    /// Where he last stood on the mesh.
    from: Option<Spot>,
    /// From a few steps before that.
    prints: Vec<Footprint>,
    /// He has been off the mesh since.
    strayed: bool,
}

#[derive(Default)]
pub struct Watcher(Vec<Track>);

impl Watcher {
    pub fn watch(
        &mut self,
        percepts: &Percepts,
        mesh: &Mesh,
        now: f64,
        mut report: impl FnMut(Passage),
    ) {
        for seen in &percepts.players {
            let same = self.0.iter().position(|track| track.who == seen.who);
            let index = same.or_else(|| {
                self.0
                    .iter()
                    .position(|track| now - track.seen > LONGEST_BLINK)
            });
            match index {
                Some(index) => self.0[index].follow(seen, mesh, now, &mut report),
                None if self.0.len() < MOST_WATCHED => {
                    self.0.push(Track {
                        who: seen.who,
                        seen: now,
                        last: *seen,
                        from: None,
                        prints: Vec::with_capacity(MOST_PRINTS),
                        strayed: false,
                    });
                }
                None => {}
            }
        }
    }
}

impl Track {
    fn follow(
        &mut self,
        seen: &SeenPlayer,
        mesh: &Mesh,
        now: f64,
        report: &mut impl FnMut(Passage),
    ) {
        let (last, elapsed) = (self.last, (now - self.seen) as f32);
        // A blast, a push or a teleporter is no move to copy.
        let thrown = seen.velocity.z > LONG_JUMP_SPEED[1] + 20.0
            || across(last.feet, seen.feet) > 1.4 * mesh.physics.max_speed * elapsed + 8.0;
        if self.who != seen.who
            || now - self.seen > LONGEST_BLINK
            || thrown
            || self.prints.len() + 2 > MOST_PRINTS
        {
            self.from = None;
        }
        (self.who, self.seen, self.last) = (seen.who, now, *seen);
        if self.from.is_none() {
            self.prints.clear();
        }
        let speed = seen.velocity.truncate().length();
        if !seen.on_ground {
            if last.on_ground && seen.velocity.z > 0.0 {
                let since_jump =
                    ((JUMP_SPEED - seen.velocity.z) / mesh.physics.gravity).clamp(0.0, elapsed);
                let at = (seen.feet - seen.velocity * since_jump).with_z(last.feet.z);
                self.prints.push(Footprint {
                    at,
                    speed,
                    ducked: false,
                    jumped: true,
                });
            }
            if let Some(takeoff) = self.prints.last_mut().filter(|print| print.jumped) {
                takeoff.ducked |= seen.ducked;
            }
            self.strayed = true;
            return;
        }
        let here = mesh.areas.underfoot(seen.feet);
        let returns = here.is_some() && self.strayed;
        if returns
            || !last.on_ground
            || self
                .prints
                .last()
                .is_none_or(|print| print.at.distance(seen.feet) > PRINT_SPACING)
        {
            self.prints.push(Footprint {
                at: seen.feet,
                speed,
                ducked: seen.ducked && last.on_ground,
                jumped: false,
            });
        }
        self.strayed = here.is_none();
        let Some(to) = here else { return };
        if returns
            && self.from.is_some()
            && let Some(from) = mesh.areas.underfoot(self.prints[0].at)
            && self.prints.len() > 1
        {
            report(Passage {
                from,
                to,
                prints: &self.prints,
            });
            self.prints.drain(..self.prints.len() - 1);
        }
        // Two steps are kept, as the run-up of whatever comes next.
        self.prints.drain(..self.prints.len().saturating_sub(3));
        self.from = Some(to);
    }
}

/// Whether the mesh leads from one area to another within a few links, none of them ruled out.
pub fn is_near(
    from: AreaId,
    to: AreaId,
    mut onward: impl FnMut(AreaId, &mut dyn FnMut(AreaId)),
) -> bool {
    const MOST_AREAS: usize = 40;
    let mut found = arrayvec::ArrayVec::<AreaId, MOST_AREAS>::new();
    found.push(from);
    let mut next = 0;
    while let Some(&area) = found
        .get(next)
        .filter(|_| !found.contains(&to) && !found.is_full())
    {
        onward(area, &mut |neighbour| {
            if !found.contains(&neighbour) && !found.is_full() {
                found.push(neighbour);
            }
        });
        next += 1;
    }
    found.contains(&to)
}
