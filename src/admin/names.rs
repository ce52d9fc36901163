//! What bots are called and how they look, and which names and teams an engine can carry.

use super::Refusal;
use super::words::bad_value;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Look {
    pub model: &'static str,
    /// The hues of the shirt and the trousers.
    pub colours: [u8; 2],
}

impl Look {
    /// A name always has the same look.
    pub fn of(name: &str) -> Look {
        let hash = name.bytes().fold(0u32, |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        });
        let [_, model, top, bottom] = hash.to_le_bytes();
        Look {
            model: MODELS[usize::from(model) % MODELS.len()],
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
    if fits_info(name, LONGEST_NAME) {
        return Ok(name.into());
    }
    let expected = format!(
        "1 to {LONGEST_NAME} bytes with no backslash, control character, \"..\" or space at an end"
    );
    Err(bad_value("name", name, &expected))
}

/// A team is a model's name, which the game puts into paths and commands without quotes.
pub fn checked_team(team: &str) -> Result<String, Refusal> {
    let plain = !team.contains(|letter: char| letter.is_whitespace() || "/;%:".contains(letter));
    if plain && fits_info(team, LONGEST_TEAM) {
        return Ok(team.into());
    }
    let expected =
        format!("a model from mp_teamlist, such as hgrunt, of up to {LONGEST_TEAM} bytes");
    Err(bad_value("team", team, &expected))
}
