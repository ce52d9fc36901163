//! What each level of skill comes to: the built-in numbers, and an admin's changes to them.

use racc_nav::mesh::Travel;
use racc_tuning::Tuning;
use toml::{Table, Value};

use super::Skill;

const BUILT_IN: &str = include_str!("../../../../examples/levels.toml");
const VERSION: i64 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkillLimits {
    /// From noticing something to the first move about it.
    pub reaction_seconds: f32,
    /// How old the sighting is that the aim goes by.
    pub tracking_seconds: f32,
    /// To notice a player who is near, lit, moving and straight ahead.
    pub notice_seconds: f32,
    /// The mouse's reaction speed at its best.
    pub hand_speed: f32,
    /// The share of each mouse axis that leaks into the other.
    pub hand_leak: f32,
    /// In degrees a second.
    pub fastest_turn: f32,
    /// How far the aim wanders from its mark, in degrees.
    pub tremor: f32,
    /// The share of a weapon's kick that does not lead the hand astray.
    pub recoil_control: f32,
    /// The panic at which it flees.
    pub nerve: f32,
    /// How far off its mark it still fires, in steps of 20 units.
    pub trigger_slack: f32,
    /// The pause between two short bursts of fire.
    pub hesitation_seconds: f32,
    /// From 0 to 1: how many of the weapons' finer uses it knows, and how well.
    pub tricks: f32,
    /// From 0 to 1: how much it hops and long-jumps for speed, and how cleanly.
    pub agility: f32,
    /// From 0 to 1: how much it equips itself and picks its fights.
    pub prudence: f32,
    /// Without them it stands still to shoot, and knows nothing of anticipation, timing and cover.
    pub tactics: bool,
    /// It steps out of a projectile's way.
    pub dodges: bool,
    pub gauss_jumps: bool,
}

impl SkillLimits {
    /// The kinds of travel that take equipment and that it has the skill for.
    pub(crate) fn travel(&self) -> Travel {
        if self.gauss_jumps {
            Travel::EQUIPPED
        } else {
            Travel::LONG_JUMP
        }
    }

    /// A tuning has a good player's weights. A hasty one cares less for what he could fetch and for the odds,
    /// and fights it out wherever he meets somebody.
    pub fn weights(&self, tuning: &Tuning) -> Tuning {
        let share = |least: f32| least + (1.0 - least) * self.prudence;
        let mut weights = tuning.clone();
        weights.needs.armour *= share(0.0);
        weights.needs.denial *= share(0.0);
        weights.needs.health *= share(0.05);
        weights.needs.weapons *= share(0.07);
        weights.needs.ammunition *= share(0.3);
        weights.odds.shy_below *= share(0.1);
        weights.odds.shy_in_team_below *= share(0.1);
        weights.odds.restless_after *= share(0.0);
        weights.odds.restless_within *= share(0.4);
        weights.hunt.above *= share(0.1);
        weights.retreat.below *= share(0.0);
        weights.footwork.duel_range /= share(0.13);
        weights.footwork.cornered /= f64::from(share(0.5));
        weights.footwork.standoff *= share(0.6);
        weights.footwork.backing *= share(0.4);
        weights.anticipation.horizon *= share(0.5);
        weights.anticipation.looks_back *= share(0.0);
        weights
    }

