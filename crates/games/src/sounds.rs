//! What is known of a sound from its name alone: its kind, its file, an estimate of that file, and
//! for a shot the kick that the shooter's client adds.

use racc_base::digest;
use serde::{Deserialize, Serialize};

use crate::{Sound, SoundOrigin, WavSample};

/// What the sound of a pickup tells of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PickupSound {
    /// A weapon, a battery or a pack.
    Gear,
    Ammunition,
    Health,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoiseKind {
    /// Steps, jumps and landings.
    Step,
    Gunfire,
    Explosion,
    /// A bullet or a blow striking something.
    Impact,
    Pickup(PickupSound),
    /// A pickup coming back, which sounds like a suit charger being started.
    Respawn,
    /// Pain, breath, a reload: whatever else a player's body gives off.
    Person,
    /// Doors, lifts and buttons.
    Machine,
    Ambience,
}

const GAUSS_HUM: &str = "ambience/pulsemachine.wav";

/// What tells one sound from another by ear. Bots store it, so it must stay the same in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundSignature(pub u32);

impl SoundSignature {
    pub fn of(file: &str) -> SoundSignature {
        SoundSignature(digest(0, file.as_bytes()) as u32)
    }
}

impl NoiseKind {
    /// Whether a player must be where it comes from.
    pub fn is_made_by_player(self) -> bool {
        matches!(
            self,
            NoiseKind::Step | NoiseKind::Gunfire | NoiseKind::Pickup(_) | NoiseKind::Person
        )
    }

    /// Stands in for a file that the server lacks. The figures are typical of Half-Life's own.
    pub fn estimate(self) -> WavSample {
        let (seconds, loudness) = match self {
            NoiseKind::Step => (0.3, 0.1),
            NoiseKind::Gunfire => (0.8, 0.35),
            NoiseKind::Explosion => (1.3, 0.5),
            NoiseKind::Impact => (0.15, 0.3),
            NoiseKind::Pickup(_) | NoiseKind::Respawn | NoiseKind::Person => (0.5, 0.1),
            NoiseKind::Machine => (1.5, 0.1),
            NoiseKind::Ambience => (2.0, 0.15),
        };
        WavSample {
            seconds,
            loudness,
            loops: false,
        }
    }
}

/// A weapon's event without `events/` and `.sc`, the file that clients play for it, and the least
/// and the most by which they pitch the shooter's picture, in degrees downwards.
type Shot = (&'static str, &'static str, [f32; 2]);

const STEADY: [f32; 2] = [0.0; 2];
/// The file of a sound that is made only to cut another off.
const SILENCE: &str = "common/null.wav";
const SHOTS: [Shot; 27] = [
    ("glock1", "weapons/pl_gun3.wav", [-2.0; 2]),
    ("glock2", "weapons/pl_gun3.wav", [-2.0; 2]),
    ("mp5", "weapons/hks1.wav", [-2.0, 2.0]),
    ("mp52", "weapons/glauncher.wav", [-10.0; 2]),
    ("shotgun1", "weapons/sbarrel1.wav", [-5.0; 2]),
    ("shotgun2", "weapons/dbarrel1.wav", [-10.0; 2]),
    ("python", "weapons/357_shot1.wav", [-10.0; 2]),
    ("gauss", "weapons/gauss2.wav", [-2.0; 2]),
    ("gaussspin", GAUSS_HUM, STEADY),
    ("crossbow1", "weapons/xbow_fire1.wav", [-2.0; 2]),
    ("crossbow2", "weapons/xbow_fire1.wav", STEADY),
    ("rpg", "weapons/rocketfire1.wav", [-5.0; 2]),
    ("egon_fire", "weapons/egon_run3.wav", STEADY),
    ("egon_stop", "weapons/egon_off1.wav", STEADY),
    ("firehornet", "agrunt/ag_fire1.wav", [0.0, 2.0]),
    ("crowbar", "weapons/cbar_miss1.wav", STEADY),
    ("tripfire", SILENCE, STEADY),
    ("snarkfire", SILENCE, STEADY),
    // Opposing Force.
    ("eagle", "weapons/desert_eagle_fire.wav", [-4.0; 2]),
    ("m249", "weapons/saw_fire1.wav", [-2.0, 2.0]),
    ("sniper", "weapons/sniper_fire.wav", [-5.0; 2]),
    ("shock", "weapons/shock_fire.wav", [0.0, 2.0]),
    ("spore", "weapons/splauncher_fire.wav", [-5.0; 2]),
    ("displacer", "weapons/displacer_fire.wav", [-2.0; 2]),
    ("knife", "weapons/knife1.wav", STEADY),
    ("pipewrench", "weapons/pwrench_miss1.wav", STEADY),
    ("penguinfire", SILENCE, STEADY),
];

/// These events only change the pitch of a sound that has been heard to begin.
const ENGINES: [&str; 2] = ["train", "vehicle"];

impl Sound {
    fn event(&self) -> &str {
        let event = self.name.strip_prefix("events/").unwrap_or(&self.name);
        event.strip_suffix(".sc").unwrap_or(event)
    }

    fn known_shot(&self) -> Option<&'static Shot> {
        SHOTS.iter().find(|shot| shot.0 == self.event())
    }

    /// Whether an event is a weapon's. One that is not known, such as a mod's, is if a player set it off.
    pub fn is_shot(&self) -> bool {
        self.known_shot().is_some() || self.by.is_some() && !ENGINES.contains(&self.event())
    }

    /// An unknown weapon is taken for a pistol.
    fn shot(&self) -> &'static Shot {
        self.known_shot().unwrap_or(&SHOTS[0])
    }

    /// Under `sound/`. `None` for silence.
    pub fn file(&self) -> Option<&str> {
        let file = match self.origin {
            SoundOrigin::Weapon => self.shot().1,
            SoundOrigin::Explosion => "weapons/explode3.wav",
            // A star asks for the file to be streamed.
            _ => self.name.trim_start_matches('*'),
        };
        (file != SILENCE).then_some(file)
    }

    /// The range of the kick, for a shot that has one.
    pub fn recoil(&self) -> Option<[f32; 2]> {
        (self.origin == SoundOrigin::Weapon)
            .then(|| self.shot().2)
            .filter(|&kick| kick != STEADY)
    }

    pub fn kind(&self) -> NoiseKind {
        let has = |parts: &[&str]| parts.iter().any(|part| self.name.contains(part));
        match self.origin {
            SoundOrigin::Movement => NoiseKind::Step,
            // A gauss gun that hums is not being fired.
            SoundOrigin::Weapon if self.shot().1 == GAUSS_HUM => NoiseKind::Person,
            SoundOrigin::Weapon => NoiseKind::Gunfire,
            SoundOrigin::Explosion => NoiseKind::Explosion,
            _ if has(&["_hit", "/ric", "debris"]) => NoiseKind::Impact,
            _ if has(&["pickup"]) => NoiseKind::Pickup(PickupSound::Gear),
            _ if has(&["9mmclip"]) => NoiseKind::Pickup(PickupSound::Ammunition),
            _ if has(&["smallmedkit"]) => NoiseKind::Pickup(PickupSound::Health),
            _ if has(&["suitchargeok"]) => NoiseKind::Respawn,
            _ if self.by.is_some() => NoiseKind::Person,
            _ if has(&["doors/", "plats/", "buttons/"]) => NoiseKind::Machine,
            _ => NoiseKind::Ambience,
        }
    }
}
