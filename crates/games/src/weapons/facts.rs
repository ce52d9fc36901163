//! What there is to know of a weapon. docs/admin/weapons.md explains each fact under its key in the file.

use glam::Vec2;

use crate::Keys;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FireButton {
    #[default]
    Primary,
    Secondary,
}

impl FireButton {
    pub const BOTH: [FireButton; 2] = [FireButton::Primary, FireButton::Secondary];

    pub fn key(self) -> Keys {
        match self {
            FireButton::Primary => Keys::ATTACK,
            FireButton::Secondary => Keys::ATTACK2,
        }
    }

    pub fn other(self) -> FireButton {
        FireButton::BOTH[1 - self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttackKind {
    Melee,
    /// It hits at once.
    Bullet,
    /// It flies, and acts on what it meets.
    Missile,
    /// Its fuse runs from the press, and it is thrown on release.
    Grenade,
    /// It lies where it is thrown until a button sets it off.
    Satchel,
    Mine,
    /// It hunts by itself.
    Creature,
}

impl AttackKind {
    pub fn is_gun(self) -> bool {
        matches!(
            self,
            AttackKind::Melee | AttackKind::Bullet | AttackKind::Missile
        )
    }
}

/// What a second button turns on and off. Its mode is then that of the first while it is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeSwitch {
    Zoom,
    Laser,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    Straight,
    /// It follows the crosshair.
    Guided,
    Homing,
}

/// In seconds of holding the button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChargeUp {
    pub least: f32,
    pub full: f32,
    /// Any longer, and it turns on its owner.
    pub limit: f32,
}

/// What one button does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FireMode {
    pub kind: AttackKind,
    pub switch: Option<ModeSwitch>,
    /// Of each pellet that hits, at full charge.
    pub damage: f32,
    pub pellets: f32,
    /// Between shots.
    pub seconds: f32,
    /// That a shot takes.
    pub rounds: f32,
    /// The tangents of the largest deviations, sideways and upwards.
    pub spread: Vec2,
    pub reach: f32,
    pub range: Option<f32>,
    pub speed: f32,
    pub speed_under_water: Option<f32>,
    /// A grenade's speed for each degree that the throw is above straight down.
    pub speed_per_degree: f32,
    /// The factor on the server's.
    pub gravity: f32,
    /// The share of the owner's velocity that it keeps.
    pub carry: f32,
    /// Seconds lost to a slow start.
    pub delay: f32,
    pub steering: Steering,
    /// The damage at the centre of its explosion.
    pub blast: f32,
    pub radius: Option<f32>,
    pub charge: Option<ChargeUp>,
    /// The speed at which a full charge throws its owner back.
    pub kick: f32,
    /// It glances off walls, and goes through players.
    pub bounces: bool,
    pub fuse_seconds: f32,
    pub detonator: FireButton,
}

impl FireMode {
    pub const fn new(kind: AttackKind) -> FireMode {
        FireMode {
            kind,
            switch: None,
            damage: 0.0,
            pellets: 1.0,
            seconds: 0.5,
            rounds: 1.0,
            spread: Vec2::ZERO,
            reach: match kind {
                AttackKind::Melee => 64.0,
                AttackKind::Mine => 128.0,
                _ => 8192.0,
            },
            range: None,
            speed: 1000.0,
            speed_under_water: None,
            speed_per_degree: 0.0,
            gravity: 0.0,
            carry: 0.0,
            delay: 0.0,
            steering: Steering::Straight,
            blast: 0.0,
            radius: None,
            charge: None,
            kick: 0.0,
            bounces: false,
            fuse_seconds: 3.0,
            detonator: FireButton::Secondary,
        }
    }

    /// Of its blast. The game's usual rule is two and a half times the damage.
    pub fn radius(&self) -> f32 {
        self.radius.unwrap_or(2.5 * self.blast)
    }

    pub fn blast_at(&self, distance: f32) -> f32 {
        self.blast * (1.0 - distance / self.radius().max(1.0)).max(0.0)
    }

    /// How near its blast may be to someone with this health who is not meant to feel it.
    pub fn safe_distance(&self, health: f32) -> f32 {
        const BEARABLE: f32 = 0.1;
        self.radius() * (1.0 - BEARABLE * health / self.blast.max(1.0)).max(0.0)
    }

    /// Whether it bursts hard enough to be aimed at the floor, and to need room.
    pub fn splashes(&self) -> bool {
        self.kind != AttackKind::Bullet && self.blast > 0.0
    }

    /// The distance to fight at.
    pub fn range(&self) -> f32 {
        self.range.unwrap_or_else(|| match self.kind {
            AttackKind::Melee => 24.0,
            _ => (12.0 / self.spread.x.max(0.001))
                .clamp(110.0, 450.0)
                .min(0.7 * self.reach)
                .max(1.7 * self.radius()),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weapon {
    /// From 0 to 1: how much it is wanted, and feared. A matter of taste.
    pub power: f32,
    /// 0 for a weapon without one.
    pub clip: u8,
    /// For the clip, or for each round if it `reloads_singly`.
    pub reload_seconds: f32,
    pub reloads_singly: bool,
    /// For each round, of a weapon that makes its own.
    pub regrow_seconds: Option<f32>,
    pub under_water: bool,
    /// By [`FireButton`].
    pub modes: [Option<FireMode>; 2],
}

impl Default for Weapon {
    fn default() -> Weapon {
        Weapon {
            power: 0.45,
            clip: 0,
            reload_seconds: 2.0,
            reloads_singly: false,
            regrow_seconds: None,
            under_water: false,
            modes: [None; 2],
        }
    }
}

impl Weapon {
    pub fn mode(&self, button: FireButton) -> Option<&FireMode> {
        self.modes[button as usize].as_ref()
    }

    pub fn switch(&self) -> Option<ModeSwitch> {
        self.mode(FireButton::Secondary)?.switch
    }
}
