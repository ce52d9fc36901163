//! Makes text from maps and file names harmless to a terminal, and legal in XML.

use std::ffi::OsStr;

use serde::Serialize;

/// Whether a character would act on a terminal, or not be seen.
fn is_unprintable(character: char) -> bool {
    // `escape_debug` escapes a combining accent unless something comes before it.
    let after_letter = String::from_iter(['a', character]);
    !"\"'\\".contains(character) && after_letter.escape_debug().count() > 2
}

fn escaped(text: &str, escape: impl Fn(char) -> String) -> String {
    let piece = |character| match is_unprintable(character) {
        true => escape(character),
        false => character.into(),
    };
    text.chars().map(piece).collect()
}

/// The text with escapes such as `\n` and `\u{1b}`.
pub fn shown(text: impl AsRef<OsStr>) -> String {
    escaped(&text.as_ref().to_string_lossy(), |character| {
        character.escape_debug().collect()
    })
}

/// One line of JSON. On its own, `serde_json` leaves the controls from 0x7f up as they are.
pub fn json(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(escaped(&serde_json::to_string(value)?, |character| {
        let mut units = [0; 2];
        let units = character.encode_utf16(&mut units).iter();
        units.map(|unit| format!("\\u{unit:04x}")).collect()
    }))
}
