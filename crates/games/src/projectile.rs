//! The kinds of things that fly.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Projectile {
    Rocket,
    Grenade,
    Satchel,
    Bolt,
    Hornet,
    Snark,
    /// A snark that explodes.
    Penguin,
}

impl Projectile {
    pub fn of(classname: &str) -> Option<Projectile> {
        Some(match classname {
            "rpg_rocket" | "displacer_ball" | "spore" => Projectile::Rocket,
            "grenade" => Projectile::Grenade,
            "monster_satchel" => Projectile::Satchel,
            "bolt" | "crossbow_bolt" | "shock_beam" => Projectile::Bolt,
            "hornet" => Projectile::Hornet,
            "monster_snark" => Projectile::Snark,
            "monster_penguin" => Projectile::Penguin,
            _ => return None,
        })
    }

    /// Its length, and how near to a player's centre it has to come to do much harm.
    pub fn measures(self) -> (f32, f32) {
        match self {
            Projectile::Rocket => (24.0, 96.0),
            Projectile::Grenade => (8.0, 160.0),
            Projectile::Satchel => (12.0, 160.0),
            Projectile::Bolt => (16.0, 48.0),
            Projectile::Hornet => (8.0, 48.0),
            Projectile::Snark => (10.0, 48.0),
            Projectile::Penguin => (16.0, 160.0),
        }
    }
}
