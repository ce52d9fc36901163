//! Sending a brush to a place or an angle, and the two ends between which doors, buttons and lifts go.
//!
//! A mover has its own clock, which runs only until its next think and stands still while it is
//! blocked. So the think that is asked for at departure comes exactly at arrival.

use super::parts::*;

/// A brush that arrives further off than this makes up the rest at `CORRECTING_SPEED`.
const NEAR_ENOUGH: f32 = 0.03125;
const CORRECTING_SPEED: f32 = 100.0;

const REVERSED: i32 = 2;
const ROLL_AXIS: i32 = 64;
const PITCH_AXIS: i32 = 128;

impl Ent {
    /// Turns the map's `angles` into `movedir`: a brush is never modelled at an angle.
    pub(super) fn take_direction(self) -> Vec3 {
        let direction = match self.angles().to_array() {
            [0.0, -1.0, 0.0] => Vec3::Z,
            [0.0, -2.0, 0.0] => Vec3::NEG_Z,
            _ => Axes::of(self.angles()).forward,
        };
        self.set_movedir(direction);
        self.set_angles(Vec3::ZERO);
        direction
    }

    /// Which of pitch, yaw and roll it turns in, given the spawnflags that choose the unusual two.
    pub(super) fn axis_by(self, roll: i32, pitch: i32) -> Vec3 {
        match (self.has_spawnflag(roll), self.has_spawnflag(pitch)) {
            (true, _) => Vec3::Z,
            (false, true) => Vec3::X,
            (false, false) => Vec3::Y,
        }
    }

    pub(super) fn axis(self) -> Vec3 {
        self.axis_by(ROLL_AXIS, PITCH_AXIS)
    }

    /// The axis, pointing backwards if the brush is marked as reversed.
    pub(super) fn directed(self, axis: Vec3) -> Vec3 {
        let reversed = self.has_spawnflag(REVERSED);
        self.set_movedir(if reversed { -axis } else { axis });
        self.movedir()
    }

    /// Where it is after sliding its own length along `movedir`, less a `lip`.
    pub(super) fn slid_aside(self, lip: f32) -> Vec3 {
        // The engine pads a model by 1 on every side.
        let length = (self.movedir() * (self.size() - 2.0)).abs().element_sum();
        self.origin() + self.movedir() * (length - lip)
    }

    pub(super) fn halt(self) {
        self.set_velocity(Vec3::ZERO);
        self.set_avelocity(Vec3::ZERO);
    }
}

/// An origin to slide to, or angles to turn to.
#[derive(Clone, Copy, PartialEq)]
pub enum MoverPose {
    At(Vec3),
    Turned(Vec3),
}

impl MoverPose {
    /// Starts the move. False if the brush is there already, and no think will come.
    pub fn head_for(self, me: Ent, speed: f32) -> bool {
        let (way, set_rate): (_, fn(Ent, Vec3)) = match self {
            Self::At(origin) => (origin - me.origin(), Ent::set_velocity),
            Self::Turned(angles) => (angles - me.angles(), Ent::set_avelocity),
        };
        let seconds = way.length() / speed;
        if way != Vec3::ZERO {
            set_rate(me, way / seconds);
            me.think_in(seconds);
        }
        way != Vec3::ZERO
    }

    /// Ends the move. False if there is still some way to go, and another think will come.
    pub fn settle(self, me: Ent) -> bool {
        match self {
            Self::At(origin) if origin.distance(me.origin()) > NEAR_ENOUGH => {
                return !self.head_for(me, CORRECTING_SPEED);
            }
            Self::At(origin) => me.set_origin(origin),
            Self::Turned(angles) => me.set_angles(angles),
        }
        me.halt();
        me.set_nextthink(-1.0);
        true
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TravelEnd {
    Home,
    Away,
}

impl TravelEnd {
    pub fn other(self) -> Self {
        match self {
            Self::Home => Self::Away,
            Self::Away => Self::Home,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TravelPhase {
    Resting(TravelEnd),
    Bound(TravelEnd),
}

/// Where a brush is between its two ends.
pub struct Shuttle {
    home: MoverPose,
    pub away: Cell<MoverPose>,
    phase: Cell<TravelPhase>,
}

impl Shuttle {
    pub fn new(home: MoverPose, away: MoverPose, resting_at: TravelEnd) -> Self {
        Self {
            home,
            away: Cell::new(away),
            phase: Cell::new(TravelPhase::Resting(resting_at)),
        }
    }

    pub fn phase(&self) -> TravelPhase {
        self.phase.get()
    }

    fn pose(&self, end: TravelEnd) -> MoverPose {
        match end {
            TravelEnd::Home => self.home,
            TravelEnd::Away => self.away.get(),
        }
    }
}

/// A class that goes between two ends at its `speed`, and may wait at the far one.
pub trait Shuttles {
    fn shuttle(&self) -> &Shuttle;

    /// Does what goes with leaving, and calls [`Shuttles::travel`].
    fn depart(&self, me: Ent, to: TravelEnd);

    /// To come home after a wait, ask for a think here.
    fn arrived(&self, me: Ent, at: TravelEnd);

    fn travel(&self, me: Ent, to: TravelEnd) {
        let shuttle = self.shuttle();
        shuttle.phase.set(TravelPhase::Bound(to));
        if !shuttle.pose(to).head_for(me, me.speed()) {
            self.advance(me);
        }
    }

    /// The class's think.
    fn advance(&self, me: Ent) {
        let shuttle = self.shuttle();
        match shuttle.phase() {
            TravelPhase::Bound(end) if shuttle.pose(end).settle(me) => {
                shuttle.phase.set(TravelPhase::Resting(end));
                self.arrived(me, end);
            }
            TravelPhase::Resting(TravelEnd::Away) => self.depart(me, TravelEnd::Home),
            TravelPhase::Bound(_) | TravelPhase::Resting(TravelEnd::Home) => {}
        }
    }
}
