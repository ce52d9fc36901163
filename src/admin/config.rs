//! `racc.cfg`: console commands in a file, as any editor may have saved it.

use super::words::split;
use super::{Admin, Refusal, Situation};

impl Admin {
    /// Runs every command that it can, and returns the others' refusals by line number.
    pub fn configure(&mut self, file: &[u8]) -> Vec<(usize, Refusal)> {
        let situation = Situation {
            starting: true,
            ..Situation::default()
        };
        let mut refusals = Vec::new();
        for (line, number) in decode(file).lines().zip(1..) {
            for command in commands(line) {
                let outcome = split(command).and_then(|words| {
                    let prefixed = words
                        .first()
                        .is_some_and(|word| word.eq_ignore_ascii_case("racc"));
                    self.run_words(&words[usize::from(prefixed)..], &situation)
                });
                refusals.extend(outcome.err().map(|refusal| (number, refusal)));
            }
        }
        refusals
    }
}

/// Text from UTF-8 or UTF-16, with `\n` for every kind of line end and no byte order marks.
pub fn decode(file: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = file.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match file {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(file).into_owned(),
    };
    text.replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{feff}', "")
}

/// Cuts a line at each `;`, as the console does, and drops a comment. Quoted text is left whole.
fn commands(line: &str) -> Vec<&str> {
    let (mut commands, mut start, mut end) = (Vec::new(), 0, line.len());
    let (mut quoted, mut between_words) = (false, true);
    for (at, letter) in line.char_indices() {
        quoted ^= letter == '"';
        if !quoted && between_words && (letter == '#' || line[at..].starts_with("//")) {
            end = at;
            break;
        }
        if !quoted && letter == ';' {
            commands.push(&line[start..at]);
            start = at + 1;
        }
        between_words = letter.is_whitespace() || letter == ';';
    }
    commands.push(&line[start..end]);
    commands
}
