//! Ways to damage a file that often leave it looking right.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

pub const NUMBERS: &str = "0 -1 -2 1 -3 -16 33 255 256 2000 -2000 32768 99999 1e-30 0.001 0.01 0.2 \
    1e38 -1e38 nan inf 4294967295 18446744073709551616 text";
#[rustfmt::skip]
const SIGNS: [&[u8]; 32] = [
    b"\"", b"'", b"\\", b"/", b"//", b"#", b";", b"=", b".", b"..", b",", b":", b"[", b"]", b"{", b"}",
    b" ", b"\t", b"\n", b"\r", b"\0", b"\x1a", b"\xff", b"\xe9", b"%n", b"a.", b"// encoding: sjis\n",
    "\u{feff}".as_bytes(), "“".as_bytes(), "İ".as_bytes(), "\u{2028}".as_bytes(), "😀".as_bytes(),
];
#[rustfmt::skip]
pub const FLOATS: [f32; 12] = [
    0.0, -0.0, 1.0, -1.0, 1e-30, 4096.0, 9e5, -9e5, 9e8, 1e30, f32::INFINITY, f32::NAN,
];

pub fn one_of(words: &str, random: &mut Pcg32) -> String {
    let words: Vec<&str> = words.split_whitespace().collect();
    words.choose(random).unwrap().to_string()
}

fn stretch(bytes: &[u8], longest: usize, random: &mut Pcg32) -> Range<usize> {
    let start = random.random_range(0..=bytes.len());
    start..bytes.len().min(start + random.random_range(0..=longest))
}

/// The first run of bytes of a kind, from some place on.
fn run_of(bytes: &[u8], is_in: fn(&u8) -> bool, random: &mut Pcg32) -> Range<usize> {
    let from = random.random_range(0..=bytes.len());
    let inside = from + bytes[from..].iter().take_while(|it| !is_in(it)).count();
    let start = inside
        - bytes[..inside]
            .iter()
            .rev()
            .take_while(|it| is_in(it))
            .count();
    start..start + bytes[start..].iter().take_while(|it| is_in(it)).count()
}

/// One change to a text.
pub fn edit(text: &mut Vec<u8>, random: &mut Pcg32) {
    let word: fn(&u8) -> bool = |byte| byte.is_ascii_alphanumeric() || *byte == b'_';
    let line: fn(&u8) -> bool = |byte| *byte != b'\n';
    let number: fn(&u8) -> bool = |byte| byte.is_ascii_digit() || *byte == b'.';
    let sign = *SIGNS.choose(random).unwrap();
    let (old, new) = match random.random_range(0..12) {
        0..=3 => (run_of(text, number, random), one_of(NUMBERS, random).into()),
        4 | 5 => (
            run_of(text, word, random),
            text[run_of(text, word, random)].into(),
        ),
        6 => (
            run_of(text, line, random),
            text[run_of(text, line, random)].into(),
        ),
        7 | 8 => (stretch(text, 1, random), sign.into()),
        9 => (
            stretch(text, 0, random),
            sign.repeat(random.random_range(2..3000)),
        ),
        10 => (stretch(text, 40, random), Vec::new()),
        _ => (
            stretch(text, 0, random),
            text[stretch(text, 200, random)].into(),
        ),
    };
    text.splice(old, new);
}

/// A text after a few changes, and now and then cut short or saved as UTF-16.
pub fn edited(original: &str, random: &mut Pcg32) -> Vec<u8> {
    let mut text = Vec::from(original);
    for _ in 0..random.random_range(1..=4) {
        edit(&mut text, random);
    }
    if random.random_ratio(1, 20) {
        let units = String::from_utf8_lossy(&text).into_owned();
        text = units.encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    if random.random_ratio(1, 20) {
        text.truncate(random.random_range(0..=text.len()));
    }
    text
}

/// One change to binary data.
pub fn corrupt(bytes: &mut Vec<u8>, random: &mut Pcg32) {
    let is_float = |word: &[u8]| {
        let number = f32::from_le_bytes(word.try_into().unwrap());
        (0.5..1e5).contains(&number.abs())
    };
    let mut float = || {
        let from = random.random_range(0..=bytes.len());
        let at = from + bytes[from..].windows(4).position(is_float)?;
        Some(at..at + 4)
    };
    let floats = float().zip(float());
    let at = random.random_range(0..=bytes.len());
    let here = |length: usize| at..bytes.len().min(at + length);
    let (old, new): (_, Vec<u8>) = match (random.random_range(0..10), floats) {
        (0..=2, Some((one, _))) => (one, FLOATS.choose(random).unwrap().to_le_bytes().into()),
        (3, Some((one, other))) => (one, bytes[other].into()),
        (4, _) => (
            here(4),
            [0, 1, -1, i32::MAX, i32::MIN]
                .choose(random)
                .unwrap()
                .to_le_bytes()
                .into(),
        ),
        // A huge count, as stored files write one.
        (5, _) => (
            here(1),
            [vec![0xff; random.random_range(1..10)], vec![1]].concat(),
        ),
        (6, _) => (
            stretch(bytes, 30, random),
            bytes[stretch(bytes, 30, random)].into(),
        ),
        (7, _) => (here(1), vec![random.random_range(0..4)]),
        _ => (
            here(1),
            vec![bytes.get(at).unwrap_or(&0) ^ 1 << random.random_range(0..8)],
        ),
    };
    bytes.splice(old, new);
}

/// Makes many changes, and keeps each that `accepts` lets through.
pub fn pile_up(
    mut file: Vec<u8>,
    (tries, change): (usize, fn(&mut Vec<u8>, &mut Pcg32)),
    random: &mut Pcg32,
    mut accepts: impl FnMut(&[u8]) -> bool,
) -> Vec<u8> {
    for _ in 0..tries {
        let mut changed = file.clone();
        change(&mut changed, random);
        if accepts(&changed) {
            file = changed;
        }
    }
    file
}

/// The bytes of a stored file before its content.
pub const HEADER: usize = 20;

/// A stored file with a checksum that is right. `kind` is its first 12 bytes.
pub fn sealed(kind: &[u8], content: &[u8]) -> Vec<u8> {
    // A former version has another seed, and so `kind` is of one if its own checksum needs that.
    let is_former = kind[12..].starts_with(&racc_base::digest(0, &kind[HEADER..]).to_le_bytes());
    let seed = if is_former { 0 } else { kind[8].into() };
    let checksum = racc_base::digest(seed, content).to_le_bytes();
    [&kind[..12], &checksum, content].concat()
}
