//! A transcript as it is read from its file.

use std::fs;
use std::ops::Index;
use std::path::{Path, PathBuf};

use glam::Vec3;
use serde_json::Value;

/// Added to times at each change of map, so that they keep rising.
pub const SECONDS_PER_MAP: f64 = 1000.0;

/// The player who acts in every recorded scene.
pub const SHOOTER: usize = 1;

pub struct TranscriptLine {
    pub time: f64,
    pub fields: Value,
}

impl Index<&str> for TranscriptLine {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        &self.fields[key]
    }
}

impl TranscriptLine {
    pub fn has(&self, key: &str) -> bool {
        self.fields.get(key).is_some()
    }

    /// Empty if there is no such text.
    pub fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    /// A number or a list of them. Empty if there is neither.
    pub fn numbers(&self, key: &str) -> Vec<f32> {
        let values = self[key]
            .as_array()
            .map_or(std::slice::from_ref(&self[key]), Vec::as_slice);
        values
            .iter()
            .filter_map(Value::as_f64)
            .map(|number| number as f32)
            .collect()
    }

    pub fn number(&self, key: &str) -> f32 {
        *self
            .numbers(key)
            .first()
            .unwrap_or_else(|| panic!("no number {key} in {}", self.fields))
    }

    pub fn vector(&self, key: &str) -> Vec3 {
        Vec3::from_slice(&self.numbers(key))
    }

    pub fn ent(&self) -> usize {
        self.number("ent") as usize
    }

    /// The type of a temporary entity, such as an explosion.
    pub fn effect(&self) -> Option<i64> {
        self["args"][0][1]
            .as_i64()
            .filter(|_| self["id"] == racc_ffi::SVC_TEMPENTITY)
    }
}

pub struct Transcript {
    pub header: TranscriptLine,
    pub lines: Vec<TranscriptLine>,
    maps: PathBuf,
}

impl Transcript {
    pub fn load(path: &Path) -> Self {
        let text =
            fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut offset = 0.0;
        let mut lines = (1..).zip(text.lines()).map(|(number, line)| {
            let fields: Value = serde_json::from_str(line)
                .unwrap_or_else(|error| panic!("{}:{number}: {error}", path.display()));
            let time = offset + fields["t"].as_f64().unwrap_or_default();
            if fields["call"] == "ServerDeactivate" {
                offset += SECONDS_PER_MAP;
            }
            TranscriptLine { time, fields }
        });
        Self {
            header: lines
                .next()
                .unwrap_or_else(|| panic!("{} is empty", path.display())),
            lines: lines.collect(),
            maps: path
                .ancestors()
                .nth(3)
                .expect("it is in the data folder")
                .join("maps"),
        }
    }

    pub fn map_file(&self, name: &str) -> PathBuf {
        self.maps.join(format!("{name}.bsp"))
    }

    pub fn frame_seconds(&self) -> f64 {
        f64::from(self.header.number("msec")) / 1000.0
    }

    pub fn is_xash(&self) -> bool {
        self.header["engine"] == "xash"
    }

    /// The times of its first and its last line.
    pub fn span(&self) -> (f64, f64) {
        let times = || self.lines.iter().map(|line| line.time);
        (
            times().fold(f64::MAX, f64::min),
            times().fold(0.0, f64::max),
        )
    }
}
