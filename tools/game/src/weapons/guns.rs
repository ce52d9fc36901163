//! The pistol, the revolver and the assault rifle.

use super::bullets::Volley;
use super::events::WeaponEvent;
use super::{Action, Ammo, Grip};
use crate::projectiles;

/// The pause after a pull that fires nothing.
pub const MISFIRE_SECONDS: f32 = 0.15;

pub struct Pistol;

impl Pistol {
    fn shoot(grip: &Grip, spread: f32, seconds: f32, event: WeaponEvent) {
        if grip.spend(1) {
            Volley::bullet(12.0, spread, event).fire(grip);
            grip.pace_both(seconds);
        } else {
            grip.misfire(0.2);
        }
    }
}

impl Action for Pistol {
    fn primary(&self, grip: &Grip) {
        Self::shoot(grip, 0.01, 0.3, WeaponEvent::PistolAimed);
    }

    fn secondary(&self, grip: &Grip) {
        Self::shoot(grip, 0.1, 0.2, WeaponEvent::PistolRapid);
    }
}

/// Fires a gun that does not work under water.
fn shoot_if_dry(grip: &Grip, bullet: &Volley, seconds: f32) {
    if !grip.is_submerged() && grip.spend(1) {
        bullet.fire(grip);
        grip.pace(seconds);
    } else {
        grip.misfire(MISFIRE_SECONDS);
    }
}

pub struct Revolver;

impl Action for Revolver {
    fn primary(&self, grip: &Grip) {
        shoot_if_dry(
            grip,
            &Volley::bullet(50.0, 0.00873, WeaponEvent::Revolver),
            0.75,
        );
    }

    fn secondary(&self, grip: &Grip) {
        grip.toggle_zoom(40.0, 0.5);
    }
}

pub struct Rifle;

impl Action for Rifle {
    fn primary(&self, grip: &Grip) {
        shoot_if_dry(
            grip,
            &Volley::bullet(12.0, 0.05234, WeaponEvent::Rifle),
            0.1,
        );
    }

    fn secondary(&self, grip: &Grip) {
        let grenades = grip.player.inventory.ammo(Ammo::RifleGrenades);
        if grip.is_submerged() || grenades.get() == 0 {
            return grip.click();
        }
        grenades.update(|left| left - 1);
        let (shooter, ahead) = (grip.holder(), grip.player.aim().forward);
        projectiles::lob_contact_grenade(shooter.eyes() + ahead * 16.0, ahead * 800.0, shooter);
        WeaponEvent::RifleGrenade.play_plain(shooter);
        grip.pace_both(1.0);
    }
}
