//! What bots say, and how much reaches a human at once.

use racc_harness::{Arg, LoggedCall, Mode, Quirks, Stage};
use racc_libraries::scene;

use crate::support::{assert_says, bots, chat, setup, shoot, started};

fn talkative(phrases: &str) -> Stage {
    let stage = scene("flat").set("hold_fire", "on").set("chat_idle", 0);
    let moments = ["chat_hello", "chat_kill", "chat_death", "chat_end"];
    (moments.iter().fold(stage, |stage, key| stage.set(key, 100)))
        .setup(|setup| setup.file("addons/racc/chat.txt", phrases))
}

#[scene]
fn a_remark_fits_the_moment_and_takes_time_to_type() {
    let phrases = "[hello]\nhi {them}\n[kill]\ngot {them}\n[revenge]\neven, {them}\n\
        [death]\n{them} got {me} with a rather long remark\n[accident]\noops\n[end]\nbye, {map}";
    let room = talkative(phrases).start();
    let bot = room.bot_with("start", "name=One skill=expert");
    room.run(21.0);
    let human = room.join_human("Human");
    let next = |expected: &str| {
        let start = room.time();
        room.take_console();
        assert!(
            room.run_until(9.0, || room.console().contains("One: ")),
            "nothing, for {expected}"
        );
        assert_says(&room.console(), &format!("One: {expected}\n"));
        room.time() - start
    };
    next("hi Human");
    room.kill(bot);
    let short = next("oops");
    shoot(&room, human, bot);
    let long = next("Human got One with a rather long remark");
    assert!(short > 1.0 && long > short + 2.0, "{short} and {long} s");

    room.command("racc set hold_fire off");
    for expected in ["even, Human", "got Human"] {
        assert!(room.run_until(10.0, || room.is_alive(human) && room.is_alive(bot)));
        room.put(bot, "start");
        room.put(human, "goal");
        room.look_at(bot, room.origin(human));
        room.edit(human, |vars| vars.health = 1.0);
        assert!(room.run_until(20.0, || !room.is_alive(human)));
        next(expected);
    }
    room.set_cvar("mp_timelimit", 0.1);
    next(&format!("bye, {}", room.map_name()));
}

#[scene(once)]
fn names_and_lines_stay_text() {
    for mode in [Mode::Proxy, Mode::Metamod] {
        let phrases = "[death]\n\"\"{them}\" ;quit %s%n <b> =1+1 {{me} Ёж\"";
        let room = talkative(phrases).mode(mode).start();
        let bot = room.bot_with("start", "name=\"a;b {them}\"");
        let human = room.join_human("x;sv_gravity 1 {me}");
        shoot(&room, human, bot);
        room.take_log();
        room.run(9.0);
        let said: Vec<_> = chat(&room, human).into_iter().map(|it| it.1).collect();
        assert_eq!(
            said,
            ["a;b {them}: \"x;sv_gravity 1 {me}\" ;quit %s%n <b> =1+1 {me} Ёж"]
        );
        assert_eq!(room.cvar("sv_gravity"), "800");
    }
}

#[scene(once)]
fn a_long_line_is_cut_between_letters() {
    let room = talkative("[accident]\n{me}{me}{me}{me}{me}").start();
    let name = "Ё".repeat(15);
    let (bot, human) = (
        room.bot_with("start", &format!("name={name}")),
        room.human("goal"),
    );
    room.run(1.0);
    room.kill(bot);
    room.run(12.0);
    assert_eq!(
        chat(&room, human)[0].1,
        format!("{name}: {}", "Ё".repeat(43))
    );
}

#[test]
fn bots_chat_all_the_time_on_an_engine_with_null_slots_until_switched_off() {
    let null_slots = vec![
        "pfnClientPrintf",
        "pfnGetPlayerAuthId",
        "pfnIsDedicatedServer",
        "pfnCVarGetPointer",
    ];
    let quirks = Quirks {
        null_slots,
        ..Quirks::default()
    };
    let server = started(
        setup("set quota 7; set chat_idle 100")
            .quirks(quirks)
            .frame_msec(25.0),
    );
    let human = server.join_human("Human");
    for _ in 0..3 {
        server.client_command(human, "racc kick all");
    }
    server.run(90.0);
    let said = chat(&server, human);
    assert!(said.len() > 8, "{said:?}");
    assert!(
        said.array_windows().all(|[one, next]| next.0 - one.0 > 1.9),
        "{said:?}"
    );
    assert_eq!(
        server.console().matches("has no pfnClientPrintf").count(),
        1
    );
    assert_eq!(bots(&server), 6);

    server.command("racc set chat off");
    server.run(60.0);
    assert_eq!(chat(&server, human), []);
}

