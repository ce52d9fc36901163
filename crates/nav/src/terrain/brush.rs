//! A model of the map, put in its place.

use glam::{EulerRot, Mat3, Vec3};
use racc_base::geometry::Bounds;
use racc_map::{Contents, Hull, Hulls, Impact, Model, Node};

#[derive(Clone, Copy)]
pub struct Brush {
    pub model: Model,
    pub bounds: Bounds,
    origin: Vec3,
    rotation: Option<Mat3>,
}

impl Brush {
    pub fn new(model: &Model, origin: Vec3, angles: Vec3) -> Brush {
        let [pitch, yaw, roll] = angles.to_array().map(f32::to_radians);
        let rotation =
            (angles != Vec3::ZERO).then(|| Mat3::from_euler(EulerRot::ZYX, yaw, pitch, roll));
        let own = Bounds {
            min: model.min,
            max: model.max,
        };
        let bounds = match rotation {
            None => Bounds::around(origin + own.centre(), own.size() / 2.0),
            // The hulls turn with the model, so their margin for the player's box turns too.
            Some(turn) => {
                let margin = Hull::Standing.half_size();
                let half = turn.abs() * (own.size() / 2.0 + margin) - margin;
                Bounds::around(
                    origin + turn * own.centre(),
                    half.max(turn.abs() * own.size() / 2.0),
                )
            }
        };
        Brush {
            model: *model,
            bounds: bounds.grown(Vec3::ONE),
            origin,
            rotation,
        }
    }

    fn to_local(self, point: Vec3) -> Vec3 {
        let offset = point - self.origin;
        self.rotation
            .map_or(offset, |turn| turn.transpose() * offset)
    }

    fn turned(&self, normal: Vec3) -> Vec3 {
        self.rotation.map_or(normal, |turn| turn * normal)
    }

    /// A node's plane in the map's coordinates: its normal and its distance.
    pub fn plane(&self, node: &Node) -> (Vec3, f32) {
        let normal = self.turned(node.normal);
        (normal, node.distance + normal.dot(self.origin))
    }

    /// Whether a box with its centre here overlaps the brush.
    pub fn holds(&self, hulls: &Hulls, hull: Hull, centre: Vec3) -> bool {
        hulls.contents(self.model.root(hull), self.to_local(centre)) != Contents::Empty
    }

    /// The normal of the face between a point and the brush's middle, by which a ladder is climbed.
    pub(crate) fn face_toward(&self, hulls: &Hulls, point: Vec3) -> Option<Vec3> {
        let impact = self.trace(hulls, Hull::Point, point, self.bounds.centre())?;
        Some(impact.normal).filter(|&normal| normal != Vec3::ZERO)
    }

    pub fn trace(&self, hulls: &Hulls, hull: Hull, from: Vec3, to: Vec3) -> Option<Impact> {
        let impact = hulls.trace(
            self.model.root(hull),
            self.to_local(from),
            self.to_local(to),
        )?;
        Some(Impact {
            normal: self.turned(impact.normal),
            ..impact
        })
    }
}
