//! Proposes the moves that begin or end at a brink: drops, climbs and jumps, and swims.

use glam::{Vec2, Vec3};

use super::borders::Brink;
use super::draft::Draft;
use super::rehearsal::Proposal;
use crate::map::Hull;
use crate::navigation::Bounds;
use crate::navigation::geometry::{across, heading};
use crate::navigation::mesh::{Area, AreaId, Launch, Spot, Traits, Travel};
use crate::navigation::physics::{
    GAUSS_FULL_CHARGE, GAUSS_KICK, JUMP_SPEED, LONG_JUMP_SPEED, TUCK, flight_seconds,
};
use crate::navigation::terrain::Poses;

/// The seconds that each kind of move has to save, to be worth its risk.
const DROP_SAVES: f32 = 0.3;
const CLIMB_SAVES: f32 = 0.5;
const LEAP_SAVES: f32 = 1.5;
const EQUIPMENT_SAVES: f32 = 4.0;
/// Failures between two areas after which no more is tried.
const PATIENCE: usize = 3;
/// Failed leaps from one area after which no more is tried.
const MOST_FAILED_LEAPS: usize = 16;
/// Long enough to reach full speed near an edge, where friction is doubled.
const RUN_UP: f32 = 48.0;

pub struct Brinks {
    by_area: Vec<Brink>,
    by_area_below: Vec<(Spot, Brink)>,
}

/// Counts failures by the area that was aimed at.
#[derive(Default)]
struct Failures(Vec<AreaId>);

impl Failures {
    fn allows(&self, area: AreaId) -> bool {
        self.0.iter().filter(|&&failed| failed == area).count() < PATIENCE
    }

    /// Attempts each variant until one works.
    fn attempt(
        &mut self,
        draft: &mut Draft,
        area: AreaId,
        variants: impl IntoIterator<Item = Proposal>,
    ) {
        if !variants.into_iter().any(|proposal| draft.attempt(proposal)) {
            self.0.push(area);
        }
    }
}

impl Brinks {
    pub fn new(by_area: Vec<Brink>) -> Brinks {
        let mut by_area_below: Vec<_> = by_area
            .iter()
            .filter_map(|brink| Some((brink.below?, *brink)))
            .collect();
        by_area_below.sort_by(|a, b| a.0.area.cmp(&b.0.area).then(a.1.at.z.total_cmp(&b.1.at.z)));
        Brinks {
            by_area,
            by_area_below,
        }
    }

    fn of(&self, area: AreaId) -> &[Brink] {
        let rest = &self.by_area[self.by_area.partition_point(|brink| brink.area < area)..];
        &rest[..rest.partition_point(|brink| brink.area == area)]
    }

    fn above(&self, area: AreaId) -> &[(Spot, Brink)] {
        let rest = &self.by_area_below[self
            .by_area_below
            .partition_point(|entry| entry.0.area < area)..];
        &rest[..rest.partition_point(|entry| entry.0.area == area)]
    }

    pub fn drop_from(&self, draft: &mut Draft, area: AreaId) {
        let mut failures = Failures::default();
        for brink in self
            .of(area)
            .iter()
            .filter(|_| !draft.areas[area].is(Traits::TELEPORTER))
            .collect::<Vec<_>>()
        {
            let Some(below) = brink.below.filter(|below| failures.allows(below.area)) else {
                continue;
            };
            if !draft.would_save(area, below.area, DROP_SAVES, false) {
                continue;
            }
            // Falling away from the wall keeps more speed than dropping straight down it.
            let clear = below.at + (brink.out * 32.0).extend(0.0);
            let ground = draft.areas[below.area].ground;
            let alike = |area: &Area| {
                area.ground.traits - Traits::LEDGE == ground.traits - Traits::LEDGE
                    && area.ground.on == ground.on
            };
            let far = draft
                .areas
                .nearest(clear, [0.0, 8.0, 8.0], alike)
                .filter(|far| {
                    far.area == below.area || draft.areas.is_open_between(below.at, far.at)
                });
            let near = Spot {
                at: draft.areas[below.area].well_inside(below.at.truncate(), 10.0),
                ..below
            };
            let takeoff = Spot {
                area,
                at: inside(draft, brink, 6.0),
            };
            let variants = [far.map(|far| (far, 220.0)), Some((near, 100.0))]
                .into_iter()
                .flatten()
                .map(|(target, speed)| {
                    let mut proposal = through(brink, draft.propose(takeoff, target));
                    proposal.stunt.speed = proposal.stunt.speed.min(speed);
                    proposal.stunt.crouch |= brink.low;
                    proposal
                });
            let variants: Vec<_> = variants.collect();
            failures.attempt(draft, below.area, variants);
        }
    }

