//! Performs the links that are more than a walk: stunts, rides, and other players' trails.

use glam::{Vec2, Vec3};
use racc_base::geometry::{across, heading};
use racc_games::physics::{LADDER_SPEED, flight_seconds};
use racc_map::Hull;
use racc_nav::mesh::{Action, Footprint, Link, LinkId, Need, Stunt, Traits, Travel, Way};
use racc_nav::motion::{Gaze, Pilot, Posture, Progress, Stride, steer_in_air};

use super::switches::SwitchUser;
use super::{LegsInput, Step, switches};

/// Seconds beyond its time in the trial run that a stunt may take, lining up included.
const SLACK: f32 = 3.5;

/// The `agility` that it takes to climb with two keys.
const QUICK_CLIMBS_FROM: f32 = 0.7;

/// The walker can take over in the air from this height, and no more.
const HIGHEST_RUN_ON: f32 = 190.0;

pub struct Move {
    kind: Kind,
    elapsed: f32,
    /// Being shot, or another player, got in the way, so the link is not to blame.
    excused: bool,
}

enum Kind {
    Stunt(Pilot),
    Ride(Ride),
    /// The index of the footprint that is next.
    Trail(usize),
    /// Backing down a ladder for someone who is coming down, with its normal and the seconds spent off it.
    GivingWay(Vec2, f32),
}

#[derive(Default)]
struct Ride {
    worker: SwitchUser,
    is_called: bool,
    under_way: bool,
    /// It found no room on board, and is stepping off again.
    alighting: bool,
}

impl Move {
    pub fn new(id: LinkId, legs_input: &LegsInput) -> Move {
        let has_failed = legs_input
            .layout
            .link_history
            .get(id)
            .is_some_and(|entry| entry.failures(legs_input.now) > 0.0);
        let kind = match &legs_input.link(id).way {
            Way::Stunt(stunt) if has_failed || stunt.shaky => {
                Kind::Stunt(Pilot::from_rest(**stunt))
            }
            Way::Stunt(stunt) => Kind::Stunt(Pilot::new(**stunt)),
            Way::Trail(_) => Kind::Trail(0),
            Way::Carried { .. } | Way::Portal { .. } => Kind::Ride(Ride::default()),
        };
        Move {
            kind,
            elapsed: 0.0,
            excused: false,
        }
    }

    pub fn is_committed(&self) -> bool {
        match &self.kind {
            Kind::Stunt(pilot) => pilot.is_committed(),
            Kind::Ride(ride) => ride.under_way,
            Kind::Trail(next) => *next > 1,
            Kind::GivingWay(..) => true,
        }
    }

    pub fn perform(&mut self, id: LinkId, legs_input: &mut LegsInput) -> Step {
        self.elapsed += legs_input.seconds;
        let crowded = legs_input.percepts.touching.is_some();
        self.excused |=
            legs_input.percepts.hurt_from.is_some() && !legs_input.body().on_ground || crowded;
        let link = legs_input.link(id);
        let mut allowed = SLACK + 1.5 * link.seconds;
        let body = legs_input.body();
        let is_under_someone = body.on_ladder
            && legs_input
                .percepts
                .touching
                .is_some_and(|other| other.z > body.feet.z + 30.0);
        if let Some(stunt) = link
            .stunt()
            .filter(|stunt| is_under_someone && stunt.aim.z > stunt.start.z)
        {
            (self.kind, self.elapsed) = (
                Kind::GivingWay(stunt.ladders[0].normalize_or(stunt.ladders[1]), 0.0),
                0.0,
            );
        }
        let step = match (&mut self.kind, &link.way) {
            (Kind::GivingWay(ladder, aside), _) => {
                *aside += if body.on_ladder {
                    0.0
                } else {
                    legs_input.seconds
                };
                let mut ways = [ladder.perp(), -ladder.perp(), Vec2::ZERO]
                    .map(|side| (*ladder + side).normalize_or_zero().extend(0.0))
                    .into_iter();
                let clear = ways.find(|&way| {
                    *aside < 0.3
                        && legs_input
                            .mesh
                            .areas
                            .is_open_between(body.feet, body.feet + way * 32.0)
                });
                let velocity = if body.on_ladder {
                    Vec3::NEG_Z
                } else {
                    clear.unwrap_or_default()
                } * 200.0;
                let stride = Stride {
                    velocity,
                    jump: body.on_ladder && body.on_ground,
                    ladder: *ladder,
                    gaze: Gaze::Needed(-ladder.extend(0.0)),
                    ..Stride::default()
                };
                return if *aside > 0.8 || self.elapsed > 8.0 {
                    Step::Replan
                } else {
                    Step::Wait(stride)
                };
            }
            (Kind::Stunt(pilot), _) => fly(pilot, link, legs_input),
            (Kind::Trail(next), Way::Trail(prints)) => retrace(next, prints, legs_input),
            (Kind::Ride(ride), _) => match (
                link.need.as_deref().copied().filter(|_| link.is_ride()),
                link.ends(),
            ) {
                (Some(need), ends) => {
                    allowed += need.seconds + legs_input.mesh.mover(need.stop.mover).round_trip();
                    ride.ride(&need, ends, legs_input)
                }
                (None, (from, _)) => Step::Take(Stride::stopping_at(
                    legs_input.body().feet,
                    from,
                    legs_input.mesh.physics.max_speed,
                )),
            },
            (Kind::Trail(_), _) => Step::Replan,
        };
        match step {
            Step::Take(stride) if self.elapsed < allowed && matches!(self.kind, Kind::Ride(_)) => {
                Step::Wait(stride)
            }
            Step::Take(_)
                if self.elapsed < allowed
                    || legs_input.body().is_airborne() && self.elapsed < 3.0 * allowed =>
            {
                step
            }
            Step::Take(_) | Step::Failed if crowded => Step::Crowded,
            Step::Take(_) | Step::Failed if self.excused => Step::Replan,
            Step::Take(_) => Step::Failed,
            step => step,
        }
    }
}

