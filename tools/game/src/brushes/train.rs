//! Platforms whose centre goes from one `path_corner` to the next.

use super::noises::Motor;
use super::parts::*;
use super::travel::MoverPose;

export_classes! {
    func_train => Blueprint::of(Train::new),
    path_corner => Blueprint::of(|_, keys| Corner { wait: keys.number("wait") }),
}

const PASSABLE: i32 = 8;
const CORNER_HOLDS: i32 = 1;
const CORNER_TELEPORTS: i32 = 2;
const CORNER_FIRES_ONCE: i32 = 4;

const CRUSH_PAUSE: f32 = 0.5;
/// A ring of corners that take no time would otherwise never end.
const MOST_CORNERS_AT_ONCE: usize = 64;

struct Corner {
    /// Negative: the train stays until it is switched off and on.
    wait: f32,
}

impl GameClass for Corner {}

/// Its `target` is always the corner after the one that it is at or bound for.
struct Train {
    motor: Motor,
    corner: Cell<Option<Ent>>,
    /// Set while it is between corners.
    goal: Cell<Option<MoverPose>>,
    /// It waits for a signal.
    held: Cell<bool>,
    harmless_until: Cell<f32>,
}

fn centred_on(me: Ent, corner: Ent) -> Vec3 {
    corner.origin() - me.mins().midpoint(me.maxs())
}

/// Fires the `message` of a point on a path, which forgets it if it has the spawnflag `once`.
pub fn pass(train: Ent, point: Ent, once: i32) {
    train.toggle_all(&point.message(), Some(train));
    if point.has_spawnflag(once) {
        point.set_message("");
    }
}

impl Train {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        me.speed_or(100.0);
        if me.dmg() == 0.0 {
            me.set_dmg(2.0);
        }
        me.embody_mover(PASSABLE);
        Self {
            motor: Motor::of_platform(keys, CHAN_VOICE),
            corner: Cell::new(None),
            goal: Cell::new(None),
            held: Cell::new(!me.is_named("")),
            harmless_until: Cell::new(0.0),
        }
    }

    /// Leaves for the next corner, and for those after it if it is there at once.
    fn go_on(&self, me: Ent) {
        for _ in 0..MOST_CORNERS_AT_ONCE {
            let Some(next) = Ent::named(&me.target()).next() else {
                return self.motor.stop(me);
            };
            me.set_target(&next.target());
            // A corner's speed holds from that corner on.
            let left = self.corner.replace(Some(next));
            if let Some(left) = left.filter(|left| left.speed() != 0.0) {
                me.set_speed(left.speed());
            }
            let place = centred_on(me, next);
            if next.has_spawnflag(CORNER_TELEPORTS) {
                me.add_effect(EF_NOINTERP);
                me.set_origin(place);
            } else {
                me.clear_effect(EF_NOINTERP);
                self.motor.cut(me);
                self.motor.start(me);
            }
            if MoverPose::At(place).head_for(me, me.speed()) {
                return self.goal.set(Some(MoverPose::At(place)));
            }
            if self.stops_at(me, next) {
                return;
            }
        }
    }

    /// Does what a corner asks on arrival.
    fn stops_at(&self, me: Ent, corner: Ent) -> bool {
        pass(me, corner, CORNER_FIRES_ONCE);
        let wait = corner.class_as::<Corner>().map_or(0.0, |it| it.wait);
        if corner.has_spawnflag(CORNER_HOLDS) || self.held.get() {
            self.held.set(true);
        } else if wait != 0.0 {
            me.think_in(wait);
        } else {
            return false;
        }
        self.motor.stop(me);
        true
    }
}

impl GameClass for Train {
    fn activate(&self, me: Ent) {
        // The real game takes the world for a first corner that is missing.
        let first = Ent::named(&me.target()).next().unwrap_or_else(Ent::world);
        me.set_target(&first.target());
        me.set_origin(centred_on(me, first));
        self.corner.set(Some(first));
        if !self.held.get() {
            me.think_in(0.1);
        }
    }

    fn think(&self, me: Ent) {
        if let (Some(goal), Some(corner)) = (self.goal.get(), self.corner.get()) {
            if !goal.settle(me) {
                return;
            }
            self.goal.set(None);
            if self.stops_at(me, corner) {
                return;
            }
        }
        self.go_on(me);
    }

    /// Any signal starts or stops it, wherever it is.
    fn used(&self, me: Ent, _: Signal) {
        if self.held.replace(!self.held.get()) {
            return self.go_on(me);
        }
        if let Some(corner) = self.corner.get() {
            me.set_target(&corner.targetname());
        }
        self.goal.set(None);
        me.halt();
        me.set_nextthink(0.0);
        self.motor.clunk(me);
    }

    fn blocked(&self, me: Ent, other: Ent) {
        if time() >= self.harmless_until.get() {
            self.harmless_until.set(time() + CRUSH_PAUSE);
            me.crush(other, me.dmg());
        }
    }
}
