//! Where settings come from, what they take, and the manual that lists them.

use racc_harness::{Mode, Server};
use racc_libraries::scene;

use crate::support::{MAP, OTHER_MAP, assert_says, bots, change_level, names, setup, started};

const MANUAL: &str = include_str!("../../docs/admin/commands.md");

/// Each key with its value, by `racc get`.
fn settings(server: &Server) -> Vec<(String, String)> {
    let pair = |line: &str| {
        let (key, rest) = line.strip_prefix("[RACC] ")?.split_once(" is ")?;
        Some((key.into(), rest.split_once(", ")?.0.into()))
    };
    server
        .command("racc get")
        .lines()
        .map(|line| pair(line).expect(line))
        .collect()
}

#[test]
fn a_maps_file_holds_for_that_map_alone_and_each_value_names_its_source() {
    let file = format!("addons/racc/MAPS/{}.CFG", MAP.to_uppercase());
    let server = started(setup("// mine\nset quota 6").file(file, "\n\nquota 2"));
    let of_map = format!("quota is 2, from maps/{MAP}.cfg, line 3");
    let expect = |map: &str, count: usize, source: &str| {
        change_level(&server, map);
        assert_eq!(
            (bots(&server), server.cvar("racc_quota")),
            (count, count.to_string())
        );
        assert_says(&server.command("racc get quota"), source);
    };
    expect(MAP, 2, &of_map);
    expect(OTHER_MAP, 6, "quota is 6, from racc.cfg, line 2");
    expect(MAP, 2, &of_map);
    server.command("racc set quota 3");
    expect(OTHER_MAP, 3, "quota is 3, from the console");
    expect(MAP, 3, "quota is 3, from the console");
    assert_says(&server.command("racc reset quota"), &of_map);
    expect(MAP, 2, &of_map);
}

#[test]
fn what_a_maps_file_does_to_bots_ends_with_the_map() {
    let file = "kick One\naddbot \"\" Warden\nskill Two expert\nskill all novice";
    let setup =
        setup("add name=One; add name=Two").file(format!("addons/racc/maps/{MAP}.cfg"), file);
    let server = started(setup);
    assert_says(&server.console(), "line 3: Two would stay so on other maps");
    for (map, expected) in [
        (MAP, ["Two", "Warden"]),
        (OTHER_MAP, ["One", "Two"]),
        (MAP, ["Two", "Warden"]),
    ] {
        change_level(&server, map);
        assert_eq!(names(&server), expected);
        assert_eq!(
            server.command("racc list").matches("novice").count(),
            usize::from(map == MAP)
        );
    }
}

#[test]
fn a_variable_and_its_setting_follow_each_other() {
    for mode in [Mode::Proxy, Mode::Metamod] {
        let server = started(
            setup("set quota 4")
                .mode(mode)
                .command("racc_quota 2; racc_skill HARD"),
        );
        assert_eq!(server.command("racc list").matches(" hard ").count(), 2);
        assert_says(
            &server.command("racc get quota"),
            "is 2, from the variable racc_quota",
        );
        server.command("racc_quota 5; racc set quota 3; racc set chat off");
        assert_eq!(
            ["racc_quota", "racc_chat"].map(|name| server.cvar(name)),
            ["3", "0"]
        );

        server.command("racc_quota lots");
        server.run(0.5);
        let refusal = "racc_quota: quota cannot be \"lots\": it takes a whole number from 0 to 32";
        assert_eq!(server.console().matches(refusal).count(), 1);
        assert_eq!((server.cvar("racc_quota"), bots(&server)), ("3".into(), 3));
        server.set_cvar("racc_quota", "1.000000");
        server.run(0.5);
        assert_eq!(bots(&server), 1);
    }
}

#[test]
fn the_variables_work_again_after_a_reload_of_the_plugin() {
    let server = started(setup("set quota 1"));
    assert!(server.unload_plugin());
    server.run(0.1);
    server.load_plugin().unwrap();
    server.command("racc_quota 2");
    server.run(1.0);
    assert_eq!(bots(&server), 2);
}

