//! What commands do to the settings and the bot list.

use glam::Vec3;
use racc_base::text::decode;
use racc_mind::profile::{Knowledge, Skill, SkillLevels};

use crate::bots::names::{NAMES, checked_name};
use crate::*;

fn run(admin: &mut Admin, line: &str) -> Result<String, String> {
    match admin.run(line, &ServerFacts::default()) {
        Ok(Reply::Say(text)) => Ok(text),
        Ok(other) => panic!("{line:?} gave {other:?}"),
        Err(refusal) => Err(refusal.to_string()),
    }
}

fn after(lines: &[&str]) -> Admin {
    let mut admin = Admin::default();
    for line in lines {
        run(&mut admin, line).unwrap();
    }
    admin
}

fn names(admin: &Admin) -> Vec<&str> {
    admin
        .bot_list
        .entries()
        .iter()
        .map(|entry| entry.name.as_str())
        .collect()
}

#[test]
fn options_beat_the_settings_as_they_stood_when_the_bot_was_added() {
    let admin = after(&[
        "set skill easy",
        "add",
        "ADD Skill=Expert knowledge=newcomer team=hgrunt name=Two",
        "set skill hard",
    ]);
    let [first, second] = admin.bot_list.entries() else {
        panic!("not two bots")
    };
    assert_eq!(
        (first.skill, first.knowledge, &first.team),
        (Skill::Easy, Knowledge::Veteran, &None)
    );
    assert_eq!(
        (second.skill, second.knowledge),
        (Skill::Expert, Knowledge::Newcomer)
    );
    assert_eq!(
        (second.name.as_str(), second.team.as_deref()),
        ("Two", Some("hgrunt"))
    );
    assert_eq!(admin.settings.knowledge, Knowledge::Veteran);
}

#[test]
fn a_name_is_kept_exactly_whichever_way_it_is_quoted() {
    for name in [
        "Old Bandit",
        "a;quit",
        "%s%n",
        "<script>",
        "=1+1",
        "O'Neil (2):",
        "a // b",
        "Ёжик",
    ] {
        for line in [
            format!("add name=\"{name}\""),
            format!("add \"name={name}\" // why not"),
        ] {
            let mut admin = after(&[&line]);
            assert_eq!(names(&admin), [name]);
            run(&mut admin, &format!("kick \"{name}\"")).unwrap();
            assert!(names(&admin).is_empty());
        }
    }
}

#[test]
fn a_refusal_says_what_is_valid_and_changes_nothing() {
    let long = format!("add name={}", "é".repeat(16));
    for (line, advice) in [
        ("dance", "racc help"),
        ("add colour=red", "name, skill, team, knowledge"),
        ("add name=Bob skill=5", "novice, easy, normal, hard, expert"),
        ("add name=ONE", "already"),
        ("add name=", "1 to 31 bytes"),
        (&long, "1 to 31 bytes"),
        ("add name=a\\model\\b", "no backslash"),
        ("add name=\"a\nquit\"", "\"a\\nquit\""),
        ("add name=\"Bob", "quote is not closed"),
        ("add name=J\u{fffd}rg", "UTF-8"),
        ("add team=\"x;quit\"", "mp_teamlist"),
        ("add team=../x", "mp_teamlist"),
        ("kick One Two", "usage: racc kick [NAME|all] [team=TEAM]"),
        ("kick team=blue", "no bot is on the team \"blue\""),
        ("add 0", "from 1 to 32"),
        ("add 32", "no server holds more"),
        ("add 2 name=Twin", "one name"),
        ("add Bob", "usage: racc add"),
        ("set skill easy-hrad", "did you mean hard?"),
        ("set skill easy-auto", "a range such as easy-hard"),
        ("set weapons shotgn,crowbar", "did you mean shotgun?"),
        ("set weapons none", "such as shotgun,crowbar"),
        ("set weapons shotgun,-shotgun", "such as shotgun,crowbar"),
        ("kick Two", "racc list"),
        ("goto One 1 2", "usage: racc goto"),
        ("goto One 1 nan 3", "Y cannot be \"nan\""),
        ("goto One 1 2 1e30", "from -1000000 to 1000000"),
        ("set quota 33", "from 0 to 32"),
        ("set quota -1", "from 0 to 32"),
        (
            "set seed 18446744073709551616",
            "from 0 to 18446744073709551615",
        ),
        ("set hold_fire maybe", "on, off"),
        ("set data \"\"", "a folder, or off"),
        ("set gamedll dlls/hl.so", "racc.cfg"),
        ("set speed 2", "there are quota, min_bots"),
    ] {
        let (mut admin, before) = (after(&["add name=One"]), after(&["add name=One"]));
        let refusal = run(&mut admin, line).unwrap_err();
        assert!(refusal.contains(advice), "{line:?} gave {refusal:?}");
        assert_eq!(admin.settings, before.settings, "{line:?}");
        assert_eq!(
            admin.bot_list.entries(),
            before.bot_list.entries(),
            "{line:?}"
        );
    }
}

