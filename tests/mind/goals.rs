//! Each top goal comes up when it should, and does what its name says.

use glam::Vec3;
use racc_ffi::{EF_NODRAW, FL_GODMODE, IN_ATTACK, IN_USE};
use racc_libraries::{scene, untuned_scene};
use racc_mind::brain::report::MindReport;
use racc_mind::brain::{Goal, Reason};
use racc_mind::memory::LeadSource;

use super::{Play, degrees_off, lay, play};

#[scene]
fn with_nothing_to_do_it_wanders_all_over() {
    // Where weapons stay, the one that lies there is not even worth keeping from others.
    let stage = scene("ring")
        .cvar("mp_weaponstay", 1)
        .set("hold_fire", "on");
    let play = Play::new(stage, "").arm("weapon_gauss");
    play.release();
    assert!(play.comes_to(Goal::Wander, 2.0));
    assert!(play.scene.run_until(90.0, || play.distance("goal") < 300.0));
    assert!(
        play.scene
            .run_until(90.0, || play.distance("start") < 300.0)
    );
}

#[scene]
fn a_newcomer_explores_until_it_finds_a_weapon() {
    let play = Play::new(scene("ring"), "knowledge=newcomer");
    play.release();
    assert!(play.comes_to(Goal::Explore, 15.0));
    assert!(play.scene.reaches(play.ada, "item", 45.0));
}

#[scene]
fn it_goes_after_a_weapon_that_it_needs_and_not_one_that_it_has() {
    let needy = play("ring");
    needy.release();
    assert!(needy.comes_to(Reason::NeedsWeapon, 1.0));
    assert!(needy.scene.reaches(needy.ada, "item", 8.0));
    let sated = play("ring").arm("weapon_gauss");
    sated.release();
    assert!(!sated.ever_thinks(Reason::NeedsWeapon, 8.0));
}

#[scene]
fn a_hasty_level_leaves_the_armour_that_a_prudent_one_fetches() {
    for (prudence, fetches) in [(1.0, true), (0.2, false)] {
        let levels = format!("version = 1\n[expert]\nprudence = {prudence}");
        let play = Play::new(
            scene("ring").setup(|it| it.file("addons/racc/levels.toml", levels)),
            "",
        );
        play.scene.give(play.ada, "weapon_gauss");
        lay(&play.scene, "item_battery", play.scene.marker("north"));
        play.scene.run(2.0);
        play.release();
        assert_eq!(play.ever_thinks(Reason::NeedsArmour, 3.0), fetches);
    }
}

#[scene]
fn a_want_is_taken_in_passing_one_at_a_time_and_the_goal_goes_on() {
    let play = Play::new(untuned_scene("ring"), "");
    let north = play.scene.marker("north");
    for x in [-100.0, 100.0] {
        lay(
            &play.scene,
            "item_battery",
            north + Vec3::new(x, x / 4.0, 0.0),
        );
    }
    play.release();
    assert!(play.comes_to(
        |it: &MindReport| {
            it.distraction
                .is_some_and(|task| task.goal == Goal::Collect)
        },
        6.0
    ));
    assert_eq!(play.why().goals[0].reason, Reason::NeedsWeapon);
    assert!(play.scene.reaches(play.ada, "item", 8.0));
    assert_eq!(play.scene.vars(play.ada).armorvalue, 30.0);
}

#[scene]
fn it_empties_both_chargers_and_then_leaves_them() {
    let play = play("chargers");
    play.scene.edit(play.ada, |vars| vars.health = 30.0);
    play.release();
    assert!(play.comes_to(Goal::Use, 3.0));
    let is_charged = || {
        (
            play.scene.health(play.ada),
            play.scene.vars(play.ada).armorvalue,
        ) == (80.0, 30.0)
    };
    assert!(play.scene.run_until(16.0, is_charged), "{}", play.why());
    play.scene.run(2.0);
    play.release();
    play.scene.run(10.0);
    assert!(!play.scene.pressed(play.ada, IN_USE));
}

#[scene]
fn it_circles_an_enemy_at_the_range_that_its_weapon_likes() {
    let [near, far] = ["weapon_shotgun", "weapon_357"].map(|gun| {
        let play = Play::new(
            scene("flat")
                .tuning("footwork.standoff = 1\nfootwork.closing = 0.7\nfootwork.backing = 1"),
            "",
        )
        .arm(gun);
        play.show_enemy(play.scene.marker("start") + Vec3::X * 400.0);
        play.scene.run(0.5);
        play.scene.command("racc goto Ada");
        assert!(play.comes_to(Goal::Attack, 1.0));
        play.scene.run(6.0);
        let (track, enemy) = (play.scene.track(play.ada), play.scene.origin(play.enemy));
        let late = &track[track.len() / 2..];
        let sideways = late.iter().map(|it| {
            (enemy - it.origin)
                .truncate()
                .normalize()
                .perp_dot(it.velocity.truncate())
        });
        assert!(
            sideways.clone().any(|speed| speed > 150.0)
                && sideways.clone().any(|speed| speed < -150.0),
            "{gun}"
        );
        assert!(play.scene.pressed(play.ada, IN_ATTACK));
        late.iter().map(|it| it.origin.distance(enemy)).sum::<f32>() / late.len() as f32
    });
    assert!(near < 300.0 && far > 1.5 * near, "{near} {far}");
}

