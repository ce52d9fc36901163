//! What was seen during some stretch of play. It holds places and counts, and never who.
//!
//! Places are those of the feet, in the map's coordinates, so they outlast a mesh. These types are
//! the stored format: a change to them needs a new version of it.

use std::collections::BTreeMap;

use arrayvec::ArrayString;
use glam::Vec3;
use racc_base::limits::at_most;
use serde::{Deserialize, Serialize};

use crate::Atlas;

/// The class of a pickup, or the name of a weapon as obituaries give it.
pub type Name = ArrayString<32>;

/// Cut to fit, and with nothing but letters, digits and `_`.
pub fn name(text: &str) -> Name {
    let mut name = Name::new();
    for letter in text.chars().take(name.capacity()) {
        name.push(if letter.is_ascii_alphanumeric() {
            letter
        } else {
            '_'
        });
    }
    name
}

/// A place, to the nearest unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Point(pub [i16; 3]);

impl Point {
    pub fn of(at: Vec3) -> Point {
        Point(at.round().to_array().map(|axis| axis as i16))
    }

    pub fn at(self) -> Vec3 {
        self.0.map(f32::from).into()
    }
}

/// A cube of the map, whose centre is at a multiple of [`Cell::SIZE`] along each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell(pub [i16; 3]);

impl Cell {
    pub const SIZE: f32 = 32.0;

    pub fn of(at: Vec3) -> Cell {
        Cell(Point::of(at / Cell::SIZE).0)
    }

    pub fn centre(self) -> Vec3 {
        Point(self.0).at() * Cell::SIZE
    }
}

/// What became of those who stood, climbed or swam in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Traffic {
    /// The time that they spent there, in tenths of a second.
    pub tenths: u32,
    /// Seconds that players spent there trying to move, and getting nowhere.
    pub stuck: u32,
    /// Of one look a second: whether he was still alive [`PlayRecord::SOON`] seconds later.
    pub survival: Outcomes,
}

impl Traffic {
    pub fn add(&mut self, more: Traffic) {
        add(&mut self.tenths, more.tenths);
        add(&mut self.stuck, more.stuck);
        self.survival.add(more.survival);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Outcomes {
    pub good: u32,
    pub bad: u32,
}

impl Outcomes {
    pub fn of(is_good: bool) -> Outcomes {
        Outcomes {
            good: is_good.into(),
            bad: (!is_good).into(),
        }
    }

    pub fn add(&mut self, more: Outcomes) {
        add(&mut self.good, more.good);
        add(&mut self.bad, more.bad);
    }

    /// The chance that the next is good. With no evidence it is a half.
    pub fn chance(self) -> f32 {
        (self.good as f32 + 1.0) / (self.good as f32 + self.bad as f32 + 2.0)
    }
}

/// The lives that began at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lives {
    /// Whether each lasted [`PlayRecord::SOON`] seconds.
    pub survival: Outcomes,
    /// Those that were seen to end in death, and their seconds in all.
    pub ended: u32,
    pub seconds: u32,
}

impl Lives {
    pub fn add(&mut self, more: Lives) {
        self.survival.add(more.survival);
        add(&mut self.ended, more.ended);
        add(&mut self.seconds, more.seconds);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kill {
    pub victim: Point,
    /// Where the killer stood; for a projectile, where he stood to fire it.
    pub killer: Option<Point>,
    pub cause: DeathCause,
    pub weapon: Name,
    pub gibbed: bool,
    /// The victim was a monster, and not a player.
    pub of_monster: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DeathCause {
    Enemy,
    Teammate,
    Monster,
    /// The victim's own weapon.
    Suicide,
    /// The map, or something that could not be told.
    World,
}

impl Kill {
    /// The killer's place and the victim's, if one meant to kill the other.
    pub fn line_of_fire(&self) -> Option<(Vec3, Vec3)> {
        let killer = self
            .killer
            .filter(|_| matches!(self.cause, DeathCause::Enemy | DeathCause::Monster))?;
        Some((killer.at(), self.victim.at()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayRecord {
    /// Of game time with a player or a monster about.
    pub seconds: u32,
    pub ground: BTreeMap<Cell, Traffic>,
    /// Jumps and falls, by where they began and ended. A bad one ended in harm from the landing.
    pub moves: BTreeMap<(Cell, Cell), Outcomes>,
    /// The oldest first.
    #[serde(deserialize_with = "at_most::<{ Atlas::MOST_ENTRIES }, _, _>")]
    pub kills: Vec<Kill>,
    pub spawns: BTreeMap<Point, Lives>,
    /// How often a pickup was taken, by where it lay and its class.
    pub pickups: BTreeMap<(Point, Name), u32>,
}

impl PlayRecord {
    /// A death within this many seconds is held against the place.
    pub const SOON: f64 = 10.0;

    /// The measure of its size.
    pub fn entries(&self) -> usize {
        self.ground.len()
            + self.moves.len()
            + self.kills.len()
            + self.spawns.len()
            + self.pickups.len()
    }

    pub fn add(&mut self, more: &PlayRecord) {
        add(&mut self.seconds, more.seconds);
        self.kills.extend(&more.kills);
        for (&cell, &more) in &more.ground {
            self.ground.entry(cell).or_default().add(more);
        }
        for (&ends, &more) in &more.moves {
            self.moves.entry(ends).or_default().add(more);
        }
        for (&point, &more) in &more.spawns {
            self.spawns.entry(point).or_default().add(more);
        }
        for (&pickup, &more) in &more.pickups {
            add(self.pickups.entry(pickup).or_default(), more);
        }
    }
}

/// A file may hold any number.
fn add(count: &mut u32, more: u32) {
    *count = count.saturating_add(more);
}
