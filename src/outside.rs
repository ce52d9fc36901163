//! The socket for outside minds, as the settings and the console see it.

#![forbid(unsafe_code)]

use racc_admin::socket::Socket;
use racc_admin::{CommandOutcome, Reply, Settings};

use crate::console::LiveCommand;

pub fn socket(settings: &Settings) -> Option<Socket> {
    Some(Socket {
        address: settings.outside_listen?,
        secret: settings.outside_secret.clone(),
        lockstep: settings.outside_lockstep,
        timeout: settings.outside_timeout,
    })
}

/// `racc outside`.
pub fn status(live: &mut LiveCommand, words: &[&str]) -> Option<CommandOutcome> {
    let (map, level) = (&live.play.map, &mut live.play.level);
    let status = || Ok(Reply::Say(live.socket_server.status(map, level)));
    words.is_empty().then(status)
}
