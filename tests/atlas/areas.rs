//! Areas, and what is in them.

use glam::{Vec3, vec3};
use racc_ffi::IN_ATTACK;
use racc_ffi::api::*;

use crate::support::*;

/// The far cell of `sealed` is 384 square, with the goal in its middle.
#[test]
fn a_sealed_cell_is_one_area_whose_points_reach_its_walls() {
    let room = room("sealed");
    let (middle, area) = (room.feet("goal"), room.area(room.marker("goal")));
    for offset in [
        vec3(0.0, 0.0, 0.0),
        vec3(188.0, -188.0, 1.0),
        vec3(-100.0, 50.0, 120.0),
    ] {
        assert_eq!(room.area(middle + offset), area);
    }
    assert_ne!(room.area(room.marker("start")), area);
    let in_wall = middle + vec3(-208.0, 0.0, 36.0);
    assert_eq!(ask!(room, area_at(raw(&in_wall))), Err(RACC_NO_AREA));

    let (info, half) = (room.info("goal"), vec3(176.0, 176.0, 0.0));
    assert_near(info.mins, middle - half, 0.5);
    assert_near(info.maxs, middle + half, 0.5);
    assert_about(info.width, 384.0, 1.0);
    assert_eq!(
        (info.flags, room.info("start").flags),
        (0, RACC_AREA_REACHABLE)
    );
    assert_eq!(list!(room, adjacent_areas(area)), Ok(vec![]));

    let points: Vec<racc_point> = list!(room, area_points(area)).unwrap();
    assert_near(points[0], middle, 0.5);
    for &point in &points[1..] {
        assert_about((Vec3::from(point) - middle).abs().max_element(), 174.0, 2.0);
    }
    for corner in [
        half,
        -half,
        half * vec3(1.0, -1.0, 0.0),
        half * vec3(-1.0, 1.0, 0.0),
    ] {
        assert!(
            points
                .iter()
                .any(|&point| Vec3::from(point).distance(middle + corner) < 4.0)
        );
    }
}

#[test]
fn a_doorway_is_adjacent_to_both_rooms_and_they_are_not_to_each_other() {
    let room = room("doorway");
    let (start, goal) = (room.marker("start"), room.marker("goal"));
    let [west, door, east] = [start, start.midpoint(goal), goal].map(|at| room.area(at));
    let adjacent = |area| list!(room, adjacent_areas(area)).unwrap();
    assert!(adjacent(door).contains(&west) && adjacent(door).contains(&east));
    assert!(adjacent(west).contains(&door) && !adjacent(west).contains(&east));
}

#[test]
fn an_area_says_what_it_is_like() {
    let has = |room: &AtlasRoom, marker, flag| room.info(marker).flags & flag != 0;
    for (name, marker, flag) in [
        ("vent", "inside", RACC_AREA_CROUCH),
        ("ford", "direct", RACC_AREA_WATER),
        ("poolside", "direct", RACC_AREA_WATER_CLOSE),
        ("lavaside", "direct", RACC_AREA_LAVA_CLOSE),
        ("lift_plat", "lift", RACC_AREA_MOVING),
    ] {
        let room = room(name);
        assert!(
            has(&room, marker, flag) && !has(&room, "start", flag),
            "{name}"
        );
    }
    let room = room("shade");
    assert!(has(&room, "detour", RACC_AREA_DARK) && !has(&room, "direct", RACC_AREA_DARK));
}

#[test]
fn entities_and_items_are_those_that_are_there_now() {
    let room = room("sealed");
    let [near, far] = ["start", "goal"].map(|marker| room.area(room.marker(marker)));
    let entities = |area| list!(room, area_entities(area)).unwrap();
    let items = |area| list!(room, area_items(area)).unwrap();
    let human = room.human("start");
    room.run(1.0);
    assert_eq!(
        (entities(near), entities(far)),
        (vec![human as i32], vec![])
    );
    assert_eq!((items(near).len(), items(far).len()), (0, 1));
    let battery = items(far)[0] as usize;
    assert_eq!(room.class(battery), "item_battery");
    assert_near(room.origin(battery), room.feet("item"), 2.0);

    room.put(human, "item");
    room.run(0.5);
    assert_eq!(
        (entities(near), entities(far), items(far)),
        (vec![], vec![human as i32], vec![])
    );
    room.kill(human);
    room.frame();
    assert!(entities(far).is_empty());
}

