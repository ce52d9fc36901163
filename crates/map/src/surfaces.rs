//! What a map tells the senses and the engine does not: its light, the shapes of brushes that are
//! drawn but stop no trace, and where sounds carry.

use std::ops::{ControlFlow, Range};

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use goldsrc_rs::bsp;
use zerocopy::little_endian::I32;

use crate::audibility::{Audibility, AudibleSet};
use crate::bsp::{Lumps, vector};
use crate::hull::MOST_STEPS;
use crate::textures::have_holes;
use crate::{Contents, Hull, Hulls, Map, MapError, Model, Root};

const VERTICES: usize = 3;
const TEXTURE_INFOS: usize = 6;
const FACES: usize = 7;
const LIGHTING: usize = 8;
const EDGES: usize = 12;
const SURFEDGES: usize = 13;

/// A lightmap has a sample for this many texels.
const TEXELS: f64 = 16.0;
/// Far more than any compiler writes. They bound the work that a damaged face can cause.
const MOST_EDGES: u16 = 256;
const WIDEST: f64 = 256.0;
/// A node names its first face and their number in 16 bits each, so no later one is ever used.
const MOST_FACES: usize = 1 << 17;

pub struct Surfaces {
    hulls: Hulls,
    earshot: Audibility,
    /// `None` for a model with no faces.
    models: Vec<Option<Model>>,
    /// For each face, and for each model whether any of its faces has.
    has_holes: Vec<bool>,
    model_has_holes: Vec<bool>,
    world: Root,
    /// The faces that lie on each drawn node.
    spans: Vec<Range<usize>>,
    /// `None` for sky, liquids and damaged faces.
    faces: Vec<Option<Lightmap>>,
    samples: Vec<u8>,
    /// 3, or 1 in Quake's maps.
    channels: usize,
}

struct Lightmap {
    /// From a point to its place in the grid.
    axes: [Vec4; 2],
    width: usize,
    height: usize,
    /// One grid follows another for each style of light.
    styles: usize,
    offset: usize,
}

impl Lightmap {
    /// In the grid, if the point is on the face or within a sample of it.
    fn place(&self, point: Vec3) -> Option<Vec2> {
        let place = Vec2::from(self.axes.map(|axis| axis.dot(point.extend(1.0))));
        let last = Vec2::new(self.width as f32, self.height as f32) - 1.0;
        (place.cmpge(Vec2::ZERO).all() && place.cmple(last).all()).then_some(place)
    }
}

impl Surfaces {
    pub fn parse(bytes: &[u8]) -> Result<Surfaces, MapError> {
        let lumps = Lumps::find(bytes)?;
        let (hulls, models) = lumps.geometry()?;
        Surfaces::read(bytes, hulls, &models)
    }

    /// The same, sharing the trees of the map that was parsed from these bytes.
    pub fn of(map: &Map, bytes: &[u8]) -> Result<Surfaces, MapError> {
        Surfaces::read(bytes, map.hulls.clone(), &map.models)
    }

    fn read(bytes: &[u8], hulls: Hulls, models: &[Model]) -> Result<Surfaces, MapError> {
        let lumps = Lumps::find(bytes)?;
        let surfaces = FaceLumps {
            vertices: lumps.records(VERTICES)?,
            textures: lumps.records(TEXTURE_INFOS)?,
            edges: lumps.records(EDGES)?,
            surfedges: lumps.records(SURFEDGES)?,
            is_extended: lumps.is_extended(),
            has_face_infos: lumps.has_face_infos(),
        };
        let stored_faces = lumps.records::<bsp::Face>(FACES)?.iter().take(MOST_FACES);
        let faces = Vec::from_iter(stored_faces.clone().map(|face| surfaces.lightmap(face)));
        let textures = have_holes(&lumps);
        let has_holes = Vec::from_iter(stored_faces.map(|face| {
            let info = surfaces
                .textures
                .get(usize::from(face.texture_info_id.get()));
            info.and_then(|it| textures.get(it.texture_id.get() as usize)) == Some(&true)
        }));
        let samples: &[u8] = lumps.records(LIGHTING)?;
        // Some Half-Life maps carry Quake's version number, so the lump's size decides.
        let needed: u64 = faces
            .iter()
            .flatten()
            .map(|map| (map.width * map.height * map.styles) as u64)
            .sum();
        let is_grey = bytes[0] == 29 && (samples.len() as u64) < 2 * needed;
        let nodes: &[bsp::Node] = lumps.records(super::bsp::NODES)?;
        let records: &[bsp::Model] = lumps.records(super::bsp::MODELS)?;
        Ok(Surfaces {
            model_has_holes: Vec::from_iter(records.iter().map(|model| {
                let own = has_holes
                    .get(model.first_face_id.get() as usize..)
                    .unwrap_or_default();
                own[..own.len().min(model.faces_num.get() as usize)].contains(&true)
            })),
            has_holes,
            world: models[0].root(Hull::Point),
            models: models
                .iter()
                .copied()
                .zip(records)
                .map(|(model, record)| (record.faces_num.get() > 0).then_some(model))
                .collect(),
            spans: nodes
                .iter()
                .map(|node| {
                    let first = usize::from(node.first_face_id.get());
                    first..first + usize::from(node.faces_num.get())
                })
                .collect(),
            hulls,
            earshot: Audibility::read(&lumps)?,
            faces,
            samples: samples.to_vec(),
            channels: if is_grey { 1 } else { 3 },
        })
    }

