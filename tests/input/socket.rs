//! The outside minds' socket of a server of our own, on loopback, given damaged lines.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::TcpStream;
use std::thread::sleep;
use std::time::Duration;

use racc_harness::Server;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::Value;

use crate::damage::edit;
use crate::fuzz::fuzz;
use crate::{assert_no_fault, setup};

const HELLO: &str = r#"{"protocol":1,"secret":"tangerine-4711","bot":"Ada","every":"command"}"#;
const ACTS: [&str; 5] = [
    r#"{"go_to":[100,200.5,30],"prefer":"safest","face":[1,2,3],"seconds":2}"#,
    r#"{"step":[200,0],"look":{"yaw":90,"pitch":10},"keys":["jump","duck"]}"#,
    r#"{"wander":true,"attack":2,"select":"crowbar","recall":true}"#,
    r#"{"keys":["forward","attack","use"],"face":[0,0,0]}"#,
    r#"{"step":[0,0],"look":{"yaw":0},"attack":null,"kill":false,"builtin":false}"#,
];

struct Client(BufReader<TcpStream>);

impl Client {
    fn connect(server: &Server, hello: &[u8]) -> Client {
        let status = server.command("racc outside");
        let address = status.lines().next().unwrap().rsplit(' ').next().unwrap();
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nonblocking(true).unwrap();
        stream.set_nodelay(true).unwrap();
        let mut client = Client(BufReader::new(stream));
        client.say(hello);
        client
    }

    fn say(&mut self, line: &[u8]) {
        // The server may have hung up.
        _ = self.0.get_mut().write_all(&[line, b"\n"].concat());
    }

    /// The next message of a type, or `None` if the server hangs up first. Every line must be JSON.
    fn next(&mut self, kind: &str, mut meanwhile: impl FnMut()) -> Option<Value> {
        let mut line = String::new();
        loop {
            match self.0.read_line(&mut line) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => meanwhile(),
                Ok(0) | Err(_) => return None,
                Ok(_) => {
                    let message: Value = serde_json::from_str(&line).unwrap();
                    if message["type"] == kind {
                        return Some(message);
                    }
                    line.clear();
                }
            }
        }
    }
}

#[test]
fn every_line_is_obeyed_explained_or_the_end_of_its_connection() {
    fuzz(|random, tally| {
        let server = setup("rooms_senses")
            .command("racc set outside_secret tangerine-4711; racc set outside_listen 0")
            .command("racc add name=Ada; racc add name=Bea; racc set hold_fire on")
            .start()
            .unwrap();
        server.run(2.0);
        let at_the_door = || {
            server.command("racc outside");
            sleep(Duration::from_micros(100));
        };
        for _ in 0..100 {
            let mut hello = Vec::from(HELLO);
            edit(&mut hello, random);
            let is_in = Client::connect(&server, &hello)
                .next("welcome", at_the_door)
                .is_some();
            assert!(
                !tally.note(is_in)
                    || String::from_utf8_lossy(&hello).contains("\"tangerine-4711\"")
            );
            server.frame();
        }
        let frame = || {
            server.frame();
            assert_no_fault(&server);
        };
        let mut client = None;
        for _ in 0..600 {
            let seated = client.get_or_insert_with(|| {
                // Those who have hung up are noticed in the next round, by the clock on the wall.
                sleep(Duration::from_millis(12));
                frame();
                let mut client = Client::connect(&server, HELLO.as_bytes());
                client.next("welcome", at_the_door).expect("it is let in");
                client.next("percept", frame).expect("it gets its bot");
                client
            });
            let mut act = Vec::from(*ACTS.choose(random).unwrap());
            (0..random.random_range(1..3)).for_each(|_| edit(&mut act, random));
            seated.say(&act);
            match seated.next("percept", frame) {
                Some(percept) => _ = tally.note(!percept.to_string().contains("\"error\":\"")),
                None => client = None,
            }
            let bot = server.vars(server.player("Ada").unwrap());
            assert!(
                [bot.origin, bot.v_angle]
                    .as_flattened()
                    .iter()
                    .all(|it| it.is_finite())
            );
        }
    });
}
