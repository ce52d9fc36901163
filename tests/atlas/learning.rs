//! What the atlas records of play.

use glam::Vec3;
use racc_atlas::{Cell, DeathCause, Outcomes, PlayRecord, Point};
use racc_ffi::{DEAD_DYING, FL_MONSTER, FL_ONGROUND, IN_ATTACK, IN_FORWARD};
use racc_harness::{Flavour, Input, LoggedCall, Mode, our_map};
use racc_libraries::scene;

use crate::support::*;

fn seconds_within(record: &PlayRecord, place: Vec3, reach: f32) -> f32 {
    let near = record
        .ground
        .iter()
        .filter(|(cell, _)| cell.centre().distance(place) <= reach);
    near.map(|(_, footfall)| footfall.tenths as f32 / 10.0)
        .sum()
}

#[test]
fn with_no_bots_a_humans_time_pickups_and_struggles_are_recorded_and_not_his_name() {
    let room = room("niche");
    let human = room.join_human("Unmistakable");
    room.put(human, "recess");
    room.run(1.0);
    room.put(human, "start");
    room.run(5.0);
    assert!(room.walk(human, "goal", 0, 5.0));
    room.hold(
        human,
        Input {
            forward: 400.0,
            buttons: IN_FORWARD,
            ..Input::default()
        },
    );
    room.run(8.0);
    room.kill(human);

    let record = room.saved();
    assert_about(seconds_within(&record, room.feet("start"), 32.0), 5.0, 0.5);
    // He ran through these 13 cells at 270.
    let corridor = room.feet("start").midpoint(room.feet("goal"));
    assert_about(
        seconds_within(&record, corridor + Vec3::NEG_Y * 20.0, 200.0),
        416.0 / 270.0,
        0.3,
    );
    let stuck: Vec<_> = record
        .ground
        .iter()
        .filter(|(_, it)| it.stuck > 0)
        .collect();
    assert_eq!(stuck.len(), 1);
    assert_near(
        stuck[0].0.centre(),
        room.feet("goal") + Vec3::X * 48.0,
        24.0,
    );
    assert_about(stuck[0].1.stuck as f32, 8.0 - 3.0, 1.0);
    assert_about(record.seconds as f32, 17.5, 1.5);
    let taken: Vec<_> = record
        .pickups
        .iter()
        .map(|((at, class), &times)| (*at, class.as_str(), times))
        .collect();
    assert_eq!(taken, [(Point::of(room.feet("item")), "weapon_shotgun", 1)]);
    // This death came in the map's last frame.
    assert_eq!(record.kills.len(), 1);
    let file = std::fs::read(room.atlas_path()).unwrap();
    assert!(!String::from_utf8_lossy(&file).contains("Unmistakable"));
}

#[test]
fn a_projectile_counts_from_where_it_was_fired() {
    let room = room("flat");
    let (killer, victim) = (room.human("start"), room.human("goal"));
    room.give(killer, "weapon_rpg");
    room.client_command(killer, "weapon_rpg");
    room.run(2.0);
    room.edit(victim, |vars| vars.health = 1.0);
    room.look_at(killer, room.origin(victim));
    room.press(killer, IN_ATTACK);
    room.run(0.25);
    room.press(killer, 0);
    assert!(room.is_alive(victim));
    room.place(killer, room.marker("start") + Vec3::new(200.0, 0.0, 0.1));
    assert!(room.run_until(3.0, || !room.is_alive(victim)));
    room.frame();
    let kill = room.saved().kills[0];
    assert_eq!(
        (kill.cause, kill.weapon.as_str()),
        (DeathCause::Enemy, "rpg_rocket")
    );
    assert_near(kill.killer.unwrap().at(), room.feet("start"), 2.0);
    assert_near(kill.victim.at(), room.feet("goal"), 2.0);
}

#[test]
fn a_weapon_in_the_hands_counts_from_where_it_was_fired_and_not_where_it_was_taken() {
    let room = room("flat");
    let (killer, victim) = (room.human("start"), room.human("goal"));
    room.place(killer, room.marker("start") + Vec3::new(200.0, 0.0, 0.1));
    room.give(killer, "weapon_crossbow");
    room.client_command(killer, "weapon_crossbow");
    room.run(2.0);
    room.put(killer, "start");
    room.look_at(killer, room.origin(victim));
    for buttons in [racc_ffi::IN_ATTACK2, 0, IN_ATTACK] {
        room.press(killer, buttons);
        room.run(0.6);
    }
    let kill = room.saved().kills[0];
    assert_eq!(kill.weapon.as_str(), "crossbow");
    assert_near(kill.killer.unwrap().at(), room.feet("start"), 2.0);
}

