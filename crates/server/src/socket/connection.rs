//! A connection that carries lines, never blocks, and holds a bounded number of bytes.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use racc_bot::outside::append;
use serde::Serialize;

/// With its newline.
const LONGEST_LINE: usize = 4096;
/// Several times the longest percept.
const MOST_UNSENT: usize = 256 << 10;

/// Why a connection ends.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Hangup {
    #[error("the connection was closed")]
    Closed,
    #[error("a line is longer than {LONGEST_LINE} bytes")]
    TooLong,
    #[error("the client does not read what it is sent")]
    Deaf,
    #[error("the client took longer than outside_timeout to send its line")]
    Silent,
    #[error("a line came out of turn: send one line for each percept, and no others")]
    OutOfTurn,
    #[error("too many lines in a row were refused")]
    Babbling,
    #[error(
        "the first line must be an object with `protocol` and `secret`, and may have `bot` and `every`"
    )]
    BadHello,
    #[error("this server speaks protocol {}", super::PROTOCOL)]
    Protocol,
    #[error("the secret is wrong")]
    WrongSecret,
    #[error("there are too many clients")]
    Crowded,
    #[error("the server has shut the socket")]
    Shut,
}

pub struct Connection {
    stream: TcpStream,
    received: Box<[u8; LONGEST_LINE]>,
    length: usize,
    unsent: Vec<u8>,
}

/// The bytes that a read or a write moved, which are none if it would have had to wait.
fn moved(outcome: io::Result<usize>) -> Result<usize, Hangup> {
    match outcome {
        Ok(count @ 1..) => Ok(count),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
            Ok(0)
        }
        _ => Err(Hangup::Closed),
    }
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Connection> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Connection {
            stream,
            received: Box::new([0; LONGEST_LINE]),
            length: 0,
            unsent: Vec::new(),
        })
    }

    /// The next line, once all of it has come. The ends take turns, so nothing may follow it.
    pub fn receive(&mut self) -> Result<Option<&[u8]>, Hangup> {
        let old = self.length;
        self.length += moved(self.stream.read(&mut self.received[old..]))?;
        let fresh = &self.received[old..self.length];
        match fresh.iter().position(|&byte| byte == b'\n') {
            Some(end) if end + 1 < fresh.len() => Err(Hangup::OutOfTurn),
            Some(_) => Ok(Some(&self.received[..std::mem::take(&mut self.length)])),
            None if self.length == LONGEST_LINE => Err(Hangup::TooLong),
            None => Ok(None),
        }
    }

    pub fn send(&mut self, message: &impl Serialize) -> Result<(), Hangup> {
        append(&mut self.unsent, message);
        self.flush()
    }

    pub fn send_lines(&mut self, lines: &[u8]) -> Result<(), Hangup> {
        self.unsent.extend_from_slice(lines);
        self.flush()
    }

    pub fn flush(&mut self) -> Result<(), Hangup> {
        if !self.unsent.is_empty() {
            let count = moved(self.stream.write(&self.unsent))?;
            self.unsent.drain(..count);
        }
        if self.unsent.len() > MOST_UNSENT {
            return Err(Hangup::Deaf);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_peer_that_never_reads_is_given_up_before_memory_grows() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let _peer = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let mut line = Connection::new(listener.accept().unwrap().0).unwrap();
        let hangup = (0..100_000).find_map(|_| line.send_lines(&[b'x'; 4096]).err());
        assert_eq!(hangup, Some(Hangup::Deaf));
        assert!(line.unsent.len() <= MOST_UNSENT + 4096);
    }
}
