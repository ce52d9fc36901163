//! What a bot believes about things that it cannot see just now, and how it finds out that it was wrong.

use glam::Vec3;
use racc_ffi::{EF_NODRAW, FL_GODMODE};
use racc_libraries::{scene, untuned_scene};
use racc_mind::brain::report::MindReport;
use racc_mind::brain::{Goal, Reason};

use super::{Play, is_weapon, lay, misses_gauss, play};

/// The seconds until the gauss gun is back, and whether that is only an estimate.
fn gauss_due(play: &Play) -> Option<(f32, bool)> {
    let mut missing = play.why().missing_pickups.into_iter();
    let gauss = missing.find(|pickup| is_weapon(pickup.item, "gauss"))?;
    Some((gauss.back_in.round(), gauss.is_estimate))
}

/// The enemy takes the gauss gun, and goes back to where he was.
fn steal(play: &Play) {
    let was = play.scene.origin(play.enemy);
    play.scene.put(play.enemy, "item");
    play.scene.run(0.2);
    play.scene.place(play.enemy, was);
}

#[scene]
fn what_was_taken_unseen_is_believed_there_until_it_looks() {
    let play = play("ring");
    play.scene.put(play.enemy, "south");
    steal(&play);
    play.release();
    assert!(play.comes_to(Reason::NeedsWeapon, 1.0));
    assert_eq!(gauss_due(&play), None);
    assert!(play.comes_to(misses_gauss, 8.0));
    assert!(play.distance("item") > 100.0);
    assert!(gauss_due(&play).is_some_and(|(seconds, is_estimate)| is_estimate && seconds > 5.0));
}

#[scene]
fn it_times_what_it_hears_taken_and_is_there_when_it_comes_back() {
    let [timed, untimed] = ["on", "off"].map(|timing| {
        let play = Play::new(scene("ring"), &format!("timing={timing}"));
        play.scene.put(play.enemy, "south");
        play.scene.send(play.ada, "goal");
        assert!(play.scene.reaches(play.ada, "goal", 10.0));
        play.scene.run(1.0);
        steal(&play);
        let taken_at = play.scene.time();
        play.scene.run(1.0);
        let due = gauss_due(&play);
        play.scene.command("racc goto Ada");
        play.scene
            .run_until(40.0, || play.scene.vars(play.ada).weapons.count_ones() > 3);
        (due, play.scene.time() - taken_at)
    });
    assert_eq!(timed.0, Some((19.0, false)));
    assert!(timed.1 < 21.5, "{timed:?}");
    assert_eq!(untimed.0, None);
}

#[scene]
fn the_sound_of_a_respawn_corrects_an_estimate() {
    let play = play("ring");
    play.scene.put(play.enemy, "south");
    steal(&play);
    play.scene.run(12.0);
    play.scene.put(play.ada, "goal");
    play.scene.send(play.ada, "goal");
    assert!(play.comes_to(misses_gauss, 2.0));
    play.scene.run(1.0);
    play.scene.face(play.ada, 0.0, 180.0);
    play.scene.run(5.0);
    assert!(gauss_due(&play).is_some_and(|due| due.0 >= 3.0));
    play.scene.run(2.3);
    assert_eq!(gauss_due(&play), None);
}

#[scene]
fn it_fetches_the_weapon_that_it_saw_its_victim_drop() {
    let play = play("flat");
    play.scene.give(play.enemy, "weapon_gauss");
    play.scene.run(1.0);
    play.scene.edit(play.enemy, |vars| {
        (vars.flags, vars.health) = (vars.flags & !FL_GODMODE, 5.0)
    });
    play.show_enemy(play.scene.marker("start") + Vec3::X * 600.0);
    assert!(
        play.scene
            .run_until(3.0, || !play.scene.is_alive(play.enemy))
    );
    play.scene.run(0.5);
    play.release();
    assert!(play.comes_to(Reason::Dropped, 2.0));
    assert!(
        play.scene
            .run_until(5.0, || play.scene.vars(play.ada).weapons.count_ones() > 3)
    );
}

#[scene]
fn it_takes_a_weapon_that_it_has_to_deny_it_unless_weapons_stay() {
    for (stay, denies) in [(0, true), (1, false)] {
        // The best weapon is the one most worth denying, and leaves her wanting no other.
        let play = Play::new(untuned_scene("ring").cvar("mp_weaponstay", stay), "");
        play.scene.give(play.ada, "weapon_egon");
        // Nearly full, so that she does not need its cells, and the game still lets her take it.
        (0..3).for_each(|_| play.scene.give(play.ada, "ammo_gaussclip"));
        let place = play.scene.marker("start") + Vec3::X * 150.0;
        let spare = lay(&play.scene, "weapon_egon", place);
        play.scene.run(1.0);
        play.release();
        let goes_for_it = |report: &MindReport| {
            (report.tasks())
                .any(|task| task.goal == Goal::Collect && task.at.distance(place) < 48.0)
        };
        assert_eq!(play.ever_thinks(goes_for_it, 3.0), denies);
        play.scene.run(2.0);
        let is_gone = !play.scene.entities().contains(&spare)
            || play.scene.vars(spare).effects & EF_NODRAW != 0;
        assert_eq!(is_gone, denies);
    }
}

#[scene]
fn it_comes_back_by_another_way_to_where_it_was_killed() {
    let play = Play::new(untuned_scene("ring"), "");
    play.release();
    assert!(play.scene.reaches(play.ada, "north", 6.0));
    play.scene
        .place(play.enemy, play.scene.marker("north") + Vec3::X * 300.0);
    play.scene.edit(play.ada, |vars| vars.health = 1.0);
    play.scene.look_at(play.enemy, play.scene.origin(play.ada));
    play.scene.press(play.enemy, racc_ffi::IN_ATTACK);
    assert!(play.scene.run_until(1.0, || !play.scene.is_alive(play.ada)));
    play.scene.press(play.enemy, 0);
    play.scene.put(play.enemy, "goal");
    play.scene.send(play.ada, "start");
    assert!(play.scene.run_until(5.0, || play.scene.is_alive(play.ada)));
    play.scene.put(play.ada, "start");
    play.scene.run(0.5);
    play.release();
    assert!(play.scene.reaches(play.ada, "item", 15.0));
    assert!(play.passed("south") && !play.passed("north"));
}

#[scene]
fn it_takes_more_satchels_and_times_them_though_weapons_stay() {
    let prized = "version = 1\nweapon_satchel.power = 1";
    let stage = scene("ring").setup(|setup| setup.file("addons/racc/weapons.toml", prized));
    let play = Play::new(stage.cvar("mp_weaponstay", 1), "");
    play.scene.give(play.ada, "weapon_satchel");
    let place = play.scene.marker("north_door") + Vec3::new(-90.0, 15.0, 0.0);
    lay(&play.scene, "weapon_satchel", place);
    play.scene.run(1.0);
    play.release();
    assert!(play.ever_thinks(
        |it: &MindReport| {
            it.missing_pickups
                .iter()
                .any(|pickup| is_weapon(pickup.item, "satchel"))
        },
        4.0
    ));
}
