//! How each kind of ground, link and site looks, in the plans and in the legend alike.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use racc_nav::mesh::{Area, Traits, Travel};
use svg::node::element::path::Data;
use svg::node::element::{Circle, Group, Path, Text};

pub const INK: &str = "#1c2128";
pub const ALARM: &str = "#d1001c";

/// To a tenth of a pixel, which keeps the file small.
fn pair(point: Vec2) -> (f32, f32) {
    ((point * 10.0).round() / 10.0).into()
}

pub fn polyline(data: Data, points: impl IntoIterator<Item = Vec2>) -> Data {
    let points = points.into_iter().map(pair).enumerate();
    points.fold(data, |data, (index, point)| match index {
        0 => data.move_to(point),
        _ => data.line_to(point),
    })
}

pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Path {
    Path::new().set("d", polyline(Data::new(), corners).close())
}

pub fn label(text: impl Into<String>, at: Vec2) -> Text {
    let (x, y) = pair(at);
    Text::new(text).set("x", x).set("y", y)
}

/// The colours of plain floor. They go by rank, so that one tower does not flatten all the rest.
pub struct Shades {
    /// Every height that has ground, from the lowest.
    levels: Vec<i32>,
}

impl Shades {
    pub fn of(ground: &[&Area]) -> Shades {
        let heights = ground.iter().map(|area| area.centre.z.round() as i32);
        Shades {
            levels: BTreeSet::from_iter(heights).into_iter().collect(),
        }
    }

    pub fn at(&self, height: f32) -> String {
        const LOW: Vec3 = Vec3::new(140.0, 170.0, 158.0);
        const HIGH: Vec3 = Vec3::new(240.0, 230.0, 190.0);
        let rank = self
            .levels
            .partition_point(|&level| level < height.round() as i32);
        let colour = LOW.lerp(HIGH, rank as f32 / self.levels.len() as f32);
        let [red, green, blue] = colour.to_array().map(|part| part as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// The lowest, the middle and the highest level, each once.
    pub fn samples(&self) -> BTreeSet<i32> {
        let levels = &self.levels;
        let samples = [levels.first(), levels.get(levels.len() / 2), levels.last()];
        samples.into_iter().flatten().copied().collect()
    }
}

pub struct Surface {
    pub name: &'static str,
    pub colour: &'static str,
    applies: fn(&Area) -> bool,
}

const fn surface(name: &'static str, colour: &'static str, applies: fn(&Area) -> bool) -> Surface {
    Surface {
        name,
        colour,
        applies,
    }
}

/// The first that applies is drawn.
pub static SURFACES: [Surface; 7] = [
    surface("harm", "#f08a7a", |area| area.ground.harm > 0.0),
    surface("unreachable", "#f6dde6", |area| !area.is(Traits::REACHABLE)),
    surface("ladder", "#7a4a12", |area| area.is(Traits::LADDER)),
    surface("on a mover", "#f5b85c", |area| area.ground.on.is_some()),
    surface("in a mover's way", "#f7e463", |area| {
        area.ground.gate.is_some()
    }),
    surface("water", "#8ec5ee", |area| area.is(Traits::WATER)),
    surface("crouch", "#c0a8e0", |area| area.is(Traits::CROUCH)),
];

impl Surface {
    /// `None` for plain floor.
    pub fn of(area: &Area) -> Option<&'static Surface> {
        SURFACES.iter().find(|surface| (surface.applies)(area))
    }
}

pub struct Pen {
    pub name: &'static str,
    travel: Travel,
    colour: &'static str,
    width: f32,
}

const fn pen(name: &'static str, travel: Travel, colour: &'static str, width: f32) -> Pen {
    Pen {
        name,
        travel,
        colour,
        width,
    }
}

/// A link is drawn with the first pen that shares a kind of travel with it.
pub static PENS: [Pen; 14] = [
    pen("teleport", Travel::TELEPORT, "#d400c8", 1.6),
    pen("gauss jump", Travel::GAUSS_JUMP, "#b89000", 0.9),
    pen("long jump", Travel::LONG_JUMP, "#8a3ffc", 0.6),
    pen("push", Travel::PUSH, "#00a3a3", 1.4),
    pen(
        "lift, train",
        Travel::LIFT.union(Travel::TRAIN),
        "#e85d00",
        1.6,
    ),
    pen("ladder", Travel::LADDER, "#7a4a12", 1.3),
    pen("door", Travel::DOOR, "#111111", 1.3),
    pen("breakable", Travel::BREAKABLE, "#ff5c9d", 1.3),
    pen("gap jump", Travel::GAP_JUMP, "#1238c9", 0.9),
    pen(
        "jump",
        Travel::JUMP
            .union(Travel::DUCK_JUMP)
            .union(Travel::WATER_JUMP),
        "#00802b",
        0.9,
    ),
    pen("drop", Travel::DROP, "#b3372b", 0.9),
    pen("swim", Travel::SWIM, "#2f86c9", 0.6),
    pen("conveyor", Travel::CONVEYOR, "#667a00", 1.3),
    pen("walk", Travel::all(), "#56616b", 0.4),
];

impl Pen {
    pub fn index_for(travel: Travel) -> usize {
        let found = PENS.iter().position(|pen| pen.travel.intersects(travel));
        found.unwrap_or(PENS.len() - 1)
    }

    pub fn draw(&self, strokes: Data) -> Path {
        Path::new()
            .set("d", strokes)
            .set("fill", "none")
            .set("stroke", self.colour)
            .set("stroke-width", self.width)
    }
}

/// One that is straight up or down, and so has no length in a plan, is drawn pointing up the page.
pub fn arrow(data: Data, from: Vec2, to: Vec2) -> Data {
    const HEAD: f32 = 4.0;
    let back = (from - to).normalize_or(Vec2::Y) * HEAD;
    let wing = back.perp() * 0.45;
    let data = polyline(data, [from, to]);
    polyline(data, [to + back + wing, to, to + back - wing])
}

#[derive(Clone, Copy)]
pub enum Symbol {
    Spawn,
    Weapon,
    Supply,
    /// A ring round a pickup that takes equipment.
    Equipped,
    /// A ring round a pickup or spawn that cannot be reached.
    Barred,
}

impl Symbol {
    pub const NAMED: [(Symbol, &str); 5] = [
        (Symbol::Spawn, "spawn"),
        (Symbol::Weapon, "weapon"),
        (Symbol::Supply, "other pickup"),
        (Symbol::Equipped, "takes equipment"),
        (Symbol::Barred, "unreachable"),
    ];

    pub fn draw(self, at: Vec2) -> Group {
        let (x, y) = pair(at);
        let circle = |radius: f32| Circle::new().set("cx", x).set("cy", y).set("r", radius);
        let shape = |corners: &[[f32; 2]]| polygon(corners.iter().map(|&to| at + Vec2::from(to)));
        let solid = |fill: &str, edge: &str| Group::new().set("fill", fill).set("stroke", edge);
        let ring = |colour| {
            solid("none", colour)
                .set("stroke-width", 2)
                .add(circle(8.0))
        };
        match self {
            Symbol::Spawn => {
                solid("#00c853", INK).add(shape(&[[0.0, -6.0], [5.5, 4.0], [-5.5, 4.0]]))
            }
            Symbol::Weapon => {
                solid(INK, "white").add(shape(&[[0.0, -5.5], [5.5, 0.0], [0.0, 5.5], [-5.5, 0.0]]))
            }
            Symbol::Supply => solid("white", INK).add(circle(2.8)),
            Symbol::Equipped => ring("#8a3ffc"),
            Symbol::Barred => ring(ALARM),
        }
    }
}
