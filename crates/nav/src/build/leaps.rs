//! Proposes the moves that begin or end at a ledge: drops, climbs and jumps, and swims.

use glam::{Vec2, Vec3};
use racc_base::geometry::{Bounds, across, heading};
use racc_games::physics::{
    GAUSS_FULL_CHARGE, GAUSS_KICK, JUMP_SPEED, LONG_JUMP_SPEED, TUCK, flight_seconds,
};
use racc_map::Hull;

use super::borders::Ledge;
use super::draft::Draft;
use super::trial_runs::Proposal;
use crate::mesh::{Area, AreaId, Launch, Spot, Traits, Travel};
use crate::terrain::Poses;

/// The seconds that each kind of move has to save, to be worth its risk.
const DROP_SAVES: f32 = 0.3;
const CLIMB_SAVES: f32 = 0.5;
const LEAP_SAVES: f32 = 1.5;
const EQUIPMENT_SAVES: f32 = 4.0;
/// Failures between two areas after which no more is tried.
const MOST_FAILURES: usize = 3;
/// Failed leaps from one area after which no more is tried.
const MOST_FAILED_LEAPS: usize = 16;
/// Long enough to reach full speed near an edge, where friction is doubled.
const RUN_UP: f32 = 48.0;

pub struct Ledges {
    by_area: Vec<Ledge>,
    by_area_below: Vec<(Spot, Ledge)>,
}

/// Counts failures by the area that was aimed at.
#[derive(Default)]
struct Failures(Vec<AreaId>);

