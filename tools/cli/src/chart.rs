//! A plain chart: two axes, and lines and dots between them.

use svg::Document;
use svg::node::Node;
use svg::node::element::{Circle, Polyline, Rectangle, Text};

pub const COLOURS: [&str; 8] = [
    "#0072b2", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#56b4e9", "#000000", "#999999",
];
const SIZE: [f32; 2] = [760.0, 380.0];
/// The plot's left and right, and its bottom and top.
const FRAME: [[f32; 2]; 2] = [[64.0, 620.0], [328.0, 44.0]];

pub struct Axis {
    pub name: &'static str,
    pub range: [f32; 2],
    pub step: f32,
}

impl Axis {
    /// One that takes in all these values, with a few round ticks.
    pub fn fitted(name: &'static str, values: impl IntoIterator<Item = f32>) -> Axis {
        let extremes = |[least, most]: [f32; 2], value: f32| [least.min(value), most.max(value)];
        let [least, most] = values.into_iter().fold([0.0, 1.0], extremes);
        let decade = 10_f32.powf(((most - least) / 8.0).log10().floor()).max(1.0);
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|it| it * decade);
        let step = steps
            .find(|step| most - least <= 8.0 * step)
            .unwrap_or(10.0 * decade);
        Axis {
            name,
            range: [(least / step).floor() * step, (most / step).ceil() * step],
            step,
        }
    }
}

pub struct Chart {
    axes: [Axis; 2],
    document: Document,
    keys: u8,
    /// It grows to hold the longest key.
    width: f32,
}

impl Chart {
    pub fn new(title: &str, axes: [Axis; 2]) -> Chart {
        let document = Document::new()
            .set("font-family", "sans-serif")
            .set("font-size", 13)
            .add(
                Rectangle::new()
                    .set("width", "100%")
                    .set("height", SIZE[1])
                    .set("fill", "white"),
            )
            .add(text(title, [FRAME[0][0], 26.0], "start").set("font-size", 16));
        let mut chart = Chart {
            axes,
            document,
            keys: 0,
            width: SIZE[0],
        };
        let [[left, right], [bottom, top]] = [0, 1].map(|axis| chart.axes[axis].range);
        for x in chart.ticks(0) {
            chart.stroke([[x, bottom], [x, top]], "#ddd", 1.0);
            let [at, _] = chart.place([x, bottom]);
            chart
                .document
                .append(text(&x.to_string(), [at, FRAME[1][0] + 18.0], "middle"));
        }
        for y in chart.ticks(1) {
            chart.stroke([[left, y], [right, y]], "#ddd", 1.0);
            let [_, at] = chart.place([left, y]);
            chart
                .document
                .append(text(&y.to_string(), [FRAME[0][0] - 8.0, at + 4.0], "end"));
        }
        let [across, up] = FRAME.map(|[from, to]| from.midpoint(to));
        chart
            .document
            .append(text(chart.axes[0].name, [across, SIZE[1] - 12.0], "middle"));
        chart.document.append(
            text(chart.axes[1].name, [-up, 18.0], "middle").set("transform", "rotate(-90)"),
        );
        chart
    }

    pub fn line(&mut self, name: &str, colour: &str, points: impl IntoIterator<Item = [f32; 2]>) {
        self.stroke(points, colour, 2.0);
        self.key(name, colour);
    }

    pub fn dots(&mut self, name: &str, colour: &str, points: impl IntoIterator<Item = [f32; 2]>) {
        for point in points {
            self.document.append(dot(self.place(point), colour));
        }
        self.key(name, colour);
    }

    pub fn finish(self) -> Document {
        self.document
            .set("viewBox", (0.0, 0.0, self.width, SIZE[1]))
    }

    fn ticks(&self, axis: usize) -> Vec<f32> {
        let Axis {
            range: [from, to],
            step,
            ..
        } = self.axes[axis];
        let counts = (from.min(to) / step).ceil() as i32..=(from.max(to) / step).floor() as i32;
        counts.map(|count| count as f32 * step).collect()
    }

    fn place(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| {
            let ([from, to], [start, end]) = (self.axes[axis].range, FRAME[axis]);
            let share = ((point[axis] - from) / (to - from)).clamp(0.0, 1.0);
            ((start + share * (end - start)) * 10.0).round() / 10.0
        })
    }

    fn stroke(&mut self, points: impl IntoIterator<Item = [f32; 2]>, colour: &str, width: f32) {
        let points: Vec<f32> = points
            .into_iter()
            .flat_map(|point| self.place(point))
            .collect();
        let line = Polyline::new().set("points", points).set("fill", "none");
        self.document
            .append(line.set("stroke", colour).set("stroke-width", width));
    }

    fn key(&mut self, name: &str, colour: &str) {
        let [x, y] = [
            FRAME[0][1] + 20.0,
            FRAME[1][1] + 8.0 + 22.0 * f32::from(self.keys),
        ];
        self.document.append(dot([x, y], colour));
        self.document
            .append(text(name, [x + 10.0, y + 4.0], "start"));
        self.keys += 1;
        self.width = self.width.max(x + 20.0 + 7.0 * name.len() as f32);
    }
}

fn text(words: &str, [x, y]: [f32; 2], anchor: &str) -> Text {
    Text::new(words)
        .set("x", x)
        .set("y", y)
        .set("text-anchor", anchor)
}

fn dot([x, y]: [f32; 2], colour: &str) -> Circle {
    Circle::new()
        .set("cx", x)
        .set("cy", y)
        .set("r", 3.5)
        .set("fill", colour)
}
