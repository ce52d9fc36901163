//! How a bot's level is chosen: outright, from a range, or by how the humans are doing.

use std::fmt;
use std::str::FromStr;

use racc_mind::profile::Skill;

use crate::BotList;
use crate::commands::words::Choices;

pub const SKILLS: Choices<Skill> = Choices(&[
    ("novice", Skill::Novice),
    ("easy", Skill::Easy),
    ("normal", Skill::Normal),
    ("hard", Skill::Hard),
    ("expert", Skill::Expert),
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillChoice {
    /// The lowest and the highest, which may be the same.
    Range(Skill, Skill),
    /// See [`Rating`](crate::Rating).
    Auto,
}

impl From<Skill> for SkillChoice {
    fn from(skill: Skill) -> SkillChoice {
        SkillChoice::Range(skill, skill)
    }
}

impl FromStr for SkillChoice {
    /// What a level may be.
    type Err = String;

    fn from_str(word: &str) -> Result<SkillChoice, String> {
        if Choices(&[("auto", ())]).parse(word).is_ok() {
            return Ok(SkillChoice::Auto);
        }
        let (one, other) = word.split_once(['-', '–']).unwrap_or((word, word));
        let level = |word| {
            (SKILLS.parse(word))
                .map_err(|names| format!("{names}, a range such as easy-hard, or auto"))
        };
        let (one, other) = (level(one)?, level(other)?);
        Ok(SkillChoice::Range(one.min(other), one.max(other)))
    }
}

impl fmt::Display for SkillChoice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            SkillChoice::Range(low, high) if low == high => out.write_str(SKILLS.name(low)),
            SkillChoice::Range(low, high) => {
                write!(out, "{}-{}", SKILLS.name(low), SKILLS.name(high))
            }
            SkillChoice::Auto => out.write_str("auto"),
        }
    }
}

impl SkillChoice {
    /// For a bot that has played at `skill` so far. [`BotList::spread_skills`] sees to the rest.
    pub(crate) fn nearest(self, skill: Skill) -> Skill {
        match self {
            SkillChoice::Range(low, high) => skill.clamp(low, high),
            SkillChoice::Auto => skill,
        }
    }
}

impl BotList {
    /// Spreads the bots that share a range evenly over it. So that bots keep their levels, only the
    /// newest of a crowded level move, and only until no level has two more than another.
    pub(crate) fn spread_skills(&mut self) {
        for index in (0..self.entries.len()).rev() {
            let entry = &self.entries[index];
            let SkillChoice::Range(low, high) = entry.skill_choice else {
                continue;
            };
            if low == high || entry.absence.is_some() {
                continue;
            }
            let alike = || {
                self.wanted()
                    .filter(|it| it.skill_choice == entry.skill_choice)
            };
            let count = |skill: Skill| alike().filter(|it| it.skill == skill).count();
            // Of two levels that are as empty, it takes the one that brings the mean nearer the middle.
            let off_middle = |skill: Skill| 2 * skill as i32 - low as i32 - high as i32;
            let others =
                alike().map(|it| off_middle(it.skill)).sum::<i32>() - off_middle(entry.skill);
            let levels = Skill::ALL[low as usize..=high as usize].iter().copied();
            let emptiest = levels.min_by_key(|&it| (count(it), (others + off_middle(it)).abs()));
            if let Some(skill) = emptiest.filter(|&it| count(it) + 1 < count(entry.skill)) {
                self.entries[index].skill = skill;
            }
        }
    }
}
