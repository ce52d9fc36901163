//! Servers with settings, and questions about them.

use racc_ffi::IN_ATTACK;
use racc_harness::{
    Arg, Input, LogEntry, LoggedCall, Message, Mode, Scene, Server, Setup, our_map,
};
pub use racc_libraries::assert_says;

/// Small, so that their meshes cost the tests little.
pub const MAP: &str = "rooms_senses";
pub const OTHER_MAP: &str = "rooms_walk";

/// A Metamod server with this `racc.cfg`.
pub fn setup(settings: &str) -> Setup {
    racc_libraries::setup(Mode::Metamod)
        .map(our_map(MAP))
        .extra_map(our_map(OTHER_MAP))
        .file("addons/racc/racc.cfg", settings)
}

/// Starts it, and lets the first bots join.
pub fn started(setup: Setup) -> Server {
    let server = setup.start().unwrap();
    server.run(1.5);
    server
}

pub fn change_level(server: &Server, map: &str) {
    server.command(&format!("changelevel {map}"));
    server.run(1.5);
}

pub fn names(server: &Server) -> Vec<String> {
    let players = server.players().into_iter();
    players.map(|player| server.name(player)).collect()
}

pub fn bots(server: &Server) -> usize {
    server.command("racc list").matches("] slot ").count()
}

/// The messages of one kind since the log was last taken, each with its time.
pub fn messages(server: &Server, name: &str) -> Vec<(f32, Message)> {
    let named = |LogEntry { time, call }| match call {
        LoggedCall::Message(message) if message.name.as_deref() == Some(name) => {
            Some((time, message))
        }
        _ => None,
    };
    server.take_log().into_iter().filter_map(named).collect()
}

pub fn text(message: &Message) -> &str {
    match message.args.last() {
        Some(Arg::Text(text)) => text,
        _ => "",
    }
}

/// What players have said in one player's sight, as `NAME: LINE`.
pub fn chat(server: &Server, reader: usize) -> Vec<(f32, String)> {
    let line = |(time, message): (f32, Message)| {
        let said = text(&message).strip_prefix('\u{2}')?.trim_end();
        (message.ent == Some(reader)).then(|| (time, said.into()))
    };
    messages(server, "SayText")
        .into_iter()
        .filter_map(line)
        .collect()
}

/// A scripted player shoots a bot dead, once it is alive.
pub fn shoot(scene: &Scene, shooter: usize, bot: usize) {
    assert!(scene.run_until(10.0, || scene.is_alive(bot)));
    scene.put(shooter, "start");
    let is_dead = scene.run_until(5.0, || {
        if !scene.is_alive(bot) {
            return true;
        }
        scene.edit(bot, |vars| {
            (vars.health, vars.armorvalue, vars.velocity) = (1.0, 0.0, [0.0; 3])
        });
        scene.place(bot, scene.origin(shooter) + glam::Vec3::X * 64.0);
        let firing = Input {
            pitch: 15.0,
            buttons: IN_ATTACK,
            ..Input::default()
        };
        scene.hold(shooter, firing);
        false
    });
    scene.hold(shooter, Input::default());
    assert!(is_dead, "the bot has not died");
}
