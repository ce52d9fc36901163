//! Performs a stunt: lines up, runs, launches, and steers to the landing.

use glam::{Vec2, Vec3};
use racc_base::geometry::{across, heading};
use racc_games::Physics;
use racc_games::physics::{AIR_CONTROL, LADDER_SPEED, flight_seconds};

use super::{Gaze, Hand, Posture, Stride};
use crate::mesh::{Launch, Stunt};

/// No body moves this far in one command, unless a teleporter has taken it.
const TELEPORTED: f32 = 150.0;
/// No swimmer is this fast by himself.
const SWEPT: f32 = 400.0;

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Going(Stride),
    Arrived,
    /// It has come to rest somewhere else.
    Strayed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    LiningUp,
    Running,
    /// Committed, and still on the footing that it started from.
    Launching,
    Away,
    Teleported,
}

#[derive(Clone, Copy, Debug)]
pub struct Pilot {
    stunt: Stunt,
    phase: Phase,
    /// How much sooner than it could it jumps. A trial run leaves this in hand.
    caution: f32,
    /// The seconds that it may still spend on a perfect start.
    lining_up_left: f32,
    last_feet: Option<Vec3>,
    /// Seconds for which it has hardly moved.
    stalled: f32,
    /// On a ladder: the nearest that it has been to the aim, and the seconds since.
    nearest: f32,
    without_progress: f32,
}

impl Pilot {
    pub fn new(stunt: Stunt) -> Pilot {
        Pilot {
            stunt,
            phase: Phase::LiningUp,
            caution: 0.0,
            lining_up_left: 0.0,
            last_feet: None,
            stalled: 0.0,
            nearest: f32::INFINITY,
            without_progress: 0.0,
        }
    }

    pub(crate) fn cautious(stunt: Stunt, caution: f32) -> Pilot {
        Pilot {
            caution,
            ..Pilot::new(stunt)
        }
    }

    /// For a stunt that has gone wrong before: it starts from rest, just as in the trial run.
    pub fn from_rest(stunt: Stunt) -> Pilot {
        Pilot {
            lining_up_left: 1.5,
            ..Pilot::new(stunt)
        }
    }

    /// Whether it is too late to turn back.
    pub fn is_committed(&self) -> bool {
        !matches!(self.phase, Phase::LiningUp | Phase::Running)
    }

    pub fn stalled(&self) -> f32 {
        self.stalled
    }

    /// `seconds` is the length of a command.
    pub fn fly(&mut self, body: &Posture, physics: &Physics, seconds: f32) -> Progress {
        let moved = self
            .last_feet
            .replace(body.feet)
            .map_or(1.0, |last| last.distance(body.feet));
        let charging = matches!(self.stunt.launch, Launch::Gauss { .. }) && !self.is_committed();
        // Standing over the aim means that something is there which was not in the trial run.
        let propped = self.is_committed()
            && body.on_ground
            && !body.on_ladder
            && !body.swims()
            && across(body.feet, self.stunt.aim)
                < if self.phase == Phase::Away { 20.0 } else { 8.0 };
        // A climber who is stopped short goes on shuffling from side to side.
        let left = body.feet.distance(self.stunt.aim);
        self.without_progress = if body.on_ladder && left > self.nearest - 1.0 {
            self.without_progress + seconds
        } else {
            0.0
        };
        self.nearest = if self.without_progress == 0.0 {
            left
        } else {
            self.nearest
        };
        self.stalled =
            if (moved < 10.0 * seconds || propped || self.without_progress > 0.8) && !charging {
                self.stalled + seconds
            } else {
                0.0
            };
        if moved > TELEPORTED {
            self.phase = Phase::Teleported;
        }
        self.lining_up_left -= seconds;
        let fusses = self.lining_up_left > 0.0
            && self.phase == Phase::LiningUp
            && body.on_ground
            && !body.on_ladder;
        let is_still = across(body.feet, self.stunt.start) < 4.0
            && body.velocity.length() < 40.0
            && self.looks_right(body, 6.0);
        self.stalled = if fusses { 0.0 } else { self.stalled };
        if self.phase == Phase::LiningUp && (is_still || !fusses) && self.is_lined_up(body) {
            self.phase = Phase::Running;
        }
        if self.phase == Phase::Running && self.is_at_takeoff(body, seconds) {
            self.phase = Phase::Launching;
        }
        if self.phase == Phase::Launching && self.has_left(body) {
            self.phase = Phase::Away;
        }
        let mut stride = match self.phase {
            Phase::LiningUp => self.toward(self.stunt.start, body, physics),
            Phase::Running => self.run_up(body),
            Phase::Launching | Phase::Away | Phase::Teleported => {
                match self.verdict(body, moved / seconds) {
                    Some(end) => return end,
                    None => self.onward(body, physics),
                }
            }
        };
        stride.duck |= self.stunt.crouch && !body.is_airborne();
        stride.gaze = self.gaze(body);
        stride.ladder = self.ladder(body);
        if let Launch::Gauss { .. } = self.stunt.launch {
            let ready = across(body.feet, self.stunt.start) < 12.0 && body.view.pitch > 60.0;
            let charging = !self.is_committed() && (ready || body.charge > 0.0);
            stride.hand = Hand::Gauss { charging };
        }
        Progress::Going(stride)
    }

