//! A siren, and ten seconds later a strike on the yard. Nothing tells the bots but their ears and their deaths.

use racc_harness::Scene;
use racc_libraries::scene;
use racc_mind::brain::Goal;
use racc_mind::brain::report::MindReport;

use super::comes_to;

/// Sounds the siren with Ada in the yard, and returns whether she lives through what follows.
fn survives(scene: &Scene, ada: usize, warden: usize) -> bool {
    assert!(scene.run_until(10.0, || scene.is_alive(ada)));
    scene.put(ada, "start");
    scene.send(ada, "start");
    scene.run(5.0);
    scene.put(warden, "switch");
    scene.run(0.2);
    scene.put(warden, "goal");
    scene.run(7.0);
    // She is let go with just the time to get under cover, so that luck does not save her.
    scene.place(ada, scene.marker("start") + glam::Vec3::X * 500.0);
    scene.command("racc goto Ada");
    assert!(comes_to(scene, "Ada", Goal::Shelter, 0.5));
    !scene.run_until(5.0, || !scene.is_alive(ada))
}

#[scene]
fn a_veteran_takes_shelter_at_the_siren_and_comes_out_after_the_strike() {
    let scene = scene("siren").set("hold_fire", "on").start();
    let (warden, ada) = (scene.human("switch"), scene.bot_with("start", "name=Ada"));
    assert!(comes_to(&scene, "Ada", Goal::Shelter, 2.0));
    scene.put(warden, "goal");
    assert!(!scene.run_until(12.0, || !scene.is_alive(ada)));
    assert!(scene.run_until(60.0, || scene.origin(ada).x
        < scene.marker("start").x + 600.0));
}

#[scene]
fn a_newcomer_learns_what_the_siren_means_and_remembers_it_after_a_restart() {
    let scene = scene("siren").set("hold_fire", "on").start();
    let join = |scene: &Scene| {
        let warden = scene.human("goal");
        let ada = scene.bot_with("start", "name=Ada knowledge=newcomer");
        scene.send(ada, "goal");
        scene.place(warden, scene.marker("goal") + glam::Vec3::Y * 140.0);
        assert!(scene.reaches(ada, "goal", 20.0));
        scene.send(ada, "start");
        assert!(scene.reaches(ada, "start", 20.0));
        (warden, ada)
    };
    let (warden, ada) = join(&scene);
    let bystander = scene.human("start");
    scene.hold(bystander, racc_harness::Input::default());
    scene.place(bystander, scene.marker("start") + glam::Vec3::Y * 200.0);
    scene.put(warden, "switch");
    scene.run(0.2);
    scene.put(warden, "goal");
    assert!(!super::thinks_within(
        &scene,
        "Ada",
        |it: &MindReport| it.strike_within.is_some(),
        9.0
    ));
    assert!(scene.run_until(3.0, || !scene.is_alive(ada)));
    assert!(scene.run_until(5.0, || scene.is_alive(ada)));
    scene.run(1.0);
    scene.command("racc kick all");
    scene.run(1.0);
    let scene = scene.restart();
    let (warden, ada) = join(&scene);
    assert!(survives(&scene, ada, warden));
    assert!(scene.origin(ada).x > scene.marker("start").x + 900.0);
}

#[scene]
fn where_players_keep_dying_by_the_map_two_who_die_at_once_teach_nothing() {
    let is_feared = |accidents: usize| {
        let scene = scene("siren").set("hold_fire", "on").start();
        let (warden, victims) = (
            scene.human("goal"),
            [scene.human("start"), scene.human("start")],
        );
        let ada = scene.bot_with("goal", "name=Ada knowledge=newcomer");
        scene.place(ada, scene.marker("goal") + glam::Vec3::Y * 140.0);
        scene.command(&format!(
            "racc goto Ada {}",
            super::words(scene.origin(ada))
        ));
        for _ in 0..accidents {
            let faller = scene.human("start");
            scene.hold(faller, racc_harness::Input::default());
            scene.place(
                faller,
                scene.marker("start") + glam::Vec3::new(200.0, 0.0, 40.0),
            );
            scene.edit(faller, |vars| {
                (vars.health, vars.velocity) = (1.0, [0.0, 0.0, -900.0])
            });
            assert!(scene.run_until(1.0, || !scene.is_alive(faller)));
            scene.kick(faller);
            scene.run(2.0);
        }
        for (victim, y) in victims.into_iter().zip([100.0, 200.0]) {
            scene.hold(victim, racc_harness::Input::default());
            scene.place(victim, scene.marker("start") + glam::Vec3::Y * y);
        }
        let sound_siren = || {
            scene.put(warden, "switch");
            scene.run(0.2);
            scene.put(warden, "goal");
        };
        sound_siren();
        assert!(scene.run_until(12.0, || victims.iter().all(|&it| !scene.is_alive(it))));
        scene.run(20.0);
        sound_siren();
        super::thinks_within(
            &scene,
            "Ada",
            |it: &MindReport| it.strike_within.is_some(),
            3.0,
        )
    };
    assert!(is_feared(0) && !is_feared(4));
}