#[test]
fn a_harmless_drop_worked_and_a_harmful_one_failed() {
    for (name, depth, is_good) in [("drop", 128.0, true), ("drop_choice", 288.0, false)] {
        let room = room(name);
        let human = room.human("start");
        room.run(0.5);
        assert!(room.walk(human, "goal", 0, 5.0));
        room.run(1.5);
        let moves = Vec::from_iter(room.saved().moves);
        let [((from, to), outcomes)] = moves[..] else {
            panic!("{moves:?}");
        };
        assert_eq!(
            (from.centre().z - to.centre().z, outcomes),
            (depth, Outcomes::of(is_good))
        );
    }
}

#[test]
fn a_life_is_credited_to_the_spawn_point_where_it_began() {
    let room = room("flat");
    for seconds in [4.0, 15.0] {
        let human = room.human("start");
        room.run(0.15);
        room.put(human, "goal");
        room.run(seconds);
        room.kill(human);
        room.frame();
        room.kick(human);
    }
    let record = room.saved();
    let lives = record.spawns[&Point::of(room.feet("start"))];
    assert_eq!(
        (lives.survival, lives.ended, lives.seconds),
        (Outcomes { good: 1, bad: 1 }, 2, 19)
    );
    let survival = record.ground[&Cell::of(room.feet("goal"))].survival;
    assert_about(survival.good as f32, 5.0, 1.0);
    assert_about(survival.bad as f32, 4.0 + 10.0, 2.0);
}

#[test]
fn monsters_are_followed_on_a_server_with_no_players() {
    let room = room("sealed");
    let monster = |marker| {
        let monster = room
            .spawn("cycler", &[("model", "models/player.mdl")])
            .unwrap();
        room.place(monster, room.feet(marker));
        room.edit(monster, |vars| {
            (vars.flags, vars.health) = (FL_MONSTER | FL_ONGROUND, 50.0)
        });
        monster
    };
    let (slain, gibbed, dismissed) = (monster("start"), monster("goal"), monster("item"));
    room.run(4.0);
    let far = room.area(room.marker("goal"));
    assert_eq!(
        list!(room, area_entities(far)).map(|it: Vec<i32>| it.len()),
        Ok(2)
    );
    let attacker = room.edict(dismissed);
    room.edit(slain, |vars| {
        (vars.health, vars.deadflag, vars.dmg_inflictor) = (-5.0, DEAD_DYING, attacker)
    });
    room.run(0.3);
    room.edit(gibbed, |vars| vars.health = -80.0);
    room.remove(gibbed);
    room.remove(dismissed);
    room.run(0.3);

    let record = room.saved();
    let kills: Vec<_> = record
        .kills
        .iter()
        .map(|it| (it.victim, it.killer, it.gibbed, it.of_monster))
        .collect();
    let point = |marker| Point::of(room.feet(marker));
    assert_eq!(
        kills,
        [
            (point("start"), Some(point("item")), false, true),
            (point("goal"), None, true, true)
        ]
    );
    assert_about(seconds_within(&record, room.feet("start"), 32.0), 3.5, 0.6);
}

#[test]
fn the_deaths_of_a_match_are_those_in_the_servers_log() {
    for (mode, flavour) in [
        (Mode::Proxy, Flavour::GoldSrc),
        (Mode::Metamod, Flavour::Xash),
    ] {
        let setup = racc_libraries::setup(mode)
            .flavour(flavour)
            .map(our_map("racc_arena"));
        let server = setup
            .command("racc set wait_for_mesh on")
            .command("racc set quota 8")
            .start()
            .unwrap();
        server.run(90.0);
        let path = racc_atlas::path_in(&server.game_dir().join("addons/racc/data"), "racc_arena");
        server.command("changelevel racc_arena");
        let log = server.take_log();
        let logged = |words: &str| {
            log.iter()
                .filter(|it| matches!(&it.call, LoggedCall::Log(line) if line.contains(words)))
                .count()
        };
        let kills = racc_atlas::Atlas::read(&path).unwrap().total().kills;
        let by_enemies = kills
            .iter()
            .filter(|kill| kill.cause == DeathCause::Enemy)
            .count();
        assert!(by_enemies > 0);
        assert_eq!(
            (by_enemies, kills.len() - by_enemies),
            (logged("\" killed \""), logged("committed suicide"))
        );
    }
}

#[test]
fn when_it_is_off_or_nobody_plays_nothing_is_written() {
    let (off, empty) = (
        AtlasRoom::of(scene("flat").set("atlas", "off")),
        room("flat"),
    );
    off.die_at("start");
    assert_eq!(off.kills("start").deaths, 0);
    for room in [off, empty] {
        room.run(5.0);
        room.reload();
        assert!(!room.atlas_path().parent().unwrap().exists());
    }
}
