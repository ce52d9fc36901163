//! What a bot sees, and how soon.

use std::collections::BTreeMap;

use racc_bot::sense_record::{SenseRecord, Sensed};
use racc_ffi::{EF_DIMLIGHT, FL_DUCKING, FL_GODMODE, IN_ATTACK, IN_DUCK};
use racc_games::Projectile;
use racc_harness::{Arg, Input, our_map, test_data};
use racc_libraries::{arena, scene};
use racc_map::Surfaces;
use racc_mind::arbiters::LegsPriority;

use crate::{Watchpost, most, watchpost};

#[scene]
fn bots_look_at_most_15_times_a_second_and_not_all_at_once() {
    let server = arena()
        .slots(9)
        .command("racc set quota 8")
        .command("racc set hold_fire on")
        .start()
        .unwrap();
    server.run(3.0);
    server.command("racc set log trace");
    let mut looks = BTreeMap::<String, Vec<f64>>::new();
    for _ in 0..300 {
        server.frame();
        let records = SenseRecord::read_all(&server.take_console()).unwrap();
        let lookers: Vec<_> = (records.into_iter())
            .filter_map(|it| matches!(it.sensed, Sensed::Look).then_some(it.bot))
            .collect();
        assert!(lookers.len() <= 4, "{lookers:?}");
        for name in lookers {
            looks.entry(name).or_default().push(server.time());
        }
    }
    assert_eq!(looks.len(), 8);
    for times in looks.values() {
        assert!(
            times.len() > 30 && times.windows(16).all(|run| run[15] - run[0] > 1.0),
            "{times:?}"
        );
    }
}

#[scene]
fn the_middle_of_the_fan_is_the_way_that_it_faces() {
    let post = Watchpost::new(scene("dark").set("instinct", "on"), "normal");
    post.scene.command("racc goto Ada 0 0 0");
    post.scene.run_until(0.5, || {
        post.scene.put(post.bot, "start");
        false
    });
    let fans = post.sensed().filter_map(|sensed| match sensed {
        Sensed::Fan(distances) => Some(distances),
        _ => None,
    });
    let fan = fans.last().unwrap().map(f32::round);
    // The far wall is 672 ahead, and the outer rays meet the side walls, 320 away, at 48°.
    assert_eq!(
        [fan[0], fan[fan.len() / 2], fan[fan.len() - 1]],
        [431.0, 672.0, 431.0]
    );
}

#[scene]
fn in_a_fight_without_a_mesh_it_feels_the_walls_around_it() {
    let post = Watchpost::new(scene("hidden").set("instinct", "on"), "expert");
    // A bot that has stayed on one spot for long does no footwork.
    post.scene.place(post.bot, post.off(0.0, 200.0));
    post.scene.run(0.1);
    post.appear(post.off(400.0, 0.0));
    post.scene.run_until(1.5, || {
        post.scene.put(post.bot, "start");
        false
    });
    // It stands 64 from the walls behind it and to its right, in a room 128 high.
    let ranges = post.sensed().filter_map(|sensed| match sensed {
        Sensed::Ranges(distances) => Some(distances.map(f32::round)),
        _ => None,
    });
    assert_eq!(ranges.last(), Some([96.0, 96.0, 64.0, 64.0, 92.0, 36.0]));
}

#[scene]
fn it_sees_only_what_is_on_its_screen_which_narrows_when_zoomed() {
    let sees = |field_of_view, x, y| {
        let post = watchpost("dark", "expert");
        post.tell("SetFOV", 1, &[Arg::Byte(field_of_view)]);
        post.appear(post.off(x, y));
        post.scene
            .edit(post.human, |vars| vars.effects |= EF_DIMLIGHT);
        post.time_to_see(2.0).is_some()
    };
    assert!(sees(0, 200.0, 220.0) && !sees(0, 100.0, 220.0) && !sees(0, -70.0, 0.0));
    assert!(sees(20, 400.0, 60.0) && !sees(20, 200.0, 220.0));
}

