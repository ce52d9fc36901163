//! Thinks a second of hopping ahead: which way to strafe, so as to gain speed, follow the course,
//! and meet no wall and no edge.
//!
//! In the air, a key adds speed only up to 30 along its own direction. A side key always has that
//! much to add so long as the view keeps turning, so a hopper gains speed by flying in curves.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_games::physics::{AIR_CONTROL, HOP_CAP, JUMP_SPEED, LONG_JUMP_SPEED, TUCK};
use racc_map::{Hull, LineOfSight};
use racc_nav::mesh::{Area, AreaId, Mesh, Traits};
use racc_nav::motion::STRAFING_COMMAND;

use super::course::{Course, Headway};

/// A plan is so many strafes of this length.
const STRAFE_SECONDS: f32 = 0.25;
const STRAFES: usize = 4;
/// The plans that are followed further after each strafe.
const KEPT: usize = 4;
/// Radians a second to the left: a wide, a middling and a tight curve to each side.
const TURNS: [f32; 6] = [1.3, -1.3, 2.8, -2.8, 5.0, -5.0];
/// A run-up's length, the radians a second that the view turns at, the radians by which the course
/// does, and the speed at its end beside a runner's.
pub const RUN_UP_SECONDS: f32 = 0.09;
pub const RUN_UP_TURN: f32 = 5.0;
const RUN_UP_BEND: f32 = 0.5;
const RUN_UP_SPEED: f32 = 1.18;
/// The seconds for which speed above a runner's lasts after a landing, and is taken to if it hops on.
pub const SPEED_LASTS_ON_FOOT: f32 = 0.08;
const SPEED_LASTS_IN_FLIGHT: f32 = 0.9;
/// The seconds that it costs to end up at right angles to the course, and to change sides.
const AWRY: f32 = 0.3;
const CHANGE_OF_SIDE: f32 = 0.03;
/// The seconds in which the hand takes up a new rate of turn.
const HAND_FOLLOWS: f32 = 0.09;
/// Less than the thinnest wall, grown by a player's width.
const STRIDE: f32 = 30.0;
/// The highest and the deepest step in the floor that it hops over.
const STEP: [f32; 2] = [20.0, 34.0];
/// It keeps this far from an edge.
const EDGE_MARGIN: f32 = 20.0;

/// A body in the air, as it is imagined.
#[derive(Clone, Copy)]
pub struct Flier {
    pub feet: Vec3,
    pub velocity: Vec3,
    /// The radians a second at which the view is turning left.
    pub turn: f32,
    pub area: AreaId,
}

#[derive(Clone, Copy)]
pub struct FlightPlan {
    pub takeoff: Takeoff,
    /// The radians a second to turn left at, for the first strafe.
    pub turn: f32,
    /// How much sooner than on foot it gets to the end, with what its speed is then worth.
    pub seconds_gained: f32,
    /// Where the feet are after each strafe, up to the first landing.
    passes: [Option<Vec3>; STRAFES],
}

#[derive(Clone, Copy)]
struct Branch {
    flier: Flier,
    headway: Headway,
    seconds: f32,
    /// In seconds, for each change of side.
    changes: f32,
    has_landed: bool,
    plan: FlightPlan,
}

pub struct FlightPlanner<'a> {
    pub mesh: &'a Mesh,
    pub course: &'a Course,
    pub gravity: f32,
    pub is_capped: bool,
}

/// How a flight begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takeoff {
    /// It is in the air already.
    None,
    Jump,
    /// A jump after a moment's curve on the ground, to the left if positive.
    RunUp(f32),
    LongJump,
}

