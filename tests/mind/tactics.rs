//! How a bot moves and looks when it knows or fears that an enemy is about.

use glam::Vec3;
use racc_ffi::IN_ATTACK;
use racc_libraries::{scene, untuned_scene};
use racc_mind::brain::report::MindReport;
use racc_mind::brain::{Goal, Reason};

use super::{Play, degrees_off, in_sight, is_weapon, lay, play};

#[scene]
fn it_predicts_what_a_lost_enemy_wants_and_gets_there_by_a_shorter_way() {
    for (anticipation, predicts) in [("on", true), ("off", false)] {
        let play =
            Play::new(scene("ring"), &format!("anticipation={anticipation}")).arm("weapon_9mmAR");
        play.scene.give(play.ada, "weapon_gauss");
        play.scene.run(1.0);
        play.scene
            .place(play.ada, play.scene.marker("south_door") + Vec3::Y * 400.0);
        play.scene.command(&format!(
            "racc goto Ada {}",
            super::words(play.scene.origin(play.ada))
        ));
        play.scene.face(play.ada, 0.0, -90.0);
        play.show_enemy(play.scene.marker("south_door"));
        assert!(play.scene.walk(play.enemy, "bend", 0, 3.0));
        play.scene.hold(
            play.enemy,
            racc_harness::Input {
                forward: 400.0,
                ..Default::default()
            },
        );
        // A duel would have it step this way or that, and be too late for the other way.
        assert!(play.scene.run_until(1.0, || !play.is_exposed()));
        play.scene.run(0.2);
        play.scene.command("racc goto Ada");
        assert_eq!(
            play.ever_thinks(
                |it: &MindReport| it
                    .forecast
                    .is_some_and(|forecast| is_weapon(forecast.item, "gauss")),
                1.5
            ),
            predicts
        );
        if predicts {
            play.scene.run(3.5);
            assert!(
                play.passed("north") && !play.passed("bend"),
                "{}",
                play.why()
            );
        }
    }
}

#[scene]
fn it_aims_at_the_corner_that_a_heard_enemy_will_come_round() {
    let play = play("junction");
    let corridor = play.scene.marker("crossing") - Vec3::X * 200.0;
    play.scene.place(play.ada, corridor);
    play.scene
        .command(&format!("racc goto Ada {}", super::words(corridor)));
    play.scene.run(0.5);
    play.show_enemy(play.scene.marker("crossing") + Vec3::Y * 200.0);
    play.scene.press(play.enemy, IN_ATTACK);
    assert!(play.comes_to(|it: &MindReport| it.expectation.is_some(), 1.0));
    let why = play.why();
    let place = why.expectation.unwrap().at;
    assert!(
        place.distance(play.scene.marker("crossing")) < 150.0,
        "{why}"
    );
}

#[scene(5 of 10)]
fn under_threat_it_goes_from_cover_to_cover() -> bool {
    let [careful, careless] = ["on", "off"].map(|cover| {
        let play = Play::new(untuned_scene("pillars"), &format!("cover={cover}"));
        play.scene.give(play.enemy, "weapon_egon");
        play.scene.edit(play.ada, |vars| vars.health = 40.0);
        lay(
            &play.scene,
            "weapon_egon",
            play.scene.marker("start") + Vec3::X * 1150.0,
        );
        play.scene.run(2.0);
        play.show_enemy(play.scene.marker("goal") + Vec3::X * 600.0);
        play.scene.look_at(play.enemy, play.scene.origin(play.ada));
        play.scene.run(1.0);
        play.release();
        let took_cover = play.ever_thinks(Reason::Exposed, 3.0);
        assert!(
            play.scene
                .run_until(15.0, || play.scene.vars(play.ada).weapons.count_ones() > 3),
            "{}",
            play.why()
        );
        let (track, enemy) = (play.scene.track(play.ada), play.scene.origin(play.enemy));
        let hidden = track
            .iter()
            .filter(|sample| !in_sight(&play.scene, sample.origin, enemy));
        (took_cover, hidden.count() as f32 / track.len() as f32)
    });
    assert!(
        !careless.0 && careful.1 > careless.1 + 0.2,
        "{careful:?} {careless:?}"
    );
    // Its route may keep it hidden with no dash.
    careful.0
}

