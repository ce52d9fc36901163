//! What the hooks overheard since the last frame. Events own no memory, so hooks never allocate.

use arrayvec::ArrayString;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{FlagState, Slot};

/// A name from the game, cut to fit.
pub type Text = ArrayString<48>;

/// A line of chat, cut to fit.
pub type Speech = ArrayString<128>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// A message for one of our bots alone.
    Hud(Slot, Hud),
    /// The obituary that every player reads. No killer means the world.
    Death {
        killer: Option<Slot>,
        victim: Slot,
    },
    /// `GameMode`.
    Teamplay(bool),
    /// `TeamInfo`.
    Team {
        player: Slot,
        name: Text,
    },
    /// What a player has typed. A line that is `team_only` is for his teammates' eyes alone.
    Chat {
        by: Slot,
        team_only: bool,
        text: Speech,
    },
    /// `TeamScore`, which a mode sends where frags are not what counts.
    TeamScore {
        name: Text,
        score: i32,
    },
    /// `CTFFlag`: who has each flag.
    FlagCarriers([Option<Slot>; 2]),
    /// `Countdown`, every few seconds until a round or a match begins, and false as it does.
    Countdown(bool),
    Intermission,
    /// `TE_BLOODSPRITE`, with the damage that the size of the spray suggests.
    Blood {
        at: Vec3,
        damage: u8,
    },
    Sound(Sound),
}

impl Event {
    pub fn tells_of_teams(&self) -> bool {
        matches!(self, Event::Teamplay(_) | Event::Team { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hud {
    /// `ResetHUD`, at each spawn.
    Reset,
    /// `WeaponList`.
    Weapon(WeaponListing),
    /// `CurWeapon`, for ids from 1 to 30. A weapon without a clip has `None`.
    Clip {
        weapon: u8,
        held: bool,
        rounds: Option<u8>,
    },
    /// `AmmoX`, for ammunition indices below 32.
    Reserve { ammo: u8, rounds: u8 },
    /// `CurWeapon` with no weapon: at a death, or when all are taken away.
    Disarmed,
    /// `Damage`, when some health was lost. `from` is the centre of what did it.
    Damage { health: u8, from: Vec3 },
    /// `CTF`. `None` in any other mode.
    Flags(Option<[FlagState; 2]>),
    /// `SetFOV`, in degrees; 0 is the default.
    FieldOfView(u8),
    /// `ScreenFade`, with times in seconds.
    Fade {
        duration: f32,
        hold: f32,
        flags: u16,
        alpha: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeaponListing {
    pub class: Text,
    /// From 1 to 30.
    pub id: u8,
    /// The index (below 32) and the most that can be carried of each fire mode's ammunition.
    pub ammo: [Option<(u8, u8)>; 2],
    /// It is taken away like ammunition even under `mp_weaponstay`, as grenades and mines are.
    pub never_stays: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    pub origin: SoundOrigin,
    /// The sample or the event's file. It is empty for an explosion, and for an event that was
    /// precached before the library was loaded.
    pub name: Text,
    pub at: Vec3,
    /// The player who made it, so that a bot can tell its own noise.
    pub by: Option<Slot>,
    pub volume: f32,
    pub attenuation: f32,
    /// It ends a sound that was playing.
    pub stops: bool,
}

/// The routes by which a sound reaches a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SoundOrigin {
    /// `EmitSound`.
    Entity,
    /// `EmitAmbientSound`: an entity's too, but at a fixed place.
    Ambient,
    /// `PlaybackEvent`: gunfire. Clients play it at about volume 1 and attenuation 0.8.
    Weapon,
    /// `PM_PlaySound`: footsteps, jumps and landings.
    Movement,
    /// `TE_EXPLOSION`, which clients play at volume 1 and attenuation 0.3.
    Explosion,
}
