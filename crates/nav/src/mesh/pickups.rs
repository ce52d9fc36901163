//! The places that matter on a map, and whether a player can get to them.

use glam::Vec3;
use racc_games::ItemKind;
use serde::{Deserialize, Serialize};

use super::{Mesh, Mover, Spot, Switch, Travel};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pickup {
    pub class: String,
    pub item_kind: ItemKind,
    /// Where it comes to rest.
    pub at: Vec3,
    pub access: Access,
    /// The least health lost to harmful ground on the way to it, and on the way back.
    pub damage: f32,
    pub return_damage: f32,
}

impl Pickup {
    /// How far along an axis a weapon is taken from, and anything else, with a little to spare.
    pub const REACHES: [f32; 2] = [39.0, 31.0];

    /// How far short of it a player who comes from any side has touched it.
    pub const TOUCHED_FROM: f32 = 28.0;

    pub fn reach(&self) -> f32 {
        Pickup::REACHES[usize::from(!matches!(self.item_kind, ItemKind::Weapon(_)))]
    }
}

/// A switch that gives equipment to whoever works it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Dispenser {
    /// The kinds of travel that the equipment allows.
    pub equipment: Travel,
    pub switch: Switch,
    pub stance: Spot,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spawn {
    pub origin: Vec3,
    /// Where a player who appears here finds his feet.
    pub spot: Option<Spot>,
    /// What keeps him from the main part of the map.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Access {
    /// From a spawn point, with the equipment for these kinds of travel.
    Open {
        equipment: Travel,
    },
    Barred(Obstacle),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    InSolid,
    /// For a spawn point: a player appears this far into the floor.
    Sunk {
        depth: u8,
    },
    /// It is over a pit, or a place that kills.
    NoFooting,
    /// Harmful ground kills a player before he gets there.
    Harm,
    /// The way needs the brush entity with this model to move.
    Mover {
        model: u16,
    },
    /// The nearest ground that can be reached is this far away, and this far below.
    Gap {
        across: f32,
        below: f32,
    },
    /// For a spawn point: nothing leads from it to where the others are.
    NoWayOut,
    /// A wind, a current or a belt carries a player off the way.
    Drift,
}

impl Obstacle {
    /// In words, for the mapper.
    pub fn reason(self, mesh: &Mesh) -> String {
        match self {
            Obstacle::InSolid => "it is inside a wall or outside the map".into(),
            Obstacle::Sunk { depth } => {
                format!("it is sunk in the floor, and has to be {depth} higher for a player to fit")
            }
            Obstacle::NoFooting => "there is no safe place to stand within reach of it".into(),
            Obstacle::Harm => "the way to it costs more health than a player has".into(),
            Obstacle::Drift => "the way to it is against a drift that is too strong".into(),
            Obstacle::Mover { model } => {
                let mover = mesh.movers.iter().find(|it| it.model == model);
                format!(
                    "the way needs {}",
                    mover.map_or_else(String::new, Mover::lack)
                )
            }
            Obstacle::Gap { across, below } => {
                let side = if below < 0.0 { "above" } else { "below" };
                let height = below.abs();
                format!(
                    "no move leads to it; the nearest reachable ground is {across:.0} units away and {height:.0} {side}"
                )
            }
            Obstacle::NoWayOut => "no move leads from it to the main part of the map".into(),
        }
    }
}
