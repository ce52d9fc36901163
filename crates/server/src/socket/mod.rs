//! The socket: lets clients in, seats each in a bot, and carries their lines between frames.
//! It outlasts a map, so a client stays connected through a change of level.

mod client;
mod connection;

use std::fmt::Write;
use std::io;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use racc_admin::socket::Socket;
use racc_bot::outside::mind::Session;
use racc_bot::outside::{Notice, PROTOCOL};
use racc_games::Event;

use crate::level::Level;
use client::SocketClient;
use connection::{Connection, Hangup};

/// One for each slot that a server can have.
const MOST_CLIENTS: usize = 32;
/// Of those that have not said hello. The oldest makes room, so idlers lock nobody out.
const MOST_STRANGERS: usize = 16;
/// A round lets in a few newcomers, and looks in on the clients that owe nothing.
const BETWEEN_ROUNDS: Duration = Duration::from_millis(10);
const NEWCOMERS_IN_A_ROUND: usize = 4;

/// The map that is being played, by name.
type Stage<'a> = Option<(&'a str, &'a mut Level)>;

#[derive(Default)]
pub struct SocketServer {
    /// As the settings have it.
    socket: Option<Socket>,
    door: Option<TcpListener>,
    /// Why the door is shut although it should be open, and whether the log has said so.
    trouble: Option<(String, bool)>,
    strangers: Vec<SocketClient>,
    clients: Vec<SocketClient>,
    /// There were clients in the last frame, so that a bot may still have a session.
    had_clients: bool,
    last_id: u64,
    last_round: Option<Instant>,
}

fn session_of<'a>(client: &SocketClient, level: &'a mut Level) -> Option<&'a mut Session> {
    let mut sessions = (level.bots()).filter_map(|(_, bot)| bot.outside.session.as_deref_mut());
    sessions.find(|session| session.client == client.id)
}

/// Does something for each client, and drops those for whom it fails.
fn serve(
    clients: &mut Vec<SocketClient>,
    mut work: impl FnMut(&mut SocketClient) -> Result<(), Hangup>,
) {
    clients.retain_mut(|client| {
        let outcome = work(client).inspect_err(|&why| {
            log::info!("the outside mind at {} has left: {why}", client.peer);
            client.see_off(why);
        });
        outcome.is_ok()
    });
}

/// Anyone can cause this, so it is kept out of the usual log.
fn turn_away(stranger: &mut SocketClient, why: Hangup) {
    log::debug!("{} was not let in as an outside mind: {why}", stranger.peer);
    stranger.see_off(why);
}

fn open(
    Socket {
        address, secret, ..
    }: &Socket,
) -> Result<TcpListener, String> {
    if secret.is_none() {
        return Err("outside_listen needs outside_secret".into());
    }
    let bind = || {
        let door = TcpListener::bind(address)?;
        door.set_nonblocking(true)?;
        log::info!("listening for outside minds on {}", door.local_addr()?);
        io::Result::Ok(door)
    };
    bind().map_err(|error| format!("cannot listen on {address}: {error}"))
}

impl SocketServer {
    /// A new address or secret drops every client. An address that was busy is tried again.
    pub fn configure(&mut self, socket: Option<Socket>) {
        let keys = |socket: &Socket| (socket.address, socket.secret.clone());
        if self.socket.as_ref().map(keys) != socket.as_ref().map(keys) {
            self.shut();
        }
        self.socket = socket;
        let Some(socket) = self.socket.as_ref().filter(|_| self.door.is_none()) else {
            return;
        };
        match open(socket) {
            Ok(door) => (self.door, self.trouble) = (Some(door), None),
            Err(trouble) => _ = self.trouble.get_or_insert((trouble, false)),
        }
    }

    fn shut(&mut self) {
        (self.door, self.trouble) = (None, None);
        self.strangers.clear();
        serve(&mut self.clients, |_| Err(Hangup::Shut));
    }

    /// Before the bots think: takes in the answers that have come.
    pub fn listen(&mut self, mut stage: Stage) {
        if let Some((trouble, told @ false)) = &mut self.trouble {
            *told = true;
            log::warn!("no outside minds: {trouble}");
        }
        let is_round = self.door.is_some()
            && (self.last_round).is_none_or(|last| last.elapsed() >= BETWEEN_ROUNDS);
        if let Some(socket) = &self.socket {
            serve(&mut self.clients, |client| {
                if (client.owes() || is_round)
                    && let Some(answer) = client.hear(socket)?
                    && let Some((_, level)) = &mut stage
                    && let Some(session) = session_of(client, level)
                {
                    session.answer(answer);
                }
                Ok(())
            });
        }
        if is_round {
            self.last_round = Some(Instant::now());
            self.let_in();
        }
        self.seat(stage);
    }

