//! How many bots the server should have, and which come and go to make it so.

use crate::bots::entry::{Absence, AddedBy, BotEntry, BotOptions};
use crate::settings::layers::Layer;
use crate::{Admin, Settings};

/// Everyone on the server but those of our own bots that play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayerCounts {
    /// Those that the quota may fill.
    pub slots: usize,
    /// Humans who play or are connecting, and other plugins' bots.
    pub players: usize,
    /// Spectators and HLTV, who hold a slot and do not play.
    pub watchers: usize,
    /// Whether they play or not.
    pub humans: usize,
}

impl PlayerCounts {
    /// How many bots of ours meet the quota, those added by hand included.
    fn bots_wanted(&self, settings: &Settings) -> usize {
        if settings.quota == 0 || settings.wait_for_human && self.humans == 0 {
            return 0;
        }
        let taken = self.players + self.watchers + settings.free_slots;
        (settings.quota.saturating_sub(self.players))
            .max(settings.min_bots)
            .min(self.slots.saturating_sub(taken))
    }
}

impl Admin {
    /// Drops bots, and adds them if it `may_add`, until the quota is met. Of those who may be dropped, it takes the one who
    /// is most `spare`, and the newest among equals. `others` gives the other players' names.
    pub fn fill(
        &mut self,
        counts: &PlayerCounts,
        may_add: bool,
        others: &dyn Fn() -> Vec<String>,
        spare: &dyn Fn(&BotEntry) -> usize,
    ) {
        let (bot_list, wanted) = (&mut self.bot_list, counts.bots_wanted(&self.settings));
        // A bot that was asked for does not yield to a quota that was not.
        let binds =
            self.settings.quota > 0 && self.layers.source("quota").layer() > Layer::Defaults;
        let has_made_way = |entry: &&mut BotEntry| entry.absence == Some(Absence::MadeWay);
        if !binds {
            (bot_list.entries.iter_mut().filter(has_made_way)).for_each(|it| it.absence = None);
        }
        // One that has been made to watch is no player, and stays for as long as any bot is wanted.
        let is_counted = |entry: &&BotEntry| wanted == 0 || !entry.watches();
        while bot_list.wanted().filter(is_counted).count() > wanted
            && let Some(leaver) = bot_list
                .wanted()
                .filter(is_counted)
                .filter(|it| it.added_by == AddedBy::Quota || it.yields && binds)
                .max_by_key(|it| (it.added_by == AddedBy::Quota, spare(it)))
        {
            let id = leaver.id;
            if leaver.added_by == AddedBy::Quota {
                let leaver = bot_list.remove(id).map(|it| (it.name, it.options));
                bot_list.former.splice(..0, leaver);
            } else if let Some(leaver) = bot_list.get_mut(id) {
                (leaver.absence, leaver.presence) = (Some(Absence::MadeWay), None);
            }
        }
        while may_add && bot_list.playing().count() < wanted {
            if let Some(entry) = bot_list.entries.iter_mut().find(has_made_way) {
                entry.absence = None;
            } else if bot_list
                .add(
                    None,
                    BotOptions::default(),
                    AddedBy::Quota,
                    &self.settings,
                    &others(),
                )
                .is_err()
            {
                break;
            }
        }
        bot_list.spread_skills();
    }
}
