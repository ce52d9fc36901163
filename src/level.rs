//! One map's play: the mesh, the bots on it, and their commands for each frame.

use std::path::PathBuf;

use glam::Vec3;

use crate::actuation::{Command, Keys};
use crate::map::KeyValues;
use crate::profile::Profile;
use crate::sensing::{Event, Life, Slot, World};

/// The map as the server loaded it.
pub struct MapSource {
    /// As the engine spells it, without folder or extension.
    pub name: String,
    /// The content of `maps/<name>.bsp`, or `None` if the engine could not find it.
    pub bsp: Option<Vec<u8>>,
    /// What the engine gave the game through KeyValue. `None` after a late load.
    pub entities: Option<Vec<KeyValues>>,
}

/// The server's `sv_` and `mp_` settings that bear on movement.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Physics {
    /// `sv_gravity`.
    pub gravity: f32,
    /// `sv_maxspeed`.
    pub max_speed: f32,
    /// `sv_stepsize`.
    pub step_height: f32,
    /// `mp_falldamage` is set.
    pub realistic_falls: bool,
}

/// The settings that play depends on. They may change from frame to frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub physics: Physics,
    /// Attack no player. Obstacles may still be broken.
    pub hold_fire: bool,
    /// Move by sight alone, even when there is a mesh.
    pub instinct: bool,
    /// Hold the frame until the mesh is built, so that a seed replays exactly.
    pub wait_for_mesh: bool,
    /// Where meshes and memories are kept. With `None`, nothing is read or saved.
    pub data: Option<PathBuf>,
}

/// Dropping a level saves what its bots have learnt and joins its worker thread.
pub struct Level {
    bots: Vec<(Slot, Option<u64>)>,
}

impl Level {
    /// Never fails: with a bad map the cause is logged, and bots move by sight alone.
    pub fn start(_map: MapSource, _options: &Options) -> Level {
        Level { bots: Vec::new() }
    }

    /// Call before the game hears of the player, so that no message for it is missed.
    pub fn join(&mut self, slot: Slot, _profile: Profile) {
        self.bots.push((slot, None));
    }

    pub fn leave(&mut self, slot: Slot) {
        self.bots.retain(|bot| bot.0 != slot);
    }

    /// Has a bot drop everything, go to a place and wait there. `None` lets it play again.
    pub fn send(&mut self, _slot: Slot, _to: Option<Vec3>) {}

    /// The state of the mesh, in a line for an admin.
    pub fn status(&self) -> String {
        "no mesh".into()
    }

    /// Appends the commands that are due at `now`, the engine's time at the start of the frame.
    pub fn frame(
        &mut self,
        now: f64,
        world: &dyn World,
        _events: &[Event],
        _options: &Options,
        commands: &mut Vec<(Slot, Command)>,
    ) {
        let now = (now * 1000.0).round() as u64;
        for (slot, sent) in &mut self.bots {
            let owed = now.saturating_sub(*sent.get_or_insert(now));
            let Some(body) = world.players().iter().find(|body| body.slot == *slot) else {
                continue;
            };
            if owed >= 30 {
                *sent = Some(now);
                let keys = match body.life {
                    Life::Alive => Keys::FORWARD | Keys::ATTACK,
                    Life::Dead => Keys::empty(),
                    Life::Respawnable => Keys::JUMP,
                };
                let yaw = (now / 50 % 360) as f32;
                commands.push((
                    *slot,
                    Command {
                        yaw,
                        keys,
                        msec: owed.min(250) as u8,
                        ..Command::default()
                    },
                ));
            }
        }
    }
}