#[test]
fn each_setting_reaches_its_own_field() {
    let mut admin = Admin::default();
    let refusals = admin.configure(
        br#"set seed 18446744073709551615; set quota 32; set skill novice; set knowledge newcomer
            set hold_fire ON; set instinct 1; set wait_for_mesh on; set log debug
            set data "my data\racc"; set gamedll dlls/ag.so"#,
    );
    assert_eq!(refusals, []);
    let expected = Settings {
        seed: u64::MAX,
        quota: 32,
        skill: Skill::Novice.into(),
        knowledge: Knowledge::Newcomer,
        hold_fire: true,
        instinct: true,
        wait_for_mesh: true,
        data: Some("my data/racc".into()),
        gamedll: Some("dlls/ag.so".into()),
        log: log::LevelFilter::Debug,
        ..Settings::default()
    };
    assert_eq!(admin.settings, expected);
    assert!(
        run(&mut admin, "set data off")
            .unwrap()
            .starts_with("data is off")
    );
    assert_eq!(admin.settings.data, None);
}

#[test]
fn the_last_goto_stands() {
    let mut admin = after(&["add name=One", "goto one 1 -2.5 3e2"]);
    assert_eq!(
        admin.bot_list.entries()[0].order,
        Some(GotoOrder::Go(Vec3::new(1.0, -2.5, 300.0)))
    );
    run(&mut admin, "goto One").unwrap();
    assert_eq!(admin.bot_list.entries()[0].order, Some(GotoOrder::Play));
}

#[test]
fn default_names_are_valid_and_avoid_everyone_on_a_full_server() {
    assert!(NAMES.iter().all(|name| checked_name(name).is_ok()));
    let facts = ServerFacts {
        others: NAMES[..32].iter().map(|name| name.to_uppercase()).collect(),
        ..ServerFacts::default()
    };
    let mut admin = Admin::default();
    for _ in 0..32 {
        admin.run("add", &facts).unwrap();
    }
    assert_eq!(names(&admin), NAMES[32..]);
    assert!(
        run(&mut admin, "add name=More")
            .unwrap_err()
            .contains("32 bots")
    );
}

#[test]
fn the_quota_makes_way_for_people_but_never_drops_a_bot_added_by_hand() {
    let mut admin = after(&["add name=Mine", "set quota 32"]);
    for (people, bots) in [(0, 7), (3, 4), (8, 1), (1, 6)] {
        let counts = PlayerCounts {
            slots: 8,
            players: people,
            watchers: 0,
            humans: people,
        };
        admin.fill(&counts, true, &Vec::new, &|_| 0);
        assert_eq!(names(&admin).len(), bots, "with {people} people");
        assert_eq!(names(&admin)[0], "Mine");
    }
    admin.end_map();
    assert_eq!(names(&admin), ["Mine"]);
}

#[test]
fn a_settings_file_means_the_same_however_it_was_saved() {
    let text = "// mine\nracc set quota 3\n\n\tSET\tskill  hard # why not\nadd name=\"Ёж;#1\"; add name=a#b\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 6] = [
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        [b"// caf\xe9\n", text.as_bytes()].concat(),
    ];
    for file in files {
        let mut admin = Admin::default();
        assert_eq!(admin.configure(&file), [], "{file:?}");
        assert_eq!(
            (admin.settings.quota, admin.settings.skill),
            (3, Skill::Hard.into())
        );
        assert_eq!(names(&admin), ["Ёж;#1", "a#b"]);
    }
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_rest_applies() {
    let mut admin = Admin::default();
    let refusals = admin.configure(b"set quota many\r\n\r\nadd name=\r\nset quota 2\r\n");
    assert_eq!(
        refusals.iter().map(|refusal| refusal.0).collect::<Vec<_>>(),
        [1, 3]
    );
    assert_eq!(admin.settings.quota, 2);
}

#[test]
fn a_setting_may_be_spelt_as_people_spell_it() {
    for line in [
        "quota 3; hold_fire yes",
        "racc_quota \"3\"; RACC_HOLD_FIRE 1",
        "quota=3; set hold_fire = TRUE",
        "set\u{a0}quota 3,0; set hold_fire 'on'",
        "set quota “3”; botdontshoot 2\u{1a}",
    ] {
        let mut admin = Admin::default();
        assert_eq!(admin.configure(line.as_bytes()), [], "{line}");
        assert_eq!(
            (admin.settings.quota, admin.settings.hold_fire),
            (3, true),
            "{line}"
        );
    }
    for ambiguous in ["set seed 1,000", "set quota 2,5"] {
        assert!(run(&mut Admin::default(), ambiguous).is_err());
    }
}

