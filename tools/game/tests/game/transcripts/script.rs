//! Doing on the fake server what the recorder did on the real one.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_harness::{Flavour, Input, Mode, Server};

use super::calls::{self, Listener};
use super::leeway::Phases;
use super::sightings::Sightings;
use super::transcript::{SECONDS_PER_MAP, Transcript, TranscriptLine};

/// When the recorder joined the players that a header lists.
const JOIN_TIME: f64 = 5.0;

/// Returns what differed.
pub fn replay(transcript: &Transcript, seed: u64) -> Vec<String> {
    let server = start(transcript, seed);
    let phases = Phases::of(transcript);
    let mut actor = Actor {
        server: &server,
        transcript,
        inputs: BTreeMap::new(),
        joining: None,
        done: 0,
    };
    let mut listener = Listener::default();
    let mut watch = Sightings::new(transcript, &phases);
    let now = || {
        let has_moved_on = server.map_name() != transcript.header.text("map");
        server.time() + if has_moved_on { SECONDS_PER_MAP } else { 0.0 }
    };

    if transcript.header.has("players") {
        server.run(JOIN_TIME - server.time());
        actor.join_earlier_players();
    }
    let end = transcript.span().1;
    // A map that never changes must not run for ever.
    while now() < end + phases.at(end).seconds && server.time() < SECONDS_PER_MAP / 2.0 {
        server.frame_with(|| {
            actor.act_until(now() + transcript.frame_seconds() / 2.0);
            watch.look(&server, now());
            actor.move_players();
            actor.impose_tosses(now());
            watch.look(&server, now());
            listener.listen(&server, now() - server.time());
        });
        listener.listen(&server, now() - server.time());
    }
    let mut differences = calls::compare(transcript, &listener.heard, &phases);
    differences.extend(watch.misses());
    differences.sort_by(|one, other| one.0.total_cmp(&other.0));
    differences
        .into_iter()
        .map(|(time, what)| format!("{time:.2} {what}"))
        .collect()
}

fn start(transcript: &Transcript, seed: u64) -> Server {
    let header = &transcript.header;
    let mut setup = racc_libraries::setup(Mode::GameAlone)
        .map(transcript.map_file(header.text("map")))
        .flavour(if transcript.is_xash() {
            Flavour::Xash
        } else {
            Flavour::GoldSrc
        })
        .frame_msec(header.number("msec").into())
        .seed(seed)
        .log_traces();
    for (name, value) in header["cvars"].as_object().into_iter().flatten() {
        setup = setup.cvar(
            name,
            value.as_str().map_or(value.to_string(), str::to_owned),
        );
    }
    if let Some(change) = transcript
        .lines
        .iter()
        .find(|line| line["call"] == "ChangeLevel")
    {
        let next = change.text("map");
        setup = setup
            .extra_map(transcript.map_file(next))
            .file("mapcycle.txt", next);
    }
    setup.start().unwrap_or_else(|error| panic!("{error}"))
}

struct Actor<'a> {
    server: &'a Server,
    transcript: &'a Transcript,
    inputs: BTreeMap<usize, Input>,
    /// The name and user info of a client who is not yet in the game.
    joining: Option<(&'a str, Vec<(&'a str, &'a str)>)>,
    /// How many lines lie behind.
    done: usize,
}

impl<'a> Actor<'a> {
    fn join_earlier_players(&mut self) {
        for fields in self.transcript.header["players"]
            .as_array()
            .into_iter()
            .flatten()
        {
            let line = TranscriptLine {
                time: JOIN_TIME,
                fields: fields.clone(),
            };
            let player = self.join(line.text("name"), &[]);
            self.server.place(player, line.vector("origin"));
            self.inputs.insert(
                player,
                Input {
                    yaw: line.number("yaw"),
                    ..Input::default()
                },
            );
        }
        self.impose_next_spawn();
    }