    /// Each drop, the other way: a jump up, a swim up, or a vault out of the water.
    pub fn climb_from(&self, draft: &mut Draft, area: AreaId) {
        let gravity = draft.gravity(area) * draft.terrain.physics.gravity;
        let jump_height = JUMP_SPEED * JUMP_SPEED / (2.0 * gravity);
        let afloat = draft.areas[area].is(Traits::WATER | Traits::SURFACE);
        let mut failures = Failures::default();
        for (below, brink) in self.above(area) {
            let rise = brink.at.z - below.at.z;
            let highest = match (afloat, draft.areas[brink.area].is(Traits::WATER)) {
                (true, true) => f32::INFINITY,
                (true, false) => 110.0,
                (false, _) => jump_height + TUCK - 0.5,
            };
            if rise > highest
                || !failures.allows(brink.area)
                || !draft.would_save(area, brink.area, CLIMB_SAVES, false)
            {
                continue;
            }
            let variants = if afloat { [6.0, 20.0] } else { [14.0, 44.0] }.map(|back| {
                let mut proposal = up_to(draft, below, brink, back);
                if !afloat {
                    proposal.stunt.launch = Launch::Jump;
                    proposal.stunt.tuck |= rise > jump_height - 8.0;
                    draft.give_run_up(&mut proposal, -brink.out, back.max(16.0));
                }
                proposal
            });
            failures.attempt(draft, brink.area, variants);
        }
    }

    /// Each high drop, the other way, by the recoil of the gauss gun.
    pub fn blast_from(&self, draft: &mut Draft, area: AreaId) {
        /// The gun does not fire sooner.
        const SHORTEST_CHARGE: f32 = 0.6;
        const OVERSHOOT: f32 = 60.0;
        if !draft.terrain.equipment.contains(Travel::GAUSS_JUMP)
            || draft.areas[area].is(Traits::CROUCH | Traits::WATER | Traits::SURFACE)
        {
            return;
        }
        let gravity = draft.gravity(area) * draft.terrain.physics.gravity;
        let mut failures = Failures::default();
        for (below, brink) in self.above(area) {
            let charge = ((2.0 * gravity * (brink.at.z - below.at.z + OVERSHOOT)).sqrt()
                - JUMP_SPEED)
                / GAUSS_KICK;
            if charge > GAUSS_FULL_CHARGE
                || !failures.allows(brink.area)
                || !draft.would_save(area, brink.area, EQUIPMENT_SAVES + 2.0, true)
            {
                continue;
            }
            let mut proposal = up_to(draft, below, brink, 16.0);
            proposal.stunt.launch = Launch::Gauss {
                charge: charge.max(SHORTEST_CHARGE),
            };
            failures.attempt(draft, brink.area, [proposal]);
        }
    }