    /// The horizontal direction of the run-up.
    fn line(&self) -> Vec2 {
        let Stunt {
            start,
            takeoff,
            aim,
            ..
        } = self.stunt;
        if across(start, takeoff) > 1.0 {
            heading(start, takeoff)
        } else {
            heading(takeoff, aim)
        }
    }

    /// A leap that needs most of a run's speed, and so a straight run.
    fn is_exacting(&self) -> bool {
        self.stunt.launch != Launch::Step
            && (self.stunt.speed == 0.0 || across(self.stunt.takeoff, self.stunt.aim) > 72.0)
    }

    fn leaves_ladder(&self) -> bool {
        self.stunt.ladders[0] != Vec2::ZERO
    }

    fn ends_on_ladder(&self) -> bool {
        self.stunt.ladders[1] != Vec2::ZERO
    }

    fn looks_right(&self, body: &Posture, within: f32) -> bool {
        match self.gaze(body) {
            Gaze::Needed(direction) => body.view.degrees_from(direction) < within,
            _ => true,
        }
    }

    fn is_lined_up(&self, body: &Posture) -> bool {
        let stunt = &self.stunt;
        let offset = body.feet - stunt.start;
        let looks = |within: f32| self.looks_right(body, within);
        if self.leaves_ladder() {
            return stunt.launch == Launch::Step || (offset.length() < 14.0 && looks(30.0));
        }
        if body.swims() || (body.water_level > 0 && !body.on_ground) {
            return offset.truncate().length() < 16.0 && offset.z.abs() < 32.0;
        }
        if !(body.on_ground || body.on_ladder) || (stunt.crouch && !body.ducked) {
            return false;
        }
        let line = self.line();
        let (along, aside) = (
            offset.truncate().dot(line),
            offset.truncate().perp_dot(line).abs(),
        );
        let left = across(stunt.start, stunt.takeoff) - along;
        let (speed, sway) = (
            body.velocity.truncate().dot(line),
            body.velocity.truncate().perp_dot(line).abs(),
        );
        match stunt.launch {
            Launch::Gauss { charge } => body.charge >= charge && looks(4.0),
            _ if line == Vec2::ZERO => {
                offset.truncate().length() < 8.0 && body.velocity.length() < 60.0
            }
            _ if self.is_exacting() => {
                // From rest, full speed takes about 35 units.
                let has_room = along < 4.0 || left > (stunt.speed - speed) * 0.15 + 8.0;
                let long = stunt.launch == Launch::LongJump;
                let upright = stunt.crouch || !body.ducked;
                aside < 6.0
                    && along > -16.0
                    && has_room
                    && sway < 70.0
                    && speed > -40.0
                    && upright
                    && looks(if long { 3.0 } else { 10.0 })
            }
            _ => aside < 10.0 && along > -16.0 && left > -16.0 && sway < 160.0 && looks(35.0),
        }
    }

    fn is_at_takeoff(&self, body: &Posture, seconds: f32) -> bool {
        let line = self.line();
        let stride = body.velocity.truncate().dot(line).max(0.0) * seconds * 1.15;
        let left = (self.stunt.takeoff - body.feet).truncate().dot(line);
        let standing_start = across(self.stunt.start, self.stunt.takeoff) <= 1.0;
        standing_start
            || !body.on_ground && body.feet.z < self.stunt.takeoff.z - 2.0
            || left <= stride + self.caution
            || self.stalled > 0.1
    }

    fn has_left(&self, body: &Posture) -> bool {
        let clings = self.leaves_ladder() && self.stunt.launch == Launch::Jump && body.on_ladder;
        !(body.on_ground || clings)
    }

    fn run_up(&self, body: &Posture) -> Stride {
        let line = self.line();
        let off_line = (self.stunt.takeoff - body.feet)
            .truncate()
            .reject_from_normalized(line);
        let velocity = (line * 32.0 + off_line).normalize_or_zero() * self.stunt.speed;
        Stride {
            velocity: velocity.extend(0.0),
            ..Stride::default()
        }
    }

