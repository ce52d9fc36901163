//! What a search is: its keys, where they start, and what it plays for. Searches with one plan can be pooled.

use racc_base::digest;
use racc_tuning::{Tuning, TuningKey, rounded};
use serde::{Serialize, Serializer};

use super::journal::Journal;
use super::objective::Penalty;
use super::spsa::{Spsa, StepSizes};
use crate::rounds::Conditions;

#[derive(Serialize)]
pub struct SearchPlan {
    #[serde(serialize_with = "names")]
    pub keys: Vec<TuningKey>,
    #[serde(serialize_with = "values")]
    pub start: Tuning,
    pub maps: Vec<String>,
    pub pool: Vec<String>,
    pub penalties: Vec<Penalty>,
    #[serde(flatten)]
    pub sizes: StepSizes,
    #[serde(flatten)]
    pub conditions: Conditions,
}

fn names<S: Serializer>(keys: &[TuningKey], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(keys.iter().map(|key| (key.to_string(), key.range())))
}

fn values<S: Serializer>(tuning: &Tuning, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(TuningKey::all().map(|key| (key.to_string(), rounded(key.get(tuning), 6))))
}

pub fn trial_seed(seed: u64, trial: usize) -> u64 {
    digest(seed, format!("trial {trial}").as_bytes())
}

impl SearchPlan {
    /// The search as it stood at the end of a journal.
    pub fn replay(&self, journal: &Journal) -> Spsa {
        let place = |key: &TuningKey| {
            let [least, most] = key.range();
            (key.get(&self.start) - least) / (most - least)
        };
        let mut spsa = Spsa::new(self.keys.iter().map(place).collect(), self.sizes);
        for (number, trial) in journal.trials.iter().enumerate() {
            spsa.learn(trial_seed(journal.seed, number), trial.advantage);
        }
        spsa
    }

    /// The start, with each key that has a place moved there.
    pub fn tuning_at(&self, places: impl IntoIterator<Item = Option<f64>>) -> Tuning {
        let mut tuning = self.start.clone();
        for (key, place) in self.keys.iter().zip(places) {
            let [least, most] = key.range();
            place.inspect(|place| key.set(&mut tuning, rounded(least + place * (most - least), 3)));
        }
        tuning
    }
}
