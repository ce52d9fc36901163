//! Bots left to themselves: arming, fighting, and what they do not know.

use racc_ffi::IN_ATTACK;

use racc_libraries::{arena, scene};

#[scene]
fn on_an_unseen_map_bots_arm_themselves_and_score_in_the_first_minute() {
    let server = arena().command("racc set quota 4").start().unwrap();
    assert!(server.run_until(5.0, || server.players().len() == 4));
    let mut most_weapons = [0; 4];
    server.run_until(60.0, || {
        for (most, bot) in most_weapons.iter_mut().zip(server.players()) {
            *most = server.vars(bot).weapons.count_ones().max(*most);
        }
        false
    });
    // The suit, the crowbar and the pistol are what everyone starts with.
    assert!(
        most_weapons.iter().all(|&most| most > 3),
        "{most_weapons:?}"
    );
    assert!(
        server
            .players()
            .into_iter()
            .map(|bot| server.vars(bot).frags)
            .sum::<f32>()
            >= 2.0
    );
}

#[scene]
fn a_bot_holds_its_fire_when_told_and_at_a_player_behind_glass() {
    for (room, place, hold_fire, fires) in [
        ("flat", "goal", "off", true),
        ("flat", "goal", "on", false),
        ("glass", "booth", "off", false),
    ] {
        let scene = scene(room).set("hold_fire", hold_fire).start();
        let (bot, human) = (scene.bot("start"), scene.human(place));
        scene.send(bot, "start");
        scene.look_at(bot, scene.origin(human));
        scene.run(5.0);
        assert_eq!(scene.pressed(bot, IN_ATTACK), fires, "{room} {hold_fire}");
    }
}

#[scene]
fn teammates_are_not_attacked() {
    let scene = scene("flat").cvar("mp_teamplay", 1).start();
    let (one, other) = (
        scene.bot_with("start", "team=hgrunt"),
        scene.bot_with("goal", "team=hgrunt"),
    );
    scene.run(10.0);
    assert!(!scene.pressed(one, IN_ATTACK) && !scene.pressed(other, IN_ATTACK));
    let enemy = scene.bot_with("goal", "team=scientist");
    assert!(scene.run_until(15.0, || scene.health(enemy) < 100.0));
}

#[scene]
fn a_bot_in_a_pit_with_no_way_out_ends_its_life_and_goes_on() {
    let scene = crate::peaceful("sealed").start();
    let bot = scene.bot("goal");
    assert!(scene.run_until(40.0, || !scene.is_alive(bot)));
    assert!(scene.run_until(5.0, || scene.is_alive(bot)));
}
