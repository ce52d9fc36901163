//! Convex polygons in the horizontal plane, in double precision.

use std::collections::BTreeMap;

use glam::DVec2;

use super::BuildError;
use super::cancel::Cancel;

/// Points nearer to a cut than this are on it.
const ON_LINE: f64 = 0.002;
/// Corners nearer together than this are one.
const SAME_CORNER: f64 = 0.1;

/// Anticlockwise.
#[derive(Clone, Debug)]
pub struct Polygon(pub Vec<DVec2>);

/// A quantity that varies linearly over the plane: a height, or the distance from a cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linear {
    pub slope: DVec2,
    pub base: f64,
}

impl Linear {
    pub fn at(&self, point: DVec2) -> f64 {
        self.slope.dot(point) + self.base
    }
}

pub enum Cut {
    Front,
    Back,
    /// The quantity is zero all over the polygon.
    Flush,
    /// The part in front, and the part behind.
    Through(Polygon, Polygon),
}

impl Polygon {
    pub fn rectangle(min: DVec2, max: DVec2) -> Polygon {
        Polygon(vec![
            min,
            DVec2::new(max.x, min.y),
            max,
            DVec2::new(min.x, max.y),
        ])
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.0
            .iter()
            .copied()
            .zip(self.0.iter().copied().cycle().skip(1))
    }

    pub fn cut(&self, by: Linear) -> Cut {
        let (mut front, mut back) = (false, false);
        for &corner in &self.0 {
            let value = by.at(corner);
            front |= value > ON_LINE;
            back |= value < -ON_LINE;
        }
        match (front, back) {
            (false, false) => return Cut::Flush,
            (true, false) => return Cut::Front,
            (false, true) => return Cut::Back,
            (true, true) => {}
        }
        let (mut front, mut back) = (
            Vec::with_capacity(self.0.len() + 1),
            Vec::with_capacity(self.0.len() + 1),
        );
        for (a, b) in self.edges() {
            let (here, next) = (by.at(a), by.at(b));
            if here >= -ON_LINE {
                front.push(a);
            }
            if here <= ON_LINE {
                back.push(a);
            }
            if here.min(next) < -ON_LINE && here.max(next) > ON_LINE {
                let crossing = a.lerp(b, here / (here - next));
                front.push(crossing);
                back.push(crossing);
            }
        }
        Cut::Through(Polygon(front), Polygon(back))
    }

    pub fn size(&self) -> f64 {
        self.edges()
            .map(|(a, b)| (a - self.0[0]).perp_dot(b - self.0[0]))
            .sum::<f64>()
            / 2.0
    }

    /// The mean of its corners.
    pub fn middle(&self) -> DVec2 {
        self.0.iter().sum::<DVec2>() / self.0.len() as f64
    }

    pub fn extent(&self) -> (DVec2, DVec2) {
        self.0
            .iter()
            .fold((DVec2::MAX, DVec2::MIN), |(min, max), &corner| {
                (min.min(corner), max.max(corner))
            })
    }

    /// Too thin to be anything but the rounding of a cut.
    pub fn is_hairline(&self) -> bool {
        let (min, max) = self.extent();
        self.size() < 0.05 * min.distance(max).max(1.0)
    }

    /// The two as one, if together they are convex.
    pub fn joined(&self, other: &Polygon) -> Option<Polygon> {
        // Convex neighbours have the two ends of an edge in common.
        let shared = self
            .0
            .iter()
            .filter(|a| other.0.iter().any(|b| a.distance(*b) < SAME_CORNER));
        shared.clone().nth(1)?;
        let whole = Polygon::around([&self.0[..], &other.0[..]].concat());
        (whole.0.len() >= 3 && (whole.size() - self.size() - other.size()).abs() < 0.5)
            .then_some(whole)
    }

    /// The convex hull, without corners that lie along an edge.
    fn around(mut points: Vec<DVec2>) -> Polygon {
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut hull: Vec<DVec2> = Vec::new();
        for _ in 0..2 {
            let floor = hull.len();
            for &point in &points {
                while let [.., a, b] = hull[floor..]
                    && (b - a).perp_dot(point - a) <= 0.0
                {
                    hull.pop();
                }
                hull.push(point);
            }
            hull.pop();
            points.reverse();
        }
        let mut index = 0;
        while index < hull.len() && hull.len() > 3 {
            let (a, b, c) = (
                hull[(index + hull.len() - 1) % hull.len()],
                hull[index],
                hull[(index + 1) % hull.len()],
            );
            if (b - a).perp_dot(c - a) < 0.01 * a.distance(c) {
                hull.remove(index);
            } else {
                index += 1;
            }
        }
        Polygon(hull)
    }

