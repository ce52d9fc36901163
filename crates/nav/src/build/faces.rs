//! Cuts sloping polygons by the map's trees, and finds the upward faces of a tree.

use std::cell::Cell;

use glam::Vec3;
use racc_games::physics::STEEPEST_FLOOR;
use racc_map::{Contents, Hull, Hulls, Node, Root};

use super::BuildError;
use super::cancel::Cancel;
use super::polygon::{Cut, Linear, Polygon};
use crate::terrain::Brush;

/// How far from a face "just above" and "just below" are.
pub const HAIR: f64 = 0.03;
/// Real maps take under a tenth of each. Many entities can share one intricate model.
const MOST_VISITS: usize = 100_000_000;
/// Of all the pieces that are handed out, which bounds the memory that they take.
const MOST_CORNERS: usize = 2_000_000;

pub struct FaceFinder<'m> {
    hulls: &'m Hulls,
    visits: Cell<usize>,
    corners: Cell<usize>,
    pub cancel: Cancel<'m>,
}

/// A face of a tree, with the height of its plane.
pub struct Face {
    pub outline: Polygon,
    pub height: Linear,
}

/// Which contents lie above and below the faces that are sought.
pub type FaceSides = [fn(Contents) -> bool; 2];

impl<'m> FaceFinder<'m> {
    pub fn new(hulls: &'m Hulls, cancel: Cancel<'m>) -> FaceFinder<'m> {
        FaceFinder {
            hulls,
            visits: Cell::new(0),
            corners: Cell::new(0),
            cancel,
        }
    }

    /// Once this fails, what was carved is not to be used.
    pub fn check(&self) -> Result<(), BuildError> {
        self.cancel
            .check_count(self.visits.get(), MOST_VISITS, "steps through its trees")?;
        self.cancel
            .check_count(self.corners.get(), MOST_CORNERS, "corners of floor")
    }

    fn is_exhausted(&self) -> bool {
        self.visits.get() > MOST_VISITS || self.corners.get() > MOST_CORNERS
    }

    /// Cuts of an outline with unusually many corners count as more than one visit.
    fn charge(&self, outline: &Polygon, cuts: usize) {
        self.visits
            .update(|visits| visits + outline.0.len() / 8 * cuts);
    }

    fn visit(&self, root: Root) -> Result<&'m Node, Contents> {
        self.visits.set(self.visits.get() + 1);
        match root {
            Root::Leaf(contents) => Err(contents),
            Root::Node(_) if self.is_exhausted() => Err(Contents::Solid),
            Root::Node(index) => Ok(self.hulls.node(index)),
        }
    }

    /// Divides an outline at a height into the parts whose contents pass a test, and the rest.
    /// Each part is handed to `take`, with the test's answer.
    pub fn divide(
        &self,
        brush: &Brush,
        root: Root,
        face: Face,
        test: fn(Contents) -> bool,
        take: &mut dyn FnMut(Polygon, bool),
    ) {
        if let Some(answer) = self.sort(brush, root, (&face.outline, face.height), test, take) {
            take(face.outline, answer);
        }
    }

    /// The answer, if it is the same for the whole outline, which is then left uncut.
    fn sort(
        &self,
        brush: &Brush,
        mut root: Root,
        (outline, height): (&Polygon, Linear),
        test: fn(Contents) -> bool,
        take: &mut dyn FnMut(Polygon, bool),
    ) -> Option<bool> {
        loop {
            let node = match self.visit(root) {
                Ok(node) => node,
                Err(contents) => return Some(test(contents)),
            };
            self.charge(outline, 1);
            let parts = match outline.cut(distance(brush.plane(node), height)) {
                Cut::Through(front, back) => [front, back],
                cut => {
                    root = node.children[usize::from(matches!(cut, Cut::Back))];
                    continue;
                }
            };
            let answers = [0, 1].map(|side| {
                self.sort(
                    brush,
                    node.children[side],
                    (&parts[side], height),
                    test,
                    take,
                )
            });
            if answers[0].is_some() && answers[0] == answers[1] {
                return answers[0];
            }
            for (part, answer) in parts.into_iter().zip(answers) {
                if let Some(answer) = answer {
                    self.corners.update(|corners| corners + part.0.len());
                    take(part, answer);
                }
            }
            return None;
        }
    }

    /// The faces of one of a brush's hulls that are level enough to stand on.
    pub fn faces(&self, brush: &Brush, hull: Hull, sides: FaceSides) -> Vec<Face> {
        let reach = brush.bounds.grown(hull.half_size());
        let whole = Polygon::rectangle(
            reach.min.truncate().as_dvec2(),
            reach.max.truncate().as_dvec2(),
        );
        let mut faces = Vec::new();
        // Each entry is a branch, its depth, and the half-space that leads to it.
        let mut open = vec![(brush.model.root(hull), 0, None)];
        let mut walls: Vec<(Vec3, f32)> = Vec::new();
        while let Some((root, depth, wall)) = open.pop() {
            let Ok(node) = self.visit(root) else { continue };
            walls.truncate(depth);
            walls.extend(wall);
            let (normal, offset) = brush.plane(node);
            if normal.z.abs() >= STEEPEST_FLOOR {
                self.visits.update(|visits| visits + walls.len());
                let height = Linear {
                    slope: -normal.truncate().as_dvec2() / f64::from(normal.z),
                    base: f64::from(offset) / f64::from(normal.z),
                };
                if let Some(outline) = within(&whole, height, &walls) {
                    self.corners.update(|corners| corners + outline.0.len());
                    self.charge(&outline, walls.len());
                    let [up, down] = if normal.z > 0.0 { [0, 1] } else { [1, 0] }
                        .map(|side| node.children[side]);
                    self.between(
                        brush,
                        [up, down],
                        Face { outline, height },
                        sides,
                        &mut faces,
                    );
                }
            }
            open.push((node.children[0], walls.len(), Some((normal, offset))));
            open.push((node.children[1], walls.len(), Some((-normal, -offset))));
        }
        faces
    }

    fn between(
        &self,
        brush: &Brush,
        [up, down]: [Root; 2],
        face: Face,
        [above, below]: FaceSides,
        faces: &mut Vec<Face>,
    ) {
        let height = face.height;
        self.divide(
            brush,
            up,
            face.raised(HAIR),
            above,
            &mut |outline, passes| {
                if passes {
                    self.divide(
                        brush,
                        down,
                        Face { outline, height }.raised(-HAIR),
                        below,
                        &mut |outline, passes| {
                            faces.extend(passes.then_some(Face { outline, height }));
                        },
                    );
                }
            },
        );
    }
}

impl Face {
    pub fn raised(self, by: f64) -> Face {
        Face {
            height: Linear {
                base: self.height.base + by,
                ..self.height
            },
            ..self
        }
    }
}

/// How far in front of a plane the points at a height are.
fn distance((normal, offset): (Vec3, f32), height: Linear) -> Linear {
    let normal = normal.as_dvec3();
    Linear {
        slope: normal.truncate() + height.slope * normal.z,
        base: height.base * normal.z - f64::from(offset),
    }
}

/// The part of an outline that is in front of all the walls.
fn within(whole: &Polygon, height: Linear, walls: &[(Vec3, f32)]) -> Option<Polygon> {
    walls
        .iter()
        .rev()
        .try_fold(whole.clone(), |outline, &wall| {
            match outline.cut(distance(wall, height)) {
                Cut::Front => Some(outline),
                Cut::Through(front, _) => Some(front),
                Cut::Back | Cut::Flush => None,
            }
        })
}
