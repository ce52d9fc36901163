//! Traces and hit groups, compared with those of a real server.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use glam::Vec3;
use racc_ffi::{FL_DUCKING, HITGROUP_HEAD, IN_DUCK, MOVE_NORMAL, SOLID_BSP};
use racc_harness::{BspHull, Input, Server, test_data};

use crate::game_alone;

/// A line of a file of tab-separated values.
#[derive(Debug)]
struct Row(BTreeMap<String, String>);

impl Row {
    fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    fn number(&self, column: &str) -> f32 {
        self.text(column).parse().expect(column)
    }

    fn int(&self, column: &str) -> i32 {
        self.text(column).parse().expect(column)
    }

    /// Reads the columns named by a pattern, with each axis in place of its `?`.
    fn vector(&self, pattern: &str) -> Vec3 {
        ["x", "y", "z"]
            .map(|axis| self.number(&pattern.replace('?', axis)))
            .into()
    }
}

fn rows(path: &Path) -> Vec<Row> {
    let bytes = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let header = lines.next().expect("a header");
    lines
        .map(|cells| Row(header.clone().zip(cells).collect()))
        .collect()
}

/// Replaces a map's entities by the recorded ones. Returns the recorded model of each.
fn restage(server: &Server, recorded: &[Row]) -> BTreeMap<usize, String> {
    server
        .entities()
        .into_iter()
        .skip(1)
        .for_each(|entity| server.remove(entity));
    let mut models = BTreeMap::from([(0, server.model(0))]);
    for row in recorded.iter().filter(|row| row.int("index") > 0) {
        let entity = server
            .spawn("info_teleport_destination", &[])
            .expect("a blank entity");
        let brush = row
            .text("model")
            .strip_prefix('*')
            .and_then(|number| number.parse::<i32>().ok());
        server.edit(entity, |vars| {
            vars.modelindex = brush.map_or(0, |brush| brush + 1);
            vars.origin = row.vector("?").into();
            vars.angles = ["pitch", "yaw", "roll"].map(|column| row.number(column));
            [vars.mins, vars.maxs] = ["min_?", "max_?"].map(|columns| row.vector(columns).into());
            [
                vars.solid,
                vars.movetype,
                vars.skin,
                vars.rendermode,
                vars.flags,
            ] = ["solid", "movetype", "skin", "rendermode", "flags"].map(|column| row.int(column));
        });
        // A conveyor that is not solid was linked while it still was, and so it has contents.
        if row.text("class") == "func_conveyor" {
            server.edit(entity, |vars| vars.solid = SOLID_BSP);
        }
        server.relink(entity);
        server.edit(entity, |vars| vars.solid = row.int("solid"));
        models.insert(entity, row.text("model").into());
    }
    models
}

/// What the harness found, if that is not what was recorded.
fn disagreement(server: &Server, models: &BTreeMap<usize, String>, row: &Row) -> Option<String> {
    let from = row.vector("?0");
    let hull = match row.text("kind") {
        "contents" => {
            return Some(server.contents(from))
                .filter(|&found| found != row.int("contents"))
                .map(|found| found.to_string());
        }
        "line" => BspHull::Point,
        "hull1" => BspHull::Standing,
        "hull2" => BspHull::Large,
        "hull3" => BspHull::Ducked,
        other => panic!("unknown kind {other}"),
    };
    let found = server.trace(hull, from, row.vector("?1"), row.int("flags"), None);
    let hit = found.hit.or((hull == BspHull::Point).then_some(0));
    let agrees = [
        found.all_solid,
        found.start_solid,
        found.in_open,
        found.in_water,
    ] == ["all_solid", "start_solid", "in_open", "in_water"]
        .map(|column| row.int(column) != 0)
        && (found.fraction == 1.0) == (row.number("fraction") == 1.0)
        && found.end.abs_diff_eq(row.vector("end_?"), 0.01)
        && found.normal.abs_diff_eq(row.vector("normal_?"), 0.001)
        && found.hit_group == row.int("hitgroup")
        && hit.map_or("", |hit| &models[&hit]) == row.text("hit_model");
    (!agrees).then(|| format!("{found:?} on {:?}", hit.map(|hit| &models[&hit])))
}

#[test]
fn traces_agree_with_the_recordings() {
    let Some(data) = test_data() else { return };
    let (mut total, mut wrong) = (0, 0);
    for file in fs::read_dir(data.join("recordings/traces"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = file.file_name().unwrap();
        let map = data.join("maps").join(name).with_extension("bsp");
        let server = game_alone().map(map).start().unwrap();
        let models = restage(&server, &rows(&data.join("recordings/entities").join(name)));
        for row in rows(&file) {
            total += 1;
            if let Some(found) = disagreement(&server, &models, &row) {
                wrong += 1;
                println!("{}: found {found}\n  for {row:?}", name.display());
            }
        }
    }
    println!("{} of {total} queries agree", total - wrong);
    assert!(
        total > 0 && wrong * 1000 <= total,
        "{wrong} of {total} disagree"
    );
}

#[test]
fn a_players_outline_and_head_agree_with_the_recordings() {
    let Some(data) = test_data() else { return };
    let server = game_alone().start().unwrap();
    let player = server.join_human("Target");
    let mut recorded = rows(&data.join("recordings/hitboxes.tsv"));
    recorded.retain(|row| row.text("engine") == "rehlds" && row.text("sv_clienttrace") == "3.5");

    // Over all views, how many lines hit in both and in either, for the body and for the head.
    let (mut both, mut either) = ([0.0; 2], [0.0; 2]);
    for (stance, buttons) in [("standing", 0), ("ducked", IN_DUCK)] {
        server.hold(
            player,
            Input {
                buttons,
                ..Input::default()
            },
        );
        server.run(1.0);
        assert_eq!(server.vars(player).flags & FL_DUCKING != 0, buttons != 0);
        for row in recorded.iter().filter(|row| row.text("stance") == stance) {
            let toward_viewer = match row.text("view") {
                "front" => Vec3::X,
                "left" => Vec3::Y,
                _ => Vec3::NEG_X,
            };
            for (column, cell) in row.text("hitgroups").chars().enumerate() {
                let across = Vec3::Z.cross(toward_viewer) * (2.0 * column as f32 - 31.0);
                let point = server.origin(player) + across + Vec3::Z * row.number("z");
                let trace = server.trace(
                    BspHull::Point,
                    point + toward_viewer * 24.0,
                    point - toward_viewer * 24.0,
                    MOVE_NORMAL,
                    None,
                );
                let ours = (trace.hit == Some(player)).then_some(trace.hit_group);
                let theirs = cell.to_digit(10).map(|group| group as i32);
                let head = Some(HITGROUP_HEAD);
                for (part, (ours, theirs)) in [
                    (ours.is_some(), theirs.is_some()),
                    (ours == head, theirs == head),
                ]
                .into_iter()
                .enumerate()
                {
                    both[part] += f32::from(ours && theirs);
                    either[part] += f32::from(ours || theirs);
                }
            }
        }
    }
    let [body, head] = [0, 1].map(|part| both[part] / either[part]);
    println!("overlap with the recorded outline: body {body:.3}, head {head:.3}");
    assert!(body > 0.85 && head > 0.75);
}
