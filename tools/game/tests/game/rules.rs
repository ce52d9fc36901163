//! Scoring, teams, spawning and the end of a map, where no recording shows them.

use std::collections::BTreeSet;

use racc_ffi::*;
use racc_harness::{LoggedCall, Mode, our_map};

use crate::range::{Range, stage};

fn has_ended(range: &Range) -> bool {
    range.run(0.05);
    range
        .news()
        .0
        .iter()
        .any(|call| matches!(call, LoggedCall::Message(message) if message.id == SVC_INTERMISSION))
}

fn teamplay() -> Range {
    Range::on(stage("flat").cvar("mp_teamplay", 1))
}

#[test]
fn the_frag_limit_ends_the_fighting() {
    let range = Range::on(stage("flat").cvar("mp_fraglimit", 1));
    assert!(!has_ended(&range));
    range.set_health(range.target, 1.0);
    range.pull(IN_ATTACK, 0.05);
    assert!(has_ended(&range));
    range.pull(IN_ATTACK, 1.0);
    assert_eq!(range.news().shots(), 0);
}

#[test]
fn in_teamplay_the_frag_limit_counts_whole_teams() {
    let range = teamplay();
    range.set_cvar("mp_fraglimit", 4);
    let ally = range.join_bot_with("Cy", &[("model", "HGRUNT")]);
    for player in [range.shooter, range.target] {
        range.edit(player, |vars| vars.frags = 3.0);
    }
    assert!(!has_ended(&range));
    range.edit(ally, |vars| vars.frags = 1.0);
    assert!(has_ended(&range));
}

#[test]
fn the_map_cycle_skips_what_the_server_lacks_and_goes_round() {
    let setup = racc_libraries::setup(Mode::GameAlone).extra_map(our_map("rooms_walk"));
    let setup = setup.file(
        "mapcycle.txt",
        "// ours\nmissing\nrooms_walk\r\n\nracc_arena\n",
    );
    let server = setup
        .cvar("mp_timelimit", 0.05)
        .frame_msec(100.0)
        .start()
        .expect("it starts");
    for next in ["rooms_walk", "racc_arena", "rooms_walk"] {
        assert!(
            server.run_until(125.0, || server.map_name() == next),
            "{next}"
        );
    }
}

#[test]
fn the_mode_is_fixed_at_load_while_the_global_follows_the_cvar() {
    let range = Range::flat();
    range.set_cvar("mp_teamplay", 1);
    range.join_bot("Cy");
    range.run(0.1);
    assert_eq!(range.news().messages("GameMode"), ["0"]);
    assert_eq!(range.globals().teamplay, 1.0);
}

#[test]
fn a_model_that_is_no_team_is_refused() {
    let range = teamplay();
    range.set_info(range.shooter, "model", "gina");
    range.run(0.1);
    assert_eq!(range.info(range.shooter, "model"), "hgrunt");
    assert!(range.is_alive(range.shooter));
}

#[test]
fn without_a_team_list_every_model_is_a_team() {
    let range = Range::on(stage("flat").cvar("mp_teamplay", 1).cvar("mp_teamlist", ""));
    range.join_bot_with("Cy", &[("model", "gina")]);
    range.run(0.1);
    assert_eq!(
        range.news().messages("TeamNames"),
        ["3 hgrunt scientist gina"]
    );
}

#[test]
fn team_chat_stays_in_the_team_and_long_chat_is_cut() {
    let range = teamplay();
    range.client_command(range.shooter, "say_team \"100%s sure\"");
    assert_eq!(
        range.news().messages("SayText"),
        ["1 \u{2}(TEAM) Ada: 100%s sure\n"]
    );
    range.client_command(range.target, &format!("say {}", "é".repeat(100)));
    let heard = range.news().messages("SayText");
    assert_eq!(
        heard
            .iter()
            .map(|line| line.len() - "2 ".len())
            .collect::<Vec<_>>(),
        [126, 126]
    );
}

#[test]
fn spawns_vary_and_keep_clear_of_other_players() {
    let server = racc_libraries::setup(Mode::GameAlone)
        .start()
        .expect("it starts");
    let others: Vec<_> = (0..7)
        .map(|number| server.join_bot(&format!("bot{number}")))
        .collect();
    let mut places = BTreeSet::new();
    for _ in 0..40 {
        let player = server.join_bot("visitor");
        let at = server.origin(player);
        assert!(
            others
                .iter()
                .all(|&other| server.origin(other).distance(at) > 128.0)
        );
        places.insert(at.to_array().map(|part| part as i32));
        server.kick(player);
    }
    assert!(places.len() >= 6, "{places:?}");
}

#[test]
fn when_every_spawn_is_taken_its_occupant_dies() {
    let server = racc_libraries::setup(Mode::GameAlone)
        .start()
        .expect("it starts");
    server.find("info_player_deathmatch")[1..]
        .iter()
        .for_each(|&point| server.remove(point));
    let [first, second] = ["Ada", "Bo"].map(|name| server.join_bot(name));
    assert_eq!(
        [first, second].map(|player| server.health(player)),
        [-200.0, 100.0]
    );
}

#[test]
fn a_maps_kit_replaces_the_usual_one() {
    let range = Range::flat();
    range.spawn(
        "game_player_equip",
        &[
            ("weapon_357", "1"),
            ("item_battery", "2"),
            ("no_such_class", "1"),
        ],
    );
    let player = range.join_bot("Cy");
    let vars = range.vars(player);
    assert_eq!((vars.weapons, vars.armorvalue), (1 << 31 | 1 << 3, 30.0));
}

#[test]
fn a_map_can_disarm_reward_and_end_through_its_hooks() {
    let range = Range::flat();
    range.spawn("player_weaponstrip", &[("targetname", "game_playerspawn")]);
    range.spawn(
        "game_score",
        &[("targetname", "game_playerkill"), ("points", "4")],
    );
    range.spawn("game_end", &[("targetname", "game_playerleave")]);
    let newcomer = range.join_bot("Cy");
    range.set_health(range.target, 1.0);
    range.pull(IN_ATTACK, 0.05);
    assert_eq!(range.vars(newcomer).weapons, 1 << 31);
    assert_eq!(range.vars(range.shooter).frags, 5.0);
    assert!(!has_ended(&range));
    range.kick(newcomer);
    assert!(has_ended(&range));
}
