//! `racc import`, as its users run it. The old files here are our own, in those bots' formats.

use std::fs;
use std::path::Path;
use std::process::Command;

use racc_admin::review;
use racc_harness::{Mode, our_map};
use tempfile::TempDir;

const SETTINGS: &str = "# Mine\npause 3\nBotSkill 2\nmin_bots 1\nmax_bots\t3 // with people\n\
    addbot \"\" \"\" 1\naddbot gina \"Jörg; the 2nd\" 5 30 -1\nmp_timelimit 20\n\
    team_blockedlist \"gman;zombie\"\nbot_taunt_percent 250\nobserver 1\n";
const NAMES: &str = "[X]Plain\nTwo Words\nskill=easy\n\n[x]plain\nback\\slash\n";
const CHAT: &str = "Notes, with [bot_chat] in them\n[bot_chat]\n!%n sees %r {here}\n#1 again\n\
    [BOT_TAUNT]\nbye %n\n[bot_dance]\nwheee\n";

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn jk_botti() -> TempDir {
    folder(&[
        ("valve/addons/jk_botti/jk_botti.cfg", SETTINGS.as_bytes()),
        ("valve/addons/jk_botti/jk_botti_names.txt", NAMES.as_bytes()),
        ("valve/addons/jk_botti/jk_botti_chat.txt", CHAT.as_bytes()),
        ("valve/addons/jk_botti/jk_botti_logo.cfg", b"{lambda"),
        (
            "valve/addons/jk_botti/jk_botti_Rooms_Walk.cfg",
            b"max_bots 1\naddbot robo Warden",
        ),
    ])
}

/// The exit status, and all that was printed.
fn import(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_racc"));
    let output = command
        .current_dir(folder)
        .arg("import")
        .args(arguments)
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text.replace('\\', "/"))
}

fn live_lines(file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let live = text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("//"));
    live.map(String::from).collect()
}

#[test]
fn each_line_is_converted_or_reported_by_file_and_line() {
    let server = jk_botti();
    let (status, report) = import(server.path(), &["valve"]);
    assert_eq!(status, 0, "{report}");
    for note in [
        "jk_botti.cfg:2: pause has no equivalent",
        "jk_botti.cfg:8: \"mp_timelimit\" is no bot's command",
        "jk_botti.cfg:10: chat_kill cannot be \"250\": it takes a whole number from 0 to 100",
        "jk_botti_names.txt:5: \"[x]plain\" is in the file already",
        "jk_botti_names.txt:6: name cannot be",
        "jk_botti_chat.txt:7: the section [bot_dance] has no equivalent",
        "jk_botti_logo.cfg: it has no equivalent",
        "racc.cfg: 7 carried over, 3 not",
    ] {
        assert!(report.contains(note), "{note} is not in:\n{report}");
    }
    let home = server.path().join("valve/addons/racc");
    assert_eq!(
        live_lines(&home.join("racc.cfg")),
        [
            "set skill hard",
            "set min_bots 1",
            "set quota 3",
            "add skill=expert yields=on",
            "add team=gina name=\"Jörg; the 2nd\" skill=novice topcolor=30 yields=on",
            "set avoid_teams \"gman;zombie\"",
            "set ignore_humans on",
        ]
    );
    assert_eq!(
        live_lines(&home.join("names.txt")),
        ["[X]Plain", "\"Two Words\"", "\"skill=easy\""]
    );
    assert_eq!(
        live_lines(&home.join("chat.txt"))[..6],
        [
            "[idle]",
            "{me} sees {anyone} {{here}",
            "\"#1 again\"",
            "[kill]",
            "bye {them}",
            "[named]"
        ]
    );
    assert_eq!(review(&home).faults, [""; 0]);
}

#[test]
fn the_imported_files_play_and_do_not_multiply_the_bots() {
    let old = jk_botti();
    assert_eq!(import(old.path(), &[".", "--to", "new"]).0, 0);
    let mut setup = racc_libraries::setup(Mode::Metamod)
        .map(our_map("rooms_senses"))
        .extra_map(our_map("rooms_walk"));
    for name in ["racc.cfg", "names.txt", "chat.txt", "maps/rooms_walk.cfg"] {
        let content = fs::read(old.path().join("new").join(name)).unwrap();
        setup = setup.file(format!("addons/racc/{name}"), content);
    }
    let server = setup.start().unwrap();
    let usual = ["[X]Plain", "Jörg; the 2nd", "Two Words"];
    for (map, bots) in [
        ("rooms_senses", &usual[..]),
        ("rooms_walk", &["Warden"]),
        ("rooms_senses", &usual),
    ] {
        server.command(&format!("changelevel {map}"));
        server.run(1.0);
        let names: Vec<_> = server
            .players()
            .into_iter()
            .map(|bot| server.name(bot))
            .collect();
        assert_eq!(names, bots, "on {map}");
    }
    assert!(!server.console().contains("WARN"), "{}", server.console());
}

