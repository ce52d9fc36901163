//! Hand wheels, which turn while the use key is held, and the doors that follow them.

use super::door::slide_ends;
use super::noises::{self, Motor};
use super::parts::*;
use super::travel::MoverPose;

export_classes! {
    momentary_rot_button => Blueprint::of(Wheel::new),
    momentary_door => Blueprint::of(WoundDoor::new),
}

/// A solid wheel that the use key does not reach: a door on a hinge, wound from elsewhere.
const IS_A_DOOR: i32 = 1;
const SPRINGS_BACK: i32 = 16;

/// How long a wheel coasts after the last command that held it.
const COAST: f32 = 0.2;
/// How often an unwinding wheel tells its doors, and how long a door takes to catch up.
const BEAT: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Free,
    Held,
    Unwinding,
}

struct Wheel {
    /// The angles at setting 0, and the turn from there to setting 1.
    zero: Vec3,
    sweep: Vec3,
    return_speed: f32,
    squeak: String,
    grip: Cell<Grip>,
    /// 1 or -1. Each new grip turns it the other way.
    sense: Cell<f32>,
}

impl Wheel {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.speed_or(100.0);
        let solid = me.has_spawnflag(IS_A_DOOR);
        me.embody(if solid { SOLID_BSP } else { SOLID_NOT }, MOVETYPE_PUSH);
        let distance = keys.number("distance");
        Self {
            zero: me.angles() + me.axis() * distance.min(0.0),
            sweep: me.axis() * distance.abs(),
            return_speed: keys.number("returnspeed"),
            squeak: noises::button(keys.integer("sounds")),
            grip: Cell::new(Grip::Free),
            sense: Cell::new(-distance.signum()),
        }
    }

    fn setting(&self, angles: Vec3) -> f32 {
        (angles - self.zero).dot(self.sweep) / self.sweep.length_squared().max(f32::EPSILON)
    }

    /// Turns toward an end, or rests against it. False once it is there.
    fn turn(&self, me: Ent, setting: f32, speed: f32) -> bool {
        let end = f32::from(speed > 0.0);
        let free = (end - setting) * speed > 0.0;
        if free {
            me.set_avelocity(me.axis() * speed);
        } else {
            me.halt();
            me.set_angles(self.zero + self.sweep * end);
        }
        free
    }

    fn hold(&self, me: Ent, setting: f32) {
        let fresh = self.grip.replace(Grip::Held) != Grip::Held;
        if fresh {
            self.sense.set(-self.sense.get());
        }
        if self.turn(me, setting, self.sense.get() * me.speed()) && fresh {
            EmittedSound::new(&self.squeak).play(me, CHAN_VOICE);
        }
        me.think_in(COAST);
    }
}

impl GameClass for Wheel {
    fn usage(&self, me: Ent) -> Option<UseKind> {
        (!me.has_spawnflag(IS_A_DOOR)).then_some(UseKind::Hold)
    }

    /// Wheels with one target turn together.
    fn used(&self, me: Ent, _: Signal) {
        let (setting, target) = (self.setting(me.angles()), me.target());
        for other in Ent::all() {
            if let Some(wheel) = other.class_as::<Self>()
                && (other == me || !target.is_empty() && other.target() == target)
            {
                wheel.hold(other, setting);
            }
        }
        let coming = self.setting(me.angles() + me.avelocity() * COAST);
        fire(&target, me.sends(UseType::Set(coming), Some(me)));
    }

    fn think(&self, me: Ent) {
        if self.grip.get() == Grip::Held {
            me.halt();
            self.grip.set(Grip::Free);
            if me.has_spawnflag(SPRINGS_BACK) && self.return_speed > 0.0 {
                self.grip.set(Grip::Unwinding);
                self.sense.set(-1.0);
                me.think_in(BEAT);
            }
            return;
        }
        let setting = self.setting(me.angles());
        if self.turn(me, setting, -self.return_speed) {
            me.think_in(BEAT);
            fire(&me.target(), me.sends(UseType::Set(setting), Some(me)));
        }
    }
}

/// Stands as far open as its wheel is turned.
struct WoundDoor {
    ends: (Vec3, Vec3),
    motor: Motor,
    goal: Cell<Option<MoverPose>>,
    running: Cell<bool>,
}

impl WoundDoor {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.take_direction();
        me.embody(SOLID_BSP, MOVETYPE_PUSH);
        Self {
            ends: slide_ends(me, keys),
            motor: Motor::of_door(keys),
            goal: Cell::new(None),
            running: Cell::new(false),
        }
    }
}

impl GameClass for WoundDoor {
    fn used(&self, me: Ent, signal: Signal) {
        let UseType::Set(setting) = signal.switch else {
            return;
        };
        let place = self.ends.0.lerp(self.ends.1, setting.clamp(0.0, 1.0));
        let goal = MoverPose::At(place);
        if self.goal.get() != Some(goal) && goal.head_for(me, place.distance(me.origin()) / BEAT) {
            self.goal.set(Some(goal));
            if !self.running.replace(true) {
                self.motor.start(me);
            }
        }
    }

    fn think(&self, me: Ent) {
        match self.goal.get() {
            Some(goal) if goal.settle(me) => {
                self.goal.set(None);
                me.think_in(BEAT);
            }
            Some(_) => {}
            None => {
                self.running.set(false);
                self.motor.stop(me);
            }
        }
    }
}
