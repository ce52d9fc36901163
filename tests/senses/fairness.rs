//! Non-interference: nothing that a bot cannot sense changes any of its commands.

use glam::Vec3;
use racc_ffi::{EF_NODRAW, FL_GODMODE, FL_SPECTATOR, entvars_t, kRenderTransTexture};
use racc_harness::{Input, Scene, seeds};
use racc_libraries::scene;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::watchpost;

/// A way for what happens in the store to reach the bot.
type Leak = fn(&Scene, usize);

/// A bot's commands as it collects and fights in the hall of the room `hidden`. The seed decides
/// its level and its luck, and `secrets` what goes on in the sealed store next door.
fn play(secrets: u64, leak: Leak) -> Vec<(Input, u8)> {
    let seed = seeds::current();
    let scene = scene("hidden").set("instinct", seed % 4 / 3).start();
    let (lurker, target) = (scene.human("store"), scene.human("goal"));
    let (skill, knowledge) = (
        racc_mind::profile::SkillLevels::NAMES[seed as usize % 5],
        ["veteran", "newcomer"][seed as usize % 3 / 2],
    );
    let bot = scene.bot_with("start", &format!("skill={skill} knowledge={knowledge}"));
    scene.edit(target, |vars| vars.flags |= FL_GODMODE);
    let store = scene.marker("store");
    let is_in_store = |&entity: &usize| {
        let vars = scene.vars(entity);
        (Vec3::from(vars.absmin) - store)
            .abs()
            .cmplt(Vec3::new(320.0, 260.0, 100.0))
            .all()
    };
    let mut items: Vec<_> = scene
        .find("item_battery")
        .into_iter()
        .filter(is_in_store)
        .collect();
    let door = scene
        .find("func_door")
        .into_iter()
        .find(is_in_store)
        .unwrap();
    assert_eq!(items.len(), 6);
    let mut random = Pcg32::seed_from_u64(secrets);
    scene.take_log();
    for step in 0..40 {
        // A fight takes all of its mind, so there are pauses.
        scene.edit(target, |vars| {
            vars.effects = if step / 8 % 2 == 0 { EF_NODRAW } else { 0 }
        });
        let shift = Vec3::new(
            random.random_range(-100.0..60.0),
            random.random_range(-200.0..200.0),
            0.0,
        );
        match random.random_range(0..6) {
            0 => scene.place(lurker, store + shift),
            // Under 220 units a second, steps are silent.
            1 => scene.hold(
                lurker,
                Input {
                    yaw: shift.y,
                    forward: 100.0,
                    ..Input::default()
                },
            ),
            2 => scene.edit(lurker, |vars| {
                (vars.health, vars.armorvalue) = (shift.x + 101.0, shift.y.abs())
            }),
            3 => scene.place(door, Vec3::Y * shift.y / 2.0),
            4 => items
                .iter()
                .take(3)
                .for_each(|&item| scene.edit(item, |vars| vars.effects ^= EF_NODRAW)),
            _ => items.pop().into_iter().for_each(|item| scene.remove(item)),
        }
        // He must not take the items himself, since that can be heard.
        if scene.origin(lurker).x < store.x - 120.0 {
            scene.place(lurker, store);
        }
        if step % 4 == 3 {
            leak(&scene, lurker);
        }
        scene.run(0.3);
    }
    scene.commands(bot)
}

fn interferes(leak: Leak) -> bool {
    let seed = seeds::current();
    let [one, other] = [2 * seed, 2 * seed + 1].map(|secrets| play(secrets, leak));
    let turns = one
        .windows(2)
        .filter(|pair| pair[0].0.yaw != pair[1].0.yaw)
        .count();
    assert!(turns > 100, "the bot was idle");
    one != other
}

#[scene(20 of 20)]
fn a_hidden_enemy_an_item_taken_out_of_sight_and_a_distant_door_change_no_command() -> bool {
    !interferes(|_, _| {})
}

/// The engine is made to tell on the lurker, with a noise in the hall that follows him about.
#[scene(7 of 10)]
fn the_same_test_catches_a_leak() -> bool {
    let leak: Leak = |scene, lurker| {
        let (edict, at) = (
            scene.edict(lurker),
            (scene.origin(lurker) - Vec3::X * 700.0).to_array(),
        );
        // SAFETY: every engine has this slot, and it is given an edict and two vectors.
        scene.engine(|table| unsafe {
            (*table).pfnPlaybackEvent.unwrap()(
                0, edict, 4, 0.0, &at, &[0.0; 3], 0.0, 0.0, 0, 0, 0, 0,
            )
        });
    };
    interferes(leak)
}

#[scene]
fn a_silent_player_behind_it_an_invisible_one_and_a_spectator_change_nothing() {
    let commands = |x: f32, change: fn(&mut entvars_t)| {
        let post = watchpost("hum", "expert");
        post.appear(post.off(x, 0.0));
        post.scene.edit(post.human, change);
        post.scene.take_log();
        post.scene.run(4.0);
        post.scene.commands(post.bot)
    };
    let alone = commands(-5000.0, |vars| vars.effects |= EF_NODRAW);
    assert_eq!(alone, commands(-100.0, |_| {}));
    assert_eq!(alone, commands(200.0, |vars| vars.effects |= EF_NODRAW));
    assert_eq!(
        alone,
        commands(200.0, |vars| (vars.rendermode, vars.renderamt) =
            (kRenderTransTexture, 0.0))
    );
    assert_eq!(alone, commands(200.0, |vars| vars.flags |= FL_SPECTATOR));
    assert_eq!(alone, commands(200.0, |vars| vars.iuser1 = 3));
    assert_ne!(alone, commands(200.0, |_| {}));
}
