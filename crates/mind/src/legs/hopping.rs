//! Hops and long jumps along a stretch that could be walked, where that is quicker.

use glam::{Vec2, Vec3};
use racc_games::physics::{AIR_CONTROL, HOP_CAP, TUCK};
use racc_nav::mesh::{AreaId, Travel};
use racc_nav::motion::{Gaze, Posture, Stride};

use super::LegsInput;
use super::course::{Course, Headway};
use super::flight_plan::{
    Flier, FlightPlanner, RUN_UP_SECONDS, RUN_UP_TURN, SPEED_LASTS_ON_FOOT, Takeoff,
};

/// The `agility` that it takes to long-jump for speed, and to run up to a hop.
pub const LONG_JUMPS_FROM: f32 = 0.5;
/// Seconds between two plans in the air, and for an expert between two thoughts of taking off.
const BETWEEN_PLANS: f32 = 0.15;
/// A flight has to gain so many seconds.
const LEAST_GAIN: f32 = 0.03;
/// It would rather brake than lose more seconds to a wide curve.
const BRAKING_COSTS: f32 = 0.35;
/// The cosine within which the view has to be on the course, for a first hop and for the next.
const ALIGNED: [f32; 2] = [0.985, 0.9];

#[derive(Clone, Copy)]
struct Flight {
    takeoff: Takeoff,
    /// Radians a second, to the left.
    turn: f32,
    tucks: bool,
    /// It has been off the ground.
    has_left: bool,
    planned_at: f64,
}

#[derive(Default)]
pub struct Hopping {
    flight: Option<Flight>,
    /// It thinks of no takeoff before this.
    next_thought: f64,
    /// Until when it brings its view round to its course, for a takeoff.
    lines_up_until: f64,
    landings: u16,
}

impl Hopping {
    pub fn stop(&mut self) {
        (self.flight, self.lines_up_until) = (None, 0.0);
    }

    /// Turns a runner's stride into a hopper's, if there is a hop to make. `course` is dear.
    pub fn vary(
        &mut self,
        stride: &mut Stride,
        area: AreaId,
        course: impl FnOnce() -> Course,
        legs_input: &LegsInput,
    ) {
        let (body, now) = (legs_input.body(), legs_input.now);
        let is_running = body.velocity.truncate().length()
            > 0.85 * legs_input.mesh.physics.max_speed
            && !body.on_ladder
            && body.water_level == 0;
        if legs_input.traveller.agility == 0.0
            || !is_running
            || legs_input.percepts.touching.is_some()
        {
            return self.stop();
        }
        let was_flying = self.flight.is_some();
        match &mut self.flight {
            Some(flight) if !body.on_ground => {
                flight.has_left = true;
                if now - flight.planned_at >= BETWEEN_PLANS.into() {
                    self.steer(area, &course(), legs_input);
                }
            }
            // The run-up goes on, or the jump key has yet to take.
            Some(flight)
                if !flight.has_left && now - flight.planned_at < (2.0 * RUN_UP_SECONDS).into() => {}
            _ if body.on_ground && (was_flying || now >= self.next_thought) => {
                self.take_off(area, stride.velocity.truncate(), course, legs_input);
            }
            _ => {}
        }
        match self.flight {
            Some(flight) => *stride = flight.stride(body, now),
            None if now < self.lines_up_until => {
                stride.gaze = Gaze::Needed(stride.velocity.with_z(-20.0));
                stride.is_rough = false;
            }
            // A flight that has gone astray is steered with care, and braked if need be.
            None if body.is_airborne() => {
                let along = body.velocity.dot(stride.velocity.normalize_or_zero());
                stride.is_rough &= along > 0.9 * body.velocity.truncate().length();
            }
            None => {}
        }
    }

    fn flier(&self, area: AreaId, body: &Posture) -> Flier {
        Flier {
            feet: body.feet - Vec3::Z * TUCK * f32::from(body.ducked),
            velocity: body.velocity,
            turn: self.flight.map_or(0.0, |flight| flight.turn),
            area,
        }
    }

    /// With no way to land well, it is left to the walker, who brakes.
    fn steer(&mut self, area: AreaId, course: &Course, legs_input: &LegsInput) {
        let plan =
            planner(course, legs_input).plan(self.flier(area, legs_input.body()), [Takeoff::None]);
        let plan = plan.filter(|plan| plan.seconds_gained > -BRAKING_COSTS);
        self.flight = self.flight.zip(plan).map(|(flight, plan)| Flight {
            turn: plan.turn,
            planned_at: legs_input.now,
            ..flight
        });
    }

    /// Whether the jump after this landing comes a moment late, which loses its speed to the ground.
    fn fluffs(&mut self, agility: f32) -> bool {
        self.landings = self.landings.wrapping_add(1);
        (f32::from(self.landings) * 0.618).fract() > 0.5 + 0.45 * agility
    }

