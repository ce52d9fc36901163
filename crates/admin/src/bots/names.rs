//! What bots are called and how they look, and which names and teams an engine can carry.

use crate::Refusal;
use crate::commands::words::{bad_value, switch};

/// Taken in order, so that the same bots come back after a restart to what they have learnt.
#[rustfmt::skip]
pub const NAMES: [&str; 64] = [
    "Bandit", "Rummage", "Dustbin", "Pilfer", "Ringtail", "Scrounge", "Latchkey", "Tinfoil",
    "Mischief", "Crumb", "Gutter", "Nightcap", "Soot", "Burgle", "Chimney", "Skulk",
    "Pickle", "Drainpipe", "Swipe", "Cinder", "Rafter", "Nibble", "Culvert", "Smudge",
    "Forage", "Porchlight", "Clatter", "Thimble", "Bramble", "Hubcap", "Snaffle", "Puddle",
    "Attic", "Compost", "Filch", "Gravel", "Hedge", "Inkpot", "Jamjar", "Kettle",
    "Larder", "Morsel", "Nettle", "Orchard", "Pantry", "Quince", "Rascal", "Shingle",
    "Trellis", "Umber", "Velvet", "Whisker", "Yarrow", "Zinc", "Acorn", "Bottlecap",
    "Crawdad", "Dusk", "Eaves", "Fencepost", "Grub", "Hollow", "Ivy", "Juniper",
];

/// The player models that come with Half-Life.
const MODELS: [&str; 10] = [
    "barney",
    "gina",
    "gman",
    "gordon",
    "helmet",
    "hgrunt",
    "recon",
    "robo",
    "scientist",
    "zombie",
];

const LONGEST_NAME: usize = 31;
const LONGEST_TEAM: usize = 15;
/// It leaves room for names to differ.
const LONGEST_PREFIX: usize = 15;
const USUAL_PREFIX: &str = "[BOT] ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Appearance {
    pub model: String,
    /// The hues of the shirt and the trousers.
    pub colours: [u8; 2],
}

impl Appearance {
    /// A name always has the same look.
    pub fn of(name: &str) -> Appearance {
        let hash = name.bytes().fold(0u32, |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        });
        let [_, model, top, bottom] = hash.to_le_bytes();
        Appearance {
            model: MODELS[usize::from(model) % MODELS.len()].into(),
            colours: [top, bottom],
        }
    }
}

/// Whether a player's info string, which is `\key\value\key\value`, can hold this value.
fn fits_info(text: &str, longest: usize) -> bool {
    (1..=longest).contains(&text.len())
        && text.trim() == text
        && !text.contains("..")
        && !text.contains(|letter: char| letter.is_control() || "\\\"".contains(letter))
}

pub fn checked_name(name: &str) -> Result<String, Refusal> {
    if name.eq_ignore_ascii_case("all") {
        let expected = "any other name, since commands take that word for every bot";
        return Err(bad_value("name", name, expected));
    }
    if fits_info(name, LONGEST_NAME) {
        return Ok(name.into());
    }
    let expected = format!(
        "1 to {LONGEST_NAME} bytes with no backslash, control character, \"..\" or space at an end"
    );
    Err(bad_value("name", name, &expected))
}

/// A space at its end is kept.
pub fn checked_prefix(prefix: &str) -> Result<String, String> {
    match switch(prefix) {
        Some(true) => return Ok(USUAL_PREFIX.into()),
        off if off.is_some() || prefix.is_empty() => return Ok(String::new()),
        _ => {}
    }
    // A name that follows may begin with a dot.
    if fits_info(&format!("{prefix}."), LONGEST_PREFIX + 1) {
        return Ok(prefix.into());
    }
    Err(format!(
        "up to {LONGEST_PREFIX} bytes that could begin a name, or none"
    ))
}

/// A name that carries the prefix already does not get another.
pub fn prefixed(prefix: &str, name: &str) -> String {
    let start = name.get(..prefix.len());
    if start.is_some_and(|start| start.eq_ignore_ascii_case(prefix)) {
        return name.into();
    }
    let whole = format!("{prefix}{name}");
    whole[..whole.floor_char_boundary(LONGEST_NAME)]
        .trim_end()
        .into()
}

/// The game puts a model's name into paths and commands without quotes.
fn is_model(model: &str, longest: usize) -> bool {
    !model.contains(|letter: char| letter.is_whitespace() || "/;%:".contains(letter))
        && fits_info(model, longest)
}

pub fn checked_model(model: &str) -> Result<String, String> {
    let valid = is_model(model, LONGEST_NAME).then(|| model.into());
    valid.ok_or_else(|| format!("a player model such as gordon, of up to {LONGEST_NAME} bytes"))
}

/// A team is a model's name. `auto` is none.
pub fn checked_team(team: &str) -> Result<Option<String>, String> {
    if is_model(team, LONGEST_TEAM) {
        return Ok((!team.eq_ignore_ascii_case("auto")).then(|| team.into()));
    }
    Err(format!(
        "a model from mp_teamlist, such as hgrunt, of up to {LONGEST_TEAM} bytes, or auto"
    ))
}