#[scene]
fn what_is_dark_small_far_still_or_at_the_edge_takes_longer_to_notice() {
    let time = |room, stage: &dyn Fn(&Watchpost)| {
        let post = watchpost(room, "easy");
        stage(&post);
        post.time_to_see(20.0).unwrap()
    };
    let holding = |x, input| {
        move |post: &Watchpost| {
            post.scene.hold(post.human, input);
            post.scene.run(0.6);
            post.appear(post.off(x, 0.0));
        }
    };
    let idle = Input::default();
    let (plain, far) = (
        time("flat", &holding(400.0, idle)),
        time("flat", &holding(880.0, idle)),
    );
    let moving = time(
        "flat",
        &holding(
            400.0,
            Input {
                forward: 150.0,
                ..idle
            },
        ),
    );
    let small = time(
        "flat",
        &holding(
            880.0,
            Input {
                buttons: IN_DUCK,
                ..idle
            },
        ),
    );
    let aside = time("flat", &|post| post.appear(post.off(180.0, 210.0)));
    let [lit, dark] =
        ["lit", "goal"].map(|marker| time("dark", &|post| post.appear(post.scene.marker(marker))));
    println!(
        "moving {moving:.2}, still {plain:.2}, far {far:.2}, ducked {small:.2}, aside {aside:.2}, lit {lit:.2}, dark {dark:.2}"
    );
    for (quick, slow) in [
        (moving, plain),
        (plain, far),
        (far, small),
        (plain, aside),
        (3.0 * lit, dark),
    ] {
        assert!(quick + 0.1 < slow, "{quick} and {slow}");
    }
}

#[scene]
fn a_player_comes_with_his_light_size_and_models() {
    let post = watchpost("dark", "expert");
    post.scene.command("racc set hold_fire on");
    post.scene.set_info(post.human, "model", "barney");
    post.appear(post.scene.marker("lit"));
    post.scene.run(1.5);
    let lit = post.sightings().last().unwrap();
    assert_eq!(
        (&*lit.outfit.model, &*lit.outfit.weapon),
        ("barney", "9mmhandgun")
    );
    assert!(lit.light > 0.99 && lit.size == 72.0, "{lit:?}");
    post.appear(post.scene.marker("goal"));
    post.scene.press(post.human, IN_DUCK);
    post.scene.run(6.0);
    assert!(post.scene.vars(post.human).flags & FL_DUCKING != 0);
    let dark = post.sightings().last().unwrap();
    assert!(dark.light < 0.01 && dark.size == 36.0, "{dark:?}");
}

#[scene]
fn a_head_over_a_wall_is_seen_and_a_player_behind_an_illusionary_wall_is_not() {
    let post = watchpost("curtain", "expert");
    post.appear(post.scene.marker("goal"));
    assert_eq!(post.time_to_see(4.0), None);
    post.scene.remove(post.scene.find("func_illusionary")[0]);
    assert!(post.time_to_see(2.0).is_some());

    let post = watchpost("curtain", "expert");
    post.appear(post.scene.marker("parapet"));
    post.scene.run(4.0);
    assert_eq!(most(post.sightings().map(|it| it.size)), 18.0);
    assert!(post.scene.pressed(post.bot, IN_ATTACK));
}

#[scene]
fn a_player_behind_solid_glass_is_seen_and_not_shot_at() {
    for marker in ["goal", "booth"] {
        let post = watchpost("glass", "expert");
        post.scene.look_at(post.bot, post.scene.marker(marker));
        post.appear(post.scene.marker(marker));
        assert!(post.time_to_see(2.0).is_some(), "{marker}");
        post.scene.run(3.0);
        assert!(!post.scene.pressed(post.bot, IN_ATTACK), "{marker}");
    }
}

#[scene]
fn a_fade_blinds_until_it_clears() {
    let post = watchpost("flat", "expert");
    let white = [255; 4].map(Arg::Byte);
    post.tell(
        "ScreenFade",
        10,
        &[[4096, 3 * 4096, 0].map(Arg::Short).as_slice(), &white].concat(),
    );
    post.appear(post.off(300.0, 0.0));
    let seconds = post.time_to_see(6.0).unwrap();
    assert!((3.15..4.3).contains(&seconds), "{seconds}");
}

/// The human fires a rocket at a point beside the bot, which is kept where it is.
fn under_fire(skill: &str, aside: f32) -> Watchpost {
    let post = Watchpost::new(scene("flat").set("hold_fire", "on"), skill);
    post.scene.give(post.human, "weapon_rpg");
    post.scene.client_command(post.human, "weapon_rpg");
    post.scene.run(2.0);
    post.scene.command("racc goto Ada");
    post.shoot(post.off(0.0, aside));
    post.scene.run_until(1.2, || {
        post.scene.put(post.bot, "start");
        false
    });
    post
}

#[scene]
fn a_rocket_comes_with_whether_it_will_hit_and_a_skilled_bot_steps_aside() {
    let outcome = |post: Watchpost| {
        let has_seen_one_that = |will_hit| {
            post.sensed().any(|sensed| matches!(sensed, Sensed::Projectile(it) if it.kind == Projectile::Rocket && it.will_hit == will_hit))
        };
        [
            has_seen_one_that(true),
            has_seen_one_that(false),
            post.has_had(LegsPriority::Dodge),
        ]
    };
    assert!(matches!(
        outcome(under_fire("expert", 0.0)),
        [true, _, true]
    ));
    assert!(matches!(
        outcome(under_fire("novice", 0.0)),
        [true, _, false]
    ));
    assert_eq!(outcome(under_fire("expert", 220.0)), [false, true, false]);
}