fn fly(pilot: &mut Pilot, link: &Link, legs_input: &LegsInput) -> Step {
    let (body, mesh) = (legs_input.body(), legs_input.mesh);
    let too_heavy = link.travel.contains(Travel::LOW_GRAVITY)
        && link
            .stunt()
            .is_some_and(|stunt| body.gravity > stunt.gravity * 1.05);
    let blocked = legs_input.percepts.touching;
    let longest_stall = if link.need.is_some() { 2.0 } else { 0.7 };
    // It may have been hurt since it chose the route.
    if !pilot.is_committed()
        && link
            .stunt()
            .is_some_and(|stunt| !legs_input.traveller.survives(stunt.damage))
    {
        return Step::Replan;
    }
    if legs_input.traveller.agility > 0.0
        && pilot.is_committed()
        && has_room_to_run_on(link, legs_input)
    {
        return Step::Done;
    }
    match pilot.fly(body, &mesh.physics, legs_input.seconds) {
        Progress::Arrived => Step::Done,
        Progress::Strayed
            if mesh
                .areas
                .holding(body, |_| true)
                .is_some_and(|spot| spot.area == link.to) =>
        {
            Step::Done
        }
        Progress::Strayed => Step::Failed,
        Progress::Going(_) if too_heavy && !pilot.is_committed() => Step::Failed,
        Progress::Going(_)
            if pilot.stalled()
                > if blocked.is_some() {
                    1.5
                } else {
                    longest_stall
                } =>
        {
            Step::Failed
        }
        Progress::Going(mut stride) => {
            // Ducking frees a player whom the engine has wedged in a wall.
            stride.duck |= pilot.stalled() > 0.3 && blocked.is_none() && link.need.is_none();
            if let Some(stunt) = link
                .stunt()
                .filter(|_| legs_input.traveller.agility >= QUICK_CLIMBS_FROM)
            {
                climb_quickly(&mut stride, stunt.aim, body);
            }
            if pilot.is_committed() && will_land_well(link, legs_input) {
                // Keys are too coarse for a finer aim, and would only flutter.
                (stride.velocity, stride.is_rough) = (Vec3::ZERO, true);
            }
            if !pilot.is_committed() {
                stride.velocity -= mesh.areas[link.from].ground.drift.extend(0.0);
            }
            Step::Take(stride)
        }
    }
}

