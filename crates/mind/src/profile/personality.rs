//! What a bot likes to do: a blend of four kinds of player.

use std::fmt;
use std::str::FromStr;

use racc_base::digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaning {
    /// Tours the map, and keeps away from trouble.
    Explorer,
    /// Arms itself, and goes for the score.
    Achiever,
    /// Camps, and takes the loot.
    Griefer,
    /// Keeps with its teammates, and answers their calls.
    Escort,
}

const NAMES: [&str; 4] = ["explorer", "achiever", "griefer", "escort"];
const HEAVIEST: u8 = 100;

/// A weight for each [`Leaning`], of which at least one is above 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Personality([u8; 4]);

impl Personality {
    /// The blend of a bot that was given none. It is the same on every map and server.
    pub fn of_name(name: &str) -> Personality {
        let [explorer, achiever, griefer, escort, ..] = digest(0, name.as_bytes()).to_le_bytes();
        Personality([explorer % 4, 2 + achiever % 4, griefer % 4, escort % 4])
    }

    /// From 0 to 1. The four add up to 1.
    pub fn share(self, of: Leaning) -> f32 {
        f32::from(self.0[of as usize]) / self.0.into_iter().map(f32::from).sum::<f32>()
    }
}

impl FromStr for Personality {
    /// What a personality looks like.
    type Err = String;

    fn from_str(text: &str) -> Result<Personality, String> {
        let read = || {
            let mut weights = [0; 4];
            for part in text.split('+') {
                let (name, weight) = part.split_once(':').unwrap_or((part, "1"));
                let index = NAMES
                    .iter()
                    .position(|known| known.eq_ignore_ascii_case(name.trim()))?;
                weights[index] = weight
                    .trim()
                    .parse()
                    .ok()
                    .filter(|&weight| weight <= HEAVIEST)?;
            }
            (weights != [0; 4]).then_some(Personality(weights))
        };
        read().ok_or_else(|| {
            format!(
                "a blend of {}, with weights up to {HEAVIEST}, such as explorer:2+escort",
                NAMES.join(", ")
            )
        })
    }
}

impl fmt::Display for Personality {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = NAMES.into_iter().zip(self.0).filter(|part| part.1 > 0);
        for (index, (name, weight)) in parts.enumerate() {
            write!(out, "{}{name}", if index == 0 { "" } else { "+" })?;
            if weight > 1 {
                write!(out, ":{weight}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blend_is_read_as_it_is_shown() {
        let blend: Personality = "Escort + explorer:3".parse().unwrap();
        assert_eq!(blend.to_string(), "explorer:3+escort");
        assert_eq!(
            [Leaning::Explorer, Leaning::Griefer].map(|of| blend.share(of)),
            [0.75, 0.0]
        );
        for bad in [
            "",
            "camper",
            "griefer:0",
            "griefer:101",
            "griefer:-1",
            "griefer+",
        ] {
            assert!(bad.parse::<Personality>().is_err(), "{bad}");
        }
    }
}
