//! A tuning as TOML.

use std::fmt::Write;
use std::sync::LazyLock;

use toml::{Table, Value};

use crate::{Tuning, TuningKey};

const BUILT_IN: &str = include_str!("../../../examples/tuning.toml");
const VERSION: i64 = 1;
const PREFACE: &str = "\
# RACC's tuning: the numbers that shape how bots play. Each has its unit and its range beside it.
#
# Keep the lines that you change, under their headings, and delete the rest if you like. Load the
# file with `racc set tuning FILE`. docs/scripter/tuning.md shows how to measure what it does.
";

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TuningError {
    #[error("it is neither `[section]` nor `key = value`")]
    Syntax,
    #[error("it must begin with `version = {VERSION}`")]
    Version,
    #[error("there is no section `{0}`")]
    Section(String),
    /// With its section, if it stood under one.
    #[error("there is no key `{0}`")]
    Key(String),
    #[error("`{key}` must be a number from {} to {}", range[0], range[1])]
    Value { key: String, range: [f64; 2] },
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning::built_in().clone()
    }
}

impl Tuning {
    pub fn built_in() -> &'static Tuning {
        static PARSED: LazyLock<Tuning> = LazyLock::new(|| {
            let parsed = Tuning::ZEROS.amended(BUILT_IN);
            parsed.expect("the built-in tuning is valid")
        });
        &PARSED
    }

    /// This tuning with the numbers that a file gives.
    pub fn amended(mut self, file: &str) -> Result<Tuning, TuningError> {
        let mut table: Table = file.parse().map_err(|_| TuningError::Syntax)?;
        if table.remove("version") != Some(Value::Integer(VERSION)) {
            return Err(TuningError::Version);
        }
        for (section, numbers) in table {
            let Value::Table(numbers) = numbers else {
                return Err(TuningError::Key(section));
            };
            let keys = || TuningKey::all().filter(|key| key.section() == section);
            if keys().next().is_none() && numbers.is_empty() {
                return Err(TuningError::Section(section));
            }
            for (name, value) in numbers {
                let key = keys().find(|key| key.name() == name);
                let key = key.ok_or_else(|| TuningError::Key(format!("{section}.{name}")))?;
                let range @ [least, most] = key.range();
                let number = (value.as_float())
                    .or(value.as_integer().map(|whole| whole as f64))
                    .filter(|number| (least..=most).contains(number))
                    .ok_or_else(|| TuningError::Value {
                        key: key.to_string(),
                        range,
                    })?;
                key.set(&mut self, number);
            }
        }
        Ok(self)
    }

    /// A file with every number, and what each does.
    pub fn to_toml(&self) -> String {
        let mut file = format!("{PREFACE}version = {VERSION}\n");
        let mut section = "";
        for key in TuningKey::all() {
            if std::mem::replace(&mut section, key.section()) != key.section() {
                _ = writeln!(file, "\n#{}\n[{section}]", key.section.about);
            }
            let (field, value) = (key.field(), rounded(key.get(self), 6));
            let (setting, [least, most]) = (format!("{} = {value}", field.name), field.range);
            _ = writeln!(file, "#{}", field.about);
            _ = writeln!(file, "{setting:30} # {}, {least} to {most}", field.unit);
        }
        file
    }
}

/// To so many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_file_has_every_key_with_its_comment() {
        let expected = Tuning::built_in().to_toml();
        if std::env::var_os("RACC_BLESS").is_some() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/tuning.toml");
            return std::fs::write(path, expected).unwrap();
        }
        assert!(BUILT_IN == expected, "run this test with RACC_BLESS=1");
    }

    #[test]
    fn each_key_sets_one_number_of_its_own() {
        for key in TuningKey::all() {
            for value in key.range() {
                let file = format!("version = 1\n{key} = {value:?}");
                let tuning = Tuning::default().amended(&file).unwrap();
                assert_eq!(rounded(key.get(&tuning), 6), value, "{key}");
                let changed =
                    TuningKey::all().filter(|it| it.get(&tuning) != it.get(Tuning::built_in()));
                assert!(
                    changed
                        .into_iter()
                        .all(|it| it.to_string() == key.to_string()),
                    "{key}"
                );
                assert_eq!(Tuning::default().amended(&tuning.to_toml()), Ok(tuning));
            }
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_its_fault() {
        for (file, fault) in [
            ("[aim]", "version = 1"),
            ("version = 1\n[aim", "neither"),
            ("version = 1\n[hands]", "no section `hands`"),
            ("version = 1\n[aim]\ntremor = 0", "no key `aim.tremor`"),
            ("version = 1\nlead = 1", "no key `lead`"),
            (
                "version = 1\n[aim]\nheight = 29",
                "`aim.height` must be a number from 0 to 28",
            ),
            ("version = 1\n[aim]\nheight = nan", "`aim.height` must be"),
            ("version = 1\n[aim]\nheight = true", "`aim.height` must be"),
        ] {
            let error = Tuning::default().amended(file).unwrap_err().to_string();
            assert!(error.contains(fault), "{error}");
        }
    }
}
