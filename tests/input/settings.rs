//! Text files, damaged: ours, and the old bots' as `racc import` reads them.

#[path = "../../tools/cli/src/import/convert.rs"]
mod convert;

use std::fs;

use racc_admin::{Admin, ChatLines, ChatOccasion, ServerFacts, checked_name, read_tuning, review};
use racc_base::text::decode;
use racc_games::{Edition, WeaponTable};
use racc_mind::profile::SkillLevels;
use racc_nav::Hints;
use racc_tuning::Tuning;
use rand::RngExt;

use crate::damage::{edit, edited, pile_up};
use crate::fuzz::fuzz;
use crate::{assert_no_fault, assert_says, setup};

const COMMANDS: &str = "set quota 4; skill hard // why\nracc add name=\"Old Bandit\" team=gina \
    topcolor=30\nadd knowledge=newcomer\ngoto \"Old Bandit\" 1 2.5 -3\nteam Bandit auto\nkick all\n\
    prefix=\"[b] \"\nset admins STEAM_0:1:2,STEAM_0:0:3\nchat_idle 20%\nset outside_timeout 0.5\n\
    set seed 7\nset data a\\b\nget quota\nhelp set\nlist\nreset all\n";
const OLD_SETTINGS: &str = "# Mine\npause 3\nBotSkill 2\nmin_bots 1\nmax_bots\t3 // with people\n\
    addbot \"\" \"\" 1\naddbot gina \"Jörg; the 2nd\" 5 30 -1\nmp_timelimit 20\n\
    team_blockedlist \"gman;zombie\"\nbot_taunt_percent 25\nobserver 1\nkickall\n";
const OLD_CHAT: &str =
    "[bot_chat]\n!%n sees %r {here}\n#1 again\n[BOT_TAUNT]\nbye %n\n[bot_x]\ny\n";
const NAMES: &str = "Ada skill=hard model=gina\n\"Two Words\" team=robo\n[X]Jörg topcolor=3\n";
const CHAT: &str = include_str!("../../examples/chat.txt");
const LEVELS: &str = include_str!("../../examples/levels.toml");
const TUNING: &str = include_str!("../../examples/tuning.toml");
const WEAPONS: &str = include_str!("../../examples/weapons.toml");
const HINTS: &str = "version = 1\n[[block]]\nmin = [0, 0, -50]\nmax = [64, 200, 90]\n\
    [[link]]\nfrom = [-300, 0, 40]\nto = [300, 100, 40]\nby = \"jump\"\nboth_ways = true\n\
    [[spot]]\nkind = \"snipe\"\nat = [200, 200, 40]\nyaw = 90\n\
    [[place]]\nname = \"The Yard\"\nmin = [-500, -500, 0]\nmax = [500, 500, 200]\n";

#[test]
fn commands_leave_valid_settings_and_names() {
    fuzz(|random, tally| {
        for _ in 0..300 {
            let file = edited(&[COMMANDS, OLD_SETTINGS].concat(), random);
            let (mut admin, text) = (Admin::default(), decode(&file));
            for (line, _) in admin.configure(&file) {
                assert!((1..=text.lines().count()).contains(&line));
            }
            for line in text.lines() {
                tally.note(admin.run(line, &ServerFacts::default()).is_ok());
                let members = admin.bot_list.entries();
                assert!(admin.settings.quota <= 32 && members.len() <= 32);
                for member in members {
                    checked_name(&member.shown).unwrap();
                }
            }
        }
    });
}

#[test]
fn each_fault_in_a_file_is_told_in_a_line_that_names_the_file() {
    fuzz(|random, tally| {
        let home = tempfile::tempdir().unwrap();
        let files = [
            ("names.txt", NAMES, 300),
            ("chat.txt", CHAT, 100),
            ("levels.toml", LEVELS, 40),
            ("weapons.toml", WEAPONS, 40),
        ];
        for (name, original, cases) in files {
            let path = home.path().join(name);
            for _ in 0..cases {
                fs::write(&path, edited(original, random)).unwrap();
                let faults = review(home.path()).faults;
                tally.note(faults.is_empty());
                for fault in faults {
                    assert_says(&fault, &format!("{name}, line "));
                }
            }
            fs::remove_file(path).unwrap();
        }
    });
}

