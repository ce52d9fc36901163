//! What a bot hears, what drowns it out, and what it makes the bot do.

use racc_ffi::{IN_ATTACK, IN_FORWARD, SND_STOP};
use racc_games::NoiseKind;
use racc_harness::Input;
use racc_libraries::scene;

use crate::wav::square_wave;
use crate::{Watchpost, most, watchpost};

/// The human runs to and fro about a place, unseen.
fn run_about(post: &Watchpost, place: glam::Vec3) {
    post.scene.place(post.human, place);
    for yaw in [90.0, 270.0] {
        post.scene.hold(
            post.human,
            Input {
                yaw,
                forward: 400.0,
                buttons: IN_FORWARD,
                ..Input::default()
            },
        );
        post.scene.run(0.7);
    }
    post.scene.hold(post.human, Input::default());
}

#[scene]
fn all_four_sources_are_heard_each_as_a_kind_and_a_rough_place() {
    let post = watchpost("flat", "expert");
    let place = post.off(410.0, -75.0);
    run_about(&post, place);
    post.scene.run(1.0);
    post.scene.place(post.human, place);
    post.scene.give(post.human, "weapon_rpg");
    post.scene.run(1.0);
    post.scene.client_command(post.human, "weapon_rpg");
    post.scene.run(1.5);
    post.shoot(post.off(900.0, 0.0));
    post.scene.run(3.0);
    let kinds = Vec::from_iter(post.noises().map(|noise| noise.kind));
    for kind in [NoiseKind::Step, NoiseKind::Gunfire, NoiseKind::Explosion] {
        assert!(kinds.contains(&kind), "{kind:?} in {kinds:?}");
    }
    assert!(
        kinds
            .iter()
            .any(|kind| matches!(kind, NoiseKind::Pickup(_))),
        "{kinds:?}"
    );
    let error = post.heard(NoiseKind::Gunfire)[0].at.distance(place);
    assert!((20.0..130.0).contains(&error), "{error}");
}

#[scene]
fn its_own_running_and_firing_mask_another_players_steps() {
    let steps = |prepare: &dyn Fn(&Watchpost)| {
        // A hopper is silent between his landings.
        let post = Watchpost::new(scene("flat").on_foot(), "expert");
        prepare(&post);
        post.scene.run(0.8);
        post.scene.take_console();
        run_about(&post, post.off(500.0, -100.0));
        post.heard(NoiseKind::Step).len()
    };
    let firing = |post: &Watchpost| {
        let target = post.scene.human("goal");
        post.scene.edit(target, |vars| vars.health = 5000.0);
        post.scene.place(target, post.off(300.0, 0.0));
        assert!(
            post.scene
                .run_until(3.0, || post.scene.pressed(post.bot, IN_ATTACK))
        );
    };
    assert!(steps(&|_| {}) >= 3);
    assert_eq!(steps(&|post| post.scene.send(post.bot, "goal")), 0);
    assert_eq!(steps(&firing), 0);
}

#[scene]
fn an_ambient_loop_masks_steps_until_it_is_switched_off() {
    let post = watchpost("hum", "expert");
    post.scene.run(10.0);
    let steps = || {
        run_about(&post, post.off(-400.0, 0.0));
        // The last has yet to sink in.
        post.scene.run(0.3);
        post.heard(NoiseKind::Step).len()
    };
    assert_eq!(steps(), 0);
    let hum = post.scene.find("ambient_generic")[0];
    let (edict, at, name) = (
        post.scene.edict(hum),
        post.scene.origin(hum).to_array(),
        c"ambience/hum.wav",
    );
    // SAFETY: every engine has this slot, and it is given an edict, a vector and a string.
    post.scene.engine(|table| unsafe {
        (*table).pfnEmitAmbientSound.unwrap()(edict, &at, name.as_ptr(), 0.0, 0.0, SND_STOP, 0)
    });
    assert!(steps() >= 3);
}

#[scene]
fn a_shot_is_heard_through_a_wall_but_not_where_the_engine_would_not_send_it() {
    let [behind_a_pillar, sealed_off] = ["hidden", "sealed"].map(|room| {
        let post = watchpost(room, "expert");
        post.shoot(post.off(2000.0, 0.0));
        post.scene.run(0.5);
        post.heard(NoiseKind::Gunfire).len()
    });
    assert_eq!((behind_a_pillar, sealed_off), (1, 0));
}

