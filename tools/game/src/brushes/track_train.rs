//! Trains that turn with their track, and that a rider can drive.

use super::noises;
use super::parts::*;
use super::rails::{RailPoint, node_named};
use super::train::pass;
use super::travel::MoverPose;

export_classes! {
    func_tracktrain => Blueprint::of(TrackTrain::new),
    // In the real game its driver steers it off its track.
    func_vehicle => Blueprint::of(TrackTrain::new),
    func_traincontrols => Blueprint::of(controls),
}

const STAYS_LEVEL: i32 = 1;
const DRIVERLESS: i32 = 2;
const FORWARD_ONLY: i32 = 4;
const PASSABLE: i32 = 8;
const NODE_FIRES_ONCE: i32 = 2;
const NODE_TAKES_CONTROL: i32 = 8;

/// In each frame it makes for where the track will have it this much later.
const LEAD: f32 = 0.1;
/// The throttle has this many notches each way.
const NOTCHES: f32 = 4.0;
const DRIVER_HEIGHT: f32 = 72.0;
const START_SOUND: &str = "plats/ttrain_start1.wav";
const BRAKE_SOUND: &str = "plats/ttrain_brake1.wav";
pub const THROTTLE_SOUND: &str = "plats/train_use1.wav";

#[derive(Clone, Copy)]
enum Stage {
    Unplaced,
    /// On the stretch that begins at this node.
    Running(Ent),
    /// Rolling up to the end of the line.
    Ending(RailPoint),
}

/// Its `speed` is the present one, negative in reverse.
pub struct TrackTrain {
    top_speed: f32,
    start_speed: f32,
    /// How far ahead it looks for its heading.
    wheelbase: f32,
    /// Of its origin over the track.
    height: Vec3,
    rumble: Option<String>,
    volume: f32,
    is_rumbling: Cell<bool>,
    modelled_at: Vec3,
    /// The corners of the box, in its own frame, from which it can be driven.
    cab: Cell<(Vec3, Vec3)>,
    stage: Cell<Stage>,
}

/// The shortest turn from one set of angles to another.
pub fn turn_between(from: Vec3, to: Vec3) -> Vec3 {
    (to - from).map(|degrees| (degrees + 180.0).rem_euclid(360.0) - 180.0)
}

impl TrackTrain {
    fn new(me: Ent, keys: &EntityKeys) -> Self {
        let top_speed = me.speed_or(100.0);
        me.set_speed(0.0);
        me.embody_mover(PASSABLE);
        me.think_in(0.1);
        for sample in [START_SOUND, BRAKE_SOUND, THROTTLE_SOUND] {
            engine::precache_sound(sample);
        }
        let rumbles = "ttrain1 ttrain2 ttrain3 ttrain4 ttrain6 ttrain7";
        Self {
            top_speed,
            start_speed: keys.number("startspeed"),
            wheelbase: keys.number_or("wheels", 100.0).abs(),
            height: Vec3::Z * keys.number("height"),
            rumble: noises::listed("plats", rumbles, keys.integer("sounds")),
            volume: (keys.number_or("volume", 10.0) * 0.1).clamp(0.0, 1.0),
            is_rumbling: Cell::new(false),
            modelled_at: me.origin(),
            cab: Cell::new((me.mins(), me.maxs() + Vec3::Z * DRIVER_HEIGHT)),
            stage: Cell::new(Stage::Unplaced),
        }
    }

    pub fn can_be_driven_by(&self, me: Ent, player: Ent) -> bool {
        let (axes, offset) = (Axes::of(me.angles()), player.origin() - me.origin());
        let local = Vec3::from([axes.forward, -axes.right, axes.up].map(|axis| offset.dot(axis)));
        let (low, high) = self.cab.get();
        !me.has_spawnflag(DRIVERLESS) && local.cmpge(low).all() && local.cmple(high).all()
    }

    /// The angles that follow the track from `spot`. Trains are modelled facing west.
    fn heading(&self, me: Ent, spot: RailPoint) -> Vec3 {
        let way = spot.look_ahead(self.wheelbase) - spot.at;
        if way.x == 0.0 && way.y == 0.0 {
            return me.angles();
        }
        let angles = model_angles(way) + Vec3::Y * 180.0;
        if me.has_spawnflag(STAYS_LEVEL) {
            angles.with_x(0.0)
        } else {
            angles
        }
    }

    fn place(&self, me: Ent) {
        let Some(node) = node_named(&me.target()) else {
            return;
        };
        let at = node.origin();
        me.set_angles(self.heading(me, RailPoint { node, at }));
        me.set_origin(at + self.height);
        me.set_speed(self.start_speed);
        self.stage.set(Stage::Running(node));
        me.think_in(0.1);
    }

