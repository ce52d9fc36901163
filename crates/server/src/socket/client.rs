//! One client: its hello, and whose turn it is to speak.

use std::net::SocketAddr;
use std::thread::sleep;
use std::time::{Duration, Instant};

use racc_admin::socket::{Secret, Socket};
use racc_bot::outside::act::Act;
use racc_bot::outside::mind::Session;
use racc_bot::outside::{Every, Notice, PROTOCOL};
use serde::Deserialize;

use super::connection::{Connection, Hangup};

const MOST_REFUSALS: u32 = 10;
/// How often a client without a bot is told so, which also finds out whether it is still there.
const REMINDER: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hello {
    #[serde(rename = "protocol")]
    _protocol: u32,
    secret: String,
    bot: Option<String>,
    #[serde(default)]
    every: Every,
}

/// All that the hellos of different protocols have in common.
#[derive(Deserialize)]
struct AnyHello {
    protocol: u32,
}

pub struct SocketClient {
    pub id: u64,
    pub peer: SocketAddr,
    /// The name of the bot that it asked for. Without one, any will do.
    pub wants: Option<String>,
    pub every: Every,
    line: Connection,
    /// Since when it has owed a line.
    owes_since: Option<Instant>,
    refusals: u32,
    reminded: Option<Instant>,
}

impl SocketClient {
    pub fn new(id: u64, peer: SocketAddr, line: Connection) -> SocketClient {
        SocketClient {
            id,
            peer,
            wants: None,
            every: Every::default(),
            line,
            owes_since: Some(Instant::now()),
            refusals: 0,
            reminded: None,
        }
    }

    pub fn owes(&self) -> bool {
        self.owes_since.is_some()
    }

    fn is_in_time(&self, socket: &Socket) -> Result<(), Hangup> {
        match self.owes_since {
            Some(since) if since.elapsed() > socket.timeout => Err(Hangup::Silent),
            _ => Ok(()),
        }
    }

    /// Whether a good hello has come. The parser's own errors might quote the secret.
    pub fn greet(&mut self, socket: &Socket, secret: &Secret) -> Result<bool, Hangup> {
        let Some(text) = self.line.receive()? else {
            return self.is_in_time(socket).map(|()| false);
        };
        let any: AnyHello = serde_json::from_slice(text).map_err(|_| Hangup::BadHello)?;
        if any.protocol != PROTOCOL {
            return Err(Hangup::Protocol);
        }
        let hello: Hello = serde_json::from_slice(text).map_err(|_| Hangup::BadHello)?;
        if !secret.admits(&hello.secret) {
            return Err(Hangup::WrongSecret);
        }
        (self.wants, self.every, self.owes_since) = (hello.bot, hello.every, None);
        Ok(true)
    }

    pub fn notify(&mut self, notice: &Notice) -> Result<(), Hangup> {
        self.reminded = None;
        self.line.send(notice)
    }

    /// Tells a client why it has no bot, at once and then now and again.
    pub fn remind(&mut self, reason: &str) -> Result<(), Hangup> {
        if self.reminded.is_none_or(|at| at.elapsed() > REMINDER) {
            self.notify(&Notice::Waiting { reason })?;
            self.reminded = Some(Instant::now());
        }
        Ok(())
    }

    /// Passes on what its bot has written.
    pub fn tell(&mut self, session: &mut Session) -> Result<(), Hangup> {
        if session.awaits_answer {
            self.owes_since.get_or_insert_with(Instant::now);
        }
        let sent = self.line.send_lines(&session.outgoing);
        session.outgoing.clear();
        sent
    }

    /// Its answer, if one has come. In lockstep, one that is owed is waited for.
    pub fn hear(&mut self, socket: &Socket) -> Result<Option<Result<Act, String>>, Hangup> {
        let answer = loop {
            self.line.flush()?;
            if let Some(text) = self.line.receive()? {
                break Act::parse(text);
            }
            self.is_in_time(socket)?;
            let Some(since) = self.owes_since.filter(|_| socket.lockstep) else {
                return Ok(None);
            };
            // Short naps for a quick client, and long ones for one that sits in a debugger.
            let naps = Duration::from_micros(50)..Duration::from_millis(10);
            sleep((since.elapsed() / 8).clamp(naps.start, naps.end));
        };
        self.owes_since.take().ok_or(Hangup::OutOfTurn)?;
        self.refusals = if answer.is_ok() { 0 } else { self.refusals + 1 };
        if self.refusals == MOST_REFUSALS {
            return Err(Hangup::Babbling);
        }
        Ok(Some(answer))
    }

    /// The last word, which is lost if it cannot be sent at once.
    pub fn hang_up(&mut self, why: Hangup) {
        let reason = why.to_string();
        _ = self.line.send(&Notice::Bye { reason });
    }
}
