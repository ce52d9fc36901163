//! Draws a mesh as an SVG page: a title, a legend, a plan of each storey, and what is unreachable.

pub mod extent;
mod legend;
mod plan;
pub mod storeys;
pub mod symbols;

use std::ops::Range;

use glam::Vec2;
use racc_nav::mesh::Mesh;
use svg::node::element::{Definitions, Group, Rectangle, SVG, Title, Use};
use svg::{Document, Node};

use super::report::Report;
use super::text::shown;
use plan::MeshPicture;
use symbols::{ALARM, INK, Shades, label};

/// Lengths on the page are in pixels.
const MARGIN: f32 = 16.0;
const LINE: f32 = 20.0;
const PLAN_SIDE: f32 = 1000.0;
const LEAST_WIDTH: f32 = 960.0;
/// At this scale a doorway is 10 pixels wide. A large map gets larger plans, up to a point.
const LEAST_SCALE: f32 = 0.16;
const MOST_PLAN_SIDE: f32 = 2000.0;
const EVERY_HEIGHT: Range<f32> = f32::NEG_INFINITY..f32::INFINITY;

/// Blocks, one under another.
struct Page {
    content: Group,
    width: f32,
    height: f32,
}

impl Page {
    fn add(&mut self, block: Group, height: f32) {
        let place = format!("translate({MARGIN} {})", MARGIN + self.height);
        self.content.append(block.set("transform", place));
        self.height += height;
    }
}

pub fn caption(heights: &Range<f32>) -> String {
    match (heights.start.is_finite(), heights.end.is_finite()) {
        (false, false) => "All heights".into(),
        (false, true) => format!("Below z {}", heights.end),
        (true, true) => format!("From z {} to {}", heights.start, heights.end),
        (true, false) => format!("From z {} up", heights.start),
    }
}

/// A plan in a frame, under its caption.
fn panel(plan: &MeshPicture, heights: &Range<f32>, has_links: bool) -> Group {
    let size = plan.size();
    let border = Rectangle::new().set("width", size.x).set("height", size.y);
    // An inner `svg` cuts off what lies outside it.
    let mut view = SVG::new()
        .set("y", LINE + 4.0)
        .set("width", size.x)
        .set("height", size.y)
        .add(Use::new().set("href", "#silhouette"))
        .add(plan.ground(heights));
    if has_links {
        view.append(plan.links(heights));
    }
    view.append(plan.sites(heights));
    view.append(border.set("fill", "none").set("stroke", "#9aa3ab"));
    let caption = label(caption(heights), Vec2::Y * 17.0).set("font-size", 16);
    Group::new().set("class", "plan").add(caption).add(view)
}

/// With several storeys, a view of the whole comes first. Its links would hide it.
fn panels(plan: &MeshPicture, storeys: &[Range<f32>]) -> Vec<Group> {
    let whole = (storeys.len() > 1).then(|| panel(plan, &EVERY_HEIGHT, false));
    let each = storeys.iter().map(|heights| panel(plan, heights, true));
    whole.into_iter().chain(each).collect()
}

/// As many as let the page be shown largest on a screen.
fn columns(panels: usize, pitch: Vec2) -> usize {
    const SCREEN: Vec2 = Vec2::new(4.0, 3.0);
    let screens = |&columns: &usize| {
        let grid = Vec2::new(columns as f32, panels.div_ceil(columns) as f32);
        (grid * pitch / SCREEN).max_element() as u32
    };
    (1..=panels).min_by_key(screens).unwrap_or(1)
}

fn heading(mesh: &Mesh, report: &Report) -> Group {
    let physics = mesh.physics;
    let summary = format!(
        "Reachable: {}. Gravity {}, speed {}, step {}.",
        report.reach(),
        physics.gravity,
        physics.max_speed,
        physics.step_height
    );
    Group::new()
        .add(label(shown(&report.map), Vec2::Y * 22.0).set("font-size", 26))
        .add(label(summary, Vec2::Y * 46.0))
}

pub fn draw(mesh: &Mesh, report: &Report) -> Document {
    let ground = extent::main_ground(mesh);
    let frame = extent::frame(mesh, &ground);
    let side = frame.size().truncate().max_element();
    let scale = (side * LEAST_SCALE).clamp(PLAN_SIDE, MOST_PLAN_SIDE) / side;
    let plan = MeshPicture {
        mesh,
        areas: extent::areas_to_draw(mesh, &ground, frame),
        shades: Shades::of(&ground),
        frame,
        scale,
    };
    let panels = panels(&plan, &storeys::storeys(&ground, frame));

    let pitch = plan.size() + Vec2::new(MARGIN, LINE + MARGIN);
    let columns = columns(panels.len(), pitch);
    let mut page = Page {
        content: Group::new(),
        width: (columns as f32 * pitch.x - MARGIN).max(LEAST_WIDTH),
        height: 0.0,
    };
    page.add(heading(mesh, report), 3.0 * LINE);
    legend::add_legend(&mut page, &plan);
    let mut panels = panels.into_iter().peekable();
    while panels.peek().is_some() {
        let mut row = Group::new();
        for (column, panel) in panels.by_ref().take(columns).enumerate() {
            row.append(panel.set(
                "transform",
                format!("translate({})", column as f32 * pitch.x),
            ));
        }
        page.add(row, pitch.y);
    }
    for (site, number) in report.unreachable.iter().zip(1..) {
        let number = label(format!("{number}"), Vec2::Y * 14.0).set("fill", ALARM);
        let line = Group::new()
            .add(number.set("font-weight", "bold"))
            .add(label(site.to_string(), Vec2::new(36.0, 14.0)));
        page.add(line, LINE);
    }

    let size = Vec2::new(page.width, page.height) + 2.0 * MARGIN;
    let paper = Rectangle::new().set("width", size.x).set("height", size.y);
    Document::new()
        .set("viewBox", (0, 0, size.x, size.y))
        .set("width", size.x)
        .set("height", size.y)
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .set("fill", INK)
        .set("stroke-linejoin", "round")
        .add(Title::new(format!("The mesh of {}", shown(&report.map))))
        .add(Definitions::new().add(plan.silhouette().set("id", "silhouette")))
        .add(paper.set("fill", "white"))
        .add(page.content)
}
