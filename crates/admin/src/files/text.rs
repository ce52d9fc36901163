//! The text of the files that admins write.

use crate::Refusal;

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