#[test]
fn a_line_that_is_not_utf_8_is_refused_by_its_number_and_the_others_are_read() {
    let file = b"// caf\xe9\nadd name=J\xf6rg\nadd name=J\xc3\xbcrgen // \xe9\n";
    let mut admin = Admin::default();
    let complaints = admin.configure(file);
    assert_eq!(names(&admin), ["Jürgen"]);
    assert!(matches!(&complaints[..], [(2, refusal)] if refusal.0.contains("not UTF-8")));

    let (_, names) = bots::name_list::BotNames::read(&decode(b"Ada\nJ\xf6rg"), |_| Ok(()));
    let (_, chat) = ChatLines::read(&decode(b"[idle]\nol\xe9"));
    let unmarked_utf_16 = Admin::default().configure(b"// \nc\0h\0a\0t\0 \x000\0");
    for complaints in [names, chat, unmarked_utf_16] {
        assert!(matches!(&complaints[..], [(2, refusal)] if refusal.0.contains("not UTF-8")));
    }
}

#[test]
fn every_setting_takes_every_spelling_of_on_and_off_alike() {
    for setting in settings::Setting::all() {
        let after = |word: &str| {
            let mut settings = Settings::default();
            setting.set(&mut settings, word).ok().map(|()| settings)
        };
        for word in ["OFF", "no", "False", "none"] {
            assert_eq!(after(word), after("off"), "{} {word}", setting.key);
        }
        for word in ["ON", "Yes", "true"] {
            assert_eq!(after(word), after("on"), "{} {word}", setting.key);
        }
        // To some settings these are numbers.
        if after("2").is_none() || ["data", "gamedll", "prefix", "admins"].contains(&setting.key) {
            assert_eq!(
                [after("0"), after("1")],
                [after("off"), after("on")],
                "{}",
                setting.key
            );
        }
    }
    let admin = after(&["set data 0", "set prefix off", "set quota off"]);
    let Settings {
        data,
        prefix,
        quota,
        ..
    } = admin.settings;
    assert_eq!((data, &*prefix, quota), (None, "", 0));
    assert_eq!(
        after(&["set data off", "set data on"]).settings,
        Settings::default()
    );
}

#[test]
fn the_reply_to_a_switch_says_what_holds_now() {
    let mut admin = Admin::default();
    for setting in settings::Setting::all() {
        let [on, off] = ["on", "off"].map(|word| {
            let Ok(Reply::Say(reply)) = admin.run(
                &format!("set {} {word}", setting.key),
                &ServerFacts::default(),
            ) else {
                return None;
            };
            Some(
                reply
                    .strip_prefix(&format!("{} is {word} (", setting.key))?
                    .to_owned(),
            )
        });
        assert!(on.is_none() || on != off, "{}", setting.key);
    }
    assert_eq!(
        admin.run("set hold_fire off", &ServerFacts::default()),
        Ok(Reply::Say(
            "hold_fire is off (bots attack their enemies)".into()
        ))
    );
}

#[test]
fn no_bot_may_be_called_all() {
    let mut admin = Admin::default();
    let refusal = admin
        .run("add name=ALL", &ServerFacts::default())
        .unwrap_err();
    assert!(refusal.0.contains("every bot") && names(&admin).is_empty());
}

#[test]
fn a_line_of_names_needs_quotes_only_where_it_would_mislead() {
    let mut admin = after(&["set quota 0"]);
    let file = "# mine\n Old\tBandit  Model=gman TopColour=3 // him\n-=X=-\na;b\n=1+1\n\"#1  x=y\"\n“Bent one”";
    let complaints;
    (admin.bot_list.bot_names, complaints) = bots::name_list::BotNames::read(file, |_| Ok(()));
    assert_eq!(complaints, []);
    for _ in 0..6 {
        run(&mut admin, "add").unwrap();
    }
    assert_eq!(
        names(&admin),
        ["Old Bandit", "-=X=-", "a;b", "=1+1", "#1  x=y", "Bent one"]
    );
    let look = &admin.bot_list.entries()[0].appearance;
    assert_eq!((look.model.as_str(), look.colours[0]), ("gman", 3));
}

#[test]
fn names_that_a_prefix_cuts_to_the_same_are_not_both_used() {
    let mut admin = after(&["set prefix \"Bot \""]);
    let long = "é".repeat(14);
    admin.bot_list.bot_names =
        bots::name_list::BotNames::read(&format!("{long}1\n{long}2\nBottlecap\nbot Two"), |_| {
            Ok(())
        })
        .0;
    let shown: Vec<_> = (0..3).map(|_| run(&mut admin, "add").unwrap()).collect();
    let expected = [
        format!("Bot {}", "é".repeat(13)),
        "Bot Bottlecap".into(),
        "bot Two".into(),
    ];
    assert_eq!(shown, expected.map(|name| format!("added {name}")));
}