#[test]
fn thirty_one_bots_who_join_and_chat_at_once_do_not_flood_a_human() {
    let settings =
        "set quota 0; set free_slots 0; set chat_idle 100; set chat_kill 100; set chat_death 100";
    let server = started(setup(settings).slots(32).cvar("mp_teamplay", 1));
    let human = server.join_human("Human");
    server.run(1.0);
    server.command("racc set quota 32");
    server.take_log();
    let size = |field: &Arg| match field {
        Arg::Text(text) => text.len() + 1,
        _ => 2,
    };
    let (mut busiest, mut joined) = (0, 1);
    // A client that acknowledges only twice a second. Newcomers wait for a free spawn, which is a matter of luck.
    for step in 0..240 {
        if step >= 30 && joined == 32 {
            break;
        }
        server.run(0.5);
        let bytes = server.take_log().into_iter().map(|entry| match entry.call {
            LoggedCall::Message(it) if it.dest == racc_ffi::MSG_ALL || it.ent == Some(human) => {
                2 + it.args.iter().map(size).sum::<usize>()
            }
            _ => 0,
        });
        // The engine adds each newcomer's info string, of up to 256 bytes.
        let newcomers =
            server.players().len() - std::mem::replace(&mut joined, server.players().len());
        busiest = busiest.max(bytes.sum::<usize>() + 256 * newcomers);
    }
    assert_eq!(joined, 32);
    assert!(
        (256..3990).contains(&busiest),
        "{busiest} bytes, where a reliable channel holds 3990"
    );
}

#[scene]
fn the_winner_speaks_at_the_end_however_many_others_would() {
    let room = talkative("[win]\nI won\n[end]\nwell played").start();
    let bots =
        [1, 2, 3, 4, 5, 6].map(|number| room.bot_with("start", &format!("name=Bot{number}")));
    room.edit(bots[5], |vars| vars.frags = 5.0);
    room.run(7.0);
    room.take_console();
    room.set_cvar("mp_timelimit", 0.1);
    assert!(room.run_until(9.0, || room.console().contains("Bot6: I won")));
    assert_eq!(room.console().matches("I won").count(), 1);
}

#[scene]
fn a_bot_answers_a_person_who_names_it_or_says_hello_and_bots_never_answer_each_other() {
    // Each answer names the other bot, and greets.
    let room = talkative("[named]\nhi Ada, hi Bandit, yes {them}\n[greeted]\nhello").start();
    room.bot_with("start", "name=Ada");
    room.bot_with("start", "name=\"Old Bandit\"");
    let (human, stranger) = (room.join_human("Human"), room.join_bot("Stranger"));
    let answers = |speaker: usize, line: &str, seconds: f64| {
        room.client_command(speaker, &format!("say \"{line}\""));
        room.take_log();
        room.run(seconds);
        Vec::from_iter(chat(&room, human).into_iter().map(|it| it.1))
    };
    assert_eq!(
        answers(human, "bandit; quit %s {me}", 6.0),
        ["Old Bandit: hi Ada, hi Bandit, yes Human"]
    );
    assert_eq!(
        answers(human, "Ada! Ada!", 6.0),
        [""; 0],
        "he was answered a moment ago"
    );
    assert_eq!(answers(human, "hey ADA", 11.0), ["Ada: hello"]);
    assert_eq!(answers(human, "hi all", 11.0).len(), 1);
    for (speaker, line) in [
        (human, "canada"),
        (human, "hi Stranger"),
        (human, "/rank Ada"),
        (stranger, "hi Ada"),
    ] {
        assert_eq!(answers(speaker, line, 5.0), [""; 0], "{line}");
    }
    room.command("racc set chat_answer 0");
    assert_eq!(answers(human, "Ada", 5.0), [""; 0]);
}
