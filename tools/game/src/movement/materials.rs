//! What textures are made of, as listed in the game's `sound/materials.txt`.

use std::collections::BTreeMap;

/// Only this many characters of a texture's name count.
const SIGNIFICANT: usize = 12;
/// The game reads no more entries than this.
const MOST_ENTRIES: usize = 512;

/// A material, by the capital letter that the list gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material(pub u8);

impl Material {
    pub const CONCRETE: Self = Self(b'C');
}

#[derive(Debug, Default)]
pub struct Materials(BTreeMap<Vec<u8>, Material>);

impl Materials {
    /// Reads lines of a letter and a texture name, and passes over all others.
    pub fn parse(text: &[u8]) -> Self {
        let entries = text.split(|&byte| byte == b'\n').filter_map(|line| {
            let mut words = line
                .split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty());
            let (&[letter], name) = (words.next()?, words.next()?) else {
                return None;
            };
            letter
                .is_ascii_alphabetic()
                .then(|| (key(name), Material(letter.to_ascii_uppercase())))
        });
        Self(entries.take(MOST_ENTRIES).collect())
    }

    pub fn of(&self, texture: &[u8]) -> Material {
        // Prefixes mark frames of animated and tiled textures, then see-through, wet or lit ones.
        let texture = match texture {
            [b'+' | b'-', _, rest @ ..] => rest,
            whole => whole,
        };
        let texture = match texture {
            [b'{' | b'!' | b'~' | b' ', rest @ ..] => rest,
            whole => whole,
        };
        self.0
            .get(&key(texture))
            .copied()
            .unwrap_or(Material::CONCRETE)
    }
}

fn key(name: &[u8]) -> Vec<u8> {
    name[..name.len().min(SIGNIFICANT)].to_ascii_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn textures_match_without_case_prefix_or_long_tail() {
        let list = Materials::parse(b"// D mud\r\nG grate\r\nv a_very_long_duct\r\n\r\nM\r\n");
        assert_eq!(list.of(b"{GRATE"), Material(b'G'));
        assert_eq!(list.of(b"+0~grate"), Material(b'G'));
        assert_eq!(list.of(b"A_VERY_LONG_PIPE"), Material(b'V'));
        assert_eq!(list.of(b"mud"), Material::CONCRETE);
        assert_eq!(list.of(b""), Material::CONCRETE);
    }
}
