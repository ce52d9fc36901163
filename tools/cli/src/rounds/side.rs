//! A side: bots that are added with the same words.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use racc_admin::{BotOptions, read_tuning, split};
use racc_tuning::Tuning;
use serde::{Deserialize, Serialize};

/// A round gives these itself.
const RESERVED: [&str; 3] = ["name", "team", "yields"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Side {
    /// As they were typed.
    pub words: String,
    /// But for the tuning, each as the console takes it.
    pub(super) options: Vec<String>,
    tuning_file: Option<PathBuf>,
    /// As a file.
    pub(super) tuning: Option<String>,
}

impl FromStr for Side {
    type Err = String;

    fn from_str(text: &str) -> Result<Side, String> {
        let words = split(text).map_err(|refusal| refusal.0)?;
        let pairs = words.iter().map(|word| match word.split_once('=') {
            Some((key, _)) if RESERVED.iter().any(|it| it.eq_ignore_ascii_case(key)) => {
                Err(format!("a side cannot be given {key}="))
            }
            Some(pair) => Ok(pair),
            None => Err(format!("{word:?} is not KEY=VALUE, such as skill=hard")),
        });
        let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
        let options = BotOptions::checked(pairs.iter().copied()).map_err(|refusal| refusal.0)?;
        let others = pairs
            .iter()
            .filter(|(key, _)| !key.eq_ignore_ascii_case("tuning"));
        Ok(Side {
            words: text.into(),
            options: others
                .map(|(key, value)| format!("{}=\"{value}\"", key.to_lowercase()))
                .collect(),
            tuning_file: options.tuning_file(),
            tuning: None,
        })
    }
}

impl Side {
    pub fn tuned(words: &str, tuning: &Tuning) -> Side {
        Side {
            words: words.into(),
            tuning: Some(tuning.to_toml()),
            ..Side::default()
        }
    }

    /// Reads the tuning that its words name, from the working folder. If they name none, it has `usual`.
    pub fn with_tuning(&self, usual: Option<&Tuning>) -> Result<Side> {
        let own = self.tuning_file.as_deref().map(read_tuning).transpose()?;
        Ok(Side {
            tuning: own.as_ref().or(usual).map(Tuning::to_toml),
            ..self.clone()
        })
    }

    /// Whether its words are about something that only teamplay shows.
    pub fn needs_teams(&self) -> bool {
        self.options
            .iter()
            .any(|option| option.starts_with("squad="))
    }
}
