//! The commands that change and explain settings.

use super::{CommandOutcome, ServerFacts, console_only, say, typed_only};
use crate::settings::layers::Layer;
use crate::settings::{CONSOLE_ONLY, Setting};
use crate::{Admin, Refusal};

impl Admin {
    pub(super) fn set(&mut self, key: &str, value: &str, facts: &ServerFacts) -> CommandOutcome {
        let setting = Setting::find(key)?;
        if setting.key == "gamedll" && facts.source.layer() != Layer::Main {
            return Err(Refusal(
                "the game is loaded already: set gamedll in addons/racc/racc.cfg, and restart"
                    .into(),
            ));
        }
        if CONSOLE_ONLY.contains(&setting.key) {
            console_only(setting.key, facts)?;
        }
        self.put(setting, value, facts.source)?;
        say(self.explain(setting))
    }

    pub(super) fn reset(&mut self, key: &str, facts: &ServerFacts) -> CommandOutcome {
        typed_only("reset", facts)?;
        let may_reset = |setting: &Setting| {
            !CONSOLE_ONLY.contains(&setting.key) || console_only(setting.key, facts).is_ok()
        };
        if key.eq_ignore_ascii_case("all") {
            for setting in Setting::all().filter(may_reset) {
                self.forget_typed(setting.key);
            }
            return say("the settings are as the files have them".into());
        }
        let setting = Setting::find(key)?;
        if !may_reset(&setting) {
            console_only(setting.key, facts)?;
        }
        self.forget_typed(setting.key);
        say(self.provenance(setting))
    }

    pub(super) fn explain(&self, setting: Setting) -> String {
        let value = setting.show(&self.settings);
        format!(
            "{} is {value} ({})",
            setting.key,
            setting.meaning(&self.settings)
        )
    }
}