#[test]
fn hpb_bots_files_are_found_however_they_were_saved() {
    let utf16: Vec<_> = "\u{feff}botskill 4\r\nbot_strafe_percent 20"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let game = folder(&[
        ("HPB_bot.cfg", &utf16),
        ("maps/frenzy_HPB_bot.cfg", b"kickall"),
        (
            "addons/hpb_bot/HPB_BOT_NAMES.TXT",
            b"J\xf6rg\r\nAndr\xe9\r\n",
        ),
    ]);
    let (_, report) = import(game.path(), &[".", "--dry-run"]);
    assert!(report.contains("NAMES.TXT:2: it is not UTF-8"), "{report}");
    assert_eq!(import(game.path(), &[".", "--encoding", "klingon"]).0, 2);
    let (status, report) = import(game.path(), &[".", "--encoding", "latin1"]);
    assert!(
        status == 0 && report.contains("HPB_bot.cfg:2: bot_strafe_percent"),
        "{report}"
    );
    let lines = |name| live_lines(&game.path().join("addons/racc").join(name));
    assert_eq!(lines("racc.cfg"), ["set quota 0", "set skill easy"]);
    assert_eq!(lines("maps/frenzy.cfg"), ["set quota 0; kick all"]);
    assert_eq!(lines("names.txt"), ["Jörg", "André"]);
}

#[test]
fn an_admins_own_files_are_replaced_only_when_forced() {
    let server = jk_botti();
    let home = server.path().join("valve/addons/racc");
    assert_eq!(import(server.path(), &["valve", "--dry-run"]).0, 0);
    assert!(!home.exists());

    let own = "set quota 9\nset gamedll dlls/ag.so\n";
    fs::create_dir(&home).unwrap();
    fs::write(home.join("racc.cfg"), own).unwrap();
    let (status, message) = import(server.path(), &["valve/addons/jk_botti"]);
    assert!(
        status == 1 && message.contains("racc.cfg is there already"),
        "{message}"
    );
    assert_eq!(fs::read_dir(&home).unwrap().count(), 1);

    assert_eq!(import(server.path(), &["valve/addons", "--force"]).0, 0);
    assert_eq!(fs::read_to_string(home.join("racc.cfg.bak")).unwrap(), own);
    let settings = review(&home).settings;
    assert_eq!(
        (settings.quota, settings.gamedll),
        (3, Some("dlls/ag.so".into()))
    );
    assert_eq!(
        import(server.path(), &["valve"]).0,
        0,
        "a second run changes nothing"
    );
}

#[test]
fn the_game_library_is_kept_however_it_was_set() {
    for own in ["set gamedll=dlls/ag.so\n", "RACC_gamedll dlls/ag.so\n"] {
        let server = jk_botti();
        let home = server.path().join("valve/addons/racc");
        fs::create_dir(&home).unwrap();
        fs::write(home.join("racc.cfg"), own).unwrap();
        assert_eq!(import(server.path(), &["valve", "--force"]).0, 0);
        let kept = review(&home).settings.gamedll;
        assert_eq!(kept, Some("dlls/ag.so".into()), "{own}");
    }
}

#[test]
fn a_wrong_path_is_named_with_the_cause() {
    let game = folder(&[
        ("empty/readme", b"hello"),
        ("both/HPB_bot.cfg", b""),
        ("both/addons/jk_botti/jk_botti.cfg", b""),
        ("jk_botti.cfg", b"\x7fELF\x02\x01\0\0\0x"),
    ]);
    for (path, cause) in [
        ("absent", "cannot read absent"),
        ("empty", "empty holds no file of jk_botti or HPB_bot"),
        ("empty/readme", "empty/readme is neither settings"),
        ("both", "would both become racc.cfg"),
        ("jk_botti.cfg", "jk_botti.cfg is not a text file"),
    ] {
        let (status, message) = import(game.path(), &[path]);
        assert!(status == 1 && message.contains(cause), "{path}: {message}");
    }
    assert_eq!(import(game.path(), &[]).0, 2);
}

#[test]
fn one_of_our_own_files_is_converted_in_place_and_the_old_one_kept() {
    let (name, old) = ("addons/racc/names.txt", b"\xa8\xe6\xe8\xea skill=hard\r\n");
    let game = folder(&[(name, old)]);
    for outcome in ["is UTF-8 now", "is UTF-8 already"] {
        let (status, report) = import(game.path(), &["--encoding", "windows-1251", name]);
        assert!(status == 0 && report.contains(outcome), "{report}");
    }
    let path = game.path().join(name);
    assert_eq!(live_lines(&path), ["Ёжик skill=hard"]);
    assert_eq!(fs::read(path.with_added_extension("bak")).unwrap(), old);
}

#[test]
fn a_range_of_levels_and_unused_weapons_carry_over_and_the_chat_gains_answers() {
    let settings = "botskill 2-4\nbotweapon weapon_egon use_percent 0\nbotweapon weapon_357 use_percent 70\nbotweapon weapon_rpg use_percent 0";
    let folder = folder(&[
        ("jk_botti.cfg", settings.as_bytes()),
        ("jk_botti_chat.txt", CHAT.as_bytes()),
    ]);
    let (status, said) = import(folder.path(), &[".", "--to", "ours"]);
    assert!(
        status == 0 && said.contains("jk_botti.cfg:3: botweapon has no equivalent"),
        "{said}"
    );
    let check = review(&folder.path().join("ours"));
    assert_eq!(check.faults, [""; 0]);
    assert_eq!(
        [
            check.settings.skill.to_string(),
            check.settings.weapons.to_string()
        ],
        ["easy-hard", "all,-egon,-rpg"]
    );
    assert!(live_lines(&folder.path().join("ours/chat.txt")).contains(&"[named]".into()));
}