    fn join(&self, name: &str, info: &[(&str, &str)]) -> usize {
        let player = self.server.join_bot_with(name, info);
        self.server.release(player);
        player
    }

    fn act_until(&mut self, time: f64) {
        while let Some(line) = self
            .transcript
            .lines
            .get(self.done)
            .filter(|line| !line.has("do") || line.time < time)
        {
            // Calls are stamped a frame ahead, and must not hold up the actions behind them.
            if line.time > time + 2.0 * self.transcript.frame_seconds() {
                break;
            }
            self.done += 1;
            if line.has("do") {
                self.act(line);
            }
        }
    }

    fn act(&mut self, line: &'a TranscriptLine) {
        let server = self.server;
        match line.text("do") {
            "CreateFakeClient" => self.joining = Some((line.text("name"), Vec::new())),
            "reset_and_call_player" | "ClientConnect" => {}
            "SetClientKeyValue" => match &mut self.joining {
                Some((_, info)) => info.push((line.text("key"), line.text("value"))),
                None => server.set_info(line.ent(), line.text("key"), line.text("value")),
            },
            "ClientPutInServer" => {
                let (name, info) = self.joining.take().expect("a client was created");
                self.impose_next_spawn();
                self.join(name, &info);
            }
            "input" => {
                let [pitch, yaw, forward, side, up, buttons, _] = line.numbers("in")[..] else {
                    panic!("an input has seven numbers: {}", line.fields);
                };
                self.inputs.insert(
                    line.ent(),
                    Input {
                        pitch,
                        yaw,
                        forward,
                        side,
                        up,
                        buttons: buttons as i32,
                        impulse: 0,
                    },
                );
            }
            "place" => server.place(line.ent(), line.vector("origin")),
            "give" => server.give(line.ent(), line.text("class")),
            "set_health" => server.edit(line.ent(), |vars| {
                (vars.health, vars.armorvalue) = (line.number("health"), line.number("armorvalue"));
            }),
            "command" => {
                let words = line["words"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|word| word.as_str());
                server.client_command(line.ent(), &words.collect::<Vec<_>>().join(" "));
            }
            "ClientKill" => {
                self.impose_next_spawn();
                server.kill(line.ent());
            }
            "server_command" => server.queue(line.text("text")),
            unknown => panic!("the replayer cannot do {unknown}"),
        }
    }

    fn move_players(&self) {
        for player in self.server.players() {
            let input = self.inputs.get(&player).copied().unwrap_or_default();
            self.server
                .run_move(player, input, self.transcript.header.number("msec") as u8);
        }
    }

    /// Takes chance out of the next spawn, by moving every spawn point to where it was recorded.
    fn impose_next_spawn(&self) {
        let is_spawn = |line: &&TranscriptLine| {
            line["see"] == "player" && line["fixangle"] == 1 && line["deadflag"] == 0
        };
        if let Some(spawn) = self.transcript.lines[self.done..].iter().find(is_spawn) {
            for point in self.server.find("info_player_deathmatch") {
                self.server.edit(point, |vars| {
                    vars.origin = (spawn.vector("origin").round() - Vec3::Z).into();
                    vars.angles = spawn.vector("angles").into();
                });
            }
        }
    }

    /// The dead are tossed up by a random amount, and their boxes with them. The script goes on to
    /// where a box landed, so the recorded toss is imposed.
    fn impose_tosses(&self, now: f64) {
        let recent = self.transcript.lines[..self.done]
            .iter()
            .rev()
            .take_while(|line| line.time > now - 0.1);
        for line in recent.filter(|line| line["see"] == "appear" && line["class"] == "weaponbox") {
            let is_new = |&dropped: &usize| {
                self.server.origin(dropped).distance(line.vector("origin")) < 0.5
            };
            if let Some(dropped) = self.server.find("weaponbox").into_iter().find(is_new) {
                self.server
                    .edit(dropped, |vars| vars.velocity[2] = line.vector("velocity").z);
            }
        }
    }
}
