//! How far a replay may stray, phase by phase. It follows from what happens in the phase, and
//! never from the name of the file.

use racc_ffi::TE_EXPLOSION;

use super::transcript::{SHOOTER, Transcript, TranscriptLine};

/// The fake engine's players stand still in a few boxes, where real ones sway in many.
const BODY_OUTLINE: f32 = 16.0;
/// For what follows a death or a mine, as the recordings' notes advise.
const RANDOM_DELAY: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Leeway {
    pub seconds: f64,
    /// In a phase with blasts, how often players were hurt. A blast goes for a random height of
    /// its victim, so its damage varies by a few points.
    blasts: Option<usize>,
    /// Whether and when anything is hit is left to chance, so only the shooter's side and the
    /// total of damage are compared.
    pub hits_by_chance: bool,
}

impl Leeway {
    pub fn has_blast(self) -> bool {
        self.blasts.is_some()
    }

    /// For one blow.
    pub fn damage(self) -> f32 {
        if self.has_blast() { 4.0 } else { 0.0 }
    }

    /// For the sum of them, each of which is cut to a whole number.
    pub fn health(self) -> f32 {
        self.damage() + self.blasts.unwrap_or(0) as f32 / 2.0
    }

    /// For a point on a body, or a body that a blast has pushed.
    pub fn distance(self) -> f32 {
        BODY_OUTLINE + if self.has_blast() { 8.0 } else { 0.0 }
    }
}

/// Each stretch's start and leeway.
pub struct Phases(Vec<(f64, Leeway)>);

/// When hits come to depend on chance in a phase, if they ever do.
fn chance_takes_over(phase: &[TranscriptLine], is_xash: bool) -> Option<f64> {
    let shots = || {
        phase
            .iter()
            .filter(|line| line["call"] == "TraceLine" && line["ent"] == SHOOTER)
    };
    if appears(phase, "hornet")
        || appears(phase, "monster_snark")
        || (is_xash && shots().count() > 0)
    {
        return Some(phase[0].time);
    }
    // Some shots hit and some miss, so the later ones graze a body that the first has pushed.
    if shots().any(|shot| shot["hit"] == 0) && shots().any(|shot| shot["hit"] != 0) {
        let first = shots().next()?.time;
        return Some(shots().find(|shot| shot.time > first)?.time - 0.015);
    }
    // A grenade bruises a body, and bounces off whatever limb is there.
    let bruise = phase
        .iter()
        .find(|line| line["name"] == "Damage" && line["args"][1][1] == 1);
    bruise
        .filter(|_| appears(phase, "grenade"))
        .map(|line| line.time - 0.05)
}

fn appears(phase: &[TranscriptLine], class: &str) -> bool {
    phase
        .iter()
        .any(|line| line["see"] == "appear" && line["class"] == class)
}

impl Phases {
    pub fn of(transcript: &Transcript) -> Self {
        let mut seconds = transcript.frame_seconds() * 1.5;
        let mut stretches = Vec::new();
        for phase in transcript.lines.chunk_by(|_, next| !next.has("note")) {
            let is_blast = |line: &TranscriptLine| {
                line.effect() == Some(TE_EXPLOSION.into()) || line["event"] == "events/egon_fire.sc"
            };
            let wounds = phase
                .iter()
                .filter(|line| line["name"] == "Damage" && line["args"][1][1] != 0);
            let blasts = phase.iter().any(is_blast).then(|| wounds.count());
            let leeway = Leeway {
                seconds,
                blasts,
                hits_by_chance: false,
            };
            stretches.push((phase[0].time, leeway));
            if let Some(time) = chance_takes_over(phase, transcript.is_xash()) {
                stretches.push((
                    time,
                    Leeway {
                        hits_by_chance: true,
                        ..leeway
                    },
                ));
            }
            if appears(phase, "monster_tripmine") || appears(phase, "weaponbox") {
                seconds = RANDOM_DELAY;
            }
        }
        Self(stretches)
    }

    pub fn at(&self, time: f64) -> Leeway {
        let next = self.0.partition_point(|&(start, _)| start <= time);
        self.0[next.saturating_sub(1)].1
    }
}
