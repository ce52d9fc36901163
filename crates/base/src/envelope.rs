//! The frame around every stored file: what it is, its version, and a checksum of both.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh64::Xxh64;

use crate::digest;

pub struct Envelope {
    pub magic: [u8; 8],
    /// The version that is written. It seeds the checksum, in this release and every later one, so
    /// that a damaged version is told from a later one.
    pub version: u32,
    /// An earlier version that is still read, whose checksum has the seed 0.
    pub former: Option<u32>,
}

#[derive(Debug, thiserror::Error)]
pub enum EnvelopeError {
    #[error("is damaged: {0}")]
    Damaged(&'static str),
    #[error("is in version {0} of its format, which this release does not read")]
    OtherVersion(u32),
}

impl EnvelopeError {
    pub const UNDECODABLE: EnvelopeError = EnvelopeError::Damaged("its content cannot be decoded");
}

pub fn encode(content: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(content).expect("plain data always serialises")
}

pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, EnvelopeError> {
    postcard::from_bytes(body).map_err(|_| EnvelopeError::UNDECODABLE)
}

impl Envelope {
    pub fn seal(&self, content: &impl Serialize) -> Vec<u8> {
        let body = encode(content);
        [self.heading(&[&body]), body].concat()
    }

    /// What goes in front of encoded content, which may come in parts.
    pub fn heading(&self, body: &[&[u8]]) -> Vec<u8> {
        let mut checksum = Xxh64::new(self.version.into());
        body.iter().for_each(|part| checksum.update(part));
        [
            &self.magic[..],
            &self.version.to_le_bytes(),
            &checksum.digest().to_le_bytes(),
        ]
        .concat()
    }

    /// For content that is laid out alike in both versions.
    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, EnvelopeError> {
        decode(self.body(bytes)?.1)
    }

    /// The version, and the content, checked but not decoded.
    pub fn body<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8]), EnvelopeError> {
        let cut_short = || EnvelopeError::Damaged("it is cut short");
        let rest = bytes
            .strip_prefix(&self.magic)
            .ok_or(EnvelopeError::Damaged(
                "it does not begin as its kind of file does",
            ))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let version = u32::from_le_bytes(*version);
        let is_former = Some(version) == self.former;
        let seed = if is_former { 0 } else { version };
        if version == 0 || u64::from_le_bytes(*checksum) != digest(seed.into(), body) {
            return Err(EnvelopeError::Damaged("its checksum is wrong"));
        }
        match is_former || version == self.version {
            true => Ok((version, body)),
            false => Err(EnvelopeError::OtherVersion(version)),
        }
    }
}