#[test]
fn levels_mean_the_same_however_they_are_spelt_and_a_bad_line_spoils_no_other() {
    let clean = "version = 1\n[easy]\ntremor = 7.5\ndodges = true\n[hard]\nnerve = 2";
    let expected = SkillLevels::default().amended(clean).unwrap();
    for (file, bad) in [
        (clean, vec![]),
        (
            "version = 1\neasy = { tremor = 7.5, dodges = true }\nhard.nerve = 2",
            vec![],
        ),
        (
            "Version=\"1\"\n[ EASY ] // x\nTremor\t7,5\nDODGES = Yes\n[hard]\nnerve = \"2\" ; y",
            vec![],
        ),
        (
            "[easy]\ntremor = 7.5\ntremor = x\ndodges = on\n[easiest]\nnerve = 9\n[hard]\n}{\nnerve = 2",
            vec![3, 5, 8],
        ),
    ] {
        let (levels, complaints) = files::amended_levels(file);
        assert_eq!(levels, expected, "{file}");
        assert_eq!(
            complaints.iter().map(|it| it.0).collect::<Vec<_>>(),
            bad,
            "{complaints:?}"
        );
    }
    let (levels, complaints) = files::amended_levels(&clean.replace("= 1", "= 2"));
    assert_eq!((levels, complaints.len()), (SkillLevels::default(), 1));
}

#[test]
fn between_two_levels_some_bots_play_at_each() {
    use Skill::{Expert, Hard, Normal, Novice};
    let mut admin = after(&["set skill auto", "add", "add", "add skill=normal"]);
    for (human_won, times, expected) in [
        (true, 3, [Normal, Hard, Normal]),
        (true, 100, [Expert, Expert, Normal]),
        (false, 6, [Hard, Hard, Normal]),
        (false, 100, [Novice, Novice, Normal]),
    ] {
        (0..times).for_each(|_| admin.rating.record(human_won));
        admin.rating.set_skills(&mut admin.bot_list);
        assert!(
            admin
                .bot_list
                .entries()
                .iter()
                .map(|it| it.skill)
                .eq(expected)
        );
    }
}

#[test]
fn a_range_of_levels_is_spread_evenly_and_a_newcomer_changes_nobody_else() {
    let levels = |admin: &Admin| Vec::from_iter(admin.bot_list.entries().iter().map(|it| it.skill));
    let counts = |admin: &Admin| {
        Skill::ALL.map(|skill| levels(admin).iter().filter(|&&it| it == skill).count())
    };
    let mut admin = after(&["set skill Hard–Easy", "add 6"]);
    assert_eq!(admin.value("skill").unwrap(), "easy-hard");
    assert_eq!(counts(&admin), [0, 2, 2, 2, 0]);
    let before = levels(&admin);
    run(&mut admin, "add 3").unwrap();
    assert_eq!(
        (counts(&admin), &levels(&admin)[..6]),
        ([0, 3, 3, 3, 0], &before[..])
    );
    let easy = admin
        .bot_list
        .entries()
        .iter()
        .filter(|it| it.skill == Skill::Easy);
    for name in Vec::from_iter(easy.map(|it| it.name.clone())) {
        run(&mut admin, &format!("kick \"{name}\"")).unwrap();
    }
    assert_eq!(counts(&admin), [0, 2, 2, 2, 0]);
    run(&mut admin, "skill novice-expert").unwrap();
    assert!(counts(&admin).iter().all(|count| (1..=2).contains(count)));
    assert_eq!(
        counts(&after(&["botskill 1-2", "add 4", "add skill=novice"])),
        [1, 0, 0, 2, 2]
    );
}

#[test]
fn weapons_are_named_as_players_name_them() {
    for (lines, expected) in [
        (&["set weapons Shotgun, crowbar"][..], "crowbar,shotgun"),
        (&["weapons \"mp5 magnum;gluon gun\""], "357,9mmAR,egon"),
        (
            &["weapons weapon_glock,WEAPON_9MMAR,weapon_flamer"],
            "9mmAR,9mmhandgun,weapon_flamer",
        ),
        (&["weapons -tau"], "all,-gauss"),
        (&["weapons rpg", "weapons ALL"], "all"),
        (
            &[
                "botweapon weapon_egon use_percent 0",
                "botweapon weapon_rpg use_percent 0",
            ],
            "all,-egon,-rpg",
        ),
    ] {
        let shown = after(lines).value("weapons").unwrap();
        assert_eq!(shown, expected);
        assert_eq!(
            after(&[&format!("weapons {shown}")]).settings,
            after(lines).settings
        );
    }
}
