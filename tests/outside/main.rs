//! Outside minds: clients on loopback play bots of the built plugin, well and badly.

mod acting;
mod admission;
mod failing;
mod sensing;

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread::sleep;
use std::time::{Duration, Instant};

use glam::Vec3;
use racc_harness::{Scene, Server, Stage};
use serde_json::{Value, json};

const SECRET: &str = "tangerine-4711";
/// Only a test that has already failed waits so long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A room whose server listens on a free port of loopback.
fn open(room: &str) -> Stage {
    racc_libraries::scene(room)
        .set("outside_secret", SECRET)
        .set("outside_listen", 0)
}

fn address(server: &Server) -> SocketAddr {
    let status = server.command("racc outside");
    let first = status.lines().next().unwrap();
    let address = first.strip_prefix("[RACC] listening on ");
    address.expect(first).parse().unwrap()
}

fn hello() -> Value {
    json!({"protocol": 1, "secret": SECRET})
}

fn vector(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap()
}

/// It shares the server's thread, so a server that waited for it would never go on.
struct Client {
    stream: BufReader<TcpStream>,
    partial: String,
}

impl Client {
    fn connect(server: &Server) -> Client {
        let stream = TcpStream::connect(address(server)).unwrap();
        stream.set_nonblocking(true).unwrap();
        stream.set_nodelay(true).unwrap();
        Client {
            stream: BufReader::new(stream),
            partial: String::new(),
        }
    }

    fn greeting(server: &Server, hello: &Value) -> Client {
        let mut client = Client::connect(server);
        client.say(hello);
        assert_eq!(client.at_the_door(server)["type"], "welcome");
        client
    }

    /// One that owes the answer to its first percept.
    fn seated(server: &Server) -> Client {
        let mut client = Client::greeting(server, &hello());
        client.next(server, "percept");
        client
    }

    fn send(&mut self, bytes: &[u8]) {
        // The server may already have hung up.
        _ = self.stream.get_mut().write_all(bytes);
    }

    fn say(&mut self, message: &Value) {
        self.send(format!("{message}\n").as_bytes());
    }

    /// The end of the connection reads as a message of the type `closed`.
    fn poll(&mut self) -> Option<Value> {
        match self.stream.read_line(&mut self.partial) {
            Ok(1..) => Some(serde_json::from_str(&std::mem::take(&mut self.partial)).unwrap()),
            Err(error) if error.kind() == ErrorKind::WouldBlock => None,
            _ => Some(json!({"type": "closed"})),
        }
    }

    fn wait(&mut self, mut meanwhile: impl FnMut()) -> Value {
        let start = Instant::now();
        loop {
            if let Some(message) = self.poll() {
                return message;
            }
            assert!(start.elapsed() < PATIENCE, "the server says nothing");
            meanwhile();
        }
    }

    /// The next message, while no time passes in the game.
    fn at_the_door(&mut self, server: &Server) -> Value {
        self.wait(|| {
            server.command("racc outside");
            sleep(Duration::from_millis(1));
        })
    }

    /// Runs frames until a message of this type comes.
    fn next(&mut self, server: &Server, kind: &str) -> Value {
        loop {
            let message = self.wait(|| server.frame());
            if message["type"] == kind {
                return message;
            }
            let is_end = message["type"] == "bye" || message["type"] == "closed";
            assert!(!is_end, "{message}, and no {kind}");
        }
    }

    /// Answers with one act until a percept passes the test, or the time is up. Returns them all.
    fn repeat(
        &mut self,
        server: &Server,
        act: &Value,
        seconds: f64,
        is_done: impl Fn(&Value) -> bool,
    ) -> Vec<Value> {
        let (end, mut percepts) = (server.uptime() + seconds, Vec::new());
        while server.uptime() < end && !percepts.last().is_some_and(&is_done) {
            self.say(act);
            percepts.push(self.next(server, "percept"));
        }
        percepts
    }

    /// Returns the last percept.
    fn hold(&mut self, server: &Server, act: &Value, seconds: f64) -> Value {
        self.repeat(server, act, seconds, |_| false).pop().unwrap()
    }
}

/// A bot that stands at the room's start, and the client that plays it.
fn played(stage: Stage) -> (Scene, usize, Client) {
    let scene = stage.start();
    let bot = scene.bot_with("start", "name=Ada skill=expert");
    let mut client = Client::seated(&scene);
    // A client that has just joined is frozen for a moment.
    client.hold(&scene, &json!({}), 2.0);
    scene.put(bot, "start");
    client.hold(&scene, &json!({}), 0.5);
    (scene, bot, client)
}
