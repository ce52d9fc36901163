//! The fourteen weapons.
//!
//! A weapon is one entity for its whole life: on the floor, following its owner, or in a box.
//! `catalogue` holds its figures, `grip` turns buttons into calls of its [`Action`], and
//! `inventory` is what a player carries.

mod bullets;
mod catalogue;
mod crossbow;
mod crowbar;
mod egon;
mod events;
mod gauss;
mod grip;
mod guns;
mod hornet_gun;
mod inventory;
mod launcher;
mod shotgun;
mod throwables;

use crate::prelude::*;

pub use catalogue::{Ammo, Spec, tell_catalogue};
use grip::Grip;
pub use inventory::PlayerWeapons;

pub fn precache() {
    events::precache();
    catalogue::ALL.iter().for_each(|spec| spec.precache());
    grip::SOUNDS
        .iter()
        .copied()
        .for_each(engine::precache_sound);
}

/// What a weapon does. State that belongs to one kind of weapon lives in its action.
trait Action {
    fn primary(&self, grip: &Grip);

    fn secondary(&self, _: &Grip) {}

    fn reload(&self, grip: &Grip) {
        grip.start_reload();
    }

    /// Neither trigger is down.
    fn rest(&self, _: &Grip) {}

    /// Comes before the buttons are looked at.
    fn each_command(&self, _: &Grip) {}

    fn drawn(&self, _: &Grip) {}

    fn put_away(&self, _: &Grip) {}

    /// While it is busy, no other weapon is drawn unless the player names one.
    fn is_busy(&self) -> bool {
        false
    }

    fn works_without_ammo(&self) -> bool {
        false
    }
}

/// Seconds left, counted down by the owner's commands as clients predict them.
#[derive(Default)]
struct Countdown(Cell<f32>);

impl Countdown {
    /// How far past zero it runs.
    const FLOOR: f32 = -1.0;

    fn start(&self, seconds: f32) {
        self.0.set(seconds);
    }

    fn pass(&self, seconds: f32) {
        self.0.update(|left| (left - seconds).max(Self::FLOOR));
    }

    /// Rounding often makes this one command late, as in the real game.
    fn is_over(&self) -> bool {
        self.0.get() <= 0.0
    }

    /// Triggers are forgiven the last millisecond.
    fn is_nearly_over(&self) -> bool {
        self.0.get() < 0.001
    }

    fn overrun(&self) -> f32 {
        -self.0.get()
    }
}

pub struct WeaponBehaviour {
    pub spec: &'static Spec,
    action: Box<dyn Action>,
    /// Rounds in the clip, if it has one.
    clip: Cell<i32>,
    /// Whether it still comes with the ammunition of a new one.
    is_new: Cell<bool>,
    primary: Countdown,
    secondary: Countdown,
    /// Until the action's next step: a shell going in, a spin-up ending, an arm drawn back.
    motion: Countdown,
    is_reloading: Cell<bool>,
    /// The primary trigger has been down since the last shot.
    in_burst: Cell<bool>,
    /// An empty weapon clicks once for each pull.
    may_click: Cell<bool>,
    /// Whether it was in hand and what its clip held, when the owner was last told.
    told: Cell<Option<(bool, i32)>>,
}

impl WeaponBehaviour {
    pub fn is_new(&self) -> bool {
        self.is_new.get()
    }

    fn new(spec: &'static Spec, action: impl Action + 'static) -> Self {
        Self {
            spec,
            action: Box::new(action),
            clip: Cell::new(0),
            is_new: Cell::new(true),
            primary: Countdown::default(),
            secondary: Countdown::default(),
            motion: Countdown::default(),
            is_reloading: Cell::new(false),
            in_burst: Cell::new(false),
            may_click: Cell::new(false),
            told: Cell::new(None),
        }
    }
}

export_classes! {
    weapon_crowbar => WeaponBehaviour::new(&catalogue::CROWBAR, crowbar::Crowbar::default()),
    weapon_9mmhandgun => WeaponBehaviour::new(&catalogue::PISTOL, guns::Pistol),
    weapon_glock => WeaponBehaviour::new(&catalogue::PISTOL, guns::Pistol),
    weapon_357 => WeaponBehaviour::new(&catalogue::REVOLVER, guns::Revolver),
    weapon_python => WeaponBehaviour::new(&catalogue::REVOLVER, guns::Revolver),
    weapon_9mmAR => WeaponBehaviour::new(&catalogue::RIFLE, guns::Rifle),
    weapon_mp5 => WeaponBehaviour::new(&catalogue::RIFLE, guns::Rifle),
    weapon_crossbow => WeaponBehaviour::new(&catalogue::CROSSBOW, crossbow::Crossbow),
    weapon_shotgun => WeaponBehaviour::new(&catalogue::SHOTGUN, shotgun::Shotgun::default()),
    weapon_rpg => WeaponBehaviour::new(&catalogue::LAUNCHER, launcher::Launcher::default()),
    weapon_gauss => WeaponBehaviour::new(&catalogue::GAUSS, gauss::Gauss::default()),
    weapon_egon => WeaponBehaviour::new(&catalogue::EGON, egon::Egon::default()),
    weapon_hornetgun => WeaponBehaviour::new(&catalogue::HORNET_GUN, hornet_gun::HornetGun::default()),
    weapon_handgrenade => WeaponBehaviour::new(&catalogue::GRENADES, throwables::Grenades::default()),
    weapon_tripmine => WeaponBehaviour::new(&catalogue::MINES, throwables::Tripmines),
    weapon_satchel => WeaponBehaviour::new(&catalogue::SATCHELS, throwables::Satchels::default()),
    weapon_snark => WeaponBehaviour::new(&catalogue::SNARKS, throwables::Snarks),
}