    /// The drop or jump that gets to a spot on deadly ground with the least damage.
    pub fn plunge_to(&self, draft: &mut Draft, target: Spot) {
        const MOST_BRINKS: usize = 12;
        let mut brinks: Vec<&Brink> = Vec::new();
        let within = Bounds::from(target.at).reaching(900.0, 40.0, 1000.0);
        draft.areas.each(within, |id, area| {
            if draft.is_reached(id) && !area.ground.is_deadly() && !area.is(Traits::TELEPORTER) {
                let faces = |brink: &&Brink| heading(brink.at, target.at).dot(brink.out) >= 0.0;
                brinks.extend(self.of(id).iter().filter(faces));
            }
        });
        let remoteness =
            |brink: &Brink| across(brink.at, target.at) + (brink.at.z - target.at.z).abs() / 8.0;
        brinks.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        brinks.retain(|brink| has_headway(draft, brink, target));
        let long_jump =
            (draft.terrain.equipment.contains(Travel::LONG_JUMP)).then_some(Launch::LongJump);
        let mut tries = Vec::new();
        for brink in brinks.into_iter().take(MOST_BRINKS) {
            let takeoff = Spot {
                area: brink.area,
                at: inside(draft, brink, 4.0),
            };
            for launch in [Launch::Step, Launch::Jump].into_iter().chain(long_jump) {
                let mut proposal = through(brink, draft.propose(takeoff, target));
                proposal.stunt.launch = launch;
                draft.give_run_up(&mut proposal, heading(takeoff.at, target.at), RUN_UP);
                let outcome = draft.rehearse(&proposal);
                if let Some(landing) = outcome.landing.filter(|_| outcome.arrived) {
                    let rest = draft.areas[target.area].damage(
                        landing.at,
                        target.at,
                        0.0,
                        &draft.terrain.physics,
                    );
                    tries.push((outcome.damage + rest, proposal, outcome));
                }
            }
        }
        tries.sort_by(|a, b| a.0.total_cmp(&b.0));
        // One that takes the long jump is no use to a bot without it, so the best other is kept too.
        let best = tries
            .first()
            .filter(|it| it.1.stunt.launch == Launch::LongJump);
        let unequipped = tries
            .iter()
            .find(|it| it.1.stunt.launch != Launch::LongJump);
        for (_, proposal, outcome) in best.into_iter().chain(unequipped) {
            draft.adopt(proposal, outcome);
        }
    }

    /// Jumps over a gap, to other ledges and to ladders.
    pub fn leap_from(&self, draft: &mut Draft, area: AreaId, long: bool) {
        const DEEPEST: f32 = 1000.0;
        let (source, brinks, physics) = (&draft.areas[area], self.of(area), draft.terrain.physics);
        let unfit = Traits::WATER
            | Traits::SURFACE
            | Traits::TELEPORTER
            | if long {
                Traits::CROUCH
            } else {
                Traits::empty()
            };
        if brinks.is_empty()
            || source.is(unfit)
            || long && !draft.terrain.equipment.contains(Travel::LONG_JUMP)
        {
            return;
        }
        let gravity = draft.gravity(area) * physics.gravity;
        let pace = physics.max_speed * if source.is(Traits::CROUCH) { 0.33 } else { 1.0 };
        let [speed, lift] = if long {
            LONG_JUMP_SPEED
        } else {
            [pace, JUMP_SPEED]
        };
        let range = |rise: f32| {
            flight_seconds(lift, rise - TUCK, gravity).map_or(0.0, |seconds| seconds * speed)
        };
        let mut leaps: Vec<(f32, &Brink, Spot)> = Vec::new();
        let within = source.bounds().reaching(
            range(-DEEPEST).min(1200.0),
            DEEPEST,
            lift * lift / (2.0 * gravity) + TUCK,
        );
        draft.areas.each(within, |id, target| {
            if id == area || !target.is(Traits::LEDGE | Traits::LADDER) {
                return;
            }
            let first = leaps.len();
            for brink in brinks {
                let at = target.nearest(brink.at.truncate());
                let (gap, way) = (across(brink.at, at), heading(brink.at, at));
                let caught = way.dot(target.ground.facing) <= 0.2;
                if gap > 4.0
                    && gap < range(at.z - brink.at.z)
                    && way.dot(brink.out) > 0.15
                    && caught
                {
                    leaps.push((
                        gap + (at.z - brink.at.z).abs() / 2.0,
                        brink,
                        Spot { area: id, at },
                    ));
                }
            }
            leaps[first..].sort_by(|a, b| a.0.total_cmp(&b.0));
            leaps.truncate(first + PATIENCE);
        });
        leaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut failures = Failures::default();
        for (_, brink, edge) in leaps {
            if failures.0.len() >= MOST_FAILED_LEAPS {
                break;
            }
            let saving = if long { EQUIPMENT_SAVES } else { LEAP_SAVES };
            if !has_headway(draft, brink, edge) || !draft.would_save(area, edge.area, saving, long)
            {
                continue;
            }
            let way = heading(brink.at, edge.at);
            let aim = draft.areas[edge.area].well_inside(edge.at.truncate() + way * 16.0, 12.0);
            let takeoff = draft.areas[area].nearest(brink.at.truncate() - way * 2.0 - brink.out);
            let mut proposal = through(
                brink,
                draft.propose(Spot { area, at: takeoff }, Spot { at: aim, ..edge }),
            );
            proposal.stunt.launch = if long { Launch::LongJump } else { Launch::Jump };
            proposal.stunt.tuck |= !draft.areas[edge.area].is(Traits::LADDER);
            draft.give_run_up(&mut proposal, heading(takeoff, aim), RUN_UP);
            failures.attempt(draft, edge.area, [proposal]);
        }
    }
}

