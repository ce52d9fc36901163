//! The crossbow: explosive bolts, or an instant hit through the scope.

use super::events::WeaponEvent;
use super::{Action, Grip};
use crate::border::sound::Playback;
use crate::prelude::*;
use crate::{damage, projectiles};

const RELOAD: &str = "weapons/xbow_reload1.wav";
pub const SOUNDS: &[&str] = &[RELOAD];

pub struct Crossbow;

impl Action for Crossbow {
    fn primary(&self, grip: &Grip) {
        if !grip.spend(1) {
            return grip.click();
        }
        let (shooter, aim) = (grip.holder(), grip.player.aim());
        let from = shooter.eyes() - aim.up * 2.0;
        let details = Playback {
            ints: [grip.clip.get(), 0],
            ..Playback::default()
        };
        if shooter.fov() == 0.0 {
            WeaponEvent::Bolt.play(shooter, details);
            let speed = if grip.is_submerged() { 1000.0 } else { 2000.0 };
            projectiles::loose_bolt(from, aim.forward * speed, shooter);
            grip.pace_both(0.75);
        } else {
            WeaponEvent::ZoomedBolt.play(shooter, details);
            let damage = Damage::by(grip.weapon.ent, 120.0, kind::BULLET | kind::NEVER_GIB);
            damage::strike(
                &grip.player.trace_along(from, aim.forward * 8192.0),
                damage.on_behalf_of(Some(shooter)),
            );
            grip.pace(0.75);
        }
    }

    fn secondary(&self, grip: &Grip) {
        grip.toggle_zoom(20.0, 1.0);
    }

    fn reload(&self, grip: &Grip) {
        if grip.start_reload() {
            EmittedSound::new(RELOAD)
                .pitch(random_int(93, 108))
                .play(grip.holder(), CHAN_ITEM);
        }
    }
}