    fn run(&self, me: Ent, node: Ent) {
        let speed = me.speed();
        let at = me.origin() - self.height;
        let (goal, ends) = RailPoint { node, at }.run(speed * LEAD);
        self.sound(me, speed != 0.0 && !ends);
        me.halt();
        me.clear_flag(FL_ALWAYSTHINK);
        if ends {
            me.set_speed(0.0);
            self.stage.set(Stage::Ending(goal));
            if !MoverPose::At(goal.at + self.height).head_for(me, speed.abs()) {
                self.think(me);
            }
        } else if speed != 0.0 {
            let turn = turn_between(me.angles(), self.heading(me, RailPoint { node, at }));
            me.set_velocity((goal.at - at) / LEAD);
            me.set_avelocity(turn.with_z(0.0) / LEAD);
            me.add_flag(FL_ALWAYSTHINK);
            me.think_in(0.5);
            self.stage.set(Stage::Running(goal.node));
            if goal.node != node {
                Self::cross(me, if speed > 0.0 { goal.node } else { node });
            }
        }
    }

    fn cross(me: Ent, node: Ent) {
        pass(me, node, NODE_FIRES_ONCE);
        if node.has_spawnflag(NODE_TAKES_CONTROL) {
            me.set_spawnflags(me.spawnflags() | DRIVERLESS);
        }
        if me.has_spawnflag(DRIVERLESS) && node.speed() != 0.0 {
            me.set_speed(node.speed());
        }
    }

    fn sound(&self, me: Ent, moving: bool) {
        let Some(rumble) = &self.rumble else { return };
        let sound = |sample| EmittedSound::new(sample).volume(self.volume);
        match (self.is_rumbling.replace(moving), moving) {
            (false, true) => {
                let pitch = (60.0 + me.speed().abs() * 0.14).min(255.0);
                sound(START_SOUND).play(me, CHAN_ITEM);
                sound(rumble).pitch(pitch as i32).play(me, CHAN_STATIC);
            }
            (true, false) => {
                EmittedSound::stopping(rumble).play(me, CHAN_STATIC);
                sound(BRAKE_SOUND).play(me, CHAN_ITEM);
            }
            _ => {}
        }
    }
}

impl GameClass for TrackTrain {
    fn think(&self, me: Ent) {
        match self.stage.get() {
            Stage::Unplaced => self.place(me),
            Stage::Running(node) => self.run(me, node),
            Stage::Ending(end) => {
                me.halt();
                self.stage.set(Stage::Running(end.node));
                me.toggle_all(&end.node.netname(), Some(me));
            }
        }
    }

    /// `Set` moves the throttle by so many notches; other signals start or stop it.
    fn used(&self, me: Ent, signal: Signal) {
        let moving = me.speed() != 0.0;
        let throttle = match signal.switch {
            UseType::Set(notches) => {
                let lowest = if me.has_spawnflag(FORWARD_ONLY) {
                    0.0
                } else {
                    -1.0
                };
                let notch = (me.speed() * NOTCHES / self.top_speed).trunc() + notches;
                (notch / NOTCHES).clamp(lowest, 1.0)
            }
            switch if switch.flips(moving) => f32::from(!moving),
            _ => return,
        };
        me.set_speed(self.top_speed * throttle);
        if let Stage::Running(node) | Stage::Ending(RailPoint { node, .. }) = self.stage.get() {
            self.stage.set(Stage::Running(node));
            self.run(me, node);
        }
    }

    /// A rider is bounced loose; anyone else is shoved and hurt.
    fn blocked(&self, me: Ent, other: Ent) {
        if other.has_flag(FL_ONGROUND) && other.groundentity() == Some(me) {
            if other.velocity().z == 0.0 {
                other.set_velocity(other.velocity().with_z(me.speed().abs().min(50.0)));
            }
            return;
        }
        other.set_velocity((other.origin() - me.origin()).normalize_or_zero() * me.dmg());
        if me.dmg() > 0.0 {
            me.crush(other, me.dmg());
        }
    }
}

/// Marks out the cab of the train that it targets, and goes.
struct Controls;

fn controls(me: Ent, _: &EntityKeys) -> Controls {
    me.embody(SOLID_NOT, MOVETYPE_NONE);
    me.think_in(0.0);
    Controls
}

impl GameClass for Controls {
    fn think(&self, me: Ent) {
        if let Some(train) = Ent::named(&me.target()).find_map(Ent::class_as::<TrackTrain>) {
            let offset = me.origin() - train.modelled_at;
            train.cab.set((me.mins() + offset, me.maxs() + offset));
            me.remove();
        }
    }
}
