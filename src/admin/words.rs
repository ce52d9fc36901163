//! Lines into words, and words into values.
//!
//! The engine's own splitting is of no use: it cuts `name="A B"` in two, and cuts at `'`, `:` and `(`.

use glam::Vec3;

use super::Refusal;

/// No engine can place anything this far from the origin.
const FARTHEST: f32 = 1e6;
/// The setting whose value no message may repeat.
pub const SECRET: &str = "outside_secret";

/// The words of one command. Double quotes keep spaces in a word, and `//` starts a comment.
pub fn split(line: &str) -> Result<Vec<String>, Refusal> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with("//") {
        let mut quoted = false;
        let end = rest.find(|letter: char| {
            quoted ^= letter == '"';
            !quoted && letter.is_whitespace()
        });
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        let is_secret = line.to_ascii_lowercase().contains(SECRET);
        let shown = if is_secret { "the secret" } else { word };
        if quoted {
            return Err(Refusal(format!("a quote is not closed in {shown:?}")));
        }
        if word.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Refusal(format!(
                "{shown:?} is in an unknown encoding: write it in UTF-8"
            )));
        }
        words.push(word.replace('"', ""));
        rest = after.trim_start();
    }
    Ok(words)
}

/// The words for each value of a type. Any letter case is accepted.
pub struct Choices<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy + PartialEq> Choices<T> {
    /// The error lists the valid words.
    pub fn parse(&self, word: &str) -> Result<T, String> {
        let found = self
            .0
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        found.map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = self.0.iter().map(|&(name, _)| name).collect();
            format!("one of {}", names.join(", "))
        })
    }

    /// The first word for a value.
    pub fn name(&self, value: T) -> &'static str {
        let found = self.0.iter().find(|choice| choice.1 == value);
        found.map_or("?", |&(name, _)| name)
    }
}

pub fn place(x: &str, y: &str, z: &str) -> Result<Vec3, Refusal> {
    let axis = |key, word: &str| {
        let valid = word
            .parse()
            .ok()
            .filter(|number: &f32| number.abs() <= FARTHEST);
        valid.ok_or_else(|| {
            bad_value(
                key,
                word,
                &format!("a number from -{FARTHEST} to {FARTHEST}"),
            )
        })
    };
    Ok(Vec3::new(axis("X", x)?, axis("Y", y)?, axis("Z", z)?))
}

pub fn bad_value(key: &str, word: &str, expected: &str) -> Refusal {
    Refusal(format!("{key} cannot be {word:?}: it takes {expected}"))
}