/// Where a body that is left to fall is now, at its landing, and a moment after, all on the level
/// of a stunt's end.
fn course_of_fall(stunt: &Stunt, legs_input: &LegsInput) -> Option<[Vec3; 3]> {
    const SLIDE_SECONDS: f32 = 0.1;
    let body =
        Some(legs_input.body()).filter(|it| it.is_airborne() && it.feet.z > stunt.landing.z)?;
    let gravity = legs_input.mesh.physics.gravity * body.gravity;
    let fall = flight_seconds(body.velocity.z, stunt.landing.z - body.feet.z, gravity)?;
    let after = |seconds: f32| (body.feet + body.velocity * seconds).with_z(stunt.landing.z);
    Some([0.0, fall, fall + SLIDE_SECONDS].map(after))
}

/// Whether it is over the floor that a stunt ends on, and will come down on it near the aim.
fn will_land_well(link: &Link, legs_input: &LegsInput) -> bool {
    const NEAR: f32 = 40.0;
    let areas = &legs_input.mesh.areas;
    let Some(stunt) = link.stunt().filter(|stunt| {
        stunt.ladders[1] == Vec2::ZERO && !link.travel.intersects(Travel::PUSH | Travel::TELEPORT)
    }) else {
        return false;
    };
    course_of_fall(stunt, legs_input).is_some_and(|[beneath, landing, onward]| {
        // Beside a lip is not yet over it.
        let back = (heading(stunt.aim, stunt.takeoff) * 6.0).extend(0.0);
        across(landing, stunt.aim) < NEAR
            && areas.underfoot(beneath + back).is_some()
            && areas.underfoot(landing + back).is_some()
            && areas.is_open_between(beneath, onward)
    })
}

/// Whether a plain drop that is under way would end on open ground without the pilot's braking.
fn has_room_to_run_on(link: &Link, legs_input: &LegsInput) -> bool {
    let (body, areas) = (legs_input.body(), &legs_input.mesh.areas);
    let is_plain = link.travel == Travel::DROP && link.need.is_none() && body.velocity.z < 0.0;
    (link.stunt())
        .filter(|stunt| is_plain && !stunt.wet && body.feet.z - stunt.landing.z < HIGHEST_RUN_ON)
        .and_then(|stunt| course_of_fall(stunt, legs_input))
        .is_some_and(|[beneath, _, onward]| {
            areas[link.to].contains(beneath.truncate()) && areas.is_open_between(beneath, onward)
        })
}

/// On a ladder the forward key and a side key add up. Looking up and aside, both push into it and
/// their sideways shares cancel, which is nearly twice a plain climb.
fn climb_quickly(stride: &mut Stride, top: Vec3, body: &Posture) {
    /// It would be flung past the top.
    const SLOWS_WITHIN: f32 = 72.0;
    /// The yaw at which the shares cancel, at 45 degrees of pitch.
    const ASIDE: f32 = 0.955;
    let is_straight_up = stride.velocity.z > 0.0 && stride.velocity.truncate() == Vec2::ZERO;
    if body.on_ladder
        && is_straight_up
        && stride.ladder != Vec2::ZERO
        && top.z - body.feet.z > SLOWS_WITHIN
    {
        let side = (-stride.ladder).perp_dot(body.view.level()).signum();
        stride.gaze = Gaze::Needed(
            Vec2::from_angle(side * ASIDE)
                .rotate(-stride.ladder)
                .extend(1.0),
        );
        stride.velocity.z = 2.0 * LADDER_SPEED;
    }
}

