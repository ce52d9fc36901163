//! What a bot's senses tell it. This is all that it knows of the live world.

mod mines;
mod objectives;
mod speech;

use arrayvec::{ArrayString, ArrayVec};
use glam::Vec3;
use racc_base::geometry::{Bounds, View};
use racc_games::{Inventory, ItemKind, Monster, NoiseKind, Projectile, Slot, SoundSignature};
use racc_nav::motion::Posture;
use serde::{Deserialize, Serialize};

pub use mines::SeenMine;
pub use objectives::{FlagSign, ObjectiveSigns, Whose};
pub use speech::{Call, CallTopic, DeathRole, Obituary, Remark, Role};

pub const FAN_RAYS: usize = 13;

#[derive(Default)]
pub struct Percepts {
    pub body: Posture,
    pub health: f32,
    pub armour: f32,
    /// The model of the brush entity underfoot.
    pub standing_on: Option<u16>,
    pub inventory: Inventory,
    /// The game slows a player who jumps at too great a speed.
    pub hops_are_capped: bool,
    /// The feet of a player whom it is pressed against.
    pub touching: Option<Vec3>,
    /// Those that have sunk in, a reaction's time after they began. They come with the looks.
    pub noises: ArrayVec<Noise, 16>,
    pub feeling: Feeling,
    /// A point on the side that a wound came from, or the bot's own centre if it had no side.
    pub hurt_from: Option<Vec3>,
    /// The least and the most by which a shot of its own has just pitched the picture.
    pub recoil: Option<[f32; 2]>,
    /// Those whose obituaries have just been shown, as a bit for each [`Slot::index`].
    pub died: u32,
    /// Since its last living command, so its own comes with the first of the next life.
    pub obituaries: ArrayVec<Obituary, 8>,
    /// What teammates have said over the radio, and what a human among them has.
    pub calls: ArrayVec<(Slot, Call), 16>,
    pub remark: Option<(Slot, Remark)>,
    /// Whether what follows is from this command, or left from the last look.
    pub looked: bool,
    pub looked_at: f64,
    /// That look took in pickups and bodies.
    pub surveyed: bool,
    /// Those in view whom it has noticed, and has had the time to react to.
    pub players: ArrayVec<SeenPlayer, 32>,
    /// The nearest first.
    pub projectiles: ArrayVec<SeenProjectile, 4>,
    /// Those that are alive, the nearest first.
    pub monsters: ArrayVec<SeenMonster, 4>,
    pub objectives: ObjectiveSigns,
    /// Some of the pickups in view. A few looks take in all of them.
    pub items: ArrayVec<(ItemKind, Vec3), 12>,
    /// Bodies in view, the nearest first. They come with the pickups.
    pub corpses: ArrayVec<Vec3, 2>,
    /// The map's own sounds that it hears, but for those that have played since the map began.
    pub ambience: ArrayVec<SoundSignature, 4>,
    /// By the scoreboard, as a bit for each [`Slot::index`].
    pub teammates: u32,
    pub has_human_teammate: bool,
    /// Whom it has been told to attack before any other.
    pub named_enemy: Option<Slot>,
    pub brushes: ArrayVec<SeenBrush, 2>,
    /// The answers to `Attention::places`, for those that were in view.
    pub glimpses: ArrayVec<Glimpse, 8>,
    /// The nearest first.
    pub mines: ArrayVec<SeenMine, 4>,
    /// The answers to `Attention::depths` and `Attention::dot`.
    pub depths: ArrayVec<Depth, 5>,
    pub dot: Option<bool>,
    pub fan: Option<Fan>,
    pub ranges: Option<Ranges>,
    /// The model of the brush entity on the way to `Attention::feel`, and where it was met.
    pub obstacle: Option<(u16, Vec3)>,
}

impl Percepts {
    /// Whether this command has brought nothing but the body's own motion.
    pub fn are_uneventful(&self) -> bool {
        !(self.looked && self.show_anything())
            && self.noises.is_empty()
            && self.obituaries.is_empty()
            && self.calls.is_empty()
            && self.remark.is_none()
            && self.recoil.is_none()
            && self.died == 0
            && self.hurt_from.is_none()
            && self.feeling == Feeling::default()
    }