#[test]
fn a_typo_gets_a_suggestion() {
    let server = started(setup("add name=Rummage"));
    for (line, meant) in [
        ("racc lsit", "list"),
        ("racc stauts", "status"),
        ("racc adbot", "addbot"),
        ("racc set qouta 2", "quota"),
        ("racc set max_bots 2", "quota"),
        ("racc get holdfire", "hold_fire"),
        ("racc set skill exprt", "expert"),
        ("racc add skil=hard", "skill"),
        ("racc kick Rumage", "Rummage"),
        ("racc help blance", "balance"),
    ] {
        assert_says(&server.command(line), &format!("(did you mean {meant}?)"));
    }
    assert!(!server.command("racc xylophone").contains("did you mean"));
    assert_says(&server.command("racc help addbot"), "`racc add`");
    assert_says(&server.command("racc help yields"), "personality");
}

/// The least and the most that the manual allows, where it gives words or a range.
fn extremes(key: &str) -> Vec<String> {
    let row = MANUAL
        .lines()
        .rfind(|row| row.starts_with(&format!("| `{key}` |")));
    let takes = row.unwrap().split('|').nth(2).unwrap().trim();
    match takes.split_once(" to ") {
        Some((least, most)) if most.parse::<f64>().is_ok() => vec![least.into(), most.into()],
        _ => (takes.split('`').skip(1).step_by(2))
            .filter(|word| word.bytes().all(|letter| letter.is_ascii_lowercase()))
            .map(String::from)
            .collect(),
    }
}

#[scene(once)]
fn every_setting_takes_its_extremes_and_refuses_rubbish_at_the_start_and_in_mid_fight() {
    let keys: Vec<_> = settings(&started(setup("set quota 0")))
        .into_iter()
        .map(|it| it.0)
        .collect();
    let rubbish = ["-1", "1e99", "99999999999999999999999", "nan", "\u{1b}[2J"];
    // These take any text but the last.
    let is_text = |key: &str| {
        [
            "prefix",
            "avoid_teams",
            "admins",
            "data",
            "gamedll",
            "tuning",
            "outside_secret",
        ]
        .contains(&key)
    };
    let rubbish = |key: &str| &rubbish[if is_text(key) { 4 } else { 0 }..];

    for end in [<[String]>::first, <[String]>::last] {
        let mut file = String::new();
        for key in &keys {
            file.extend(end(&extremes(key)).map(|word| format!("set {key} {word}\n")));
            file.extend(
                rubbish(key)
                    .iter()
                    .map(|word| format!("set {key} {word}\n")),
            );
        }
        let server = started(setup(&(file + "set log warn\nadd name=One")));
        assert!(server.player("One").is_some());
        let bad: usize = keys.iter().map(|key| rubbish(key).len()).sum();
        assert_says(
            &server.console(),
            &format!("racc.cfg has {} more bad lines", bad - 20),
        );
    }

    let room = scene("flat").start();
    let fighters = [room.bot("start"), room.bot("goal")];
    let mut wounds = 0;
    for key in keys.iter().filter(|key| *key != "gamedll") {
        let before = settings(&room);
        for word in rubbish(key) {
            assert_says(
                &room.command(&format!("racc set {key} \"{word}\"")),
                " takes ",
            );
        }
        assert_eq!(settings(&room), before);
        for word in extremes(key) {
            assert_says(
                &room.command(&format!("racc set {key} {word}")),
                &format!("{key} is {word} ("),
            );
            room.run(0.2);
            for bot in fighters {
                wounds += usize::from(room.health(bot) < 100.0);
                room.edit(bot, |vars| vars.health = 100.0);
            }
        }
        room.command(&format!("racc reset {key}"));
    }
    assert!(wounds > 3, "there was no fight");
    assert!(!room.console().contains("a fault"));
    assert!(fighters.iter().all(|bot| room.players().contains(bot)));
}