    /// Moves an audible set to a point. It keeps its memory, and serves for one map only.
    pub fn place(&self, audible_set: &mut AudibleSet, at: Vec3) {
        self.earshot.place(audible_set, &self.hulls, at);
    }

    /// For a point inside one of the world's own walls, the square of the radius of a disc around it
    /// that is inside too. The disc faces along `normal`.
    pub fn solid_around(&self, at: Vec3, normal: Vec3) -> Option<f32> {
        let (mut root, mut room) = (self.world, f32::MAX);
        loop {
            let node = match root {
                Root::Leaf(contents) => return (contents == Contents::Solid).then_some(room),
                Root::Node(index) => self.hulls.node(index),
            };
            let (height, cosine) = (node.normal.dot(at) - node.distance, node.normal.dot(normal));
            // The allowance is for rounding, where the two planes are nearly parallel.
            let reach = height * height / (1.000_01 - cosine * cosine).abs();
            room = if reach < room { reach } else { room };
            root = node.children[usize::from(height < 0.0)];
        }
    }

    /// The light on the floor under a point, from 0 to 255, which is what clients light a model by.
    /// `None` where there is no such floor, and in a map that was compiled without light.
    pub fn light(&self, at: Vec3) -> Option<f32> {
        if self.samples.is_empty() {
            return None;
        }
        self.light_along(self.world, [at, at - Vec3::Z * 2048.0], &mut 0)
            .break_value()?
    }

    /// Breaks at the first face, or at solid that has no lightmap.
    fn light_along(
        &self,
        root: Root,
        [from, to]: [Vec3; 2],
        steps: &mut u32,
    ) -> ControlFlow<Option<f32>> {
        *steps += 1;
        let index = match root {
            Root::Leaf(Contents::Solid) => return ControlFlow::Break(None),
            Root::Leaf(_) => return ControlFlow::Continue(()),
            Root::Node(_) if *steps > MOST_STEPS => return ControlFlow::Break(None),
            Root::Node(index) => index,
        };
        let node = self.hulls.node(index);
        let [start, end] = [from, to].map(|point| node.normal.dot(point) - node.distance);
        let near = usize::from(start < 0.0);
        if (start < 0.0) == (end < 0.0) {
            return self.light_along(node.children[near], [from, to], steps);
        }
        let crossing = from.lerp(to, start / (start - end));
        self.light_along(node.children[near], [from, crossing], steps)?;
        let faces = self
            .spans
            .get(index as usize)
            .and_then(|span| self.faces.get(span.clone()));
        *steps += faces.map_or(0, |faces| faces.len() as u32);
        match faces
            .into_iter()
            .flatten()
            .flatten()
            .find_map(|face| self.sample(face, crossing))
        {
            Some(light) => ControlFlow::Break(Some(light)),
            None => self.light_along(node.children[1 - near], [crossing, to], steps),
        }
    }

    fn sample(&self, face: &Lightmap, point: Vec3) -> Option<f32> {
        let place = face.place(point)?;
        let cell = place.y.round() as usize * face.width + place.x.round() as usize;
        let grids = self.samples.get(face.offset..).unwrap_or_default();
        let brightest = |style: usize| {
            let colour = grids
                .chunks(self.channels)
                .nth(style * face.width * face.height + cell)?;
            colour.iter().max().copied().map(f32::from)
        };
        Some(
            (0..face.styles)
                .filter_map(brightest)
                .fold(0.0_f32, |sum, light| sum + light)
                .min(255.0),
        )
    }