#[test]
fn chat_that_is_accepted_can_be_said() {
    fuzz(|random, tally| {
        for _ in 0..200 {
            let (phrases, complaints) = ChatLines::read(&decode(&edited(CHAT, random)));
            tally.note(complaints.is_empty());
            for (turn, moment) in (0..40).zip(
                [ChatOccasion::Idle, ChatOccasion::Spree, ChatOccasion::Win]
                    .iter()
                    .cycle(),
            ) {
                let line = phrases.line(*moment, turn, ["a"; 4]).unwrap_or_default();
                assert!(
                    line.len() <= 110 && !line.contains(['\n', '\r']),
                    "{line:?}"
                );
            }
        }
    });
}

#[test]
fn bots_play_with_whatever_levels_weapons_and_hints_are_accepted() {
    fuzz(|random, tally| {
        let levels = pile_up(LEVELS.into(), (200, edit), random, |file| {
            tally.note(SkillLevels::default().amended(&decode(file)).is_ok())
        });
        let weapons = pile_up(WEAPONS.into(), (200, edit), random, |file| {
            tally.note(WeaponTable::with_file(&decode(file), Edition::Classic, &[]).is_ok())
        });
        let hints = pile_up(HINTS.into(), (60, edit), random, |file| {
            tally.note(Hints::parse(file).is_ok())
        });
        for _ in 0..1000 {
            tally.note(Hints::parse(&edited(HINTS, random)).is_ok());
        }
        let server = setup("racc_arena")
            .seed(random.random())
            .file("addons/racc/levels.toml", levels)
            .file("addons/racc/weapons.toml", weapons)
            .file("maps/racc_arena.hints.toml", hints)
            .command("racc set skill expert; racc set quota 6")
            .start()
            .unwrap();
        server.run(3.0);
        let classes = WEAPONS
            .lines()
            .filter_map(|it| it.strip_prefix('[')?.strip_suffix(']'));
        // The first fourteen are Half-Life's.
        for class in classes
            .filter(|it| it.starts_with("weapon_") && !it.contains('.'))
            .take(14)
        {
            let players = server.players();
            server.give(players[random.random_range(0..players.len())], class);
        }
        server.run(20.0);
        assert_says(&assert_no_fault(&server), "hints read from");
    });
}

#[test]
fn a_tuning_is_refused_with_its_line_or_bots_play_by_it() {
    fuzz(|random, tally| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.toml");
        // Most of the file is comments, where damage does nothing.
        let lines = TUNING.lines().filter_map(|line| line.split('#').next());
        let bare = Vec::from_iter(lines.map(str::trim).filter(|it| !it.is_empty())).join("\n");
        for _ in 0..10 {
            fs::write(&path, edited(&bare, random)).unwrap();
            if let Err(refusal) = read_tuning(&path) {
                assert_says(&refusal.0, "mine.toml, line ");
            }
        }
        let tuning = pile_up(bare.into(), (400, edit), random, |file| {
            tally.note(Tuning::default().amended(&decode(file)).is_ok())
        });
        let server = setup("racc_arena")
            .seed(random.random())
            .cvar("mp_teamplay", random.random_range(0..2))
            .file("addons/racc/mine.toml", tuning)
            .command("racc set tuning mine.toml; racc set skill expert; racc set quota 6")
            .start()
            .unwrap();
        server.run(20.0);
        assert_says(&server.command("racc get tuning"), "mine.toml");
        assert_no_fault(&server);
    });
}

#[test]
fn a_name_that_has_lost_a_letter_is_not_imported() {
    let converted = convert::names("J\u{fffd}rg\nAda");
    assert_eq!((converted.kept, converted.notes[0].0), (1, 1));
}

#[test]
fn whatever_is_imported_is_read_without_complaint() {
    fuzz(|random, tally| {
        let home = tempfile::tempdir().unwrap();
        for _ in 0..200 {
            let mut old = |original| decode(&edited(original, random)).replace('\0', "");
            let files = [
                ("racc.cfg", convert::settings(&old(OLD_SETTINGS), true)),
                ("names.txt", convert::names(&old(NAMES))),
                ("chat.txt", convert::chat(&old(OLD_CHAT))),
            ];
            for (name, converted) in &files {
                tally.note(converted.kept > 0);
                fs::write(home.path().join(name), &converted.text).unwrap();
            }
            let faults = review(home.path()).faults;
            assert!(
                faults.is_empty(),
                "{faults:?} in {:?}",
                files.map(|it| it.1.text)
            );
        }
    });
}
