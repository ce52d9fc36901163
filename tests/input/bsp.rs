//! Takes maps apart and puts them together, and makes maps of any size that the format holds.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use racc_base::digest;

pub const ENTITIES: usize = 0;
pub const PLANES: usize = 1;
pub const NODES: usize = 5;
pub const LIGHTING: usize = 8;
pub const CLIPNODES: usize = 9;
pub const LEAVES: usize = 10;
pub const MODELS: usize = 14;
/// As the children of a node. The drawn tree's first two leaves are numbered to match.
pub const EMPTY: i32 = -1;
pub const SOLID: i32 = -2;

#[derive(Clone)]
pub struct Bsp {
    pub version: [u8; 4],
    /// What follows the header.
    pub extension: Vec<u8>,
    pub lumps: [Vec<u8>; 15],
}

pub fn lump(file: &[u8], index: usize) -> Range<usize> {
    let word = |at: usize| u32::from_le_bytes(*file[at..].first_chunk().unwrap()) as usize;
    let start = word(4 + 8 * index);
    start..start + word(8 + 8 * index)
}

impl Bsp {
    pub fn of(file: &[u8]) -> Bsp {
        Bsp {
            version: *file.first_chunk().unwrap(),
            extension: Vec::new(),
            lumps: std::array::from_fn(|index| file[lump(file, index)].into()),
        }
    }

    pub fn file(&self) -> Vec<u8> {
        let (mut file, mut start) = (Vec::from(self.version), 124 + self.extension.len());
        for lump in &self.lumps {
            file.extend(
                [start, lump.len()]
                    .map(|it| (it as u32).to_le_bytes())
                    .concat(),
            );
            start += lump.len();
        }
        [file, self.extension.clone(), self.lumps.concat()].concat()
    }
}

/// Writes trees whose planes all lie along the axes.
#[derive(Default)]
pub struct Trees {
    planes: BTreeMap<(usize, i32), u32>,
    /// The drawn nodes, and the clipnodes.
    nodes: [Vec<u8>; 2],
    models: Vec<u8>,
    /// Which of the two is being written.
    is_clipping: bool,
}

impl Trees {
    /// Returns the new node's number.
    pub fn node(&mut self, axis: usize, distance: i32, [front, back]: [i32; 2]) -> i32 {
        let next = self.planes.len() as u32;
        let plane = *self.planes.entry((axis, distance)).or_insert(next);
        let length = if self.is_clipping { 8 } else { 24 };
        let nodes = &mut self.nodes[usize::from(self.is_clipping)];
        let number = nodes.len() / length;
        nodes.extend(plane.to_le_bytes());
        nodes.extend([front, back].map(|it| (it as u16).to_le_bytes()).concat());
        nodes.resize((number + 1) * length, 0);
        number as i32
    }

    /// `tree` is given half the size of each hull's box, and returns the hull's root.
    pub fn model(&mut self, bounds: [[i32; 3]; 2], tree: impl Fn(&mut Trees, [i32; 3]) -> i32) {
        let [point, standing, ducked] = [[0; 3], [16, 16, 36], [16, 16, 18]].map(|half| {
            self.is_clipping = half != [0; 3];
            tree(self, half)
        });
        let corners = bounds.as_flattened().iter();
        self.models
            .extend(corners.flat_map(|&it| (it as f32).to_le_bytes()));
        let rest = [0, 0, 0, point, standing, standing, ducked, 1, 0, 0];
        self.models.extend(rest.map(i32::to_le_bytes).concat());
    }

    /// A tree that is `inside` within a box, and `outside` elsewhere.
    pub fn enclose(&mut self, [min, max]: [[i32; 3]; 2], inside: i32, outside: i32) -> i32 {
        (0..3).fold(inside, |inside, axis| {
            let under_the_top = self.node(axis, max[axis], [outside, inside]);
            self.node(axis, min[axis], [under_the_top, outside])
        })
    }

    /// A solid box as a model.
    pub fn block(&mut self, [min, max]: [[i32; 3]; 2]) {
        self.model([min, max], |trees, half| {
            let grown = |corner: [i32; 3], sign| [0, 1, 2].map(|it| corner[it] + sign * half[it]);
            trees.enclose([grown(min, -1), grown(max, 1)], SOLID, EMPTY)
        });
    }

