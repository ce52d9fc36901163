//! Lines into words, and words into values.
//!
//! The engine's own splitting is of no use: it cuts `name="A B"` in two, and cuts at `'`, `:` and `(`.

use std::fmt::Display;
use std::str::FromStr;

use glam::Vec3;
use racc_base::text::parse_point;

use crate::Refusal;
use crate::files::text::check_letters;

/// In bytes. A list of 400 admins would fit.
const LONGEST_COMMAND: usize = 8192;
/// The setting whose value no message may repeat.
pub const SECRET: &str = "outside_secret";

/// The words of one command. Double quotes keep spaces in a word, and `//` starts a comment.
pub fn split(line: &str) -> Result<Vec<String>, Refusal> {
    if line.len() > LONGEST_COMMAND {
        return Err(Refusal(format!(
            "it is longer than {LONGEST_COMMAND} bytes"
        )));
    }
    let is_secret = line.to_ascii_lowercase().contains(SECRET);
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with("//") {
        let mut quoted = false;
        let end = rest.find(|letter: char| {
            quoted ^= letter == '"';
            !quoted && letter.is_whitespace()
        });
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        let shown = if is_secret { "the secret" } else { word };
        if quoted {
            return Err(Refusal(format!("a quote is not closed in {shown:?}")));
        }
        check_letters(word)?;
        words.push(word.replace('"', ""));
        rest = after.trim_start();
    }
    Ok(words)
}

/// Text as one word of a command.
pub fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-.,[]".contains(letter);
    match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.into(),
        _ => format!("\"{word}\""),
    }
}

/// The words for each value of a type. Any letter case is accepted.
pub struct Choices<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy + PartialEq> Choices<T> {
    /// The error lists the valid words.
    pub fn parse(&self, word: &str) -> Result<T, String> {
        let named = |word: &str| self.0.iter().find(|it| it.0.eq_ignore_ascii_case(word));
        let found = named(bare(word)).or_else(|| named(switch_word(word)));
        found.map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = self.0.iter().map(|&(name, _)| name).collect();
            format!("one of {}{}", names.join(", "), suggestion(word, names))
        })
    }

    /// The first word for a value.
    pub fn name(&self, value: T) -> &'static str {
        let found = self.0.iter().find(|choice| choice.1 == value);
        found.map_or("?", |&(name, _)| name)
    }
}

/// Without the space or the single quotes that may stand round a value.
fn bare(word: &str) -> &str {
    word.trim().trim_matches('\'')
}

/// What a word means that means on or off. Every setting takes the same ones.
pub fn switch(word: &str) -> Option<bool> {
    let is_one_of = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(bare(word)));
    match whole::<u8>(word) {
        Some(number @ (0 | 1)) => Some(number == 1),
        _ if is_one_of(&["on", "yes", "true"]) => Some(true),
        _ if is_one_of(&["off", "no", "false", "none"]) => Some(false),
        _ => None,
    }
}

/// `on` or `off` for the other words that mean them, and any other word as it is.
pub fn switch_word(word: &str) -> &str {
    switch(word).map_or(word, |on| if on { "on" } else { "off" })
}

/// `6`, and also `6.0` or `6,00`. Three zeros may be thousands, and so are refused, while the six
/// that engines write in a variable are not.
pub fn whole<T: FromStr>(word: &str) -> Option<T> {
    let (digits, zeros) = bare(word)
        .split_once(['.', ','])
        .unwrap_or((bare(word), ""));
    let is_whole = zeros.len() != 3 && zeros.bytes().all(|digit| digit == b'0');
    digits.parse().ok().filter(|_| is_whole)
}

pub fn number<T: FromStr + PartialOrd + Display>(word: &str, most: T) -> Result<T, String> {
    let valid = whole(word).filter(|number| *number <= most);
    valid.ok_or_else(|| format!("a whole number from 0 to {most}"))
}

/// ` (did you mean X?)` if one of the known words is near enough, and otherwise nothing.
pub fn suggestion<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    const LONGEST_TYPO: usize = 64;
    if !(2..=LONGEST_TYPO).contains(&word.len()) {
        return String::new();
    }
    let word = word.to_lowercase();
    let near = known.into_iter().filter_map(|candidate| {
        let lower = candidate.as_ref().to_lowercase();
        let slips = strsim::osa_distance(&word, &lower);
        let is_start = word.len() > 2 && lower.starts_with(&word);
        (is_start || slips <= (lower.len() / 3).max(1)).then_some((slips, candidate))
    });
    near.min_by_key(|(slips, _)| *slips)
        .map(|(_, nearest)| format!(" (did you mean {}?)", nearest.as_ref()))
        .unwrap_or_default()
}

pub fn place(x: &str, y: &str, z: &str) -> Result<Vec3, Refusal> {
    parse_point(x, y, z).map_err(Refusal)
}

pub fn bad_value(key: &str, word: &str, expected: &str) -> Refusal {
    Refusal(format!("{key} cannot be {word:?}: it takes {expected}"))
}
