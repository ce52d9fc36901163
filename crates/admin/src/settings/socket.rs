//! What an admin decides about the socket.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use subtle::ConstantTimeEq;

use crate::Settings;

#[derive(Clone, Debug, PartialEq)]
pub struct Socket {
    pub address: SocketAddr,
    /// Without one, the socket stays shut.
    pub secret: Option<Secret>,
    /// The server waits for every answer.
    pub lockstep: bool,
    /// A client that owes a line for this long is dropped.
    pub timeout: Duration,
}

impl Settings {
    /// `None` while there is no address to listen on.
    pub fn socket(&self) -> Option<Socket> {
        Some(Socket {
            address: self.outside_listen?,
            secret: self.outside_secret.clone(),
            lockstep: self.outside_lockstep,
            timeout: self.outside_timeout,
        })
    }
}

/// It can be compared, and never shown.
#[derive(Clone, PartialEq)]
pub struct Secret(String);

impl Secret {
    /// The error says what a secret must be. `off` is none.
    pub fn parse(word: &str) -> Result<Option<Secret>, String> {
        if word.eq_ignore_ascii_case("off") {
            return Ok(None);
        }
        let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"\\;".contains(&byte);
        if (12..=128).contains(&word.len()) && word.bytes().all(is_plain) {
            Ok(Some(Secret(word.into())))
        } else {
            Err(
                "12 to 128 ASCII letters, digits or signs, with no space, \" \\ or ;, or off"
                    .into(),
            )
        }
    }

    pub fn admits(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("(hidden)")
    }
}

/// A port alone is on loopback. Names are refused, since looking one up would block.
pub fn parse_address(word: &str) -> Result<Option<SocketAddr>, String> {
    if word.eq_ignore_ascii_case("off") {
        return Ok(None);
    }
    let on_loopback = word.parse().map(|port| (Ipv4Addr::LOCALHOST, port).into());
    let address = on_loopback.ok().or_else(|| word.parse().ok());
    address
        .map(Some)
        .ok_or_else(|| "a port, an address and port such as 127.0.0.1:27200, or off".into())
}

pub fn parse_timeout(word: &str) -> Result<Duration, String> {
    let seconds = word.replace(',', ".").parse().ok();
    seconds
        .filter(|seconds| (0.1..=86_400.0).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "seconds, from 0.1 to 86400".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_alone_is_on_loopback() {
        let parsed = |word| parse_address(word).map(|address| address.map(|it| it.to_string()));
        assert_eq!(parsed("27200"), Ok(Some("127.0.0.1:27200".into())));
        assert_eq!(parsed("[::1]:5"), Ok(Some("[::1]:5".into())));
        assert_eq!(parsed("OFF"), Ok(None));
        for bad in ["", "65536", "localhost:1", "127.0.0.1"] {
            assert!(parsed(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_secret_admits_only_itself_and_does_not_show() {
        let secret = Secret::parse("correct-horse").unwrap().unwrap();
        assert!(secret.admits("correct-horse"));
        for wrong in ["", "correct-hors", "correct-horses", "Correct-horse"] {
            assert!(!secret.admits(wrong), "{wrong}");
        }
        assert!(!format!("{secret:?}").contains("horse"));
        assert!(Secret::parse("short").is_err());
    }
}
