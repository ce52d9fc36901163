//! What every other crate builds on: geometry, limits on input, stored files and worker threads.

#![forbid(unsafe_code)]

pub mod envelope;
pub mod geometry;
pub mod limits;
pub mod storage;
pub mod text;
pub mod worker;

/// A hash that is the same on every platform and in every release.
pub fn digest(seed: u64, bytes: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, seed)
}
