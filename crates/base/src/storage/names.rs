//! File names for things that users name.

use std::fmt::Write;

use crate::digest;

/// A name that is safe in any file system and that no other name gives, even where case is ignored.
pub fn file_name(name: &str, extension: &str) -> String {
    let plain =
        |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_-".contains(&byte);
    let mut file: String = name
        .bytes()
        .take(40)
        .map(|byte| byte.to_ascii_lowercase())
        .map(|byte| if plain(byte) { byte.into() } else { '_' })
        .collect();
    // Windows keeps names such as `con` and `lpt1` for devices.
    if file != name || name.len() <= 4 {
        _ = write!(file, "+{:08x}", digest(0, name.as_bytes()) as u32);
    }
    file + extension
}