#[scene]
fn it_reloads_in_cover() {
    let play = play("pillars");
    let beside_a_pillar = play.scene.marker("start") + Vec3::new(80.0, -40.0, 0.0);
    play.scene.edit(play.ada, |vars| vars.armorvalue = 100.0);
    play.scene
        .command(&format!("racc goto Ada {}", super::words(beside_a_pillar)));
    play.scene.run(1.0);
    play.show_enemy(beside_a_pillar + Vec3::new(400.0, 400.0, 0.0));
    play.scene.look_at(play.ada, play.scene.origin(play.enemy));
    assert!(play.comes_to(|it: &MindReport| it.must_reload, 10.0) && play.is_exposed());
    play.scene.command("racc goto Ada");
    assert!(play.comes_to(Reason::MustReload, 0.5));
    assert!(play.scene.run_until(1.2, || !play.is_exposed()));
}

#[scene]
fn it_watches_a_side_opening_as_it_passes_and_never_turns_its_back_on_the_way() {
    let play = Play::new(scene("junction"), "anticipation=off");
    lay(
        &play.scene,
        "weapon_egon",
        play.scene.marker("goal") - Vec3::X * 64.0,
    );
    play.scene.run(2.0);
    // A shot from somewhere ahead puts it on its guard.
    play.scene
        .place(play.enemy, play.scene.marker("crossing") + Vec3::X * 300.0);
    play.scene.press(play.enemy, IN_ATTACK);
    play.scene.run(0.1);
    play.scene.press(play.enemy, 0);
    play.scene.put(play.enemy, "nook");
    play.release();
    assert!(play.scene.run_until(8.0, || play.distance("goal") < 200.0));
    let track = play.scene.track(play.ada);
    let off = |to: &str, it: &racc_harness::Sample| {
        degrees_off(it.view, it.origin, play.scene.marker(to))
    };
    let mut passing = track
        .iter()
        .filter(|it| it.origin.distance(play.scene.marker("crossing")) < 128.0);
    assert!(passing.any(|it| off("side", it) < 45.0));
    assert!(track.iter().all(|it| off("goal", it) < 95.0));
}

#[scene]
fn it_stalks_without_a_sound_unless_the_server_has_no_footsteps() {
    /// Steps are heard above this speed.
    const SILENT: f32 = 220.0;
    for (footsteps, creeps) in [(1, true), (0, false)] {
        let play =
            Play::new(scene("junction").cvar("mp_footsteps", footsteps), "").arm("weapon_shotgun");
        play.release();
        play.scene.put(play.enemy, "side");
        play.scene.press(play.enemy, IN_ATTACK);
        assert!(play.comes_to(Goal::Stalk, 1.5));
        assert!(play.scene.run_until(5.0, || play.distance("side") < 200.0));
        let speeds = (0..30).map(|_| {
            play.scene.frame();
            Vec3::from(play.scene.vars(play.ada).velocity).length()
        });
        let fastest = speeds.fold(0.0, f32::max);
        assert_eq!(fastest <= SILENT, creeps, "{fastest}");
    }
}

#[scene(2 of 6)]
fn outmatched_it_jumps_and_lets_a_gauss_charge_carry_it_off() -> bool {
    let [escapes, stays] = [0.6, 0.0].map(|odds| {
        let facts = "version = 1\nweapon_gauss.primary = false";
        let stage = scene("flat")
            .tuning(&format!(
                "reflexes.escapes_below = {odds}\nfootwork.jumps = 0\nchoice.armour = 60"
            ))
            .setup(|setup| setup.file("addons/racc/weapons.toml", facts));
        let play = Play::new(stage, "").arm("weapon_gauss");
        let middle = play.scene.marker("start") + Vec3::X * 650.0;
        play.scene.place(play.ada, middle);
        play.scene.edit(play.ada, |vars| {
            (vars.health, vars.armorvalue) = (30.0, 0.0)
        });
        play.scene.give(play.enemy, "weapon_egon");
        play.show_enemy(middle + Vec3::X * 250.0);
        play.scene.look_at(play.enemy, middle);
        play.scene.command("racc goto Ada");
        play.scene.run_until(3.0, || {
            let velocity = Vec3::from(play.scene.vars(play.ada).velocity);
            velocity.x < -600.0 && play.scene.origin(play.ada).z > middle.z + 16.0
        })
    });
    assert!(!stays);
    escapes
}