impl Failures {
    fn allows(&self, area: AreaId) -> bool {
        self.0.iter().filter(|&&failed| failed == area).count() < MOST_FAILURES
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

impl Ledges {
    pub fn new(by_area: Vec<Ledge>) -> Ledges {
        let mut by_area_below: Vec<_> = by_area
            .iter()
            .filter_map(|ledge| Some((ledge.below?, *ledge)))
            .collect();
        by_area_below.sort_by(|a, b| a.0.area.cmp(&b.0.area).then(a.1.at.z.total_cmp(&b.1.at.z)));
        Ledges {
            by_area,
            by_area_below,
        }
    }

    fn of(&self, area: AreaId) -> &[Ledge] {
        let rest = &self.by_area[self.by_area.partition_point(|ledge| ledge.area < area)..];
        &rest[..rest.partition_point(|ledge| ledge.area == area)]
    }

    fn above(&self, area: AreaId) -> &[(Spot, Ledge)] {
        let rest = &self.by_area_below[self
            .by_area_below
            .partition_point(|entry| entry.0.area < area)..];
        &rest[..rest.partition_point(|entry| entry.0.area == area)]
    }

    pub fn drop_from(&self, draft: &mut Draft, area: AreaId) {
        let mut failures = Failures::default();
        for ledge in self
            .of(area)
            .iter()
            .filter(|_| !draft.areas[area].is(Traits::TELEPORTER))
            .collect::<Vec<_>>()
        {
            let Some(below) = ledge.below.filter(|below| failures.allows(below.area)) else {
                continue;
            };
            if !draft.would_save(area, below.area, DROP_SAVES, false) {
                continue;
            }
            // Falling away from the wall keeps more speed than dropping straight down it.
            let clear = below.at + (ledge.out * 32.0).extend(0.0);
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
                at: inside(draft, ledge, 6.0),
            };
            let variants = [far.map(|far| (far, 220.0)), Some((near, 100.0))]
                .into_iter()
                .flatten()
                .map(|(target, speed)| {
                    let mut proposal = through(ledge, draft.propose(takeoff, target));
                    proposal.stunt.speed = proposal.stunt.speed.min(speed);
                    proposal.stunt.crouch |= ledge.low;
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
        for (below, ledge) in self.above(area) {
            let rise = ledge.at.z - below.at.z;
            let highest = match (afloat, draft.areas[ledge.area].is(Traits::WATER)) {
                (true, true) => f32::INFINITY,
                (true, false) => 110.0,
                (false, _) => jump_height + TUCK - 0.5,
            };
            if rise > highest
                || !failures.allows(ledge.area)
                || !draft.would_save(area, ledge.area, CLIMB_SAVES, false)
            {
                continue;
            }
            let variants = if afloat { [6.0, 20.0] } else { [14.0, 44.0] }.map(|back| {
                let mut proposal = up_to(draft, below, ledge, back);
                if !afloat {
                    proposal.stunt.launch = Launch::Jump;
                    proposal.stunt.tuck |= rise > jump_height - 8.0;
                    draft.give_run_up(&mut proposal, -ledge.out, back.max(16.0));
                }
                proposal
            });
            failures.attempt(draft, ledge.area, variants);
        }
    }

    /// Each high drop, the other way, by the recoil of the gauss gun.
    pub fn gauss_jump_from(&self, draft: &mut Draft, area: AreaId) {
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
        for (below, ledge) in self.above(area) {
            let charge = ((2.0 * gravity * (ledge.at.z - below.at.z + OVERSHOOT)).sqrt()
                - JUMP_SPEED)
                / GAUSS_KICK;
            if charge > GAUSS_FULL_CHARGE
                || !failures.allows(ledge.area)
                || !draft.would_save(area, ledge.area, EQUIPMENT_SAVES + 2.0, true)
            {
                continue;
            }
            let mut proposal = up_to(draft, below, ledge, 16.0);
            proposal.stunt.launch = Launch::Gauss {
                charge: charge.max(SHORTEST_CHARGE),
            };
            failures.attempt(draft, ledge.area, [proposal]);
        }
    }

    /// The drop or jump that gets to a spot on deadly ground with the least damage.
    pub fn plunge_to(&self, draft: &mut Draft, target: Spot) {
        const MOST_LEDGES: usize = 12;
        let mut ledges: Vec<&Ledge> = Vec::new();
        let within = Bounds::from(target.at).reaching(900.0, 40.0, 1000.0);
        draft.areas.each(within, |id, area| {
            if draft.is_reached(id) && !area.ground.is_deadly() && !area.is(Traits::TELEPORTER) {
                let faces = |ledge: &&Ledge| heading(ledge.at, target.at).dot(ledge.out) >= 0.0;
                ledges.extend(self.of(id).iter().filter(faces));
            }
        });
        let remoteness =
            |ledge: &Ledge| across(ledge.at, target.at) + (ledge.at.z - target.at.z).abs() / 8.0;
        ledges.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        ledges.retain(|ledge| has_clearance(draft, ledge, target));
        let long_jump =
            (draft.terrain.equipment.contains(Travel::LONG_JUMP)).then_some(Launch::LongJump);
        let mut tries = Vec::new();
        for ledge in ledges.into_iter().take(MOST_LEDGES) {
            let takeoff = Spot {
                area: ledge.area,
                at: inside(draft, ledge, 4.0),
            };
            for launch in [Launch::Step, Launch::Jump].into_iter().chain(long_jump) {
                let mut proposal = through(ledge, draft.propose(takeoff, target));
                proposal.stunt.launch = launch;
                draft.give_run_up(&mut proposal, heading(takeoff.at, target.at), RUN_UP);
                let outcome = draft.trial_run(&proposal);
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
        let (source, ledges, physics) = (&draft.areas[area], self.of(area), draft.terrain.physics);
        let unfit = Traits::WATER
            | Traits::SURFACE
            | Traits::TELEPORTER
            | if long {
                Traits::CROUCH
            } else {
                Traits::empty()
            };
        if ledges.is_empty()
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
        let mut leaps: Vec<(f32, &Ledge, Spot)> = Vec::new();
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
            for ledge in ledges {
                let at = target.nearest(ledge.at.truncate());
                let (gap, way) = (across(ledge.at, at), heading(ledge.at, at));
                let caught = way.dot(target.ground.facing) <= 0.2;
                if gap > 4.0
                    && gap < range(at.z - ledge.at.z)
                    && way.dot(ledge.out) > 0.15
                    && caught
                {
                    leaps.push((
                        gap + (at.z - ledge.at.z).abs() / 2.0,
                        ledge,
                        Spot { area: id, at },
                    ));
                }
            }
            leaps[first..].sort_by(|a, b| a.0.total_cmp(&b.0));
            leaps.truncate(first + MOST_FAILURES);
        });
        leaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut failures = Failures::default();
        for (_, ledge, edge) in leaps {
            if failures.0.len() >= MOST_FAILED_LEAPS {
                break;
            }
            let saving = if long { EQUIPMENT_SAVES } else { LEAP_SAVES };
            if !has_clearance(draft, ledge, edge)
                || !draft.would_save(area, edge.area, saving, long)
            {
                continue;
            }
            let way = heading(ledge.at, edge.at);
            let aim = draft.areas[edge.area].well_inside(edge.at.truncate() + way * 16.0, 12.0);
            let takeoff = draft.areas[area].nearest(ledge.at.truncate() - way * 2.0 - ledge.out);
            let mut proposal = through(
                ledge,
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
        if failures.0.len() < MOST_FAILURES
            && is_open
            && draft.would_save(area, to.area, 1.0, false)
        {
            let proposal = draft.propose(from, to);
            failures.attempt(draft, to.area, [proposal]);
        }
    }
}

/// A point of a ledge's area, back from the edge.
fn inside(draft: &Draft, ledge: &Ledge, back: f32) -> Vec3 {
    draft.areas[ledge.area].nearest(ledge.at.truncate() - ledge.out * back)
}

/// With what it takes to get past a ledge.
fn through(ledge: &Ledge, mut proposal: Proposal) -> Proposal {
    proposal.stunt.tuck |= ledge.low;
    Proposal {
        away: ledge.away,
        ..proposal
    }
}

/// From the floor under a ledge, `back` from the wall, to the top.
fn up_to(draft: &Draft, below: &Spot, ledge: &Ledge, back: f32) -> Proposal {
    let ground = draft.areas[below.area].ground;
    let alike = |area: &Area| {
        (area.ground.on, area.ground.gate, area.ground.facing)
            == (ground.on, ground.gate, Vec2::ZERO)
    };
    let wanted = below.at + (ledge.out * back).extend(0.0);
    let nearby = draft
        .areas
        .nearest(wanted, [0.0, 6.0, 6.0], alike)
        .filter(|spot| spot.area == below.area || draft.areas.is_open_between(below.at, spot.at));
    let takeoff = nearby.unwrap_or(Spot {
        at: draft.areas[below.area].well_inside(wanted.truncate(), 4.0),
        ..*below
    });
    through(
        ledge,
        draft.propose(
            takeoff,
            Spot {
                area: ledge.area,
                at: inside(draft, ledge, 12.0),
            },
        ),
    )
}

/// Whether a ducked player would fit along a rough arc, which is far cheaper than a trial run.
fn has_clearance(draft: &Draft, ledge: &Ledge, to: Spot) -> bool {
    let poses = Poses::default()
        .with(draft.areas[ledge.area].ground.needs())
        .with(draft.areas[to.area].ground.needs());
    let (from, to) = (ledge.at + Vec3::Z * 20.0, to.at + Vec3::Z * 4.0);
    let top = from.midpoint(to).with_z(from.z.max(to.z) + 12.0);
    [(from, top), (top, to)].iter().all(|&(a, b)| {
        let sweep = draft.terrain.sweep(Hull::Ducked, a, b, &poses);
        sweep.is_clear()
            || sweep
                .solid
                .is_some_and(|solid| draft.terrain.solids[solid].when.is_some())
    })
}
