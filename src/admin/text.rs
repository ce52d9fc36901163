//! The text of the files that admins write.

use encoding_rs::{Encoding, UTF_8};

use super::Refusal;

/// UTF-8, or UTF-16 where a byte order mark says so. [`check_letters`] finds what was neither.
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

/// Refuses text that was saved in another encoding.
pub fn check_letters(text: &str) -> Result<(), Refusal> {
    match text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        true => Err(Refusal(
            "it is not UTF-8: save it as UTF-8, or convert the file with `racc import --encoding NAME FILE`".into(),
        )),
        false => Ok(()),
    }
}

/// The lines that are neither blank nor a comment, trimmed, each with its number.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !(line.is_empty() || line.starts_with('#') || line.starts_with("//")))
}

/// Word processors and chat programs bend quotes.
pub fn straighten(line: &str) -> String {
    if line.contains('"') {
        return line.into();
    }
    let straight = line.replace(['“', '”', '„'], "\"");
    if straight.matches('"').count().is_multiple_of(2) {
        straight
    } else {
        line.into()
    }
}