impl Ride {
    fn ride(&mut self, need: &Need, (from, to): (Vec3, Vec3), legs_input: &mut LegsInput) -> Step {
        switches::attend(need.stop.mover, need.stop.index, legs_input);
        let (mesh, now, body) = (legs_input.mesh, legs_input.now, *legs_input.body());
        let (mover, movers) = (mesh.mover(need.stop.mover), &legs_input.layout.movers);
        let aboard = legs_input.percepts.standing_on == Some(mover.model);
        let moving = movers.still_for(need.stop.mover, now) < 0.25;
        self.under_way |= aboard && moving;
        if movers.is_seen_at(mesh, need.stop, now)
            && (body.feet.z - to.z).abs() < 24.0
            && (aboard || across(body.feet, to) < 64.0)
        {
            return Step::Done;
        } else if body.on_ground
            && !aboard
            && (self.alighting || legs_input.percepts.touching.is_none())
            && (self.under_way || movers.is_seen_at(mesh, need.stop, now))
        {
            return Step::Replan;
        }
        let speed = mesh.physics.max_speed;
        if let Some((switch, stance)) = need
            .switch
            .map(|switch| (switch, need.stance))
            .filter(|_| !self.is_called && !moving)
        {
            let stance = stance.map_or(body.feet, |stance| stance.at);
            if across(body.feet, stance) > 12.0
                && switch.bounds.distance(Hull::Standing.centre(body.feet)) > 44.0
            {
                return Step::Take(Stride {
                    gaze: Gaze::Ahead(switch.bounds.centre() - body.eyes()),
                    ..Stride::stopping_at(body.feet, stance, speed)
                });
            }
            let (stride, done) = self.worker.work(&switch, legs_input);
            self.is_called = done;
            if !done && (need.stance.is_some() || switch.action != Action::Touch) {
                return Step::Take(stride);
            }
        }
        // The place to stand goes with the mover.
        let stop = mover.stops[usize::from(need.stop.index)].map(|place| place.origin);
        let place = movers
            .origin(need.stop.mover)
            .zip(stop)
            .map_or(from, |(origin, stop)| to + origin - stop);
        let deck = |point: Vec3| {
            mesh.areas
                .nearest(point + to - place, [0.0, 20.0, 20.0], |area| {
                    area.ground.on == Some(need.stop)
                })
        };
        let inward = heading(body.feet, place).extend(0.0);
        // Whatever sticks out over the edge is crushed on the way.
        self.alighting |= legs_input.percepts.touching.is_some()
            && moving
            && deck(body.feet).is_none()
            && (body.feet.z - from.z).abs() < 100.0;
        let mut stride = match legs_input.percepts.touching {
            _ if self.alighting => Stride {
                velocity: -inward * speed,
                ..Stride::default()
            },
            // Make room for whoever is still getting on.
            Some(other) if aboard && deck(body.feet).is_some() => {
                let away = heading(other, body.feet).extend(0.0);
                let has_room = !moving && deck(body.feet + away * 40.0).is_some();
                Stride {
                    velocity: if has_room { away * 150.0 } else { Vec3::ZERO },
                    ..Stride::default()
                }
            }
            _ if aboard
                && across(body.feet, place) < 36.0
                && deck(body.feet - inward * 16.0).is_some() =>
            {
                Stride::default()
            }
            _ => Stride::stopping_at(body.feet, place, speed),
        };
        stride.duck = body.ducked
            || mesh
                .areas
                .underfoot(to)
                .is_some_and(|spot| mesh.areas[spot.area].is(Traits::CROUCH));
        Step::Take(stride)
    }
}

/// Steps where he stepped, and jumps where he jumped.
fn retrace(next: &mut usize, prints: &[Footprint], legs_input: &LegsInput) -> Step {
    let (body, physics) = (legs_input.body(), &legs_input.mesh.physics);
    let print = prints[*next];
    let before = prints[next.saturating_sub(1)];
    if body.is_airborne() {
        // A jump's footprint is behind the bot as soon as it is off the ground.
        *next += usize::from(print.jumped && body.velocity.z > 0.0 && *next + 1 < prints.len());
        let velocity = steer_in_air(prints[*next].at, physics.max_speed, body, physics).extend(0.0);
        return Step::Take(Stride {
            velocity,
            duck: before.jumped || before.ducked,
            ..Stride::default()
        });
    } else if body.feet.z < before.at.z.min(print.at.z) - 40.0 {
        return Step::Failed;
    }
    let way = if *next == 0 {
        heading(body.feet, print.at)
    } else {
        heading(before.at, print.at)
    };
    let left = (print.at - body.feet).truncate().dot(way);
    let near = left < 4.0 + body.velocity.length() * legs_input.seconds
        && (print.at.z - body.feet.z).abs() < 24.0;
    if near && !print.jumped {
        *next += 1;
        return if *next == prints.len() {
            Step::Done
        } else {
            retrace(next, prints, legs_input)
        };
    }
    let onward = prints
        .get(*next + 1)
        .filter(|_| near)
        .map_or(print.at, |after| after.at);
    let course = heading(body.feet, onward);
    let velocity =
        (course * (print.speed * 1.1).clamp(120.0, physics.max_speed.max(120.0))).extend(0.0);
    Step::Take(Stride {
        velocity,
        jump: near,
        duck: print.ducked && !print.jumped,
        gaze: Gaze::Ahead(course.extend(0.0)),
        ..Stride::default()
    })
}
