//! `addons/racc/install.json`: the files and folders that installing made, and uninstalling removes.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::game::GameFolder;

pub const PATH: &str = "addons/racc/install.json";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct InstallRecord {
    version: u64,
    /// From the game's folder, with `/` between the parts.
    pub created: BTreeSet<String>,
}

impl InstallRecord {
    /// Empty if there is none.
    pub fn read(game: &GameFolder) -> Result<InstallRecord> {
        let Some(file) = game.read(PATH)? else {
            return Ok(InstallRecord {
                version: VERSION,
                created: BTreeSet::new(),
            });
        };
        InstallRecord::parse(&file).with_context(|| game.path(PATH).display().to_string())
    }

    fn parse(file: &[u8]) -> Result<InstallRecord> {
        const DAMAGED: &str = "it is damaged; delete it and try again";
        let json: serde_json::Value =
            serde_json::from_str(&racc_base::text::decode(file)).context(DAMAGED)?;
        let version = json["version"].as_u64().context(DAMAGED)?;
        ensure!(
            version <= VERSION,
            "a newer RACC wrote it; use that version's tool"
        );
        let record: InstallRecord = serde_json::from_value(json).context(DAMAGED)?;
        let is_inside = |path: &String| {
            !path.is_empty()
                && Path::new(path)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)))
        };
        ensure!(record.created.iter().all(is_inside), DAMAGED);
        Ok(record)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(format!("{}\n", serde_json::to_string_pretty(self)?).into())
    }
}