    /// Whether the last look found more than walls. Every survey counts, as it tells what is gone.
    fn show_anything(&self) -> bool {
        self.surveyed
            || self.fan.is_some()
            || !self.players.is_empty()
            || !self.projectiles.is_empty()
            || !self.monsters.is_empty()
            || !self.mines.is_empty()
            || !self.glimpses.is_empty()
            || !self.brushes.is_empty()
    }
}

/// What the bot wants its next look to include. It sees them only if a player would.
#[derive(Default)]
pub struct Attention {
    /// Places to check, and for each whether to look for a pickup there.
    pub places: ArrayVec<(Vec3, bool), 8>,
    /// Brush entities by model, each with a place where it may be.
    pub brushes: ArrayVec<(u16, Bounds), 2>,
    /// Lines from the eyes, to see how far each is free.
    pub depths: ArrayVec<Vec3, 5>,
    /// Whether its laser is on.
    pub dot: bool,
    pub fan: bool,
    pub ranges: bool,
    /// A point within arm's reach that the body cannot get to.
    pub feel: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub struct SeenPlayer {
    /// Stands for his looks, by which he is told from the others while he stays in view.
    pub who: Slot,
    pub friend: bool,
    /// The scoreboard does not mark him as a bot.
    pub human: bool,
    pub feet: Vec3,
    pub velocity: Vec3,
    /// The way that he faces.
    pub yaw: f32,
    pub ducked: bool,
    pub on_ground: bool,
    /// A part of him that is exposed.
    pub exposed: Vec3,
    /// No glass or grating is in the way.
    pub in_the_clear: bool,
    /// From 0 in the dark to 1 in good light.
    pub light: f32,
    /// The height of what shows of him.
    pub size: f32,
    pub outfit: Outfit,
    /// He carries a flag, or is the Buster.
    pub is_marked: bool,
    /// He has a glowing shell, or can be seen through, and it is not for that.
    pub has_aura: bool,
    /// The damage that his blood has shown since the last look.
    pub bled: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct SeenProjectile {
    pub kind: Projectile,
    pub at: Vec3,
    pub velocity: Vec3,
    pub size: f32,
    pub light: f32,
    /// The seconds until it does harm, if it keeps its course and the bot stays where it is.
    pub hits_in: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct SeenMonster {
    pub kind: &'static Monster,
    pub centre: Vec3,
    pub velocity: Vec3,
}

/// What the body has been through since the last command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Feeling {
    /// Other players' steps, and bullets or blows, close by.
    pub steps: u8,
    pub hits: u8,
    /// From 0 for a soft one to 1 for a deadly one.
    pub landing: f32,
    /// The degrees by which the game has jolted the view, and whether it has yet to settle.
    pub flinch: f32,
    pub reeling: bool,
    /// The health that was lost, and the damage that its own blood showed.
    pub damage: f32,
    pub blood: f32,
}

/// The room around the body: a direction and a distance ahead, left, behind, right, up and down.
#[derive(Clone, Copy, Debug)]
pub struct Ranges(pub [(Vec3, f32); 6]);

impl Ranges {
    /// As far as a player can tell without looking.
    pub const FARTHEST: f32 = 96.0;

    pub fn allow(&self, step: Vec3) -> bool {
        self.0
            .iter()
            .all(|&(direction, free)| direction.dot(step) < free)
    }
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

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Noise {
    pub kind: NoiseKind,
    /// Roughly.
    pub at: Vec3,
    /// From 0 to 1.
    pub loudness: f32,
    /// How sharply it rose over the floor, from 0 to 1.
    pub surprise: f32,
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

/// A player's models, each cut to fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outfit {
    /// Such as `gordon`.
    pub model: ArrayString<16>,
    /// That of the weapon in his hands, such as `357` for `models/p_357.mdl`.
    pub weapon: ArrayString<16>,
}

/// How far a line from the eyes is free.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// Of its length. It is 0 for a line that is out of view.
    pub share: f32,
    pub end: Vec3,
}
