//! What a bot's senses tell it. This is all that it knows of the live world.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Kit, Slot};
use crate::map::Goods;
use crate::navigation::motion::Posture;
use crate::navigation::{Bounds, View};

pub const FAN_RAYS: usize = 13;

#[derive(Default)]
pub struct Percepts {
    pub body: Posture,
    pub health: f32,
    pub armour: f32,
    /// The model of the brush entity underfoot.
    pub standing_on: Option<u16>,
    pub kit: Kit,
    /// The feet of a player whom it is pressed against.
    pub touching: Option<Vec3>,
    /// The loudest since the last command.
    pub noise: Option<Noise>,
    pub hurt_from: Option<Vec3>,
    /// Whether what follows is from this command, or left from the last look.
    pub looked: bool,
    pub looked_at: f64,
    pub players: ArrayVec<SeenPlayer, 32>,
    /// Some of the pickups in view. A few looks take in all of them.
    pub goods: ArrayVec<(Goods, Vec3), 4>,
    pub brushes: ArrayVec<SeenBrush, 2>,
    /// The answers to `Attention::places`, for those that were in view.
    pub glimpses: ArrayVec<Glimpse, 8>,
    pub fan: Option<Fan>,
    /// The model of the brush entity on the way to `Attention::feel`, and where it was met.
    pub obstacle: Option<(u16, Vec3)>,
}

/// What the bot wants its next look to include. It sees them only if a player would.
#[derive(Default)]
pub struct Attention {
    /// Places to check, and for each whether to look for a pickup there.
    pub places: ArrayVec<(Vec3, bool), 8>,
    /// Brush entities by model, each with a place where it may be.
    pub brushes: ArrayVec<(u16, Bounds), 2>,
    pub fan: bool,
    /// A point within arm's reach that the body cannot get to.
    pub feel: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub struct SeenPlayer {
    /// Stands for his looks, by which he is told from the others while he stays in view.
    pub who: Slot,
    pub friend: bool,
    pub feet: Vec3,
    pub velocity: Vec3,
    pub ducked: bool,
    pub on_ground: bool,
    /// A part of him that is exposed.
    pub exposed: Vec3,
    /// No glass or grating is in the way.
    pub in_the_clear: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct SeenBrush {
    pub model: u16,
    /// Its origin and angles, or `None` if it is not there.
    pub pose: Option<(Vec3, Vec3)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Glimpse {
    pub at: Vec3,
    /// Set if a pickup was looked for.
    pub stocked: Option<bool>,
}

#[derive(Clone, Copy, Debug)]
pub struct Noise {
    /// Roughly.
    pub at: Vec3,
    /// From 0 to 1.
    pub loudness: f32,
}

/// The free distance in each direction across the view, from right to left.
#[derive(Clone, Copy, Debug)]
pub struct Fan {
    /// Of the middle ray.
    pub yaw: f32,
    pub distances: [f32; FAN_RAYS],
    /// How far the floor falls away, a few steps on.
    pub drop_ahead: f32,
}

impl Fan {
    pub const FARTHEST: f32 = 1500.0;
    const DEGREES_APART: f32 = 8.0;

    pub fn direction(&self, ray: usize) -> View {
        View {
            pitch: 0.0,
            yaw: self.yaw + (ray as f32 - (FAN_RAYS / 2) as f32) * Fan::DEGREES_APART,
        }
    }
}
