//! Text that people write.

use encoding_rs::{Encoding, UTF_8};
use glam::Vec3;

/// UTF-8, or UTF-16 where a byte order mark says so.
pub fn decode(file: &[u8]) -> String {
    decode_as(UTF_8, file)
}

/// With `\n` for every kind of line end.
pub fn decode_as(encoding: &'static Encoding, file: &[u8]) -> String {
    let (text, ..) = encoding.decode(file);
    // DOS tools end a file with Ctrl-Z, and files that were joined have a mark in the middle.
    text.trim_end_matches(['\0', '\x1a'])
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{feff}', "")
}

/// Three coordinates, with a point or a comma before their fractions.
pub fn parse_point(x: &str, y: &str, z: &str) -> Result<Vec3, String> {
    const FARTHEST: f32 = 1e6;
    let axis = |key, word: &str| {
        let number = word.replace(',', ".").parse().ok();
        number
            .filter(|it: &f32| it.abs() <= FARTHEST)
            .ok_or_else(|| {
                format!(
                    "{key} cannot be {word:?}: it takes a number from -{FARTHEST} to {FARTHEST}"
                )
            })
    };
    Ok(Vec3::new(axis("X", x)?, axis("Y", y)?, axis("Z", z)?))
}
