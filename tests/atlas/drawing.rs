//! `racc draw`.

use glam::{Vec3, vec3};
use racc_ffi::{MSG_ONE_UNRELIABLE, SVC_TEMPENTITY, TE_BEAMPOINTS};
use racc_harness::{Arg, LoggedCall, Server, our_map};
use racc_libraries::scene;

use crate::support::*;

const ADMIN: &str = "STEAM_ID_LAN";

/// The beams of the next seconds, which must all be for the viewer and may all be lost.
fn beams(server: &Server, viewer: usize, seconds: f64) -> Vec<(f32, [Vec3; 2])> {
    server.take_log();
    server.run(seconds);
    let beams = server
        .take_log()
        .into_iter()
        .filter_map(|entry| match entry.call {
            LoggedCall::Message(message)
                if message.id == SVC_TEMPENTITY && message.args[0] == Arg::Byte(TE_BEAMPOINTS) =>
            {
                assert_eq!(
                    (message.dest, message.ent, message.args.len()),
                    (MSG_ONE_UNRELIABLE, Some(viewer), 18)
                );
                let coordinate = |index: usize| match message.args[index] {
                    Arg::Coord(value) => value,
                    _ => panic!("{message:?}"),
                };
                Some((
                    entry.time,
                    [1, 4].map(|first| {
                        vec3(
                            coordinate(first),
                            coordinate(first + 1),
                            coordinate(first + 2),
                        )
                    }),
                ))
            }
            _ => None,
        });
    beams.collect()
}

#[test]
fn an_admin_is_shown_the_outline_of_the_floor_around_him() {
    let room = room("sealed");
    let human = room.human("goal");
    room.client_command(human, "racc draw mesh");
    assert_eq!(beams(&room, human, 1.0), []);
    room.command(&format!("racc set admins {ADMIN}"));
    room.client_command(human, "racc draw mesh");
    let drawn = beams(&room, human, 1.0);
    let middle = room.feet("goal") + Vec3::Z * 2.0;
    for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        let is_edge = |[a, b]: [Vec3; 2]| a.midpoint(b).distance(middle + side * 176.0) < 1.0;
        assert_eq!(drawn.iter().filter(|beam| is_edge(beam.1)).count(), 1);
    }
    room.client_command(human, "racc draw off");
    assert_eq!(beams(&room, human, 3.0), []);
}

#[scene(once)]
fn a_bots_path_runs_from_it_to_where_it_is_going() {
    let room = AtlasRoom::of(
        scene("corner")
            .set("admins", ADMIN)
            .set("ignore_humans", "on"),
    );
    let (human, bot) = (room.human("goal"), room.bot_with("start", "name=Ada"));
    room.send(bot, "goal");
    assert!(room.run_until(3.0, || room.origin(bot).x > room.marker("start").x + 20.0));
    room.client_command(human, "racc draw path Ada");
    let from = room.origin(bot);
    let ends: Vec<_> = beams(&room, human, 0.5)
        .into_iter()
        .flat_map(|beam| beam.1)
        .collect();
    for place in [
        from,
        room.marker("start") + vec3(336.0, 48.0, 0.0),
        room.marker("goal"),
    ] {
        assert!(
            ends.iter().any(|end| end.distance(place) < 32.0),
            "{place} in {ends:?}"
        );
    }
    room.kick(human);
    assert_eq!(beams(&room, human, 2.0), []);
}

/// A beam is 25 bytes, and the slowest clients take 2,500 a second.
#[test]
fn a_large_drawing_never_floods_the_viewer() {
    for frame_msec in [1.0, 10.0, 50.0] {
        let setup = racc_libraries::setup(racc_harness::Mode::Metamod).map(our_map("racc_arena"));
        let setup = setup
            .frame_msec(frame_msec)
            .command("racc set wait_for_mesh on");
        let server = setup
            .command(&format!("racc set admins {ADMIN}"))
            .start()
            .unwrap();
        server.run(0.3);
        let human = server.join_human("Human");
        server.client_command(human, "racc draw mesh");
        server.hitch(2.0);
        let drawn = beams(&server, human, 6.0);
        assert!(drawn.len() > 100, "{}", drawn.len());
        for (seconds, most) in [(0.001, 3), (1.0, 55)] {
            assert!(
                drawn
                    .windows(most + 1)
                    .all(|run| run[most].0 - run[0].0 >= seconds)
            );
        }
    }
}
