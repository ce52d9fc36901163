//! The frame around every stored file: what it is, its version, and a checksum of its content.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh64::Xxh64;

use crate::map::digest;

pub struct Envelope {
    pub magic: [u8; 8],
    pub version: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum Unopened {
    #[error("is damaged: {0}")]
    Damaged(&'static str),
    #[error("is in version {0} of its format, which this release does not read")]
    OtherVersion(u32),
}

impl Unopened {
    pub const UNDECODABLE: Unopened = Unopened::Damaged("its content cannot be decoded");
}

pub fn encode(content: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(content).expect("plain data always serialises")
}

impl Envelope {
    pub fn seal(&self, content: &impl Serialize) -> Vec<u8> {
        let body = encode(content);
        [self.heading(&[&body]), body].concat()
    }

    /// What goes in front of encoded content, which may come in parts.
    pub fn heading(&self, body: &[&[u8]]) -> Vec<u8> {
        let mut checksum = Xxh64::new(0);
        body.iter().for_each(|part| checksum.update(part));
        [
            &self.magic[..],
            &self.version.to_le_bytes(),
            &checksum.digest().to_le_bytes(),
        ]
        .concat()
    }

    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Unopened> {
        postcard::from_bytes(self.body(bytes)?).map_err(|_| Unopened::UNDECODABLE)
    }

    /// The content, checked but not decoded.
    pub fn body<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], Unopened> {
        let cut_short = || Unopened::Damaged("it is cut short");
        let rest = bytes.strip_prefix(&self.magic).ok_or(Unopened::Damaged(
            "it does not begin as its kind of file does",
        ))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if u32::from_le_bytes(*version) != self.version {
            return Err(Unopened::OtherVersion(u32::from_le_bytes(*version)));
        }
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if u64::from_le_bytes(*checksum) != digest(0, body) {
            return Err(Unopened::Damaged("its checksum is wrong"));
        }
        Ok(body)
    }
}
