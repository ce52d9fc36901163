//! The limits on what comes from outside: the size of each kind of file, the length of a stored
//! list, and the names that may become paths. docs/admin/limits.md lists them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::{fmt, iter};

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

const KB: usize = 1 << 10;
const MB: usize = 1 << 20;

/// A kind of file.
#[derive(Clone, Copy, Debug)]
pub struct InputLimit {
    /// In bytes.
    pub largest: usize,
    kind: &'static str,
}

impl InputLimit {
    pub const MAP: InputLimit = InputLimit::new(64 * MB, "a map");
    pub const SOUND: InputLimit = InputLimit::new(32 * MB, "a sound");
    /// Ours, the old bots' and the game's.
    pub const SETTINGS: InputLimit = InputLimit::new(256 * KB, "a file of settings");
    pub const HINTS: InputLimit = InputLimit::new(MB, "hints");
    pub const MEMORY: InputLimit = InputLimit::new(4 * MB, "a bot's memory");
    pub const ATLAS: InputLimit = InputLimit::new(32 * MB, "an atlas");
    pub const MESH: InputLimit = InputLimit::new(32 * MB, "a cached mesh");
    pub const LIBRARY: InputLimit = InputLimit::new(512 * MB, "a library");

    const fn new(largest: usize, kind: &'static str) -> InputLimit {
        InputLimit { largest, kind }
    }

    /// Refuses a size that is over the limit.
    pub fn admit(self, bytes: usize) -> io::Result<()> {
        if bytes <= self.largest {
            return Ok(());
        }
        let limit = match self.largest {
            ..MB => format!("{} KB", self.largest / KB),
            _ => format!("{} MB", self.largest / MB),
        };
        let cause = format!("it is over {limit}, the limit for {}", self.kind);
        Err(io::Error::new(ErrorKind::FileTooLarge, cause))
    }

    /// All of a file, or none of it.
    pub fn read(self, path: &Path) -> io::Result<Vec<u8>> {
        // Even opening a pipe may never end.
        let facts = fs::metadata(path)?;
        if !facts.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let size = usize::try_from(facts.len()).unwrap_or(usize::MAX);
        self.admit(size)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size)?;
        // It may be growing.
        let mut file = File::open(path)?.take(self.largest as u64 + 1);
        file.read_to_end(&mut bytes)?;
        self.admit(bytes.len()).map(|()| bytes)
    }
}

/// Whether a name leads to a file under the folder that it is joined to. Files are traded between
/// systems, so Windows' rules hold everywhere.
pub fn stays_inside(name: &str) -> bool {
    let is_step_down = |part: &str| {
        // Windows drops the dots and spaces that end a name.
        let is_dots = part.trim_end_matches(['.', ' ']).is_empty();
        (!is_dots || matches!(part, "" | ".")) && !is_device(part)
    };
    !name.starts_with(['/', '\\'])
        && !name.contains(|letter: char| letter == ':' || letter.is_control())
        && name.split(['/', '\\']).all(is_step_down)
}

/// Windows has these in every folder, with any extension.
fn is_device(file: &str) -> bool {
    let stem = file.split('.').next().unwrap_or(file);
    let stem = stem.trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem)
        || port.is_some_and(|number| number.parse().is_ok_and(char::is_numeric))
}

/// For `deserialize_with`, on a list whose items take far more memory than they take of a file.
pub fn at_most<'de, const MOST: usize, D: Deserializer<'de>, T: Deserialize<'de>>(
    source: D,
) -> Result<Vec<T>, D::Error> {
    weighing(source, MOST, |_| 1)
}

/// Gives up on a list as soon as the weights of its items add up to more than `most`.
pub fn weighing<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    source: D,
    most: usize,
    weight: fn(&T) -> usize,
) -> Result<Vec<T>, D::Error> {
    struct Scales<T>(usize, fn(&T) -> usize);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Scales<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            write!(out, "a list of up to {} entries", self.0)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
            let mut total = 0;
            let weighed = iter::from_fn(|| items.next_element().transpose()).map(|item| {
                total += item.as_ref().map_or(0, self.1);
                match total > self.0 {
                    true => Err(A::Error::invalid_length(total, &self)),
                    false => item,
                }
            });
            weighed.collect()
        }
    }

    source.deserialize_seq(Scales(most, weight))
}
