//! Lifts that rise when boarded, and the kind that turns as it goes.

use super::noises::Motor;
use super::parts::*;
use super::travel::{MoverPose, Shuttle, Shuttles, TravelEnd, TravelPhase};

export_classes! {
    func_plat => Blueprint::of(Plat::new),
    func_platrot => Blueprint::of(Plat::turning),
    func_trackchange => Blueprint::of(Plat::with_track),
    // In the real game its train sets it going.
    func_trackautochange => Blueprint::of(|me, keys| {
        Plat::with_track(me, keys);
        Inert
    }),
}

const TOGGLES: i32 = 1;
const TRACK_STARTS_AT_BOTTOM: i32 = 8;
const TRACK_ONLY_TURNS: i32 = 16;

const WAIT_AT_TOP: f32 = 3.0;
/// It stays up until this long after the last rider has left.
const WAIT_AFTER_RIDER: f32 = 1.0;
/// The sensor reaches this far over the deck.
const SENSOR_RISE: f32 = 8.0;
/// The real game means to inset the sensor by this much, but shifts it along x and y instead.
const SENSOR_SHIFT: f32 = 25.0;

/// Home is the bottom. The map shows it at the top.
struct Plat {
    shuttle: Shuttle,
    /// The angles at the top; at the bottom they are zero.
    twist: Vec3,
    motor: Motor,
    /// A named plat waits at the top for its first signal.
    parked: Cell<bool>,
}

impl Plat {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.set_angles(Vec3::ZERO);
        me.embody(SOLID_BSP, MOVETYPE_PUSH);
        me.speed_or(150.0);
        let drop = keys.number_or("height", me.size().z - 8.0);
        let top = me.origin();
        let bottom = top - Vec3::Z * drop;
        if !me.has_spawnflag(TOGGLES) {
            add_sensor(me, drop);
        }
        let parked = !me.is_named("");
        me.set_origin(if parked { top } else { bottom });
        let start = if parked {
            TravelEnd::Away
        } else {
            TravelEnd::Home
        };
        Self {
            shuttle: Shuttle::new(MoverPose::At(bottom), MoverPose::At(top), start),
            twist: Vec3::ZERO,
            motor: Motor::of_platform(keys, CHAN_WEAPON),
            parked: Cell::new(parked),
        }
    }

    fn turning(me: Ent, keys: &EntityKeys) -> Self {
        let plat = Self {
            twist: me.axis() * keys.number("rotation"),
            ..Self::new(me, keys)
        };
        if plat.parked.get() {
            me.set_angles(plat.twist);
        }
        plat
    }

    /// A piece of track, which each signal sends to its other end. It takes no train along.
    fn with_track(me: Ent, keys: &EntityKeys) -> Self {
        me.embody(SOLID_BSP, MOVETYPE_PUSH);
        me.speed_or(150.0);
        let drop = match me.has_spawnflag(TRACK_ONLY_TURNS) {
            true => 0.0,
            false => keys.number_or("height", me.size().z - 8.0),
        };
        let (top, bottom) = (me.origin(), me.origin() - Vec3::Z * drop);
        let (start, origin) = match me.has_spawnflag(TRACK_STARTS_AT_BOTTOM) {
            true => (TravelEnd::Home, bottom),
            false => (TravelEnd::Away, top),
        };
        let plat = Self {
            shuttle: Shuttle::new(MoverPose::At(bottom), MoverPose::At(top), start),
            twist: me.axis() * keys.number("rotation"),
            motor: Motor::of_platform(keys, CHAN_WEAPON),
            parked: Cell::new(false),
        };
        me.set_spawnflags(me.spawnflags() | TOGGLES);
        me.set_origin(origin);
        me.set_angles(plat.angles_at(start));
        plat
    }

    fn angles_at(&self, end: TravelEnd) -> Vec3 {
        self.twist * f32::from(end == TravelEnd::Away)
    }
}

impl Shuttles for Plat {
    fn shuttle(&self) -> &Shuttle {
        &self.shuttle
    }

    fn depart(&self, me: Ent, to: TravelEnd) {
        self.motor.start(me);
        self.travel(me, to);
        let seconds = me.nextthink() - me.ltime();
        if self.shuttle.phase() == TravelPhase::Bound(to) && seconds > 0.0 {
            me.set_avelocity((self.angles_at(to) - me.angles()) / seconds);
        }
    }

    fn arrived(&self, me: Ent, at: TravelEnd) {
        self.motor.stop(me);
        me.set_angles(self.angles_at(at));
        if at == TravelEnd::Away && !me.has_spawnflag(TOGGLES) {
            me.think_in(WAIT_AT_TOP);
        }
    }
}

impl GameClass for Plat {
    fn think(&self, me: Ent) {
        self.advance(me);
    }

    /// A plat that toggles counts as on at the bottom.
    fn used(&self, me: Ent, signal: Signal) {
        let TravelPhase::Resting(at) = self.shuttle.phase() else {
            return;
        };
        let goes = if me.has_spawnflag(TOGGLES) {
            signal.switch.flips(at == TravelEnd::Home)
        } else {
            self.parked.replace(false)
        };
        if goes {
            self.depart(me, at.other());
        }
    }

    fn blocked(&self, me: Ent, other: Ent) {
        me.crush(other, 1.0);
        self.motor.cut(me);
        if let TravelPhase::Bound(to) = self.shuttle.phase() {
            self.depart(me, to.other());
        }
    }
}

/// A trigger without a class name that fills the plat's shaft.
struct Sensor(Ent);

fn add_sensor(plat: Ent, drop: f32) {
    let across = |axis: usize| {
        let (low, high) = (plat.mins()[axis], plat.maxs()[axis]);
        if high - low > 2.0 * SENSOR_SHIFT {
            (low + SENSOR_SHIFT, high + SENSOR_SHIFT)
        } else {
            (low.midpoint(high), low.midpoint(high) + 1.0)
        }
    };
    let (x, y, deck) = (across(0), across(1), plat.maxs().z);
    let (floor, ceiling) = (deck - drop, deck + SENSOR_RISE);
    let sensor = Ent::create("", plat.origin(), Sensor(plat));
    sensor.set_solid(SOLID_TRIGGER);
    sensor.set_size(
        Vec3::new(x.0, y.0, floor.min(ceiling)),
        Vec3::new(x.1, y.1, ceiling),
    );
}

impl GameClass for Sensor {
    fn touch(&self, _: Ent, other: Ent) {
        let boarded = other.is_player() && other.is_alive() && self.0.exists();
        let Some(plat) = self.0.class_as::<Plat>().filter(|_| boarded) else {
            return;
        };
        match plat.shuttle.phase() {
            TravelPhase::Resting(TravelEnd::Home) => plat.depart(self.0, TravelEnd::Away),
            TravelPhase::Resting(TravelEnd::Away) if !plat.parked.get() => {
                self.0.think_in(WAIT_AFTER_RIDER)
            }
            _ => {}
        }
    }
}
