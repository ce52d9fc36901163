//! The socket: accepts clients, gives each a bot, and carries their lines between frames.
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
use racc_games::{Event, MAX_CLIENTS};

use crate::level::Level;
use client::SocketClient;
use connection::{Connection, Hangup};

/// Of those that have not said hello. The oldest makes room, so idlers lock nobody out.
const MOST_UNVERIFIED: usize = 16;
/// A round lets in a few newcomers, and looks in on the clients that owe nothing.
const BETWEEN_ROUNDS: Duration = Duration::from_millis(10);
const NEWCOMERS_IN_A_ROUND: usize = 4;

/// The map that is being played, by name.
type CurrentMap<'a> = Option<(&'a str, &'a mut Level)>;

#[derive(Default)]
pub struct SocketServer {
    /// As the settings have it.
    socket: Option<Socket>,
    listener: Option<TcpListener>,
    /// Why the listener is closed although it should be open, and whether the log has said so.
    trouble: Option<(String, bool)>,
    unverified: Vec<SocketClient>,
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
            client.hang_up(why);
        });
        outcome.is_ok()
    });
}

/// Anyone can cause this, so it is kept out of the usual log.
fn refuse(client: &mut SocketClient, why: Hangup) {
    log::debug!("{} was not let in as an outside mind: {why}", client.peer);
    client.hang_up(why);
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
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        log::info!("listening for outside minds on {}", listener.local_addr()?);
        io::Result::Ok(listener)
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
        let Some(socket) = self.socket.as_ref().filter(|_| self.listener.is_none()) else {
            return;
        };
        match open(socket) {
            Ok(listener) => (self.listener, self.trouble) = (Some(listener), None),
            Err(trouble) => _ = self.trouble.get_or_insert((trouble, false)),
        }
    }

    fn shut(&mut self) {
        (self.listener, self.trouble) = (None, None);
        self.unverified.clear();
        serve(&mut self.clients, |_| Err(Hangup::Shut));
    }

    /// Before the bots think: takes in the answers that have come.
    pub fn listen(&mut self, mut current_map: CurrentMap) {
        if let Some((trouble, told @ false)) = &mut self.trouble {
            *told = true;
            log::warn!("no outside minds: {trouble}");
        }
        let is_round = self.listener.is_some()
            && (self.last_round).is_none_or(|last| last.elapsed() >= BETWEEN_ROUNDS);
        if let Some(socket) = &self.socket {
            serve(&mut self.clients, |client| {
                if (client.owes() || is_round)
                    && let Some(answer) = client.hear(socket)?
                    && let Some((_, level)) = &mut current_map
                    && let Some(session) = session_of(client, level)
                {
                    session.answer(answer);
                }
                Ok(())
            });
        }
        if is_round {
            self.last_round = Some(Instant::now());
            self.accept();
        }
        self.assign_bots(current_map);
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

    fn accept(&mut self) {
        let (Some(listener), Some(socket)) = (&self.listener, &self.socket) else {
            return;
        };
        for (stream, peer) in (0..NEWCOMERS_IN_A_ROUND).map_while(|_| listener.accept().ok()) {
            if self.unverified.len() == MOST_UNVERIFIED {
                refuse(&mut self.unverified.remove(0), Hangup::Crowded);
            }
            self.last_id += 1;
            let client =
                Connection::new(stream).map(|line| SocketClient::new(self.last_id, peer, line));
            self.unverified.extend(client);
        }
        let mut index = 0;
        while let Some((client, secret)) =
            self.unverified.get_mut(index).zip(socket.secret.as_ref())
        {
            let verdict = match client.greet(socket, secret) {
                Ok(false) => {
                    index += 1;
                    continue;
                }
                Ok(true) if self.clients.len() == MAX_CLIENTS => Err(Hangup::Crowded),
                Ok(true) => client.notify(&Notice::Welcome {
                    protocol: PROTOCOL,
                    racc: env!("CARGO_PKG_VERSION"),
                }),
                Err(why) => Err(why),
            };
            let mut client = self.unverified.remove(index);
            match verdict {
                Ok(()) => self.clients.push(client),
                Err(why) => refuse(&mut client, why),
            }
        }
    }

    /// Frees the bots whose clients have gone, and finds bots for the clients that have none.
    fn assign_bots(&mut self, current_map: CurrentMap) {
        let Some((map, level)) = current_map else {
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
            let mut wanted = clients.iter().filter_map(|client| client.wants.as_deref());
            wanted.any(|it| it.eq_ignore_ascii_case(name))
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

    /// For an admin. It accepts connections first, so clients can be given bots while no frames run.
    pub fn status(&mut self, map: &str, level: &mut Level) -> String {
        self.accept();
        self.assign_bots(Some((map, level)));
        let Some(address) = self
            .listener
            .as_ref()
            .and_then(|listener| listener.local_addr().ok())
        else {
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
