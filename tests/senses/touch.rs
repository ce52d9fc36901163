//! Wounds, panic and flight.

use racc_ffi::FL_GODMODE;
use racc_libraries::scene;
use racc_mind::arbiters::LegsPriority;

use crate::{Watchpost, most, watchpost};

#[scene]
fn hit_from_behind_it_turns_to_look_after_a_moment() {
    let post = watchpost("hum", "expert");
    post.appear(post.off(-200.0, -200.0));
    assert_eq!(post.time_to_see(1.0), None);
    post.wound(5, post.scene.origin(post.human));
    post.scene.run(0.14);
    assert_eq!(post.yaw(), 0.0);
    assert!(post.time_to_see(1.0).is_some());
    post.scene.run(0.5);
    assert!((post.yaw() + 135.0).abs() < 5.0, "{}", post.yaw());
}

#[scene]
fn a_shot_and_a_hard_landing_raise_panic_which_slows_the_hand_and_fades() {
    let post = watchpost("flat", "normal");
    post.scene.edit(post.bot, |vars| vars.flags &= !FL_GODMODE);
    post.scene.place(post.human, post.off(200.0, 0.0));
    post.scene.run(0.1);
    post.shoot(post.off(0.0, 0.0));
    post.scene.run(10.0);
    let lost = (100.0 - post.scene.health(post.bot)) / 100.0;
    let (panic, hand): (Vec<_>, Vec<_>) = post.states().map(|it| (it.panic, it.hand)).unzip();
    // The flinch and the blood add to the wound itself.
    assert!(
        lost > 0.0 && panic[0] == 0.0 && most(panic.clone()) > lost + 0.03,
        "{lost} {panic:?}"
    );
    assert!(panic[panic.len() - 1] < 0.03);
    assert!(hand.iter().any(|&speed| speed < hand[0] - 0.005));

    let post = watchpost("flat", "normal");
    post.scene
        .place(post.bot, post.off(0.0, 0.0) + glam::Vec3::Z * 60.0);
    post.scene.edit(post.bot, |vars| vars.velocity[2] = -470.0);
    post.scene.run(1.0);
    assert!(most(post.states().map(|it| it.panic)) > 0.03);
}

#[scene]
fn past_its_nerve_it_flees_until_it_recovers_unless_it_has_orders() {
    for (skill, instinct, ordered, flees) in [
        ("novice", "off", false, true),
        ("novice", "on", false, true),
        ("novice", "off", true, false),
        ("expert", "off", false, false),
    ] {
        let post = Watchpost::new(scene("hum").set("instinct", instinct), skill);
        if !ordered {
            post.scene.command("racc goto Ada");
        }
        post.appear(post.off(150.0, 0.0));
        post.scene.put(post.bot, "start");
        (0..2).for_each(|_| post.wound(120, post.scene.origin(post.human)));
        post.scene.edit(post.bot, |vars| vars.health = 20.0);
        post.scene.run(3.0);
        let case = format!("{skill}, instinct {instinct}, ordered {ordered}");
        assert_eq!(post.has_had(LegsPriority::Flee), flees, "{case}");
        let distances = post
            .scene
            .track(post.bot)
            .into_iter()
            .map(|at| at.origin.distance(post.scene.origin(post.human)));
        let farthest = most(distances);
        // It began 150 units off, and makes for cover before distance.
        assert!(!flees || farthest > 400.0, "{case}: {farthest}");
        post.scene.run(4.0);
        post.scene.take_console();
        post.scene.run(1.0);
        assert!(!post.has_had(LegsPriority::Flee), "{case}");
    }
}