#[scene]
fn an_enemys_health_is_estimated_from_his_blood_and_not_known() {
    let estimates = |health| {
        let post = watchpost("flat", "expert");
        post.scene.edit(post.human, |vars| {
            (vars.health, vars.flags) = (health, vars.flags & !FL_GODMODE)
        });
        post.appear(post.off(300.0, 0.0));
        assert!(
            post.scene
                .run_until(5.0, || post.scene.health(post.human) < health - 30.0)
        );
        post.scene.run(0.15);
        (
            Vec::from_iter(post.sightings().map(|it| it.health)),
            health - post.scene.health(post.human),
        )
    };
    let (weak, lost) = estimates(90.0);
    assert_eq!(weak, estimates(900.0).0);
    assert_eq!(weak[0], 100.0);
    assert!(
        (100.0 - lost - weak[weak.len() - 1]).abs() < 15.0,
        "{weak:?} after {lost}"
    );
}

#[test]
fn the_spawns_of_real_maps_have_light_on_their_floors() {
    let Some(data) = test_data() else { return };
    let others = [
        "crossfire",
        "stalkyard",
        "boot_camp",
        "datacore",
        "other/dm4",
        "other/crossfire_v29",
    ];
    let paths = others.map(|name| data.join(format!("maps/{name}.bsp")));
    for path in paths.into_iter().chain([our_map("racc_arena")]) {
        let bytes = std::fs::read(&path).unwrap();
        let (map, surfaces) = (
            racc_map::Map::parse(&bytes).unwrap(),
            Surfaces::parse(&bytes).unwrap(),
        );
        let spawns = map
            .entities
            .iter()
            .filter(|entity| entity.class() == "info_player_deathmatch");
        let lights: Vec<_> = spawns.map(|spawn| surfaces.light(spawn.origin())).collect();
        println!("{}: {lights:?}", path.display());
        let lit = lights
            .iter()
            .flatten()
            .filter(|light| **light >= 10.0)
            .count();
        assert!(
            lit * 5 > lights.len() * 4 && lights.iter().any(|light| *light != lights[0]),
            "{}",
            path.display()
        );
    }
    let unlit =
        Surfaces::parse(&std::fs::read(data.join("maps/the_cube_ultimate.bsp")).unwrap()).unwrap();
    assert_eq!(unlit.light(glam::Vec3::ZERO), None);
}

#[scene]
fn a_brush_that_is_drawn_solid_hides_a_player_whatever_its_render_mode() {
    use racc_ffi::{kRenderTransAlpha, kRenderTransTexture};
    for (mode, amount, is_seen) in [
        (kRenderTransAlpha, 255.0, false),
        (kRenderTransTexture, 250.0, false),
        (kRenderTransAlpha, 0.0, true),
    ] {
        let post = watchpost("glass", "expert");
        for pane in post.scene.find("func_wall") {
            (post.scene).edit(pane, |vars| {
                (vars.rendermode, vars.renderamt) = (mode, amount)
            });
        }
        post.scene.run(0.2);
        post.scene.look_at(post.bot, post.scene.marker("goal"));
        post.appear(post.scene.marker("goal"));
        assert_eq!(post.time_to_see(2.0).is_some(), is_seen, "{mode} {amount}");
    }
}

#[test]
fn real_fences_are_seen_through_and_real_walls_of_the_same_render_mode_are_not() {
    let Some(data) = racc_harness::test_data() else {
        return;
    };
    // Of each map's brushes in that mode, the share that hides what is behind its middle.
    let hiding = |name: &str| {
        let bytes = std::fs::read(data.join("maps").join(name)).unwrap();
        let map = racc_map::Map::parse(&bytes).unwrap();
        let surfaces = racc_map::Surfaces::parse(&bytes).unwrap();
        let hides = Vec::from_iter(map.entities.iter().filter_map(|entity| {
            let model = entity
                .text("model")?
                .strip_prefix('*')?
                .parse::<u16>()
                .ok()?;
            let shape = map.models[usize::from(model)];
            let (size, middle) = (shape.max - shape.min, shape.min.midpoint(shape.max));
            let across = glam::Vec3::AXES[size.min_position()] * (size.min_element() + 8.0);
            let line = [middle - across, middle + across];
            (entity.text("rendermode") == Some("4") && surfaces.covers(model, line, false))
                .then(|| surfaces.covers(model, line, true))
        }));
        [true, false].map(|kind| hides.iter().filter(|&&it| it == kind).count())
    };
    let ([walls, _], [_, fences]) = (hiding("twin.bsp"), hiding("boot_camp.bsp"));
    assert!(walls > 0 && fences > 5, "{walls} walls and {fences} fences");
}
