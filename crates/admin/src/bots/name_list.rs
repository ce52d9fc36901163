//! `names.txt`: the bots to choose from, one to a line, each with its options.

use std::collections::BTreeMap;
use std::path::Path;

use crate::bots::entry::BotOptions;
use crate::bots::names::{NAMES, checked_name};
use crate::commands::words::split;
use crate::files::config::commands;
use crate::files::text::{numbered, straighten};
use crate::{Complaints, Refusal};

#[derive(Debug, Default, PartialEq)]
pub struct BotNames {
    /// In the order of the file.
    names: Vec<String>,
    /// By name, in lower case.
    options: BTreeMap<String, BotOptions>,
}

impl BotNames {
    /// `load_tuning` is given each tuning file that a line names.
    pub fn read(
        text: &str,
        mut load_tuning: impl FnMut(&Path) -> Result<(), Refusal>,
    ) -> (BotNames, Complaints) {
        let (mut bot_names, mut complaints) = (BotNames::default(), Vec::new());
        for (number, line) in numbered(text) {
            let refusal = bot_names
                .read_line(&straighten(line), &mut load_tuning)
                .err();
            complaints.extend(refusal.map(|refusal| (number, refusal)));
        }
        (bot_names, complaints)
    }

    /// The name runs up to the first option, so it needs no quotes.
    fn read_line(
        &mut self,
        line: &str,
        load_tuning: impl FnOnce(&Path) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let words = split(&commands(line).join(";"))?;
        let is_option = |word: &&String| {
            let key = word.split_once('=').map_or("", |(key, _)| key);
            !key.is_empty() && key.bytes().all(|letter| letter.is_ascii_alphabetic())
        };
        let length = 1 + words
            .iter()
            .skip(1)
            .take_while(|word| !is_option(word))
            .count();
        let (name, options) = words.split_at(length.min(words.len()));
        let name = checked_name(&name.join(" "))?;
        if self.options(&name).is_some() {
            return Err(Refusal(format!("{name:?} is in the file already")));
        }
        let pairs = options
            .iter()
            .map(|word| word.split_once('=').unwrap_or((word, "")));
        let options = BotOptions::checked(pairs)?;
        options
            .tuning_file()
            .as_deref()
            .map(load_tuning)
            .transpose()?;
        self.options.insert(name.to_ascii_lowercase(), options);
        self.names.push(name);
        Ok(())
    }

    pub fn options(&self, name: &str) -> Option<&BotOptions> {
        self.options.get(&name.to_ascii_lowercase())
    }

    /// The file's names, and after them the built-in ones.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str).chain(NAMES)
    }
}
