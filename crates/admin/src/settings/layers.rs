//! Where each setting's value comes from: the defaults, `racc.cfg`, `server.cfg`, the map's file, the console.

use crate::settings::Setting;
use crate::{Admin, Refusal, ServerFacts, Settings};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SettingSource {
    Default,
    /// The default quota gives way to an admin who has chosen his own bots.
    OwnBots,
    /// A line of `racc.cfg`.
    Main(usize),
    /// A variable that was set as a map loaded, as `server.cfg` sets it.
    ServerFile,
    /// A line of the map's file.
    Map(usize),
    /// The server's console, or rcon.
    #[default]
    Console,
    /// A variable that was set in mid-map.
    Cvar,
    /// A player's console, or the menu.
    Player,
    /// The C API.
    Plugin,
}

/// Each beats those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Defaults,
    Main,
    Server,
    Map,
    Console,
}

impl SettingSource {
    pub(crate) fn layer(self) -> Layer {
        match self {
            SettingSource::Default | SettingSource::OwnBots => Layer::Defaults,
            SettingSource::Main(_) => Layer::Main,
            SettingSource::ServerFile => Layer::Server,
            SettingSource::Map(_) => Layer::Map,
            SettingSource::Console
            | SettingSource::Cvar
            | SettingSource::Player
            | SettingSource::Plugin => Layer::Console,
        }
    }
}

struct Entry {
    setting: Setting,
    word: String,
    source: SettingSource,
}

/// At most one entry for a setting in each layer, with the layers in order.
#[derive(Default)]
pub struct Layers(Vec<Entry>);

impl Layers {
    pub fn source(&self, key: &str) -> SettingSource {
        let last = self.0.iter().rfind(|entry| entry.setting.key == key);
        last.map_or(SettingSource::Default, |entry| entry.source)
    }

    /// The settings that a layer has, each with its word.
    pub fn of(&self, layer: Layer) -> impl Iterator<Item = (Setting, &str)> {
        let entries = self.0.iter().filter(move |it| it.source.layer() == layer);
        entries.map(|entry| (entry.setting, entry.word.as_str()))
    }
}

impl Admin {
    pub(crate) fn put(
        &mut self,
        setting: Setting,
        word: &str,
        source: SettingSource,
    ) -> Result<(), Refusal> {
        let mut trial = Settings::default();
        setting.set(&mut trial, word)?;
        trial
            .tuning
            .map(|file| self.load_tuning(&file))
            .transpose()?;
        self.forget(source.layer(), Some(setting.key));
        self.layers.0.push(Entry {
            setting,
            word: word.into(),
            source,
        });
        self.layers.0.sort_by_key(|entry| entry.source.layer());
        self.add_up();
        Ok(())
    }

    /// Takes one setting, or all, out of a layer.
    pub(crate) fn forget(&mut self, layer: Layer, key: Option<&str>) {
        self.layers.0.retain(|entry| {
            entry.source.layer() != layer || key.is_some_and(|key| key != entry.setting.key)
        });
        self.add_up();
    }

    fn add_up(&mut self) {
        self.settings = Settings::default();
        for entry in &self.layers.0 {
            // It was tried when it was put.
            _ = entry.setting.set(&mut self.settings, &entry.word);
        }
    }

    /// Such as `quota is 2, from maps/frenzy.cfg, line 3`.
    pub(crate) fn provenance(&self, setting: Setting) -> String {
        let from = match self.layers.source(setting.key) {
            SettingSource::Default => "the default".into(),
            SettingSource::OwnBots => {
                "the default where bots are added before the first map".into()
            }
            SettingSource::Main(line) => format!("from racc.cfg, line {line}"),
            SettingSource::Map(line) => format!("from {}, line {line}", self.files.of_map()),
            SettingSource::Console => "from the console".into(),
            SettingSource::Cvar | SettingSource::ServerFile => {
                format!("from the variable racc_{}", setting.key)
            }
            SettingSource::Plugin => "from a plugin".into(),
            SettingSource::Player => "from a player's console or menu".into(),
        };
        format!(
            "{} is {}, {from}",
            setting.key,
            setting.show(&self.settings)
        )
    }

    /// A setting's value, as it would be typed.
    pub fn value(&self, key: &str) -> Result<String, Refusal> {
        Ok(Setting::find(key)?.show(&self.settings))
    }

    /// A setting's variable has been given a value.
    pub fn follow_cvar(
        &mut self,
        key: &str,
        word: &str,
        source: SettingSource,
    ) -> Result<(), Refusal> {
        let setting = Setting::find(key)?;
        self.put(setting, word, source)?;
        match (source, key) {
            (SettingSource::ServerFile, _) => {
                self.forget(Layer::Console, Some(key));
                if key == "skill" {
                    self.give_default_skill();
                }
            }
            (_, "skill") => {
                let facts = ServerFacts {
                    source,
                    ..ServerFacts::default()
                };
                self.change_skill("all", word, &facts)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives a setting back to RACC's own files.
    pub(crate) fn forget_typed(&mut self, key: &str) {
        self.forget(Layer::Console, Some(key));
        self.forget(Layer::Server, Some(key));
    }
}
