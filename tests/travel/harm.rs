//! Pickups on ground that hurts.

use racc_games::Physics;
use racc_harness::{EditedMap, Scene, test_data};
use racc_libraries::scene;
use racc_map::Map;
use racc_nav::build;
use racc_nav::mesh::{Access, Obstacle, Pickup};

use crate::{edited, ever, mesh_of};

/// A gun in the middle of the 320 units of the `hurt` room's trigger.
fn gun_in_trigger(rate: u32) -> EditedMap {
    EditedMap::new("rooms_hazards")
        .edit("trigger_hurt", &format!("dmg={rate}"))
        .with("weapon_gauss", "origin=512 -1472 8")
}

fn gun(map: &EditedMap) -> Pickup {
    mesh_of(map).pickups.remove(0)
}

fn is_open(pickup: &Pickup) -> bool {
    matches!(pickup.access, Access::Open { .. })
}

fn has_gun(scene: &Scene, bot: usize) -> bool {
    const GAUSS: i32 = 1 << 9;
    scene.vars(bot).weapons & GAUSS != 0
}

fn bot_with_health(scene: &Scene, health: f32) -> usize {
    let bot = scene.bot("start");
    scene.edit(bot, |vars| vars.health = health);
    bot
}

#[test]
fn a_pickup_on_ground_that_hurts_is_reachable_at_a_price_that_can_be_survived() {
    let [mild, fierce] = [10, 70].map(|rate| gun(&gun_in_trigger(rate)));
    assert!(is_open(&mild) && is_open(&fierce));
    assert!((5.0..15.0).contains(&mild.damage), "{}", mild.damage);
    assert!((35.0..90.0).contains(&fierce.damage), "{}", fierce.damage);
    assert!(!is_open(&gun(&gun_in_trigger(400))));
}

#[test]
fn mild_harm_bars_a_pickup_that_is_too_far_into_it() {
    // The swim to it takes 8 s.
    let map = EditedMap::new("rooms_hazards").with("weapon_gauss", "origin=192 -832 -100");
    let poisoned = (-6..6).fold(map.clone(), |map, step| {
        map.with(
            "trigger_hurt",
            &format!("model=*3; dmg=30; origin={} 640 -160", 320 * step - 160),
        )
    });
    assert!(is_open(&gun(&map)));
    assert_eq!(gun(&poisoned).access, Access::Barred(Obstacle::Harm));
}

#[scene]
fn a_bot_that_is_sent_into_a_trigger_or_a_liquid_gets_the_pickup_alive() {
    let in_liquid = |x: i32| {
        EditedMap::new("rooms_hazards").with("weapon_gauss", &format!("origin={x} -1472 8"))
    };
    for (room, map) in [
        ("hurt", gun_in_trigger(70)),
        ("slime", in_liquid(-580)),
        ("lava", in_liquid(-1620)),
    ] {
        let pickup = gun(&map);
        assert!(
            is_open(&pickup) && pickup.damage > 0.0,
            "{room}: {pickup:?}"
        );
        let scene = edited(room, &map).start();
        let bot = scene.bot("start");
        let [x, y, z] = pickup.at.to_array();
        scene.command(&format!("racc goto {} {x} {y} {z}", scene.name(bot)));
        assert!(scene.run_until(10.0, || has_gun(&scene, bot)), "{room}");
        assert!(!ever(&scene, bot, |sample| sample.health <= 0.0), "{room}");
    }
}

#[scene(3 of 4)]
fn a_bot_fetches_it_unbidden_only_with_the_health_to_get_back() -> bool {
    // One that turns round beside the trigger may slide a step into it.
    let mut keeps_out = true;
    for (rate, health, fetches) in [(20, 100.0, true), (20, 40.0, false), (70, 100.0, false)] {
        let scene = edited("hurt", &gun_in_trigger(rate)).start();
        let bot = bot_with_health(&scene, health);
        scene.run(30.0);
        assert_eq!(has_gun(&scene, bot), fetches, "{rate} {health}");
        assert!(!ever(&scene, bot, |sample| sample.health <= 0.0));
        keeps_out &= fetches || scene.health(bot) == health;
    }
    keeps_out
}

#[scene]
fn a_bot_that_is_hurt_on_its_way_does_not_go_in() {
    let scene = edited("hurt", &gun_in_trigger(30)).start();
    let bot = scene.bot("start");
    scene.send(bot, "harm");
    assert!(
        scene.run_until(3.0, || scene.origin(bot).distance(scene.marker("start"))
            > 16.0)
    );
    scene.edit(bot, |vars| vars.health = 20.0);
    scene.run(5.0);
    assert_eq!(scene.health(bot), 20.0);
}

/// They lie in a tank of freezing water, at the top of a lift that has headroom on only one side.
#[test]
fn pickups_that_take_a_dive_with_no_way_back_are_reachable() {
    let Some(data) = test_data() else { return };
    let map = Map::read(&data.join("maps/hard/JailHouseRats.bsp")).unwrap();
    let mesh = build(&map, Physics::STOCK, &Default::default()).unwrap();
    let dear = (mesh.pickups.iter()).filter(|it| is_open(it) && it.damage > 70.0);
    assert_eq!(dear.count(), 5);
}