impl Takeoff {
    /// The flier as he leaves the ground, and the seconds until then.
    fn launch(self, flier: Flier, run: f32) -> (Flier, f32) {
        let (way, speed) = flier.velocity.truncate().normalize_and_length();
        let leaving = |velocity: Vec2, up: f32| Flier {
            velocity: velocity.extend(up),
            ..flier
        };
        match self {
            Takeoff::None => (flier, 0.0),
            Takeoff::Jump => (leaving(way * speed, JUMP_SPEED), 0.0),
            Takeoff::LongJump => (leaving(way * LONG_JUMP_SPEED[0], LONG_JUMP_SPEED[1]), 0.0),
            Takeoff::RunUp(side) => {
                let onward = Vec2::from_angle(side * RUN_UP_BEND).rotate(way) * RUN_UP_SPEED * run;
                let feet =
                    flier.feet + ((way * speed).midpoint(onward) * RUN_UP_SECONDS).extend(0.0);
                (
                    Flier {
                        feet,
                        turn: side * RUN_UP_TURN,
                        ..leaving(onward, JUMP_SPEED)
                    },
                    RUN_UP_SECONDS,
                )
            }
        }
    }
}

impl FlightPlanner<'_> {
    /// The best that lands well, if any does.
    pub fn plan(
        &self,
        flier: Flier,
        takeoffs: impl IntoIterator<Item = Takeoff>,
    ) -> Option<FlightPlan> {
        let start = self
            .course
            .headway(flier.feet.truncate(), Headway::default());
        let roots = takeoffs.into_iter().map(|takeoff| {
            let (flier, seconds) = takeoff.launch(flier, self.mesh.physics.max_speed);
            let plan = FlightPlan {
                takeoff,
                turn: 0.0,
                seconds_gained: 0.0,
                passes: [None; STRAFES],
            };
            Branch {
                flier,
                headway: start,
                seconds,
                changes: 0.0,
                has_landed: false,
                plan,
            }
        });
        let (mut kept, mut best) = (
            ArrayVec::<Branch, KEPT>::from_iter(roots),
            None::<FlightPlan>,
        );
        let mut offer = |plan: FlightPlan| {
            best = best
                .filter(|best| best.seconds_gained >= plan.seconds_gained)
                .or(Some(plan));
        };
        for strafe in 0..STRAFES {
            for branch in kept.take() {
                for turn in TURNS {
                    let mut branch = branch;
                    let mut had_landed = branch.has_landed;
                    let flies_on = self.strafe(&mut branch, turn, strafe, |landed| {
                        // It can always stay on its feet from there.
                        if !std::mem::replace(&mut had_landed, true) {
                            offer(self.judge(landed, start, SPEED_LASTS_ON_FOOT));
                        }
                    });
                    if flies_on {
                        branch.plan = self.judge(&branch, start, SPEED_LASTS_IN_FLIGHT);
                        let place = kept.partition_point(|it| {
                            it.plan.seconds_gained >= branch.plan.seconds_gained
                        });
                        if place < KEPT {
                            kept.truncate(KEPT - 1);
                            kept.insert(place, branch);
                        }
                    }
                }
            }
        }
        // In low gravity a flight outlasts the plan.
        (kept.iter().filter(|it| it.has_landed)).for_each(|branch| offer(branch.plan));
        best
    }

    /// Speed above a runner's is taken to last for `lasts` seconds more.
    fn judge(&self, branch: &Branch, start: Headway, lasts: f32) -> FlightPlan {
        let run = self.mesh.physics.max_speed;
        let (way, speed) = branch.flier.velocity.truncate().normalize_and_length();
        let along = way.dot(branch.headway.toward);
        let spare = lasts * (speed - run) / run * along.max(0.0) - AWRY * (1.0 - along);
        FlightPlan {
            seconds_gained: (start.left - branch.headway.left) / run - branch.seconds + spare
                - branch.changes,
            ..branch.plan
        }
    }

    /// Takes a branch one strafe further, hopping on where it lands. Returns whether it still flies.
    fn strafe(
        &self,
        branch: &mut Branch,
        wanted: f32,
        number: usize,
        mut on_landing: impl FnMut(&Branch),
    ) -> bool {
        let (mut way, mut speed) = branch.flier.velocity.truncate().normalize_and_length();
        let cap = HOP_CAP * self.mesh.physics.max_speed;
        if number == 0 {
            branch.plan.turn = wanted;
        }
        branch.changes += CHANGE_OF_SIDE * f32::from(wanted * branch.flier.turn < 0.0);
        let strides = (speed * STRAFE_SECONDS / STRIDE).ceil().max(3.0);
        let time = STRAFE_SECONDS / strides;
        for _ in 0..strides as u32 {
            let flier = &mut branch.flier;
            // The hand takes a moment to follow.
            let before = flier.turn;
            flier.turn += (wanted - flier.turn) * (time / HAND_FOLLOWS).min(1.0);
            let push = flier.turn.abs() * speed * STRAFING_COMMAND;
            speed += push * (AIR_CONTROL - push / 2.0) / speed.max(1.0) * time / STRAFING_COMMAND;
            // The body swings from one side of the view to the other.
            let swing = AIR_CONTROL / speed.max(1.0)
                * (flier.turn.signum() - if before == 0.0 { 0.0 } else { before.signum() });
            // Exact enough for so small an angle.
            way = (way + way.perp() * (flier.turn * time + swing)).normalize_or_zero();
            let (from, rising) = (flier.feet, flier.velocity.z);
            flier.velocity = (way * speed).extend(rising - self.gravity * time);
            flier.feet += flier.velocity.with_z(rising.midpoint(flier.velocity.z)) * time;
            let Some((area, floor)) = self.floor(flier, from, way) else {
                return false;
            };
            flier.area = area;
            branch.seconds += time;
            branch.headway = self.course.headway(flier.feet.truncate(), branch.headway);
            if self.course.stops && branch.headway.left < 10.0 {
                return false;
            }
            if !branch.has_landed {
                branch.plan.passes[number] = Some(flier.feet.with_z(flier.feet.z.max(floor)));
            }
            if flier.feet.z <= floor {
                (flier.feet.z, flier.velocity.z, branch.has_landed) = (floor, JUMP_SPEED, true);
                on_landing(branch);
                if self.is_capped && speed > cap {
                    return false;
                }
            }
        }
        true
    }

    /// The area under a flier who has come from somewhere, and its height. `None` if he has met a
    /// wall or a stair's riser, or is near an edge.
    fn floor(&self, flier: &Flier, from: Vec3, way: Vec2) -> Option<(AreaId, f32)> {
        let (areas, at) = (&self.mesh.areas, flier.feet.truncate());
        let last = &areas[flier.area];
        let level = at.extend(last.lift(from.truncate()).z);
        let under = |aside: f32| {
            let point = at + way.perp() * aside;
            match last.contains(point) {
                true => Some(flier.area),
                false => Some(
                    areas
                        .nearest(
                            point.extend(level.z),
                            [0.5, STEP[1], STEP[0]],
                            Area::is_plain,
                        )?
                        .area,
                ),
            }
        };
        let area = under(0.0)?;
        let floor = areas[area].lift(at).z;
        let meets_riser =
            areas[area].lift(from.truncate()).z > from.z.min(flier.feet.z).max(level.z) + 4.0;
        let is_safe = || {
            !areas[area].is(Traits::LEDGE)
                || under(EDGE_MARGIN)
                    .and_then(|_| under(-EDGE_MARGIN))
                    .is_some()
        };
        (!meets_riser && is_safe()).then_some((area, floor))
    }

    /// Whether it has to duck to keep its head from the ceiling. `None` if even that will not do.
    pub fn needs_tuck(&self, from: Vec3, plan: &FlightPlan) -> Option<bool> {
        let is_clear = |head: f32| {
            let (mut last, head) = (from, Vec3::Z * head);
            (plan.passes.iter().flatten()).all(|&at| {
                self.mesh
                    .geography
                    .walls
                    .is_clear(std::mem::replace(&mut last, at) + head, at + head)
            })
        };
        let head = Hull::Standing.height() + 3.0;
        [(head, false), (head - TUCK, true)]
            .into_iter()
            .find(|it| is_clear(it.0))
            .map(|it| it.1)
    }
}