    /// The ranges hold every level within what a person can do.
    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let flag = || value.as_bool().ok_or("must be true or false");
        let number = |least: f64, most: f64| {
            let given = value
                .as_float()
                .or(value.as_integer().map(|whole| whole as f64));
            let valid = given.filter(|number| (least..=most).contains(number));
            valid
                .map(|number| number as f32)
                .ok_or_else(|| format!("must be a number from {least} to {most}"))
        };
        match key {
            "reaction_seconds" => self.reaction_seconds = number(0.15, 2.0)?,
            "tracking_seconds" => self.tracking_seconds = number(0.1, 0.6)?,
            "notice_seconds" => self.notice_seconds = number(0.02, 2.0)?,
            "hand_speed" => self.hand_speed = number(0.2, 0.65)?,
            "hand_leak" => self.hand_leak = number(0.0, 0.3)?,
            "fastest_turn" => self.fastest_turn = number(180.0, 1200.0)?,
            "tremor" => self.tremor = number(0.0, 15.0)?,
            "recoil_control" => self.recoil_control = number(0.0, 0.9)?,
            "nerve" => self.nerve = number(0.2, 10.0)?,
            "trigger_slack" => self.trigger_slack = number(0.5, 10.0)?,
            "hesitation_seconds" => self.hesitation_seconds = number(0.0, 5.0)?,
            "tactics" => self.tactics = flag()?,
            "tricks" => self.tricks = number(0.0, 1.0)?,
            "agility" => self.agility = number(0.0, 1.0)?,
            "prudence" => self.prudence = number(0.0, 1.0)?,
            "dodges" => self.dodges = flag()?,
            "gauss_jumps" => self.gauss_jumps = flag()?,
            _ => return Err("is not one of a level's numbers".into()),
        }
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SkillLevelsError {
    #[error("line {line}: {cause}")]
    Syntax { line: usize, cause: String },
    #[error("it must begin with `version = {VERSION}`")]
    Version,
    #[error("`{0}` is not a level: there are [novice], [easy], [normal], [hard] and [expert]")]
    Level(String),
    #[error("`{key}` of [{level}] {cause}")]
    Value {
        level: String,
        key: String,
        cause: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkillLevels([SkillLimits; 5]);

impl Default for SkillLevels {
    fn default() -> SkillLevels {
        SkillLevels(Default::default())
            .amended(BUILT_IN)
            .expect("the built-in levels are valid")
    }
}

impl SkillLevels {
    /// In the order of [`Skill`].
    pub const NAMES: [&str; 5] = ["novice", "easy", "normal", "hard", "expert"];

    pub fn skill_limits(&self, skill: Skill) -> SkillLimits {
        self.0[skill as usize]
    }

    /// These levels with the numbers that a file gives.
    pub fn amended(mut self, file: &str) -> Result<SkillLevels, SkillLevelsError> {
        let mut table: Table = file.parse().map_err(|error: toml::de::Error| {
            let before = file.bytes().take(error.span().map_or(0, |span| span.start));
            SkillLevelsError::Syntax {
                line: 1 + before.filter(|&byte| byte == b'\n').count(),
                cause: error.message().into(),
            }
        })?;
        if table.remove("version") != Some(Value::Integer(VERSION)) {
            return Err(SkillLevelsError::Version);
        }
        for (level, numbers) in &table {
            let index = SkillLevels::NAMES.iter().position(|name| name == level);
            let (index, numbers) = index
                .zip(numbers.as_table())
                .ok_or_else(|| SkillLevelsError::Level(level.clone()))?;
            for (key, value) in numbers {
                self.0[index]
                    .set(key, value)
                    .map_err(|cause| SkillLevelsError::Value {
                        level: level.clone(),
                        key: key.clone(),
                        cause,
                    })?;
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_is_better_than_the_last_in_every_way() {
        let merits = SkillLevels::default().0.map(|it| {
            [
                -it.reaction_seconds,
                -it.tracking_seconds,
                -it.notice_seconds,
                it.hand_speed,
                -it.hand_leak,
                it.fastest_turn,
                -it.tremor,
                it.recoil_control,
                it.nerve,
                -it.trigger_slack,
                it.tricks,
                it.agility,
                it.prudence,
            ]
        });
        for pair in merits.windows(2) {
            assert!(
                pair[0]
                    .iter()
                    .zip(pair[1])
                    .all(|(&worse, better)| worse < better),
                "{pair:?}"
            );
        }
    }

    #[test]
    fn a_file_of_version_1_changes_only_what_it_names() {
        let mut expected = SkillLevels::default();
        expected.0[1].tremor = 7.0;
        assert_eq!(
            SkillLevels::default()
                .amended("version = 1\n[easy]\ntremor = 7")
                .unwrap(),
            expected
        );
    }

    #[test]
    fn the_sample_of_release_0_1_opens_whole() {
        let sample = include_str!("../../../../tests/samples/levels-v1.toml");
        let levels = SkillLevels::default().amended(sample).unwrap();
        let normal = levels.skill_limits(Skill::Normal);
        assert_eq!((normal.reaction_seconds, normal.dodges), (0.28, true));
    }

    #[test]
    fn a_bad_file_is_refused_with_its_fault() {
        for (file, fault) in [
            ("[easy]", "version = 1"),
            ("version = 2", "version = 1"),
            ("version = 1\n[easy", "line 2"),
            ("version = 1\n[godlike]", "`godlike` is not a level"),
            ("version = 1\n[easy]\naim = 1", "`aim` of [easy]"),
            ("version = 1\n[easy]\ntremor = nan", "from 0 to 15"),
            ("version = 1\n[easy]\ndodges = 1", "true or false"),
            (
                "version = 1\n[expert]\nreaction_seconds = 0",
                "from 0.15 to 2",
            ),
        ] {
            let error = SkillLevels::default()
                .amended(file)
                .unwrap_err()
                .to_string();
            assert!(error.contains(fault), "{error}");
        }
    }
}
