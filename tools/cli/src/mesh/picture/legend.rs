//! The key to the picture's colours and marks, with its scale.

use glam::Vec2;
use svg::node::element::path::Data;
use svg::node::element::{Group, Path};

use super::plan::MeshPicture;
use super::symbols::{INK, PENS, SURFACES, Symbol, arrow, label, polygon, polyline};
use super::{LINE, Page};

const HEADING_WIDTH: f32 = 70.0;
const ENTRY_WIDTH: f32 = 160.0;
const SAMPLE: Vec2 = Vec2::new(24.0, 12.0);

fn swatch(colour: &str) -> Path {
    let corners = [[0.0, -0.5], [1.0, -0.5], [1.0, 0.5], [0.0, 0.5]];
    polygon(corners.map(|corner| Vec2::from(corner) * SAMPLE)).set("fill", colour)
}

/// Samples drawn about the origin, each with its name, in as many lines as they need.
fn row(page: &mut Page, heading: &str, entries: impl Iterator<Item = (Group, String)>) {
    let columns = ((page.width - HEADING_WIDTH) / ENTRY_WIDTH) as usize;
    let (mut row, mut lines) = (Group::new(), 0);
    row = row.add(label(heading, Vec2::Y * 14.0).set("font-weight", "bold"));
    for (index, (sample, name)) in entries.enumerate() {
        let x = HEADING_WIDTH + (index % columns) as f32 * ENTRY_WIDTH;
        let y = (index / columns) as f32 * LINE + 10.0;
        row = row
            .add(sample.set("transform", format!("translate({x} {y})")))
            .add(label(name, Vec2::new(x + SAMPLE.x + 6.0, y + 4.0)));
        lines = index / columns + 1;
    }
    page.add(row, lines as f32 * LINE + 6.0);
}

/// A bar of a power of two units, as mappers count.
fn scale_bar(page: &mut Page, scale: f32) {
    let units = (200.0 / scale).log2().floor().exp2();
    let (left, right) = (HEADING_WIDTH, HEADING_WIDTH + units * scale);
    let points = [[left, 6.0], [left, 13.0], [right, 13.0], [right, 6.0]].map(Vec2::from);
    let bar = Path::new().set("d", polyline(Data::new(), points));
    let text = format!("{units} units; x runs right and y up");
    let row = Group::new()
        .add(label("Scale", Vec2::Y * 14.0).set("font-weight", "bold"))
        .add(bar.set("fill", "none").set("stroke", INK))
        .add(label(text, Vec2::new(right + 8.0, 14.0)));
    page.add(row, LINE + 6.0);
}

pub fn add_legend(page: &mut Page, plan: &MeshPicture) {
    let patch = |colour: &str, name: String| (Group::new().add(swatch(colour)), name);
    let floors = plan
        .shades
        .samples()
        .into_iter()
        .map(|z| patch(&plan.shades.at(z as f32), format!("floor at z {z}")));
    let surfaces = SURFACES
        .iter()
        .map(|surface| patch(surface.colour, surface.name.into()));
    row(page, "Areas", floors.chain(surfaces));

    let pens = PENS.iter().rev().map(|pen| {
        let sample = pen.draw(arrow(Data::new(), Vec2::ZERO, Vec2::X * SAMPLE.x));
        (
            Group::new().add(sample.set("stroke-width", 1.6)),
            pen.name.into(),
        )
    });
    row(page, "Links", pens);

    let marks = Symbol::NAMED.into_iter();
    let marks = marks.map(|(mark, name)| (mark.draw(Vec2::X * SAMPLE.x / 2.0), name.into()));
    row(page, "Places", marks);
    scale_bar(page, plan.scale);
}