#[test]
fn the_manual_has_every_command_option_setting_and_variable_and_no_others() {
    let server = started(setup(""));
    let manual = MANUAL.replace("\\|", "|");
    let first_cells = |section: &str| -> Vec<&str> {
        let section = manual.split_once(section).unwrap().1;
        let rows = section.split("\n## ").next().unwrap().lines();
        rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once("` |")?.0))
            .collect()
    };
    fn sorted<T: Ord>(mut list: Vec<T>) -> Vec<T> {
        list.sort();
        list
    }

    let help = server.command("racc help");
    let forms = help
        .lines()
        .filter_map(|line| Some(line.strip_prefix("[RACC] ")?.split_once(": ")?.0));
    let (commands, options): (Vec<_>, Vec<_>) = first_cells("## Commands\n")
        .into_iter()
        .partition(|cell| cell.starts_with("racc "));
    assert_eq!(sorted(commands), sorted(forms.collect()));

    let settings = settings(&server);
    let keys = settings.iter().map(|(key, _)| key.as_str());
    assert_eq!(
        sorted(first_cells("## Settings\n")),
        sorted(keys.clone().collect())
    );
    for (key, default) in &settings {
        let row = manual
            .lines()
            .rfind(|row| row.starts_with(&format!("| `{key}` |")))
            .unwrap();
        assert_eq!(
            row.split(" | ").nth(2),
            Some(&*format!("`{default}`")),
            "{key}"
        );
        let name = format!("racc_{key}");
        let exists = !server.command(&name).contains("Unknown command");
        assert_eq!(manual.contains(&format!("`{name}`")), exists, "{name}");
    }

    let refusal = server.command("racc add x=y");
    for option in refusal
        .trim()
        .split_once("there are ")
        .unwrap()
        .1
        .split(", ")
    {
        let is_listed = options
            .iter()
            .any(|cell| cell.split('`').any(|it| it == option));
        assert!(
            is_listed || first_cells("### Faculties\n").contains(&option),
            "{option}"
        );
    }
    for word in racc_admin::other_bots::words() {
        assert!(
            manual
                .split_once("| Theirs |")
                .unwrap()
                .1
                .contains(&format!("`{word}")),
            "{word}"
        );
    }
}

#[test]
fn a_maps_file_beats_a_variable_from_server_cfg_on_its_map_alone() {
    let server = setup("").file("addons/racc/maps/rooms_senses.cfg", "set quota 2");
    let server = started(server.command("racc_quota 5"));
    assert_eq!(bots(&server), 2);
    for (map, wanted) in [("rooms_walk", 5), ("rooms_senses", 2)] {
        server.command(&format!("changelevel {map}"));
        // Some engines run the file again as each map begins.
        server.run(0.1);
        server.command("racc_quota 5");
        server.run(3.0);
        assert_eq!(bots(&server), wanted);
    }
    server.command("racc_quota 3");
    server.run(1.0);
    assert_eq!(bots(&server), 3);
}

#[test]
fn the_variable_for_the_level_changes_the_bots_that_play() {
    let settings = "add name=Ada; add name=Bob skill=expert";
    let server = started(setup(settings).command("racc_skill easy"));
    let count = |level| server.command("racc list").matches(level).count();
    assert_eq!([" easy ", " expert "].map(count), [1, 1]);
    server.command("racc_skill hard");
    assert_eq!(count(" hard "), 2);
}

#[test]
fn the_bots_that_server_cfg_adds_on_every_map_do_not_multiply() {
    let lines = "racc add; racc add; racc add skill=hard";
    let server = started(setup("set quota 0").command(lines));
    for _ in 0..3 {
        server.command(&format!("changelevel rooms_walk; {lines}"));
        server.run(1.5);
        assert_eq!(bots(&server), 3);
    }
    server.command("racc add");
    server.run(0.5);
    assert_eq!(bots(&server), 4);
}