    /// In parts that are no longer than `longest` along either axis.
    pub fn chopped(self, longest: f64, parts: &mut Vec<Polygon>) {
        let (min, max) = self.extent();
        let axis = if max.x - min.x > max.y - min.y {
            DVec2::X
        } else {
            DVec2::Y
        };
        let middle = Linear {
            slope: axis,
            base: -axis.dot(min.midpoint(max)).round(),
        };
        match (axis.dot(max - min) > longest).then(|| self.cut(middle)) {
            Some(Cut::Through(front, back)) => {
                front.chopped(longest, parts);
                back.chopped(longest, parts);
            }
            _ => parts.push(self),
        }
    }
}

/// Joins neighbours for as long as the result is convex.
pub fn merged(polygons: Vec<Polygon>, cancel: Cancel) -> Result<Vec<Polygon>, BuildError> {
    if polygons.len() < 2 {
        return Ok(polygons);
    }
    let mut done = PolygonIndex::default();
    for mut polygon in polygons {
        cancel.check()?;
        while let Some((index, whole)) = done.partner_for(&polygon) {
            done.swap_remove(index);
            polygon = whole;
        }
        done.push(polygon);
    }
    Ok(done.polygons)
}

/// A list of polygons that can be searched by their corners.
#[derive(Default)]
struct PolygonIndex {
    polygons: Vec<Polygon>,
    /// For each square, the places in the list of those that have a corner in it.
    squares: BTreeMap<[i64; 2], Vec<usize>>,
}

impl PolygonIndex {
    /// The squares are offset, since most corners are at whole numbers.
    fn square(point: DVec2) -> [i64; 2] {
        (point + 0.375).floor().to_array().map(|axis| axis as i64)
    }

    fn push(&mut self, polygon: Polygon) {
        for &corner in &polygon.0 {
            let listed = self
                .squares
                .entry(PolygonIndex::square(corner))
                .or_default();
            listed.push(self.polygons.len());
        }
        self.polygons.push(polygon);
    }

    fn swap_remove(&mut self, index: usize) {
        let last = self.polygons.len() - 1;
        for &corner in &self.polygons.swap_remove(index).0 {
            let listed = self
                .squares
                .entry(PolygonIndex::square(corner))
                .or_default();
            listed.retain(|&place| place != index);
        }
        for &corner in self.polygons.get(index).iter().flat_map(|moved| &moved.0) {
            let listed = self
                .squares
                .entry(PolygonIndex::square(corner))
                .or_default();
            (listed.iter_mut().filter(|place| **place == last)).for_each(|place| *place = index);
        }
    }

    /// The last in the list that a polygon can be joined to, and the two as one.
    fn partner_for(&self, polygon: &Polygon) -> Option<(usize, Polygon)> {
        let mut near: Vec<usize> = Vec::new();
        for &corner in &polygon.0 {
            let [low, high] =
                [-SAME_CORNER, SAME_CORNER].map(|by| PolygonIndex::square(corner + by));
            for x in low[0]..=high[0] {
                let column = self.squares.range([x, low[1]]..=[x, high[1]]);
                near.extend(column.flat_map(|(_, listed)| listed));
            }
        }
        near.sort_unstable();
        near.dedup();
        let mut latest_first = near.into_iter().rev();
        latest_first.find_map(|index| Some((index, polygon.joined(&self.polygons[index])?)))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    fn square(x: f64, y: f64) -> Polygon {
        Polygon::rectangle(DVec2::new(x, y), DVec2::new(x + 10.0, y + 10.0))
    }

    #[test]
    fn four_squares_merge_into_one_and_three_into_two() {
        let cancel = AtomicBool::new(false);
        let merged = |polygons| merged(polygons, Cancel::new(&cancel)).unwrap();
        let corner = vec![square(0.0, 0.0), square(10.0, 0.0), square(0.0, 10.0)];
        assert_eq!(merged(corner.clone()).len(), 2);
        let whole = merged([corner, vec![square(10.0, 10.0)]].concat());
        assert_eq!(
            (whole.len(), whole[0].0.len(), whole[0].size()),
            (1, 4, 400.0)
        );
    }

    #[test]
    fn a_cut_through_two_corners_gives_two_triangles() {
        let Cut::Through(front, back) = square(0.0, 0.0).cut(Linear {
            slope: DVec2::new(1.0, -1.0),
            base: 0.0,
        }) else {
            panic!("the diagonal misses the square");
        };
        assert_eq!(
            (front.0.len(), front.size(), back.0.len(), back.size()),
            (3, 50.0, 3, 50.0)
        );
    }
}