    fn take_off(
        &mut self,
        area: AreaId,
        wanted: Vec2,
        course: impl FnOnce() -> Course,
        legs_input: &LegsInput,
    ) {
        let (body, agility, now) = (
            legs_input.body(),
            legs_input.traveller.agility,
            legs_input.now,
        );
        let (flier, is_chained) = (self.flier(area, body), self.flight.take().is_some());
        let way = body.velocity.truncate().normalize_or_zero();
        let is_aligned = body.view.level().dot(way) >= ALIGNED[usize::from(is_chained)];
        if now < self.lines_up_until && !is_aligned {
            return;
        } else if is_chained && self.fluffs(agility) {
            self.next_thought = now + 0.05;
            return;
        }
        (self.next_thought, self.lines_up_until) =
            (now + f64::from(BETWEEN_PLANS / agility.powi(2)), 0.0);
        let is_on_course = is_chained || way.dot(wanted.normalize_or_zero()) > 0.8;
        if body.ducked || !is_on_course || !legs_input.mesh.areas[area].is_plain() {
            return;
        }
        match best_flight(flier, is_chained, &course(), legs_input) {
            Some(_) if !is_aligned => (self.lines_up_until, self.next_thought) = (now + 0.4, now),
            flight => self.flight = flight,
        }
    }
}

impl Flight {
    fn stride(&self, body: &Posture, now: f64) -> Stride {
        let ((way, speed), ahead) = (
            body.velocity.truncate().normalize_and_length(),
            body.view.level(),
        );
        let runs_up = body.on_ground && now - self.planned_at < (0.9 * RUN_UP_SECONDS).into();
        let (jump, from, turn) = match self.takeoff {
            Takeoff::RunUp(side) if runs_up => (false, ahead, side * RUN_UP_TURN),
            Takeoff::LongJump if body.on_ground => (true, ahead, 0.0),
            _ => {
                // The body flies a little inside the curve that the view describes, and no more.
                let off = way
                    .angle_to(ahead)
                    .clamp(-AIR_CONTROL / speed, AIR_CONTROL / speed);
                (body.on_ground, Vec2::from_angle(off).rotate(way), self.turn)
            }
        };
        // It has to have its legs down again by the time that it lands.
        let is_high = !body.on_ground && body.velocity.z > -130.0;
        Stride {
            velocity: body.velocity.with_z(0.0),
            jump,
            duck: jump && self.takeoff == Takeoff::LongJump || self.tucks && is_high,
            gaze: Gaze::Sweep(from.extend(0.0), turn.to_degrees()),
            ..Stride::default()
        }
    }
}

/// `None` if it does as well on foot.
fn best_flight(
    flier: Flier,
    is_chained: bool,
    course: &Course,
    legs_input: &LegsInput,
) -> Option<Flight> {
    let (traveller, run) = (&legs_input.traveller, legs_input.mesh.physics.max_speed);
    let (way, speed) = flier.velocity.truncate().normalize_and_length();
    let left = (course.headway(flier.feet.truncate(), Headway::default())).left;
    // A landing slides on, so it runs the last stretch to a stop beside harm.
    let is_by_harm = |stop: Vec2| {
        let (areas, stop) = (&legs_input.mesh.areas, stop.extend(flier.feet.z));
        (areas.nearest(stop, [64.0, 48.0, 48.0], |area| area.ground.harm > 0.0)).is_some()
    };
    let is_short =
        left < 0.6 * speed || left < 1.2 * speed && course.stop().is_some_and(is_by_harm);
    if is_short || (legs_input.layout.mines).bar(flier.feet, flier.feet + (way * 400.0).extend(0.0))
    {
        return None;
    }
    let (planner, is_skilled) = (
        planner(course, legs_input),
        traveller.agility >= LONG_JUMPS_FROM,
    );
    let runs_up = is_skilled && !is_chained && speed < 1.12 * run;
    let takeoffs = [
        (
            Takeoff::Jump,
            !(runs_up || planner.is_capped && speed > HOP_CAP * run),
        ),
        (Takeoff::RunUp(1.0), runs_up),
        (Takeoff::RunUp(-1.0), runs_up),
        (
            Takeoff::LongJump,
            is_skilled && traveller.equipment.contains(Travel::LONG_JUMP),
        ),
    ];
    let plan = planner.plan(flier, takeoffs.into_iter().filter(|it| it.1).map(|it| it.0))?;
    let on_foot = SPEED_LASTS_ON_FOOT * (speed / run - 1.0);
    let plan = Some(plan).filter(|plan| plan.seconds_gained > on_foot + LEAST_GAIN)?;
    Some(Flight {
        takeoff: plan.takeoff,
        turn: plan.turn,
        tucks: planner.needs_tuck(flier.feet, &plan)?,
        has_left: false,
        planned_at: legs_input.now,
    })
}

fn planner<'a>(course: &'a Course, legs_input: &LegsInput<'a>) -> FlightPlanner<'a> {
    FlightPlanner {
        mesh: legs_input.mesh,
        course,
        gravity: legs_input.mesh.physics.gravity * legs_input.body().gravity,
        is_capped: legs_input.percepts.hops_are_capped,
    }
}