    /// Whether a brush model stands between two points, given from its origin. From inside a brush
    /// its faces are not drawn. If it `is_cut_out`, the faces that have holes hide nothing.
    pub fn covers(&self, model: u16, [from, to]: [Vec3; 2], is_cut_out: bool) -> bool {
        let Some(Some(shape)) = self.models.get(usize::from(model)) else {
            return false;
        };
        let root = shape.root(Hull::Point);
        if is_cut_out && self.model_has_holes[usize::from(model)] {
            return self.meets_whole_face(root, [from, to], &mut 0);
        }
        let impact = self.hulls.trace(root, from, to);
        impact.is_some_and(|impact| impact.normal != Vec3::ZERO)
    }

    /// Whether a line crosses a face with no holes.
    fn meets_whole_face(&self, root: Root, [from, to]: [Vec3; 2], steps: &mut u32) -> bool {
        *steps += 1;
        let (Root::Node(index), ..=MOST_STEPS) = (root, *steps) else {
            return false;
        };
        let node = self.hulls.node(index);
        let [start, end] = [from, to].map(|point| node.normal.dot(point) - node.distance);
        let near = usize::from(start < 0.0);
        if (start < 0.0) == (end < 0.0) {
            return self.meets_whole_face(node.children[near], [from, to], steps);
        }
        let crossing = from.lerp(to, start / (start - end));
        let span = self.spans.get(index as usize).cloned().unwrap_or_default();
        *steps += span.len() as u32;
        let is_met = |&face: &usize| {
            let face = self.faces.get(face).and_then(Option::as_ref);
            face.is_some_and(|face| face.place(crossing).is_some())
        };
        // The grids of neighbours overlap, and there the holes win.
        let has_holes = span.filter(is_met).map(|face| self.has_holes[face]).max();
        has_holes == Some(false)
            || self.meets_whole_face(node.children[near], [from, crossing], steps)
            || self.meets_whole_face(node.children[1 - near], [crossing, to], steps)
    }
}

struct FaceLumps<'a> {
    vertices: &'a [goldsrc_rs::common::Vec3f],
    textures: &'a [bsp::TextureInfo],
    edges: &'a [bsp::Edge],
    surfedges: &'a [I32],
    is_extended: bool,
    has_face_infos: bool,
}

impl FaceLumps<'_> {
    /// Sky and liquids have no lightmap. BSP30ext can lay one out in other ways, which are not read:
    /// by three more flags, and by the number of a face info in the upper half of the flags.
    fn has_plain_lightmap(&self, texture: &bsp::TextureInfo) -> bool {
        let flags = texture.flags.get();
        let unusual = if self.is_extended { 0b1111 } else { 1 };
        flags & unusual == 0 && (!self.has_face_infos || flags >> 31 != 0)
    }

    fn lightmap(&self, face: &bsp::Face) -> Option<Lightmap> {
        let texture = self.textures.get(usize::from(face.texture_info_id.get()))?;
        let count = face.surfedges_num.get();
        if !self.has_plain_lightmap(texture) || count > MOST_EDGES {
            return None;
        }
        let axes = [(texture.s, texture.s_shift), (texture.t, texture.t_shift)]
            .map(|(axis, shift)| vector(axis).extend(shift.get()).as_dvec4() / TEXELS);
        let (mut least, mut most) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let surfedges = self
            .surfedges
            .get(face.first_surfedge_id.get() as usize..)?;
        for surfedge in surfedges.get(..count.into())? {
            let edge = self.edges.get(surfedge.get().unsigned_abs() as usize)?;
            let vertex = edge[usize::from(surfedge.get() < 0)].get();
            let corner = DVec3::from(vector(*self.vertices.get(usize::from(vertex))?));
            // Compilers sum in double precision and keep a float.
            let place =
                DVec2::from(axes.map(|axis| f64::from(axis.dot(corner.extend(1.0)) as f32)));
            (least, most) = (least.min(place), most.max(place));
        }
        let (least, size) = (least.floor(), most.ceil() - least.floor() + 1.0);
        let is_sound = size.cmpge(DVec2::ONE).all() && size.cmple(DVec2::splat(WIDEST)).all();
        is_sound.then(|| Lightmap {
            axes: [0, 1].map(|axis| axes[axis].with_w(axes[axis].w - least[axis]).as_vec4()),
            width: size.x as usize,
            height: size.y as usize,
            styles: face
                .lighting_styles
                .iter()
                .take_while(|&&style| style != 255)
                .count(),
            offset: face.lightmap_offset.get() as usize,
        })
    }
}