    /// After the bots have thought: sends what they have sensed.
    pub fn tell(&mut self, level: &mut Level, events: &[Event]) {
        serve(&mut self.clients, |client| {
            let Some(session) = session_of(client, level) else {
                return Ok(());
            };
            for event in events {
                if let Event::Death { killer, victim, .. } = *event {
                    session.reporter.read_obituary(killer, victim);
                }
            }
            client.tell(session)
        });
    }

    fn let_in(&mut self) {
        let (Some(door), Some(socket)) = (&self.door, &self.socket) else {
            return;
        };
        for (stream, peer) in (0..NEWCOMERS_IN_A_ROUND).map_while(|_| door.accept().ok()) {
            if self.strangers.len() == MOST_STRANGERS {
                turn_away(&mut self.strangers.remove(0), Hangup::Crowded);
            }
            self.last_id += 1;
            let stranger =
                Connection::new(stream).map(|line| SocketClient::new(self.last_id, peer, line));
            self.strangers.extend(stranger);
        }
        let mut index = 0;
        while let Some((stranger, secret)) =
            self.strangers.get_mut(index).zip(socket.secret.as_ref())
        {
            let verdict = match stranger.greet(socket, secret) {
                Ok(false) => {
                    index += 1;
                    continue;
                }
                Ok(true) if self.clients.len() == MOST_CLIENTS => Err(Hangup::Crowded),
                Ok(true) => stranger.notify(&Notice::Welcome {
                    protocol: PROTOCOL,
                    racc: env!("CARGO_PKG_VERSION"),
                }),
                Err(why) => Err(why),
            };
            let mut stranger = self.strangers.remove(index);
            match verdict {
                Ok(()) => self.clients.push(stranger),
                Err(why) => turn_away(&mut stranger, why),
            }
        }
    }

    /// Frees the bots whose clients have gone, and finds bots for the clients that have none.
    fn seat(&mut self, stage: Stage) {
        let Some((map, level)) = stage else {
            return serve(&mut self.clients, |it| it.remind("no map is being played"));
        };
        if !std::mem::replace(&mut self.had_clients, !self.clients.is_empty()) && !self.had_clients
        {
            return;
        }
        for (_, bot) in level.bots() {
            let is_here = |id| self.clients.iter().any(|client| client.id == id);
            bot.outside.session.take_if(|it| !is_here(it.client));
        }
        let is_reserved = |name: &str, clients: &[SocketClient]| {
            let mut path_options = clients.iter().filter_map(|client| client.wants.as_deref());
            path_options.any(|wish| wish.eq_ignore_ascii_case(name))
        };
        let reserved: u32 = level
            .bots()
            .filter(|(_, bot)| is_reserved(&bot.profile.name, &self.clients))
            .fold(0, |slots, (slot, _)| slots | 1 << slot.index());
        serve(&mut self.clients, |client| {
            // An answer that is still owed was meant for the last bot.
            if client.owes() || session_of(client, level).is_some() {
                return Ok(());
            }
            let mut free = (level.bots()).filter(|(_, bot)| bot.outside.session.is_none());
            let Some((slot, bot)) = free.find(|(slot, bot)| match &client.wants {
                Some(name) => name.eq_ignore_ascii_case(&bot.profile.name),
                None => reserved & 1 << slot.index() == 0,
            }) else {
                return client.remind(match client.wants {
                    Some(_) => "no bot of that name is free",
                    None => "no bot is free",
                });
            };
            let name = &bot.profile.name;
            log::info!("the outside mind at {} plays {name}", client.peer);
            let session = Session::new(client.id, client.every, slot, name, map);
            bot.outside.session = Some(Box::new(session));
            client.notify(&Notice::Seated { name, map })
        });
    }

    /// For an admin. It answers the door first, so clients can be seated while no frames run.
    pub fn status(&mut self, map: &str, level: &mut Level) -> String {
        self.let_in();
        self.seat(Some((map, level)));
        let Some(address) = self.door.as_ref().and_then(|door| door.local_addr().ok()) else {
            let trouble = self.trouble.as_ref().map(|trouble| trouble.0.as_str());
            return format!(
                "no outside minds: {}",
                trouble.unwrap_or("outside_listen is off")
            );
        };
        let mut text = format!("listening on {address}");
        for client in &self.clients {
            let mut sessions = level.bots().filter_map(|(_, bot)| {
                Some((bot.outside.session.as_ref()?.client, &bot.profile.name))
            });
            _ = match sessions.find(|session| session.0 == client.id) {
                Some((_, name)) => write!(text, "\n{} plays {name}", client.peer),
                None => write!(text, "\n{} waits for a bot", client.peer),
            };
        }
        text
    }
}

impl Drop for SocketServer {
    fn drop(&mut self) {
        self.shut();
    }
}