    pub fn finish(self, entities: &str) -> Bsp {
        let mut lumps: [Vec<u8>; 15] = Default::default();
        lumps[PLANES] = vec![0; 20 * self.planes.len()];
        for ((axis, distance), number) in self.planes {
            let plane = &mut lumps[PLANES][20 * number as usize..];
            plane[4 * axis..][..4].copy_from_slice(&1.0_f32.to_le_bytes());
            plane[12..16].copy_from_slice(&(distance as f32).to_le_bytes());
        }
        let leaf = |contents| [contents, -1, 0, 0, 0, 0, 0].map(i32::to_le_bytes).concat();
        lumps[LEAVES] = [EMPTY, SOLID].map(leaf).concat();
        [lumps[NODES], lumps[CLIPNODES]] = self.nodes;
        (lumps[MODELS], lumps[ENTITIES]) = (self.models, entities.into());
        Bsp {
            version: [30, 0, 0, 0],
            extension: Vec::new(),
            lumps,
        }
    }
}

const CELL: i32 = 64;
/// With this many cells along a side, [`terraces`] has 32,269 nodes of the format's 32,767, and
/// 64,538 clipnodes of its 65,520.
pub const WIDEST: i32 = 127;

/// Mostly steps, with some to jump onto and a few pillars.
fn height(x: i32, y: i32) -> i32 {
    let chance = digest(x as u64, &y.to_le_bytes());
    [0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 200][chance as usize % 12]
}

fn cells(trees: &mut Trees, spans: [Range<i32>; 2], lift: i32) -> i32 {
    let axis = usize::from(spans[1].len() > spans[0].len());
    let Range { start, end } = spans[axis];
    if end - start == 1 {
        return trees.node(
            2,
            height(spans[0].start, spans[1].start) + lift,
            [EMPTY, SOLID],
        );
    }
    let middle = start.midpoint(end);
    let halves = [middle..end, start..middle].map(|half| {
        let mut spans = spans.clone();
        spans[axis] = half;
        cells(trees, spans, lift)
    });
    trees.node(axis, middle * CELL, halves)
}

/// A hall whose floor is `side` × `side` cells of uneven height. Model 1 is a small block.
pub fn terraces(side: i32, entities: &str) -> Bsp {
    let (mut trees, hall) = (
        Trees::default(),
        [[0, 0, -64], [side * CELL, side * CELL, 400]],
    );
    trees.model(hall, |trees, half| {
        let floor = cells(trees, [0..side, 0..side], half[2]);
        trees.enclose(hall, floor, SOLID)
    });
    trees.block([[-4, -12, 0], [4, 12, 80]]);
    trees.finish(entities)
}

/// So many entities for [`terraces`], of all the kinds that the mesh is built from, spread evenly.
pub fn furniture(side: i32, count: usize) -> String {
    // `@` is the number of the set, which wires its entities together.
    const SET: [&str; 16] = [
        "info_player_deathmatch",
        "func_door model *1 targetname door@ angle -1 wait 4",
        "weapon_shotgun",
        "func_button model *1 target door@",
        "item_battery",
        "func_wall model *1",
        "ammo_buckshot",
        "trigger_teleport model *1 target exit@",
        "info_teleport_destination targetname exit@",
        "func_ladder model *1",
        "func_train model *1 target corner@",
        "path_corner targetname corner@ target corner@",
        "func_breakable model *1 health 20",
        "func_rotating model *1",
        "ambient_generic message hum@.wav health 5",
        "item_healthkit",
    ];
    let mut text = String::from("{ \"classname\" \"worldspawn\" }\n");
    for index in 0..count - 1 {
        let cell = (index * (side * side) as usize / count) as i32;
        let (x, y) = (cell % side, cell / side);
        let keys = SET[index % SET.len()].replace('@', &(index / SET.len()).to_string());
        let z = height(x, y) + if keys.contains('*') { 0 } else { 40 };
        let [x, y] = [x, y].map(|it| it * CELL + CELL / 2);
        _ = writeln!(text, "{{ classname {keys} origin \"{x} {y} {z}\" }}");
    }
    text
}
