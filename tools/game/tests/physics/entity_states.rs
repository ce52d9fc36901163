//! The recorded state of every entity, four seconds into each map.

use std::path::Path;

use glam::Vec3;
use racc_harness::{Flavour, Mode, Server};

const RECORDED_AT: f64 = 5.0;
const TOLERANCE: f32 = 0.05;

/// Beginnings of the class names that the fake game leaves out.
const LEFT_OUT: [&str; 4] = ["monster_", "gib", "xen_", "scripted_"];
/// These only show or light something, so only their name and that they are not solid count.
const DECOR: [&str; 5] = [
    "env_sprite",
    "env_glow",
    "env_beam",
    "env_shooter",
    "light_environment",
];

#[derive(Debug)]
struct State {
    /// Class, model and name.
    identity: [String; 3],
    /// Origin, angles, and the corners of the box.
    vectors: [Vec3; 4],
    /// Solid, movetype, skin, effects, rendermode and flags.
    numbers: [i32; 6],
}

/// The recorder writes a byte that is not ASCII as `\xfc`, and the harness shows it as U+FFFD.
fn unescaped(cell: &str) -> String {
    let mut pieces = cell.split("\\x");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + "\u{FFFD}" + &piece[2..])
}

impl State {
    fn parse(row: &str) -> Self {
        let cells: Vec<_> = row.split('\t').collect();
        let vector = |at: usize| Vec3::from([0, 1, 2].map(|i| cells[at + i].parse().unwrap()));
        Self {
            identity: [1, 2, 3].map(|at| unescaped(cells[at])),
            vectors: [4, 7, 10, 13].map(vector),
            numbers: std::array::from_fn(|i| cells[16 + i].parse().unwrap()),
        }
    }

    fn of(server: &Server, ent: usize) -> Self {
        let v = server.vars(ent);
        Self {
            identity: [v.classname, v.model, v.targetname].map(|text| server.string(text)),
            vectors: [v.origin, v.angles, v.mins, v.maxs].map(Vec3::from),
            numbers: [
                v.solid,
                v.movetype,
                v.skin,
                v.effects,
                v.rendermode,
                v.flags,
            ],
        }
    }

    fn counts(&self) -> bool {
        let class = &self.identity[0];
        !class.is_empty() && !LEFT_OUT.iter().any(|start| class.starts_with(start))
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let ([class, _, name], theirs) = (&self.identity, &other.identity);
        if DECOR.contains(&class.as_str()) {
            return (class, name, self.numbers[0]) == (&theirs[0], &theirs[2], other.numbers[0]);
        }
        let mut gaps: [Vec3; 4] = std::array::from_fn(|i| self.vectors[i] - other.vectors[i]);
        gaps[1] -= (gaps[1] / 360.0).round() * 360.0;
        self.identity == other.identity
            && self.numbers == other.numbers
            && gaps.iter().all(|gap| gap.abs().max_element() <= TOLERANCE)
    }
}

/// Returns how many entities were compared. Slots are not: they depend on what was left out.
fn compare(data: &Path, file: &Path, faults: &mut Vec<String>) -> usize {
    let map = file.file_stem().unwrap().to_string_lossy();
    // The recorder's fixed frame time left out GoldSrc's long first frame, as Xash does.
    let setup = racc_libraries::setup(Mode::GameAlone).flavour(Flavour::Xash);
    let setup = setup.map(data.join(format!("maps/{map}.bsp")));
    let server = setup.start().unwrap();
    while server.time() < RECORDED_AT - 0.005 {
        server.frame();
    }
    let mut ours = Vec::new();
    server.frame_with(|| {
        let all = server.entities().into_iter();
        ours.extend(all.map(|ent| State::of(&server, ent)).filter(State::counts));
    });

    let text = std::fs::read_to_string(file).unwrap();
    let rows = text.lines().skip(1).map(State::parse);
    let mut theirs: Vec<_> = rows.filter(State::counts).collect();
    let count = theirs.len();
    theirs.retain(|row| {
        let twin = ours.iter().position(|it| it.agrees_with(row));
        twin.map(|index| ours.remove(index)).is_none()
    });
    faults.extend(theirs.iter().map(|it| format!("{map}: recorded {it:?}")));
    faults.extend(ours.iter().map(|it| format!("{map}: but ours {it:?}")));
    count
}

#[test]
fn recordings_of_entities_agree_on_every_map() {
    let Some(data) = racc_harness::test_data() else {
        return;
    };
    let (files, mut faults) = (
        crate::files(&data.join("recordings/entities"), "tsv"),
        Vec::new(),
    );
    let counts = files.iter().map(|file| compare(&data, file, &mut faults));
    let total: usize = counts.sum();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{total} entities of {} maps agree", files.len());
}
