//! The senses: the only reader of the live world.

mod event;
mod hearing;
mod kit;
mod percept;
mod roster;
mod sight;
mod world;

use glam::Vec3;

pub use event::{Event, Hud, Sound, SoundOrigin, Text, WeaponListing};
pub use kit::{Kit, Owned};
pub use percept::{Attention, FAN_RAYS, Fan, Glimpse, Noise, Percepts, SeenBrush, SeenPlayer};
pub use roster::Roster;
pub use world::{Body, Class, Hit, Life, Slot, Stops, Thing, Trace, World};

use crate::navigation::View;
use crate::navigation::motion::Posture;

/// What a bot knows from its own hands.
#[derive(Clone, Copy)]
pub struct Hands {
    /// Without the recoil.
    pub view: View,
    /// Seconds for which the second button has been down.
    pub charge: f32,
}

/// One bot's senses.
pub struct Senses {
    slot: Slot,
    sight: sight::Sight,
    percepts: Percepts,
    /// What has come in since the last command.
    noise: Option<Noise>,
    hurt_from: Option<Vec3>,
}

impl Senses {
    pub fn new(slot: Slot) -> Senses {
        Senses {
            slot,
            sight: sight::Sight::default(),
            percepts: Percepts::default(),
            noise: None,
            hurt_from: None,
        }
    }

    pub fn notice(&mut self, event: &Event) {
        match event {
            Event::Hud(slot, _) if *slot != self.slot => {}
            Event::Hud(_, Hud::Damage { from, .. }) => self.hurt_from = Some(*from),
            Event::Hud(_, hud) => self.percepts.kit.read(hud),
            Event::Sound(sound) if sound.by != Some(self.slot) => {
                let heard = hearing::hear(sound, self.percepts.body.eyes());
                self.noise = self
                    .noise
                    .into_iter()
                    .chain(heard)
                    .max_by(|a, b| a.loudness.total_cmp(&b.loudness));
            }
            _ => {}
        }
    }

    pub fn sense(
        &mut self,
        world: &dyn World,
        own: &Body,
        Hands { view, charge }: Hands,
        attention: &Attention,
        roster: &Roster,
        now: f64,
    ) -> &Percepts {
        let percepts = &mut self.percepts;
        percepts.body = Posture {
            feet: own.feet(),
            velocity: own.velocity,
            view,
            on_ground: own.on_ground,
            ducked: own.ducked,
            on_ladder: own.on_ladder,
            water_level: own.water_level,
            gravity: own.gravity,
            charge,
        };
        (percepts.health, percepts.armour, percepts.standing_on) =
            (own.health, own.armour, own.standing_on);
        percepts.kit.set_owned(own.weapons);
        (percepts.noise, percepts.hurt_from) = (self.noise.take(), self.hurt_from.take());
        let others = world
            .players()
            .iter()
            .filter(|other| other.slot != own.slot && other.life == Life::Alive && other.visible);
        percepts.touching = others
            .filter(|other| other.touches(own))
            .map(Body::feet)
            .next();
        self.sight.look(
            &sight::Eyes {
                world,
                own,
                view,
                roster,
            },
            attention,
            now,
            percepts,
        );
        percepts
    }
}