#[scene]
fn it_faces_an_attacker_whom_it_does_not_see() {
    let play = play("flat").arm("weapon_357");
    play.release();
    play.scene
        .place(play.ada, play.scene.marker("start") + Vec3::X * 500.0);
    play.scene.place(play.enemy, play.scene.marker("start"));
    play.scene.look_at(play.enemy, play.scene.origin(play.ada));
    play.scene.press(play.enemy, IN_ATTACK);
    assert!(play.comes_to(Goal::Face, 0.5));
    play.scene.press(play.enemy, 0);
    let error = || {
        degrees_off(
            play.scene.vars(play.ada).v_angle.into(),
            play.scene.origin(play.ada),
            play.scene.origin(play.enemy),
        )
    };
    assert!(play.scene.run_until(0.8, || error() < 30.0));
}

#[scene]
fn it_chases_an_enemy_to_where_it_last_saw_him_and_searches_on() {
    let play = Play::new(scene("junction"), "anticipation=off").arm("weapon_shotgun");
    play.release();
    play.show_enemy(play.scene.marker("goal"));
    play.scene.run(0.5);
    play.scene.place(play.enemy, play.scene.marker("crossing"));
    play.scene.run(0.3);
    play.scene.place(play.enemy, play.scene.marker("nook"));
    assert!(play.comes_to(Reason::SawEnemy, 1.5));
    assert!(play.comes_to(Goal::Search, 4.0));
    assert!(play.passed("crossing"));
}

#[scene]
fn it_chases_the_sound_of_shots_unless_it_is_deaf() {
    for (hearing, chases) in [("on", true), ("off", false)] {
        let play =
            Play::new(scene("junction"), &format!("hearing={hearing}")).arm("weapon_shotgun");
        play.release();
        play.show_enemy(play.scene.marker("side"));
        play.scene.press(play.enemy, IN_ATTACK);
        assert_eq!(play.ever_thinks(Reason::HeardShots, 1.0), chases);
        assert!(!chases || play.scene.run_until(5.0, || play.is_exposed()));
    }
}

#[scene]
fn it_waits_unseen_by_the_doorway_where_an_enemy_is_expected() {
    // Fit enough to fight with the first shot on its side, and not to go to him.
    let play = Play::new(scene("ring"), "personality=griefer");
    let play = play.arm("weapon_gauss");
    play.scene.edit(play.ada, |vars| {
        (vars.health, vars.armorvalue) = (65.0, 0.0)
    });
    play.scene.run(1.5);
    play.release();
    play.show_enemy(play.scene.marker("north"));
    play.scene.press(play.enemy, IN_ATTACK);
    assert!(play.comes_to(Reason::EnemyExpected, 1.5));
    assert!(play.comes_to(Goal::Wait, 2.5));
    play.scene.run(0.5);
    let (at, door) = (play.scene.origin(play.ada), play.scene.marker("north_door"));
    assert!(!play.is_exposed() && super::in_sight(&play.scene, at, door));
    assert!(degrees_off(play.scene.vars(play.ada).v_angle.into(), at, door) < 25.0);
}

#[scene]
fn it_hunts_in_the_busy_room_and_after_a_kill_at_the_nearest_spawn() {
    let play = play("barracks")
        .arm("weapon_egon")
        .arm("weapon_9mmAR")
        .arm("weapon_357");
    play.scene.command("racc set hold_fire on");
    play.scene.send(play.ada, "goal");
    play.show_enemy(play.scene.marker("goal") + Vec3::new(100.0, 0.0, 0.0));
    play.scene.run(60.0);
    play.scene.edit(play.enemy, |vars| vars.effects = EF_NODRAW);
    play.scene.send(play.ada, "start");
    play.scene.run(25.0);
    play.scene.command("racc set hold_fire off");
    play.release();
    assert!(play.comes_to(Reason::BusyRoom, 1.0));
    assert!(play.scene.run_until(5.0, || play.distance("goal") < 300.0));
    play.scene.send(play.ada, "start");
    play.scene.put(play.ada, "start");
    play.scene.edit(play.enemy, |vars| {
        (vars.flags, vars.health) = (vars.flags & !FL_GODMODE, 5.0)
    });
    play.show_enemy(play.scene.marker("yard"));
    assert!(
        play.scene
            .run_until(3.0, || !play.scene.is_alive(play.enemy))
    );
    play.release();
    assert!(play.comes_to(Reason::VictimMayRespawn, 4.0));
    assert!(play.scene.run_until(6.0, || super::in_sight(
        &play.scene,
        play.scene.origin(play.ada),
        play.scene.marker("spawn")
    )));
}