#[test]
fn moves_and_noises_are_noticed_where_they_are_made_and_soon_forgotten() {
    let room = room("sealed");
    let activity = |marker| {
        let area = room.area(room.marker(marker));
        let found: racc_activity = ask!(room, area_activity(area)).unwrap();
        (found.moves, found.noises > 0)
    };
    let human = room.human("goal");
    room.run(3.0);
    assert_eq!(activity("goal"), (0, false));
    room.press(human, IN_ATTACK);
    room.run(0.5);
    room.press(human, 0);
    assert_eq!(
        [activity("goal"), activity("start")],
        [(0, true), (0, false)]
    );
    room.walk(human, "item", 0, 2.0);
    assert_eq!([activity("goal").0, activity("start").0], [1, 0]);
    room.run(3.0);
    assert_eq!(activity("goal"), (0, false));
}

#[test]
fn kills_are_counted_by_area_with_the_time_and_place_of_the_last() {
    let room = room("sealed");
    assert_eq!(
        (
            room.kills("goal").deaths,
            room.kills("goal").seconds_since_last
        ),
        (0, -1.0)
    );
    room.die_at("goal");
    room.run(60.0);
    let (killer, victim) = (room.human("goal"), room.human("item"));
    room.give(killer, "weapon_rpg");
    room.edit(killer, |vars| vars.health = 1e4);
    room.client_command(killer, "weapon_rpg");
    room.run(2.0);
    room.edit(victim, |vars| (vars.health, vars.armorvalue) = (1.0, 0.0));
    room.look_at(killer, room.origin(victim));
    room.press(killer, IN_ATTACK);
    assert!(room.run_until(3.0, || !room.is_alive(victim)));
    room.press(killer, 0);
    room.run(3.0);

    let kills = room.kills("goal");
    assert_eq!(
        (
            kills.deaths,
            kills.gibs,
            kills.recent_deaths,
            kills.recent_gibs
        ),
        (2, 1, 1, 1)
    );
    assert_about(kills.seconds_since_last, 3.0, 0.1);
    assert_near(kills.last_at, room.feet("item"), 2.0);
    assert_eq!(room.kills("start").deaths, 0);

    room.reload();
    let kills = room.kills("goal");
    assert_eq!(
        (
            kills.deaths,
            kills.gibs,
            kills.recent_deaths,
            kills.seconds_since_last
        ),
        (2, 1, 0, -1.0)
    );
    assert_near(kills.last_at, room.feet("item"), 2.0);
}

#[test]
fn the_console_answers_the_same_queries() {
    let room = room("sealed");
    let human = room.human("start");
    room.die_at("goal");
    let xyz = |at: Vec3| format!("{} {} {}", at.x, at.y, at.z);
    let (start, goal, item) = (room.feet("start"), room.feet("goal"), room.feet("item"));
    let number = room.info("goal").number;
    for (query, answer) in [
        (
            format!("area {}", xyz(goal)),
            format!("area {number}: centre {}", xyz(goal)),
        ),
        (
            format!("points {number}"),
            xyz(goal + vec3(174.0, 174.0, 0.0)),
        ),
        (format!("adjacent {number}"), "none".into()),
        (format!("kills {number}"), "deaths 1, gibs 0".into()),
        (
            format!("entities {}", xyz(start)),
            format!("player (entity {human})"),
        ),
        (format!("items {number}"), "item_battery".into()),
        (format!("activity {}", xyz(start)), "moves 0".into()),
        (
            format!("path {} {} Shortest no_falls", xyz(goal), xyz(item)),
            "length 96 (walk 96)".into(),
        ),
        (
            format!("path {} {}", xyz(start), xyz(goal)),
            "no such path".into(),
        ),
        (
            format!("ambush {} {}", xyz(goal), xyz(item)),
            "from geometry".into(),
        ),
        ("safe".into(), "from geometry".into()),
        ("dangerous".into(), format!("{}: score 1.00", xyz(goal))),
        ("area nan 0 0".into(), "X cannot be \"nan\"".into()),
        ("area 99999".into(), "no area".into()),
        (
            "path 0 0 0 0 0 0 quick".into(),
            "no preference \"quick\"".into(),
        ),
        (String::new(), "a query is one of".into()),
    ] {
        assert_says(&room.command(&format!("racc query {query}")), &answer);
    }
}
