//! Boils many weighted places down to what a page can hold: a grid of heat, or a few hotspots.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_atlas::Cell;
use serde::Serialize;

use super::causes::Cause;
use super::floors::{Floors, Pin};

/// A grid with more squares in use than this is made coarser.
const MOST_SQUARES: usize = 40_000;
/// And so is one that would be wider than this.
const MOST_COLUMNS: f32 = 600.0;

#[derive(Serialize)]
pub struct Heat {
    /// The side of a square, whose centre is at a multiple of it.
    pub side: f32,
    /// Each has its column, its row, its floor and its weight.
    pub squares: Vec<(i32, i32, usize, f32)>,
}

#[derive(Serialize)]
pub struct Hotspot {
    at: Pin,
    weight: f32,
    #[serde(flatten)]
    cause: Cause,
}

/// Gives each its cause, by its place.
pub fn explained(mut spots: Vec<Hotspot>, mut explain: impl FnMut(Vec3) -> Cause) -> Vec<Hotspot> {
    for Hotspot {
        at: Pin(x, y, z, _),
        cause,
        ..
    } in &mut spots
    {
        *cause = explain(Vec3::new(*x as f32, *y as f32, *z as f32));
    }
    spots
}

impl Heat {
    pub fn of(places: impl Iterator<Item = (Vec3, f32)>, floors: &Floors) -> Heat {
        let cells = by_cell(places).into_values();
        let pins: Vec<_> = cells.map(|(at, weight)| (floors.pin(at), weight)).collect();
        let mut side = Cell::SIZE;
        loop {
            let mut squares = BTreeMap::<_, f32>::new();
            for &(Pin(x, y, _, floor), weight) in &pins {
                let [column, row] = [x, y].map(|axis| (axis as f32 / side).round() as i32);
                *squares.entry((floor, column, row)).or_default() += weight;
            }
            let columns = floors.frame.size().truncate().max_element() / side;
            if squares.len() <= MOST_SQUARES && columns <= MOST_COLUMNS {
                let flat = |((floor, column, row), weight)| (column, row, floor, tidy(weight));
                let squares = squares.into_iter().map(flat).collect();
                return Heat { side, squares };
            }
            side *= 2.0;
        }
    }
}

fn tidy(weight: f32) -> f32 {
    (weight * 10.0).round() / 10.0
}

/// The first place in each cell stands for all of them.
fn by_cell(places: impl Iterator<Item = (Vec3, f32)>) -> BTreeMap<Cell, (Vec3, f32)> {
    let mut cells = BTreeMap::new();
    for (at, weight) in places.filter(|place| place.1 > 0.0) {
        cells.entry(Cell::of(at)).or_insert((at, 0.0)).1 += weight;
    }
    cells
}

/// The heaviest places, each with the weight of all that is within `radius` of it.
pub fn hotspots(
    places: impl Iterator<Item = (Vec3, f32)>,
    radius: f32,
    most: usize,
    floors: &Floors,
) -> Vec<Hotspot> {
    /// The heaviest cell is not always in the heaviest neighbourhood, so many more are tried.
    const CANDIDATES: usize = 400;
    let mut cells: Vec<_> = by_cell(places).into_values().collect();
    cells.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut spots: Vec<(Vec3, f32)> = Vec::new();
    for (at, weight) in cells {
        let has_room = spots.len() < CANDIDATES;
        match spots.iter_mut().find(|spot| spot.0.distance(at) < radius) {
            Some(spot) => spot.1 += weight,
            None if has_room => spots.push((at, weight)),
            None => {}
        }
    }
    spots.sort_by(|a, b| b.1.total_cmp(&a.1));
    let show = |(at, weight)| Hotspot {
        at: floors.pin(at),
        weight: tidy(weight),
        cause: Cause::default(),
    };
    spots.into_iter().take(most).map(show).collect()
}
