//! The traps that await a plugin's fake clients.

use std::ptr::null_mut;

use racc_ffi::*;
use racc_harness::{Flavour, Input, LoggedCall, Quirks, Server};

use crate::{arena, assert_fault, game_alone};

fn run_move(server: &Server, bot: usize, yaw: f32, msec: u8) {
    ask!(
        server,
        pfnRunPlayerMove(
            server.edict(bot),
            &[30.0, yaw, 0.0],
            0.0,
            0.0,
            0.0,
            0,
            0,
            msec
        )
    );
}

/// The length of each command since the log was last taken, and whether it was ignored.
fn moves(server: &Server) -> Vec<(u8, bool)> {
    let moves = server
        .take_log()
        .into_iter()
        .filter_map(|entry| match entry.call {
            LoggedCall::Move { msec, ignored, .. } => Some((msec, ignored)),
            _ => None,
        });
    moves.collect()
}

#[test]
fn a_departed_player_lingers_in_the_slot_for_the_next() {
    let server = arena();
    let bot = server.join_bot("Leaver");
    server.kick(bot);
    assert_eq!(server.players(), []);
    assert_eq!(
        (server.class(bot).as_str(), server.health(bot)),
        ("player", 100.0)
    );
    assert_fault(&server, "not a connected client", || {
        run_move(&server, bot, 0.0, 10)
    });
    assert_eq!(
        ask!(server, pfnCreateFakeClient(c"Next".as_ptr())),
        server.edict(bot)
    );
    assert!(server.has_private_data(bot));
}

#[test]
fn names_are_cleaned_cut_and_made_unique_until_the_server_is_full() {
    let server = game_alone().slots(4).start().unwrap();
    let names =
        ["50%&up", "Twin", "twin", &"x".repeat(40)].map(|name| server.name(server.join_bot(name)));
    assert_eq!(names, ["50  up", "Twin", "(1)twin", &"x".repeat(31)]);
    assert_eq!(server.string(server.vars(3).netname), "(1)twin");
    assert!(ask!(server, pfnCreateFakeClient(c"Late".as_ptr())).is_null());
}

#[test]
fn a_bot_that_lost_its_flag_cannot_move_and_haunts_the_next_map_on_xash() {
    let server = game_alone().flavour(Flavour::Xash).start().unwrap();
    let [ghost, _, human] = [
        server.join_bot("Ghost"),
        server.join_bot("Bot"),
        server.join_human("Human"),
    ];
    server.edit(ghost, |vars| vars.flags &= !FL_FAKECLIENT);
    assert_fault(&server, "lost FL_FAKECLIENT", || {
        run_move(&server, ghost, 0.0, 10)
    });
    server.command("changelevel racc_arena");
    assert_eq!(server.players(), [ghost, human]);
    assert_eq!(server.health(human), 100.0);
}

#[test]
fn the_view_follows_commands_only_once_fixangle_is_cleared() {
    let server = arena();
    let bot = server.join_bot("Bot");
    run_move(&server, bot, 123.0, 10);
    assert_eq!(server.vars(bot).fixangle, 1);
    assert_ne!(server.vars(bot).v_angle[1], 123.0);
    server.edit(bot, |vars| vars.fixangle = 0);
    run_move(&server, bot, 123.0, 10);
    assert_eq!(server.vars(bot).v_angle[..2], [30.0, 123.0]);
    assert_eq!(server.vars(bot).angles[0], -10.0);
}

#[test]
fn a_move_overwrites_the_clock_and_a_long_one_loses_its_odd_millisecond() {
    let server = arena();
    run_move(&server, server.join_bot("Bot"), 0.0, 75);
    assert_eq!(server.globals().frametime, 0.037);
    assert_eq!(server.globals().time, 1.809);
}

#[test]
fn exact_commands_are_frozen_once_and_rounded_up_ones_again_and_again() {
    let frozen_seconds = |msec| {
        let server = arena();
        let bot = server.join_bot("Bot");
        server.release(bot);
        (0..1000).for_each(|_| server.frame_with(|| server.run_move(bot, Input::default(), msec)));
        moves(&server)
            .iter()
            .filter(|(_, ignored)| *ignored)
            .count() as f32
            / 100.0
    };
    assert!((0.49..=0.52).contains(&frozen_seconds(10)));
    assert!(frozen_seconds(12) >= 1.5);
}

#[test]
fn uneven_frames_vary_widely_and_scripted_commands_keep_up() {
    let server = game_alone()
        .quirks(Quirks {
            uneven_frames: true,
            ..Quirks::default()
        })
        .start()
        .unwrap();
    server.join_human("Human");
    server.run(30.0);
    let lengths: Vec<_> = moves(&server)
        .into_iter()
        .map(|(msec, _)| u32::from(msec))
        .collect();
    assert!(lengths.iter().any(|&msec| msec < 3) && lengths.iter().any(|&msec| msec > 50));
    assert!((f64::from(lengths.iter().sum::<u32>()) - server.uptime() * 1000.0).abs() < 1.0);
}

#[test]
fn lookups_and_misses_give_what_goldsrc_gives() {
    let server = arena();
    assert!(!ask!(server, pfnPEntityOfEntIndex(7)).is_null());
    assert!(ask!(server, pfnPEntityOfEntIndex(8)).is_null());
    assert_eq!(
        ask!(server, pfnFindEntityInSphere(null_mut(), &[9e4; 3], 1.0)),
        server.edict(0)
    );

    let (open, mut result) = (
        server.origin(server.join_bot("Bot")).to_array(),
        TraceResult::ZERO,
    );
    assert_eq!(ask!(server, pfnGetEntityIllum(server.edict(1))), 0);
    ask!(
        server,
        pfnTraceLine(&open, &open, MOVE_NOMONSTERS, null_mut(), &mut result)
    );
    assert_eq!(result.pHit, server.edict(0));
    ask!(
        server,
        pfnTraceHull(
            &open,
            &open,
            MOVE_NOMONSTERS,
            human_hull,
            null_mut(),
            &mut result
        )
    );
    assert!(result.pHit.is_null());
    ask!(
        server,
        pfnTraceLine(&[9e3; 3], &[8e3; 3], MOVE_NORMAL, null_mut(), &mut result)
    );
    assert_eq!((result.fAllSolid, result.flFraction), (1, 1.0));
    assert_eq!(server.globals().trace_allsolid, 1.0);
}

#[test]
fn servers_side_by_side_share_nothing_and_one_seed_gives_one_match() {
    let play = |seed| {
        let server = game_alone()
            .flavour(Flavour::Xash)
            .seed(seed)
            .start()
            .unwrap();
        for yaw in [0.0, 90.0, 180.0, 270.0] {
            server.hold(
                server.join_bot("Bot"),
                Input {
                    yaw,
                    forward: 200.0,
                    buttons: IN_ATTACK,
                    ..Input::default()
                },
            );
        }
        server.run(5.0);
        (
            server
                .players()
                .into_iter()
                .map(|bot| server.origin(bot))
                .collect::<Vec<_>>(),
            server.take_log(),
        )
    };
    let [first, again, other] = [5, 5, 6]
        .map(|seed| std::thread::spawn(move || play(seed)))
        .map(|run| run.join().unwrap());
    assert!(first == again);
    assert!(first != other);
}
