//! The tuning files that the settings and the bots name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use racc_base::limits::InputLimit;
use racc_base::text::decode;
use racc_tuning::{Tuning, TuningError, TuningKey};

use super::{find_saved, toml_lines};
use crate::commands::words::suggestion;
use crate::{Admin, BotEntry, Refusal};

/// What each file held when it was last read without a fault, by the name that it was given as.
#[derive(Default)]
pub struct TuningFiles {
    read: BTreeMap<PathBuf, Arc<Tuning>>,
    built_in: Arc<Tuning>,
}

/// The built-in tuning with the numbers that a file gives. A file with any fault is refused whole.
pub fn read_tuning(path: &Path) -> Result<Tuning, Refusal> {
    let shown = path.display();
    let content = (InputLimit::SETTINGS.read(path))
        .map_err(|error| Refusal(format!("cannot read {shown}: {error}")))?;
    let (tuning, complaints) =
        toml_lines::amended(Tuning::default(), &decode(&content), |tuning, file| {
            tuning.amended(file).map_err(|error| explain(&error))
        });
    match &complaints[..] {
        [] => Ok(tuning),
        [(line, fault), rest @ ..] => {
            let more = match rest.len() {
                0 => String::new(),
                1 => "; 1 more line is bad".into(),
                more => format!("; {more} more lines are bad"),
            };
            Err(Refusal(format!("{shown}, line {line}: {fault}{more}")))
        }
    }
}

fn explain(error: &TuningError) -> String {
    let hint = match error {
        TuningError::Section(section) => {
            suggestion(section, TuningKey::all().map(TuningKey::section))
        }
        TuningError::Key(given) => {
            let name = given.rsplit('.').next();
            let namesake = TuningKey::all().find(|key| Some(key.name()) == name);
            let misspelt = suggestion(given, TuningKey::all().map(|key| key.to_string()));
            namesake.map_or(misspelt, |key| {
                format!(" (there is one under [{}])", key.section())
            })
        }
        _ => String::new(),
    };
    format!("{}{hint}", error.to_string().escape_debug())
}

impl Admin {
    /// A bot's own, or else the setting's.
    pub fn tuning_of(&self, entry: &BotEntry) -> &Arc<Tuning> {
        let name = entry.tuning.as_ref().unwrap_or(&self.settings.tuning);
        let read = name.as_ref().and_then(|name| self.tunings.read.get(name));
        read.unwrap_or(&self.tunings.built_in)
    }

    /// Reads a file anew. A relative name is looked for in `addons/racc`, and then in the game's folder.
    pub(crate) fn load_tuning(&mut self, name: &Path) -> Result<(), Refusal> {
        let home = self.files.home.as_deref().unwrap_or(Path::new(""));
        let at_home = name.to_str().and_then(|name| find_saved(home, name));
        let in_game = home.ancestors().nth(2).map(|game| game.join(name));
        let path =
            (at_home.or(in_game.filter(|path| path.exists()))).unwrap_or_else(|| home.join(name));
        let tuning = read_tuning(&path)?;
        self.tunings.read.insert(name.into(), Arc::new(tuning));
        Ok(())
    }

    /// Reads again those that are in use. One that has gone bad keeps its old numbers. Returns how many have.
    pub(crate) fn reload_tunings(&mut self) -> usize {
        let own = self
            .bot_list
            .entries()
            .iter()
            .filter_map(|entry| entry.tuning.clone()?);
        let mut names: Vec<_> = own.chain(self.settings.tuning.clone()).collect();
        names.sort();
        names.dedup();
        let faults = names.iter().filter_map(|name| self.load_tuning(name).err());
        faults
            .inspect(|fault| log::warn!("{fault}; the bots keep the numbers that it had"))
            .count()
    }
}
