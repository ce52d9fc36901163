//! The plain data of a move: the player's body, the keys held, and the server's settings.

use glam::Vec3;

use super::materials::Material;
use super::surroundings::{Liquid, MoveHull, MoveObstacle};

/// How the body gets about, which the engine calls its `movetype`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Walking, falling or swimming.
    OnFoot,
    /// Holding on to a ladder, free of gravity.
    Climbing,
    /// Falling as dead weight.
    Limp,
    /// Passing through walls.
    Ghost,
    /// Not moved at all, as during the intermission.
    Fixed,
}

/// How much of the body is under the surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WaterLevel {
    Dry,
    Feet,
    Waist,
    Eyes,
}

/// Ducking on the ground takes time, during which the body is still tall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DuckState {
    Upright,
    Lowering,
    Ducked,
}

/// Countdowns, in milliseconds of commands.
#[derive(Clone, Copy, Debug)]
pub struct Timers {
    pub next_step: i32,
    /// Starts at a second when duck is pressed.
    pub duck: f32,
    pub next_stroke: f32,
    /// What is left of a water jump, during which the keys do nothing.
    pub water_jump: f32,
}

/// Everything that one command reads and changes.
#[derive(Clone, Debug)]
pub struct MoveBody {
    pub origin: Vec3,
    pub velocity: Vec3,
    /// What conveyors, pushes and currents add to the velocity while they act.
    pub drift: Vec3,
    /// The view, with punch and roll.
    pub angles: Vec3,
    pub punch: Vec3,
    pub eye_height: f32,
    pub gait: Gait,
    pub posture: DuckState,
    pub ground: Option<MoveObstacle>,
    pub depth: WaterLevel,
    pub liquid: Option<Liquid>,
    /// The downward speed at the start of the last command in the air.
    pub fall_speed: f32,
    /// The horizontal velocity that a water jump holds.
    pub water_jump_heading: Vec3,
    /// The game's mark of a water jump. It outlasts one that ends on the ground.
    pub marked_water_jumping: bool,
    /// Multiplies the server's gravity; zero stands for one.
    pub gravity_scale: f32,
    /// Multiplies friction and acceleration alike: below one is ice.
    pub grip: f32,
    pub top_speed: f32,
    pub timers: Timers,
    pub on_left_foot: bool,
    pub underfoot: Material,
    /// Jump must be let go before it acts again.
    pub jump_spent: bool,
    pub duck_was_held: bool,
    pub dead: bool,
    pub frozen: bool,
    pub driving: bool,
    pub has_long_jump: bool,
}

impl MoveBody {
    pub fn hull(&self) -> MoveHull {
        match self.posture {
            DuckState::Ducked => MoveHull::Ducked,
            DuckState::Upright | DuckState::Lowering => MoveHull::Standing,
        }
    }

    /// The point `rise` above the soles.
    pub fn above_feet(&self, rise: f32) -> Vec3 {
        self.origin + Vec3::Z * (rise - self.hull().half_height())
    }

    pub fn is_swimming(&self) -> bool {
        self.depth >= WaterLevel::Waist
    }

    pub fn is_water_jumping(&self) -> bool {
        self.timers.water_jump != 0.0
    }
}

/// The buttons that movement reads.
#[derive(Clone, Copy, Debug)]
pub struct MoveKeys {
    pub jump: bool,
    pub duck: bool,
    pub using: bool,
    pub attack: bool,
    pub forward: bool,
    pub back: bool,
    pub left: bool,
    pub right: bool,
}

/// One command from the player.
#[derive(Clone, Copy, Debug)]
pub struct MoveCommand {
    pub view: Vec3,
    /// The wished speeds forward, to the right and up.
    pub stick: Vec3,
    pub keys: MoveKeys,
    pub msec: u8,
}

/// The server's physics settings.
#[derive(Clone, Copy, Debug)]
pub struct MoveRules {
    pub gravity: f32,
    pub stop_speed: f32,
    pub accelerate: f32,
    pub air_accelerate: f32,
    pub friction: f32,
    pub edge_friction: f32,
    pub bounce: f32,
    pub step_height: f32,
    pub max_velocity: f32,
    pub roll_angle: f32,
    pub roll_speed: f32,
    pub footsteps: bool,
    pub caps_bunny_hops: bool,
}