/// Straight swims to the water's other floors and to its surface.
pub fn swim_from(draft: &mut Draft, area: AreaId) {
    const WET: Traits = Traits::WATER.union(Traits::SURFACE);
    let source = &draft.areas[area];
    if !source.is(WET) {
        return;
    }
    let mut swims = Vec::new();
    draft.areas.each(
        source.bounds().reaching(160.0, 1024.0, 1024.0),
        |id, target| {
            if target.is(WET) {
                let to = target.well_inside(source.centre.truncate(), 12.0);
                swims.push((
                    Spot {
                        area,
                        at: source.well_inside(to.truncate(), 12.0),
                    },
                    Spot { area: id, at: to },
                ));
            }
        },
    );
    swims.sort_by(|a, b| a.0.at.distance(a.1.at).total_cmp(&b.0.at.distance(b.1.at)));
    let mut failures = Failures::default();
    for (from, to) in swims {
        let (a, b) = (from.at + Vec3::Z * 8.0, to.at + Vec3::Z * 8.0);
        let sweep = draft.terrain.sweep(Hull::Ducked, a, b, &Poses::default());
        let is_open = (sweep.is_clear() || sweep.solid.is_some())
            && draft
                .terrain
                .liquid(a.midpoint(b) + Vec3::Z * 20.0)
                .is_liquid();
        if failures.0.len() < PATIENCE && is_open && draft.would_save(area, to.area, 1.0, false) {
            let proposal = draft.propose(from, to);
            failures.attempt(draft, to.area, [proposal]);
        }
    }
}

/// A point of a brink's area, back from the edge.
fn inside(draft: &Draft, brink: &Brink, back: f32) -> Vec3 {
    draft.areas[brink.area].nearest(brink.at.truncate() - brink.out * back)
}

/// With what it takes to get past a brink.
fn through(brink: &Brink, mut proposal: Proposal) -> Proposal {
    proposal.stunt.tuck |= brink.low;
    Proposal {
        away: brink.away,
        ..proposal
    }
}

/// From the floor under a brink, `back` from the wall, to the top.
fn up_to(draft: &Draft, below: &Spot, brink: &Brink, back: f32) -> Proposal {
    let ground = draft.areas[below.area].ground;
    let alike = |area: &Area| {
        (area.ground.on, area.ground.gate, area.ground.facing)
            == (ground.on, ground.gate, Vec2::ZERO)
    };
    let wanted = below.at + (brink.out * back).extend(0.0);
    let nearby = draft
        .areas
        .nearest(wanted, [0.0, 6.0, 6.0], alike)
        .filter(|spot| spot.area == below.area || draft.areas.is_open_between(below.at, spot.at));
    let takeoff = nearby.unwrap_or(Spot {
        at: draft.areas[below.area].well_inside(wanted.truncate(), 4.0),
        ..*below
    });
    through(
        brink,
        draft.propose(
            takeoff,
            Spot {
                area: brink.area,
                at: inside(draft, brink, 12.0),
            },
        ),
    )
}

/// Whether a ducked player would fit along a rough arc, which is far cheaper than a rehearsal.
fn has_headway(draft: &Draft, brink: &Brink, to: Spot) -> bool {
    let poses = Poses::default()
        .with(draft.areas[brink.area].ground.needs())
        .with(draft.areas[to.area].ground.needs());
    let (from, to) = (brink.at + Vec3::Z * 20.0, to.at + Vec3::Z * 4.0);
    let top = from.midpoint(to).with_z(from.z.max(to.z) + 12.0);
    [(from, top), (top, to)].iter().all(|&(a, b)| {
        let sweep = draft.terrain.sweep(Hull::Ducked, a, b, &poses);
        sweep.is_clear()
            || sweep
                .solid
                .is_some_and(|solid| draft.terrain.solids[solid].when.is_some())
    })
}
