//! The entity text of a map, read as leniently as the most lenient engine reads it.

use glam::Vec3;

use crate::{MapError, check_count};

/// Engines hold 900 to 8,192 edicts.
pub const MOST_ENTITIES: usize = 16_384;
const MOST_KEYS: usize = 16 * MOST_ENTITIES;
/// Each look at an entity goes through its keys.
const MOST_KEYS_OF_ONE: usize = 512;
/// The rest of a key or a value is dropped. Engines read less.
const LONGEST_WORD: usize = 4096;

/// An entity's keys and values, in the order given.
pub type KeyValues = Vec<(String, String)>;

/// A key or a value. Entity text is bytes in no encoding, so each byte becomes the character with
/// its number, and names that differ stay different.
pub fn entity_text(bytes: &[u8]) -> String {
    encoding_rs::mem::decode_latin1(&bytes[..bytes.len().min(LONGEST_WORD)]).into_owned()
}

#[derive(Clone, Debug)]
pub struct Entity(KeyValues);

impl Entity {
    pub fn new(pairs: KeyValues) -> Entity {
        Entity(pairs)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// A key's last value, unless that is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        let (_, value) = self.0.iter().rev().find(|pair| pair.0 == key)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn class(&self) -> &str {
        self.text("classname").unwrap_or_default()
    }

    pub fn name(&self) -> Option<&str> {
        self.text("targetname")
    }

    /// As a mapper knows it, such as `func_door "gate" (*65)`.
    pub fn label(&self) -> String {
        let name = self.name().map(|name| format!(" \"{name}\""));
        let model = self
            .text("model")
            .filter(|it| it.starts_with('*'))
            .map(|it| format!(" ({it})"));
        [self.class().into()]
            .into_iter()
            .chain(name)
            .chain(model)
            .collect()
    }

    /// Zero when the key is absent, as in the game.
    pub fn number(&self, key: &str) -> f32 {
        self.text(key).map_or(0.0, number)
    }

    /// For keys where the game reads zero as "use the default".
    pub fn number_or(&self, key: &str, default: f32) -> f32 {
        Some(self.number(key))
            .filter(|&value| value != 0.0)
            .unwrap_or(default)
    }

    pub fn flag(&self, bit: u32) -> bool {
        self.number("spawnflags") as i64 & i64::from(bit) != 0
    }

    pub fn in_deathmatch(&self) -> bool {
        !self.flag(2048)
    }

    pub fn origin(&self) -> Vec3 {
        self.text("origin").map_or(Vec3::ZERO, vector)
    }

    /// Pitch, yaw and roll, from whichever of `angle` and `angles` comes last.
    pub fn angles(&self) -> Vec3 {
        let angles = self
            .0
            .iter()
            .rev()
            .find_map(|(key, value)| match key.as_str() {
                "angles" => Some(vector(value)),
                // The engine turns this key into the other, and takes any negative angle as vertical.
                "angle" => Some(match number(value) {
                    yaw if yaw >= 0.0 => Vec3::Y * yaw,
                    up if up.trunc() == -1.0 => Vec3::X * -90.0,
                    _ => Vec3::X * 90.0,
                }),
                _ => None,
            });
        match angles.unwrap_or_default() {
            up if up == Vec3::NEG_Y => Vec3::X * -90.0,
            down if down == Vec3::Y * -2.0 => Vec3::X * 90.0,
            angles => angles,
        }
    }

    /// The way a door slides or a trigger pushes.
    pub fn direction(&self) -> Vec3 {
        let angles = self.angles();
        let ((down, level), (y, x)) = (
            angles.x.to_radians().sin_cos(),
            angles.y.to_radians().sin_cos(),
        );
        Vec3::new(x * level, y * level, -down)
    }
}

/// Reads as much of a number as there is, as `atof` does, within what a map can mean.
fn number(text: &str) -> f32 {
    const LARGEST: f32 = 1.0e7;
    let text = text.trim_ascii_start();
    let digits = text
        .bytes()
        .take(32)
        .take_while(|byte| b"+-.0123456789eE".contains(byte))
        .count();
    let parsed = (1..=digits)
        .rev()
        .find_map(|end| text[..end].parse::<f32>().ok());
    parsed.unwrap_or(0.0).clamp(-LARGEST, LARGEST)
}

fn vector(text: &str) -> Vec3 {
    let mut parts = text.split_ascii_whitespace().map(number);
    Vec3::from_array(std::array::from_fn(|_| parts.next().unwrap_or(0.0)))
}

enum Token<'a> {
    Open,
    Close,
    Word(&'a [u8]),
}

