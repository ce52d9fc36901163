//! The level `auto`: a running estimate of the level at which bots and humans trade kills evenly.

use racc_mind::profile::Skill;

use crate::BotList;

/// A lead of this many kills moves every bot by one level. A matter of taste.
const KILLS_A_LEVEL: usize = 6;

/// In kills above the lowest level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating(usize);

impl Default for Rating {
    fn default() -> Rating {
        Rating(Skill::default() as usize * KILLS_A_LEVEL)
    }
}

impl Rating {
    /// A fight between a human and a bot that adapts has ended.
    pub fn record(&mut self, human_won: bool) {
        self.0 = match human_won {
            true => (self.0 + 1).min((Skill::ALL.len() - 1) * KILLS_A_LEVEL),
            false => self.0.saturating_sub(1),
        };
    }

    /// Between two levels, some of the bots play at each.
    pub fn set_skills(self, bot_list: &mut BotList) {
        let count = bot_list.wanted().filter(|entry| entry.adapts()).count();
        let adapting =
            (bot_list.entries.iter_mut()).filter(|it| it.adapts() && it.absence.is_none());
        for (index, entry) in adapting.enumerate() {
            let head_start = (2 * index + 1) * KILLS_A_LEVEL / (2 * count);
            entry.skill = Skill::ALL[(self.0 + head_start) / KILLS_A_LEVEL];
        }
    }
}
