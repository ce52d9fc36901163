//! The hints file: what a mapper or an admin knows of a map and the builder cannot work out.

use glam::Vec3;
use racc_base::digest;
use racc_base::geometry::Bounds;
use racc_base::limits::InputLimit;
use racc_base::text::decode;
use serde::{Deserialize, Serialize};

use crate::mesh::{LandmarkKind, NamedPlace};

const VERSION: u32 = 1;
/// No engine has a larger world.
const FARTHEST: f32 = 32_768.0;
const LONGEST_NAME: usize = 32;

/// Hints whose numbers and names have all been checked.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Hints {
    pub blocks: Vec<Bounds>,
    pub links: Vec<LinkHint>,
    pub spots: Vec<SpotHint>,
    pub places: Vec<NamedPlace>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkHint {
    pub from: Vec3,
    pub to: Vec3,
    #[serde(default)]
    pub by: HintGait,
    #[serde(default)]
    pub both_ways: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HintGait {
    #[default]
    Walk,
    Crouch,
    Jump,
    LongJump,
    Teleport,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpotHint {
    pub kind: LandmarkKind,
    pub at: Vec3,
    pub yaw: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "version")]
    _version: u32,
    #[serde(default)]
    block: Vec<BlockEntry>,
    #[serde(default)]
    link: Vec<LinkHint>,
    #[serde(default)]
    spot: Vec<SpotHint>,
    #[serde(default)]
    place: Vec<PlaceEntry>,
}

/// Read first, since a later version may have keys that this one refuses.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BlockEntry {
    min: Vec3,
    max: Vec3,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlaceEntry {
    name: String,
    min: Vec3,
    max: Vec3,
}

#[derive(Debug, thiserror::Error)]
pub enum HintsError {
    #[error("cannot be read: {0}")]
    Unreadable(std::io::Error),
    #[error("line {line}: {cause}")]
    Syntax { line: usize, cause: String },
    #[error("is in version {0} of its format, which this release does not read")]
    OtherVersion(u32),
    #[error("{kind} {number}: {cause}")]
    Entry {
        kind: &'static str,
        number: usize,
        cause: &'static str,
    },
}

/// Not as its source, or a report of the whole chain would give the cause twice.
impl From<std::io::Error> for HintsError {
    fn from(cause: std::io::Error) -> Self {
        Self::Unreadable(cause)
    }
}

impl Hints {
    pub const MOST_OF_A_KIND: usize = 1024;
    /// What follows a map's name in the name of the file that lies beside it.
    pub const SUFFIX: &str = ".hints.toml";

    pub fn parse(bytes: &[u8]) -> Result<Hints, HintsError> {
        InputLimit::HINTS.admit(bytes.len())?;
        let text = decode(bytes);
        let syntax = |error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            HintsError::Syntax {
                line: 1 + before.filter(|&byte| byte == b'\n').count(),
                cause: error.message().replace(char::is_control, " "),
            }
        };
        match toml::from_str::<Header>(&text).map_err(syntax)?.version {
            None | Some(VERSION) => {}
            Some(other) => return Err(HintsError::OtherVersion(other)),
        }
        let file: File = toml::from_str(&text).map_err(syntax)?;
        Ok(Hints {
            blocks: checked("block", file.block, |block| bounds(block.min, block.max))?,
            links: checked("link", file.link, |link| {
                point(link.from).and(point(link.to)).map(|_| link)
            })?,
            spots: checked("spot", file.spot, |spot| {
                if !spot.yaw.is_none_or(f32::is_finite) {
                    return Err("its yaw is not a number");
                }
                point(spot.at).map(|_| spot)
            })?,
            places: checked("place", file.place, |place| {
                Ok(NamedPlace {
                    name: name(&place.name)?,
                    bounds: bounds(place.min, place.max)?,
                })
            })?,
        })
    }

    /// Changes whenever the hints do, and not with the file's comments.
    pub fn fingerprint(&self, seed: u64) -> u64 {
        digest(
            seed,
            &postcard::to_stdvec(self).expect("plain data always serialises"),
        )
    }
}

fn checked<T, U>(
    kind: &'static str,
    entries: Vec<T>,
    check: impl Fn(T) -> Result<U, &'static str>,
) -> Result<Vec<U>, HintsError> {
    let outcomes = entries.into_iter().zip(1..).map(|(entry, number)| {
        let outcome = match number > Hints::MOST_OF_A_KIND {
            true => Err("there may be 1024 of a kind"),
            false => check(entry),
        };
        outcome.map_err(|cause| HintsError::Entry {
            kind,
            number,
            cause,
        })
    });
    outcomes.collect()
}

fn point(at: Vec3) -> Result<Vec3, &'static str> {
    let is_inside = at.abs().cmple(Vec3::splat(FARTHEST)).all();
    is_inside
        .then_some(at)
        .ok_or("a coordinate is not a number from -32768 to 32768")
}

/// Any two opposite corners will do.
fn bounds(one: Vec3, other: Vec3) -> Result<Bounds, &'static str> {
    Some(Bounds::between(point(one)?, point(other)?))
        .filter(|bounds| bounds.size().truncate().min_element() >= 1.0)
        .ok_or("its box has no width")
}

/// Names end up in chat and on consoles, which give some signs a meaning.
fn name(text: &str) -> Result<String, &'static str> {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_plain = |letter: char| letter.is_alphanumeric() || " '-_.,()&".contains(letter);
    if !(1..=LONGEST_NAME).contains(&words.len()) {
        Err("its name must have 1 to 32 bytes")
    } else if !words.chars().all(is_plain) {
        Err("its name may hold only letters, digits, spaces and ' - _ . , ( ) &")
    } else {
        Ok(words)
    }
}