fn next_token<'a>(text: &mut &'a [u8]) -> Option<Token<'a>> {
    let take_until = |text: &mut &'a [u8], ends: fn(&u8) -> bool| {
        let (taken, rest) = text.split_at(text.iter().position(ends).unwrap_or(text.len()));
        *text = rest;
        taken
    };
    loop {
        take_until(text, |&byte| byte > b' ');
        if !text.starts_with(b"//") {
            break;
        }
        take_until(text, |&byte| byte == b'\n');
    }
    if !b"{}\"".contains(text.first()?) {
        return Some(Token::Word(take_until(text, |&byte| {
            byte <= b' ' || b"{}".contains(&byte)
        })));
    }
    Some(match text.split_off_first()? {
        b'{' => Token::Open,
        b'}' => Token::Close,
        _ => {
            let quoted = take_until(text, |&byte| byte == b'"');
            text.split_off_first();
            Token::Word(quoted)
        }
    })
}

/// Holds a list of entities to the limits.
#[derive(Default)]
pub(super) struct EntityCount {
    entities: usize,
    keys: usize,
}

impl EntityCount {
    pub fn add(&mut self, pairs: &KeyValues) -> Result<(), MapError> {
        (self.entities, self.keys) = (self.entities + 1, self.keys + pairs.len());
        check_keys(pairs)?;
        check_count(self.entities, MOST_ENTITIES, "entities")?;
        check_count(self.keys, MOST_KEYS, "keys in its entities")
    }
}

fn check_keys(pairs: &KeyValues) -> Result<(), MapError> {
    check_count(pairs.len(), MOST_KEYS_OF_ONE, "keys in one entity")
}

pub(super) fn parse(lump: &[u8]) -> Result<Vec<KeyValues>, MapError> {
    let mut text = lump.split(|&byte| byte == 0).next().unwrap_or_default();
    let (mut entities, mut pairs, mut key) = (Vec::new(), KeyValues::new(), None);
    let mut tally = EntityCount::default();
    while let Some(token) = next_token(&mut text) {
        match token {
            Token::Open => key = None,
            Token::Close => {
                tally.add(&pairs)?;
                entities.push(std::mem::take(&mut pairs));
            }
            Token::Word(bytes) => {
                let word = entity_text(bytes);
                match key.take() {
                    None => key = Some(word.trim_end_matches(' ').to_owned()),
                    Some(key) => pairs.push((key, word)),
                }
                check_keys(&pairs)?;
            }
        }
    }
    if entities.is_empty() {
        return Err(MapError::Damaged("it has no entities".into()));
    }
    Ok(entities)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lump: &[u8]) -> Vec<Entity> {
        parse(lump).unwrap().into_iter().map(Entity).collect()
    }

    #[test]
    fn a_stray_quote_spoils_nothing_after_it() {
        let entities =
            read(b"{\n\"angle\" 90\"\n\"classname\" \"a\"\n}\n{ \"classname\" \"b\" }\0junk");
        assert_eq!(
            entities.iter().map(Entity::class).collect::<Vec<_>>(),
            ["a", "b"]
        );
        assert_eq!(entities[0].angles(), Vec3::new(0.0, 90.0, 0.0));
    }

    #[test]
    fn braces_and_comments_inside_quotes_are_text() {
        let entities = read(b"// note\n{ \"texture \" \"{grate // x\" \"wad\" \"c:\\a\\\" }");
        assert_eq!(entities[0].text("texture"), Some("{grate // x"));
        assert_eq!(entities[0].text("wad"), Some("c:\\a\\"));
    }

    #[test]
    fn keys_that_differ_in_any_byte_stay_apart() {
        let entities = read(b"{ \"t\xe0\" 1 \"t\xe9\" 2 \"t\xa0\" 3 \"t\x85\" 4 \"t \" 5 }");
        let keys = Vec::from_iter(entities[0].pairs().map(|pair| pair.0));
        assert_eq!(keys, ["t\u{e0}", "t\u{e9}", "t\u{a0}", "t\u{85}", "t"]);
    }

    #[test]
    fn numbers_are_read_as_the_game_reads_them() {
        assert_eq!(
            [" 12.5units", "-3", "x", "1e", "nan"].map(number),
            [12.5, -3.0, 0.0, 1.0, 0.0]
        );
    }

    #[test]
    fn angle_minus_one_points_up_and_any_other_negative_one_down() {
        for (angle, way) in [("-1", Vec3::Z), ("-2", -Vec3::Z), ("-90", -Vec3::Z)] {
            let door = Entity::new(vec![("angle".into(), angle.into())]);
            assert!(door.direction().abs_diff_eq(way, 1e-6), "{angle}");
        }
    }
}
