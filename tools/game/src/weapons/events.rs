//! The events through which clients learn of shots. Gunfire never goes through `EmitSound`.

use crate::border::Global;
use crate::border::sound::Playback;
use crate::prelude::*;

macro_rules! events {
    ($($event:ident $file:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum WeaponEvent {
            $($event,)*
        }

        const FILES: &[&str] = &[$(concat!("events/", $file, ".sc"),)*];
    };
}

// In the real game's order, which gives them its indices.
events! {
    ShotgunSingle "shotgun1",
    ShotgunDouble "shotgun2",
    Crowbar "crowbar",
    PistolAimed "glock1",
    PistolRapid "glock2",
    Rifle "mp5",
    RifleGrenade "mp52",
    Revolver "python",
    Gauss "gauss",
    GaussSpin "gaussspin",
    Rocket "rpg",
    Bolt "crossbow1",
    ZoomedBolt "crossbow2",
    EgonFire "egon_fire",
    EgonStop "egon_stop",
    Mine "tripfire",
    Snark "snarkfire",
    Hornet "firehornet",
}

static INDICES: Global<[Cell<u16>; FILES.len()]> =
    Global::new([const { Cell::new(0) }; FILES.len()]);

pub fn precache() {
    for (index, file) in INDICES.iter().zip(FILES) {
        index.set(engine::precache_event(file));
    }
}

impl WeaponEvent {
    /// With no place of its own, and not to the shooter, whose client has predicted it.
    pub fn play(self, shooter: Ent, details: Playback) {
        self.play_as_given(
            shooter,
            Playback {
                flags: FEV_NOTHOST,
                ..details
            },
        );
    }

    pub fn play_plain(self, shooter: Ent) {
        self.play(shooter, Playback::default());
    }

    /// With the shooter's place and angles, and the flags of `details`.
    pub fn play_placed(self, shooter: Ent, details: Playback) {
        self.play_as_given(
            shooter,
            Playback {
                origin: shooter.origin(),
                angles: shooter.angles(),
                ..details
            },
        );
    }

    fn play_as_given(self, shooter: Ent, details: Playback) {
        details.send(shooter, INDICES[self as usize].get());
    }
}