    /// Whether the stunt is over, and how. Its `speed` includes whatever carries it.
    fn verdict(&self, body: &Posture, speed: f32) -> Option<Progress> {
        let stunt = &self.stunt;
        let offset = stunt.landing - body.feet;
        let (apart, level) = (
            offset.truncate().length(),
            offset.z.abs() <= 19.0 + 0.3 * offset.truncate().length(),
        );
        let reached = if self.ends_on_ladder() {
            let depth = offset.truncate().dot(stunt.ladders[1]);
            body.on_ladder && apart < 14.0 && depth < 9.0 && offset.z.abs() < 12.0
        } else if stunt.wet {
            body.water_level > 0 && apart < 24.0 && offset.z.abs() < 14.0
        } else if self.phase == Phase::Launching || body.on_ladder {
            body.on_ground && apart < 12.0 && offset.z.abs() < 10.0
        } else {
            body.on_ground && apart < 64.0 && level && !(body.swims() && offset.z > 10.0)
        };
        if reached {
            return Some(Progress::Arrived);
        }
        // Whoever steps off an edge may touch another on the way down, and then walks on.
        let walks_on = stunt.launch == Launch::Step && offset.z < 19.0 && apart < 100.0;
        let swims_on = body.swims() && (stunt.wet || stunt.launch == Launch::Step) && apart < 200.0;
        let rests = (body.on_ground || body.swims()) && !body.on_ladder;
        let ended = match self.phase {
            // A current may take it on to another teleporter.
            Phase::Teleported => rests && (!body.swims() || speed < SWEPT),
            Phase::Away => rests && !walks_on && !swims_on,
            _ => false,
        };
        ended.then_some(Progress::Strayed)
    }

    fn onward(&self, body: &Posture, physics: &Physics) -> Stride {
        let stunt = &self.stunt;
        if self.phase == Phase::Teleported {
            return Stride::coasting(body);
        }
        if self.phase == Phase::Launching && stunt.launch != Launch::Step {
            let duck = stunt.launch == Launch::LongJump;
            return Stride {
                jump: true,
                duck,
                ..self.run_up(body)
            };
        }
        if body.is_airborne() {
            // A hold is on the very face of its ladder, so the aim is a little beyond it.
            let aim = stunt.aim
                - (stunt.ladders[1]
                    * if body.feet.z < stunt.aim.z + 24.0 {
                        8.0
                    } else {
                        0.0
                    })
                .extend(0.0);
            let velocity = steer_in_air(aim, stunt.speed, body, physics).extend(0.0);
            return Stride {
                velocity,
                duck: stunt.tuck,
                ..Stride::default()
            };
        }
        let mut stride = self.toward(stunt.aim, body, physics);
        if !body.on_ladder && !body.swims() {
            // A ladder is caught by leaning into it, and an edge is left by going on.
            let direction = match (
                across(body.feet, stunt.aim) < 6.0,
                stunt.aim.z < body.feet.z - 2.0,
            ) {
                (true, true) => self.line(),
                (true, false) if self.ends_on_ladder() => -stunt.ladders[1],
                _ => {
                    // The trial run's line is the one that is known to fit through.
                    let off_line = (stunt.takeoff - body.feet)
                        .truncate()
                        .reject_from_normalized(heading(stunt.takeoff, stunt.aim));
                    (heading(body.feet, stunt.aim) + off_line.clamp_length_max(8.0) * 0.12)
                        .normalize_or_zero()
                }
            };
            stride.velocity = (direction * stunt.speed.max(60.0)).extend(0.0);
        }
        stride
    }

    /// Walks, swims or climbs to a point.
    fn toward(&self, target: Vec3, body: &Posture, physics: &Physics) -> Stride {
        if body.on_ladder {
            return self.climb_toward(target, body);
        }
        if body.swims() {
            let to_bank = self.is_committed() && !self.stunt.wet && !self.ends_on_ladder();
            let beyond = if to_bank {
                (heading(body.feet, target) * 32.0).extend(0.0)
            } else {
                Vec3::ZERO
            };
            return Stride::swimming_to(body.feet, target + beyond, physics.max_speed);
        }
        Stride::stopping_at(body.feet, target, physics.max_speed)
    }