#[scene]
fn hurt_and_outgunned_it_retreats_if_an_exit_is_near_and_fights_if_none_is() {
    for (room, enemy_offset, retreats) in [
        ("pillars", Vec3::new(400.0, 400.0, 0.0), true),
        ("flat", Vec3::X * 560.0, false),
    ] {
        let play = play(room);
        // In the hall, this is a few steps from the shelter of a pillar.
        let at = play.scene.marker("start") + Vec3::new(70.0, -30.0, 0.0);
        play.scene.place(play.ada, at);
        play.scene
            .command(&format!("racc goto Ada {}", super::words(at)));
        play.scene.give(play.enemy, "weapon_gauss");
        play.scene.edit(play.ada, |vars| vars.health = 30.0);
        play.scene.run(1.0);
        play.show_enemy(at + enemy_offset);
        play.scene.look_at(play.enemy, play.scene.origin(play.ada));
        play.scene.look_at(play.ada, play.scene.origin(play.enemy));
        // If she were let go before she saw him, she might stray too far from the exit.
        let sees_him =
            |it: &MindReport| it.leads.iter().any(|lead| lead.source == LeadSource::Sight);
        assert!(play.comes_to(sees_him, 2.0));
        play.scene.command("racc goto Ada");
        assert_eq!(play.ever_thinks(Goal::Retreat, 1.5), retreats, "{room}");
        let is_as_expected = || {
            if retreats {
                !play.is_exposed()
            } else {
                play.scene.pressed(play.ada, IN_ATTACK)
            }
        };
        assert!(play.scene.run_until(1.5, is_as_expected), "{room}");
    }
}

#[scene]
fn death_ends_every_goal_and_a_new_life_starts_afresh() {
    let play = play("ring");
    play.release();
    assert!(play.comes_to(Goal::Collect, 1.0));
    play.scene.kill(play.ada);
    assert!(play.comes_to(Goal::Die, 0.2));
    let dead = play.why();
    assert!(
        dead.tasks().count() == 1 && dead.scores.is_empty(),
        "{dead}"
    );
    assert!(play.scene.run_until(5.0, || play.scene.is_alive(play.ada)));
    assert!(play.comes_to(|it: &MindReport| it.died_at.is_some(), 0.5));
    assert!(!play.why().has_goal(Goal::Die));
}

#[scene]
fn a_bare_mind_collects_and_shoots_and_no_more() {
    let play = Play::new(scene("flat"), "mind=bare").arm("weapon_shotgun");
    play.release();
    play.show_enemy(play.scene.marker("start") + Vec3::X * 400.0);
    assert!(!play.ever_thinks(Goal::Attack, 2.0));
    assert!(play.scene.pressed(play.ada, IN_ATTACK));
}

#[scene(once)]
fn why_names_a_missing_bot_and_shows_its_usage() {
    let play = play("flat");
    assert!(play.scene.command("racc why Bob").contains("Bob"));
    assert!(play.scene.command("racc why").contains("why NAME"));
}

#[scene(once)]
fn why_tells_an_admin_in_words_what_its_json_holds() {
    let play = play("ring");
    play.release();
    assert!(play.comes_to(Goal::Collect, 1.0));
    let text = play.scene.command("racc why Ada").replace("[RACC] ", "");
    assert_eq!(text.trim_end(), play.why().to_string());
    for words in [
        "goals:\n  collect at ",
        ": it needs the weapon\n",
        "\nscores:\n",
        "\nbeliefs:\n  its strength is ",
    ] {
        racc_libraries::assert_says(&text, words);
    }
    racc_libraries::assert_says(&play.scene.command("racc why Ada xml"), "why NAME [json]");
}

#[scene]
fn after_a_lull_it_seeks_a_fight_though_it_has_only_a_pistol() {
    let hunts = |most_restless: f32| {
        let stage = scene("ring").tuning(&format!("odds.most_restless = {most_restless}"));
        let play = Play::new(stage, "");
        play.scene.remove(play.scene.find("weapon_gauss")[0]);
        play.release();
        play.ever_thinks(Goal::Hunt, 15.0)
    };
    assert!(hunts(6.0) && !hunts(1.0));
}