#[scene]
fn surprise_turns_it_in_proportion() {
    let [near, middling, far] = [150.0, 950.0, 1150.0].map(|distance| {
        let post = watchpost("flat", "expert");
        post.scene.face(post.bot, 0.0, 120.0);
        // The far shots come from beyond the room's end, where nothing lets him move.
        post.scene.place(post.human, post.off(distance, 0.0));
        post.shoot(post.off(2000.0, 0.0));
        post.scene.run(0.8);
        let (surprise, turned) = (
            most(post.heard(NoiseKind::Gunfire).iter().map(|it| it.surprise)),
            120.0 - post.yaw(),
        );
        assert!(
            (turned - 120.0 * surprise).abs() < 8.0,
            "{turned} at {surprise}"
        );
        turned
    });
    assert!(
        near > 112.0 && middling < near - 10.0 && (10.0..middling - 10.0).contains(&far),
        "{near} {middling} {far}"
    );
}

#[scene]
fn a_sound_is_measured_once_from_its_file_and_estimated_without_one() {
    let shot = |file: Option<Vec<u8>>, waits| {
        let stage = scene("flat").setup(|setup| {
            file.into_iter().fold(setup, |setup, file| {
                setup.file("sound/weapons/pl_gun3.wav", file)
            })
        });
        let post = Watchpost::new(stage, "expert");
        post.scene
            .command(&format!("racc set wait_for_mesh {waits}"));
        post.scene.place(post.human, post.off(625.0, 0.0));
        for _ in 0..3 {
            post.shoot(post.off(2000.0, 0.0));
            post.scene.run(3.0);
        }
        let measured = post
            .scene
            .console()
            .matches("pl_gun3.wav lasts 2.00 s")
            .count();
        let noisy = post.states().filter(|it| it.hearing_floor > 0.02).count();
        (
            measured,
            Vec::from_iter(post.heard(NoiseKind::Gunfire).iter().map(|it| it.loudness)),
            noisy as f32 / 30.0 / 3.0,
        )
    };
    // At 625 units a shot has fallen to half.
    let (measured, heard, seconds) = shot(Some(square_wave(2.0, 16)), "on");
    assert!(
        measured == 1 && (heard[0] - 0.0625).abs() < 0.002 && (seconds - 2.0).abs() < 0.1,
        "{measured} {heard:?} {seconds}"
    );
    // A server that does not wait goes on with the estimate.
    assert!((shot(Some(square_wave(2.0, 16)), "off").1[0] - 0.175).abs() < 0.005);
    for file in [None, Some(b"ID3 this is an MP3".to_vec())] {
        let (measured, heard, _) = shot(file, "on");
        assert!(
            measured == 0 && (heard[2] - 0.175).abs() < 0.005,
            "{heard:?}"
        );
    }
}

#[scene]
fn a_trains_event_is_no_shot_and_a_mods_unknown_weapon_is() {
    for (event, by_player, is_shot) in [
        (c"events/train.sc", false, false),
        (c"events/vehicle.sc", true, false),
        (c"events/fountain.sc", false, false),
        (c"events/railgun.sc", true, true),
    ] {
        let post = watchpost("flat", "expert");
        let source = if by_player {
            post.human
        } else {
            post.scene.find("info_target")[0]
        };
        let (at, source) = (post.off(200.0, 0.0).to_array(), post.scene.edict(source));
        // SAFETY: every engine has these slots, and they are given what they expect.
        post.scene.while_loading(|table| unsafe {
            let index = (*table).pfnPrecacheEvent.unwrap()(1, event.as_ptr());
            (*table).pfnPlaybackEvent.unwrap()(
                0, source, index, 0.0, &at, &[0.0; 3], 0.0, 0.0, 0, 0, 0, 0,
            );
        });
        post.scene.run(1.0);
        assert_eq!(
            !post.heard(NoiseKind::Gunfire).is_empty(),
            is_shot,
            "{event:?}"
        );
    }
}
