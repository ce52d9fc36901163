//! Cuts a map into bands of height, so that in each band little floor hides other floor.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec2, Vec3};
use racc_base::geometry::Bounds;
use racc_nav::mesh::{Area, Traits};

const MOST_STOREYS: usize = 8;
/// A cut earns its plan by bringing this share of all the floor into view.
const LEAST_GAIN: f32 = 0.015;
/// Floors are sampled at this many places along the longer side of the map.
const SAMPLES: f32 = 200.0;
/// A ducked player's height. Floors that are closer than this are one storey.
const HEADROOM: f32 = 36.0;

/// The points of a grid that lie on the areas, each with its column and row, and its area.
pub fn samples<'a>(
    areas: &[&'a Area],
    spacing: f32,
) -> impl Iterator<Item = ([i32; 2], Vec3, &'a Area)> {
    let floors = areas.iter().filter(|area| !area.is(Traits::LADDER));
    floors.flat_map(move |&area| {
        let bounds = area.bounds();
        let first = (bounds.min / spacing)
            .to_array()
            .map(|part| part.ceil() as i32);
        let last = (bounds.max / spacing)
            .to_array()
            .map(|part| part.floor() as i32);
        let cells =
            (first[0]..=last[0]).flat_map(move |x| (first[1]..=last[1]).map(move |y| [x, y]));
        cells.filter_map(move |cell| {
            let point = Vec2::from(cell.map(|part| part as f32)) * spacing;
            let nearest = area.nearest(point);
            (nearest.truncate() == point).then_some((cell, nearest, area))
        })
    })
}

/// The heights of the floors at each sampled place, from the lowest.
fn columns(areas: &[&Area], frame: Bounds) -> Vec<Vec<f32>> {
    let spacing = frame.size().truncate().max_element() / SAMPLES;
    let mut columns: BTreeMap<[i32; 2], Vec<f32>> = BTreeMap::new();
    for (cell, _, area) in samples(areas, spacing) {
        columns.entry(cell).or_default().push(area.centre.z);
    }
    let mut columns: Vec<_> = columns.into_values().collect();
    for column in &mut columns {
        column.sort_by(f32::total_cmp);
    }
    columns
}

/// The height that parts the most pairs of floors, and how many it parts.
fn best_cut(pairs: &[[f32; 2]]) -> Option<(usize, f32)> {
    let sorted = |end: usize| {
        let mut heights: Vec<f32> = pairs.iter().map(|pair| pair[end]).collect();
        heights.sort_by(f32::total_cmp);
        heights
    };
    let (lows, highs) = (sorted(0), sorted(1));
    let under = |heights: &[f32], cut: f32| heights.partition_point(|&height| height < cut);
    // Just under a floor, since what lies on it may be a little sunk.
    let cuts = highs.iter().map(|high| high.round() - 8.0);
    cuts.map(|cut| (under(&lows, cut) - under(&highs, cut), cut))
        .max_by_key(|&(parted, _)| parted)
}

/// Bands that cover every height, from the lowest.
pub fn storeys(areas: &[&Area], frame: Bounds) -> Vec<Range<f32>> {
    let columns = columns(areas, frame);
    let floor: usize = columns.iter().map(Vec::len).sum();
    let mut hidden: Vec<[f32; 2]> = columns
        .iter()
        .flat_map(|column| column.array_windows().copied())
        .filter(|[low, high]| high - low >= HEADROOM)
        .collect();
    let mut cuts = vec![f32::NEG_INFINITY, f32::INFINITY];
    while cuts.len() <= MOST_STOREYS
        && let Some((parted, cut)) = best_cut(&hidden)
        && parted as f32 >= LEAST_GAIN * floor as f32
    {
        hidden.retain(|&[low, high]| !(low < cut && cut <= high));
        cuts.push(cut);
    }
    cuts.sort_by(f32::total_cmp);
    cuts.array_windows().map(|&[low, high]| low..high).collect()
}