    fn climb_toward(&self, target: Vec3, body: &Posture) -> Stride {
        let (normal, offset) = (self.ladder(body), target - body.feet);
        // The keys give full speed or none. A climber who has hit something is fussier about his line.
        let slack = if self.stalled > 0.0 { 0.5 } else { 7.0 };
        let pace = |distance: f32| {
            if distance.abs() > slack {
                LADDER_SPEED.copysign(distance)
            } else {
                0.0
            }
        };
        if normal == Vec2::ZERO {
            // A ladder that is no part of the plan is brushed past, or let go of.
            let velocity = offset.normalize_or_zero() * LADDER_SPEED;
            return Stride {
                velocity,
                jump: self.stalled > 0.15 && offset.z < 0.0,
                ..Stride::default()
            };
        }
        let (out, aside) = (
            offset.truncate().dot(normal),
            offset.truncate().dot(normal.perp()),
        );
        let dismounts = self.is_committed() && !self.ends_on_ladder();
        let rise = match (dismounts, out) {
            (true, ..-4.0) if offset.z > -24.0 => LADDER_SPEED,
            (true, ..8.0) if offset.z > -16.0 && aside.abs() > 10.0 => pace(offset.z + 14.0),
            (true, _) if offset.z < 0.0 && !body.on_ground => -LADDER_SPEED,
            _ => pace(offset.z),
        };
        let steps_back = out > 8.0 && body.on_ground && offset.z < 18.0;
        let away = if steps_back {
            normal * LADDER_SPEED
        } else {
            Vec2::ZERO
        };

        let velocity = (normal.perp() * pace(aside) + away).extend(if steps_back {
            -LADDER_SPEED
        } else {
            rise
        });
        Stride {
            velocity,
            jump: out > aside.abs().max(4.0) && offset.z < 4.0 && self.stalled > 0.1,
            ..Stride::default()
        }
    }

    /// The outward normal of whichever of its ladders is nearer.
    fn ladder(&self, body: &Posture) -> Vec2 {
        let [left, reached] = self.stunt.ladders;
        let nearer_end = body.feet.distance(self.stunt.aim) < body.feet.distance(self.stunt.start);
        if left == Vec2::ZERO || (nearer_end && reached != Vec2::ZERO) {
            reached
        } else {
            left
        }
    }

    fn gaze(&self, body: &Posture) -> Gaze {
        let stunt = &self.stunt;
        let (ladder, line) = (self.ladder(body), self.line());
        let course = (stunt.aim - stunt.takeoff).normalize_or_zero();
        match stunt.launch {
            Launch::Gauss { .. } if self.phase != Phase::Away => {
                Gaze::Needed((line * 0.03).extend(-1.0))
            }
            Launch::LongJump => Gaze::Needed(line.extend(0.0)),
            Launch::Jump
                if self.is_exacting()
                    && !self.leaves_ladder()
                    && !self.is_committed()
                    && line != Vec2::ZERO =>
            {
                Gaze::Needed(line.extend(0.0))
            }
            // Looking up makes the climb faster, in both directions.
            _ if ladder != Vec2::ZERO => {
                Gaze::Needed((-ladder).extend(if course.z > 0.7 { 0.5 } else { 0.0 }))
            }
            _ if body.water_level > 0 && !stunt.wet && course.z > 0.0 && line != Vec2::ZERO => {
                Gaze::Needed(line.extend(0.0))
            }
            _ if line == Vec2::ZERO => Gaze::Free,
            _ => Gaze::Ahead(line.extend(0.0)),
        }
    }
}

/// The horizontal velocity that brings a falling body down on `aim`. While it is not yet sure to
/// get high enough, it holds to `speed`.
pub fn steer_in_air(aim: Vec3, speed: f32, body: &Posture, physics: &Physics) -> Vec2 {
    /// Less than half of what the keys can do.
    const BRAKING: f32 = 1200.0;
    let offset = aim - body.feet;
    match flight_seconds(body.velocity.z, offset.z, physics.gravity * body.gravity) {
        Some(seconds) => {
            // Speed that is lost in the air cannot be had back, so once high enough it brakes late.
            let (way, distance) = offset.truncate().normalize_and_length();
            let stoppable = if offset.z < 0.0 {
                (2.0 * BRAKING * (distance - 6.0).max(0.0)).sqrt()
            } else {
                0.0
            };
            // Beside a lip it keeps leaning on it, and slides over as soon as it is high enough.
            let leaning = if offset.z > -8.0 && distance > 0.5 {
                AIR_CONTROL
            } else {
                0.0
            };
            way * (distance * 1.1 / seconds.max(0.1))
                .max(leaning)
                .max(stoppable.min(body.velocity.truncate().dot(way)))
                .min(2000.0)
        }
        None => {
            offset.truncate().normalize_or_zero() * speed.min(offset.truncate().length() * 10.0)
        }
    }
}
