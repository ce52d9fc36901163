//! `racc match --outside`: outside minds take their seats, and then play in lockstep.

use std::env;
use std::net::SocketAddr;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use racc_admin::socket::{Secret, parse_address};
use racc_harness::{Server, Setup};

/// Other users of a machine can read a program's arguments, and not its environment.
const SECRET: &str = "RACC_SECRET";

pub fn address(word: &str) -> Result<SocketAddr, String> {
    let address = parse_address(word).ok().flatten();
    address.ok_or_else(|| "expected a port, or an address and port such as 127.0.0.1:27200".into())
}

pub fn open(setup: Setup, address: SocketAddr) -> Result<Setup> {
    let secret = env::var(SECRET).ok();
    let secret = secret.with_context(|| format!("--outside needs a secret in {SECRET}"))?;
    let parsed = Secret::parse(&secret).map_err(|rule| anyhow!("{SECRET} must be {rule}"))?;
    parsed.with_context(|| format!("{SECRET} cannot be `off`"))?;
    Ok(setup
        .command(&format!("racc set outside_secret \"{secret}\""))
        .command(&format!("racc set outside_listen \"{address}\""))
        .command("racc set outside_lockstep on"))
}

/// No frame runs meanwhile, so the match is the same however long the clients take. Returns the
/// names of the bots that they play.
pub fn wait(server: &Server, clients: usize) -> Result<Vec<String>> {
    let mut has_said = false;
    loop {
        let status = server.command("racc outside");
        let mut lines = status
            .lines()
            .map(|line| line.trim_start_matches("[RACC] "));
        let first = lines.next().unwrap_or_default();
        let Some(address) = first.strip_prefix("listening on ") else {
            bail!("{first}");
        };
        if !std::mem::replace(&mut has_said, true) {
            note!("waiting for {clients} outside mind(s) on {address}\n");
        }
        let seats = lines.filter_map(|line| line.split_once(' ')?.1.strip_prefix("plays "));
        let names: Vec<_> = seats.map(String::from).collect();
        server.take_console();
        if names.len() >= clients {
            return Ok(names);
        }
        crate::interruption::check()?;
        sleep(Duration::from_millis(20));
    }
}

/// Whether a line of the console tells that a client came or went.
pub fn is_news(line: &str) -> bool {
    line.contains("the outside mind at ")
}
