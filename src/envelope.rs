//! The frame around every stored file: what it is, its version, and a checksum of its content.

use serde::Serialize;
use serde::de::DeserializeOwned;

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

impl Envelope {
    pub fn seal(&self, content: &impl Serialize) -> Vec<u8> {
        let body = postcard::to_stdvec(content).expect("plain data always serialises");
        [
            &self.magic[..],
            &self.version.to_le_bytes(),
            &digest(0, &body).to_le_bytes(),
            &body,
        ]
        .concat()
    }

    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Unopened> {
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
        postcard::from_bytes(body).map_err(|_| Unopened::Damaged("its content cannot be decoded"))
    }
}
