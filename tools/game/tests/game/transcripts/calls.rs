//! The game's calls to the engine: ours are written down as the recorder would have, and the two
//! accounts are compared strand by strand, such as "messages to player 1".

use std::collections::BTreeMap;

use racc_ffi::{SND_STOP, SVC_DIRECTOR, SVC_ROOMTYPE, SVC_WEAPONANIM};
use racc_harness::{Arg, LoggedCall, MessageRoute, Server};
use serde_json::{Value, json};

use super::leeway::{Leeway, Phases};
use super::transcript::{SHOOTER, Transcript, TranscriptLine};

const BLOOD: i64 = 115;
/// Sparks and decals.
const RANDOM_EFFECTS: [i64; 2] = [9, 116];
/// Sounds that chance plays or withholds.
const RANDOM_SOUNDS: [&str; 4] = [
    "buttons/spark",
    "player/pl_swim",
    "player/pl_pain",
    "weapons/electro",
];
/// The status bar looks this often, from a moment that the recordings do not give.
const STATUS_INTERVAL: f64 = 0.21;

#[derive(Default)]
pub struct Listener {
    pub heard: Vec<TranscriptLine>,
    /// The last class seen in each slot, for an entity that is freed as it makes a sound.
    classes: BTreeMap<usize, String>,
}

impl Listener {
    pub fn listen(&mut self, server: &Server, time_offset: f64) {
        for entry in server.take_log() {
            if let Some(fields) = self.write_down(server, entry.call) {
                self.heard.push(TranscriptLine {
                    time: f64::from(entry.time) + time_offset,
                    fields,
                });
            }
        }
    }

    fn write_down(&mut self, server: &Server, call: LoggedCall) -> Option<Value> {
        Some(match call {
            LoggedCall::Message(message) => {
                let args: Vec<_> = message.args.into_iter().map(write_down_argument).collect();
                json!({"call": "Message", "name": message.name, "id": message.id, "dest": message.dest, "ent": message.ent, "args": args})
            }
            LoggedCall::Sound(sound) if sound.route == MessageRoute::Emit => {
                let class = self.classes.entry(sound.ent).or_default();
                if server.has_private_data(sound.ent) {
                    *class = server.class(sound.ent);
                }
                json!({
                    "call": "EmitSound", "ent": sound.ent, "class": class, "channel": sound.channel, "sample": sound.sample,
                    "volume": sound.volume, "attenuation": sound.attenuation, "flags": sound.flags,
                })
            }
            LoggedCall::Event(event) => {
                let [ints, bools] =
                    [event.ints, event.bools].map(|pair| pair.map(|number| number as f32));
                json!({
                    "call": "PlaybackEvent", "event": event.name, "flags": event.flags, "ent": event.ent, "delay": event.delay,
                    "origin": event.origin.to_array(), "angles": event.angles.to_array(), "params": ([event.floats, ints, bools].concat()),
                })
            }
            LoggedCall::Trace { to, skip, .. } => {
                json!({"call": "TraceLine", "ent": skip, "end": to.to_array()})
            }
            LoggedCall::Log(text) => json!({"call": "Log", "text": text}),
            LoggedCall::RegUserMsg { name, size, id } => {
                json!({"call": "RegUserMsg", "name": name, "size": size, "id": id})
            }
            LoggedCall::ChangeLevel(map) => json!({"call": "ChangeLevel", "map": map}),
            LoggedCall::Sound(_) | LoggedCall::Move { .. } => return None,
        })
    }
}

fn write_down_argument(argument: Arg) -> Value {
    match argument {
        Arg::Byte(value) => json!(["b", value]),
        Arg::Short(value) => json!(["s", value]),
        Arg::Long(value) => json!(["l", value]),
        Arg::Coord(value) => json!(["c", value]),
        Arg::Text(text) => json!(["z", text]),
        other => panic!("the real game never writes {other:?}"),
    }
}

/// A call, reduced to what must agree.
#[derive(Default)]
struct Fact {
    strand: String,
    time: f64,
    seconds_off: f64,
    exact: String,
    /// Numbers, each with how far it may be off.
    rough: Vec<(f32, f32)>,
}

impl Fact {
    fn of(line: &TranscriptLine, leeway: Leeway) -> Option<Self> {
        let mut fact = Self {
            time: line.time,
            seconds_off: leeway.seconds,
            ..Self::default()
        };
        match line.text("call") {
            "Message" => fact.read_message(line, leeway)?,
            "EmitSound" => fact.read_sound(line, leeway)?,
            "PlaybackEvent" => fact.read_event(line, leeway),
            "TraceLine" if !leeway.hits_by_chance => {
                fact.strand = "traces".into();
                fact.exact = format!("past {}", line["ent"]);
                fact.add(line.numbers("end"), 1.0);
            }
            call @ ("Log" | "RegUserMsg" | "ChangeLevel") => {
                fact.strand = call.into();
                let present = ["text", "name", "size", "id", "map"]
                    .into_iter()
                    .filter(|key| line.has(key));
                fact.exact = present.map(|key| format!("{} ", line[key])).collect();
            }
            _ => return None,
        }
        Some(fact)
    }

    fn add(&mut self, numbers: Vec<f32>, tolerance: f32) {
        self.rough
            .extend(numbers.into_iter().map(|number| (number, tolerance)));
    }

    fn read_message(&mut self, line: &TranscriptLine, leeway: Leeway) -> Option<()> {
        let (name, effect) = (line.text("name"), line.effect());
        let is_status = name.starts_with("Status");
        let is_about_the_body = matches!(name, "Health" | "Damage");
        let is_the_shooters_own = line["ent"] == SHOOTER && !is_about_the_body;
        // Where a pushed player ends up decides who is under whose crosshair. Echoes are left out.
        if (leeway.hits_by_chance && !is_the_shooters_own)
            || (is_status && (leeway.hits_by_chance || leeway.has_blast()))
            || line["id"] == SVC_ROOMTYPE
            || effect.is_some_and(|effect| RANDOM_EFFECTS.contains(&effect))
        {
            return None;
        }
        self.strand = match effect {
            Some(effect) => format!("effect {effect}"),
            None if line["id"] == SVC_WEAPONANIM => format!("poses of {}", line["ent"]),
            None if is_status => format!("status bar of {}", line["ent"]),
            None if name.is_empty() => format!("engine message {}", line["id"]),
            None => format!("messages to {}", line["ent"]),
        };
        self.seconds_off += if is_status { STATUS_INTERVAL } else { 0.0 };
        self.exact = format!("{name}#{} by {}:", line["id"], line["dest"]);
        for (place, argument) in line["args"].as_array()?.iter().enumerate() {
            let (form, number) = (
                argument[0].as_str()?,
                argument[1].as_f64().unwrap_or_default() as f32,
            );
            // Sprites and entities other than players are numbered differently here.
            let is_index =
                form == "s" && (effect.is_some() || (line["id"] == SVC_DIRECTOR && number > 8.0));
            let is_amount = matches!((name, place), ("Health", 0) | ("Damage", 1))
                || (effect == Some(BLOOD) && place == 7);
            match form {
                "c" => self.add(vec![number], leeway.distance()),
                _ if is_amount => self.add(vec![number], leeway.damage()),
                _ if is_index => self.exact += " _",
                _ => self.exact += &format!(" {form}{}", argument[1]),
            }
        }
        Some(())
    }

    fn read_sound(&mut self, line: &TranscriptLine, leeway: Leeway) -> Option<()> {
        let (class, sample) = (line.text("class"), line.text("sample"));
        if RANDOM_SOUNDS.iter().any(|start| sample.starts_with(start))
            || (leeway.hits_by_chance && line.ent() > 8 && !class.starts_with("weapon_"))
        {
            return None;
        }
        self.strand = if class == "player" {
            format!("sounds of {}", line.ent())
        } else {
            format!("sounds of {class}")
        };
        // Chance picks among a weapon's numbered variants, and among the suit's sentences.
        let has_variants = ["weapons/", "squeek/", "!"]
            .iter()
            .any(|start| sample.starts_with(start));
        let sample = sample.replace(|letter: char| has_variants && letter.is_ascii_digit(), "");
        self.exact = format!(
            "{sample} on {} with flags {}",
            line["channel"], line["flags"]
        );
        self.add(line.numbers("volume"), 0.051);
        self.add(line.numbers("attenuation"), 0.001);
        Some(())
    }

    fn read_event(&mut self, line: &TranscriptLine, leeway: Leeway) {
        let params = line.numbers("params");
        self.strand = "events".into();
        self.exact = format!(
            "{} of {} with flags {} and {:?}",
            line["event"],
            line["ent"],
            line["flags"],
            &params[3..]
        );
        if !leeway.hits_by_chance {
            self.add(params[..2].to_vec(), 0.0001 + params[0].abs() * 0.001);
        }
        // The gauss gun's pitch is cut to a whole number.
        self.add(vec![params[2]], if params[2] > 100.0 { 1.0 } else { 0.0 });
        self.add(line.numbers("delay"), 0.001);
        self.add(
            [line.numbers("origin"), line.numbers("angles")].concat(),
            0.1,
        );
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let is_close = |(one, other): (&(f32, f32), &(f32, f32))| (one.0 - other.0).abs() <= one.1;
        self.exact == other.exact
            && (self.time - other.time).abs() <= self.seconds_off
            && self.rough.len() == other.rough.len()
            && self.rough.iter().zip(&other.rough).all(is_close)
    }

    fn describe(&self, verdict: &str) -> (f64, String) {
        let numbers: Vec<_> = self.rough.iter().map(|(number, _)| number).collect();
        (
            self.time,
            format!("{verdict} in {}: {} {numbers:?}", self.strand, self.exact),
        )
    }
}

fn strands(
    lines: &[TranscriptLine],
    transcript: &Transcript,
    phases: &Phases,
) -> BTreeMap<String, Vec<Fact>> {
    let mut strands = BTreeMap::<_, Vec<Fact>>::new();
    let start = transcript.span().0 - transcript.frame_seconds() / 2.0;
    for line in lines.iter().filter(|line| line.time >= start) {
        if let Some(fact) = Fact::of(line, phases.at(line.time)) {
            let strand = strands.entry(fact.strand.clone()).or_default();
            let stops_again = line["flags"] == SND_STOP
                && strand.last().is_some_and(|last| last.agrees_with(&fact));
            if !stops_again {
                strand.push(fact);
            }
        }
    }
    strands
}

/// The time and a description of each call that only one side made.
pub fn compare(
    transcript: &Transcript,
    heard: &[TranscriptLine],
    phases: &Phases,
) -> Vec<(f64, String)> {
    let (recorded, ours) = (
        strands(&transcript.lines, transcript, phases),
        strands(heard, transcript, phases),
    );
    let end = transcript.span().1;
    let mut differences = Vec::new();
    for name in recorded
        .keys()
        .chain(ours.keys().filter(|name| !recorded.contains_key(*name)))
    {
        let [recorded, ours] =
            [&recorded, &ours].map(|side| side.get(name).map_or(&[][..], Vec::as_slice));
        let (missing, extra) = align(recorded, ours);
        // We play no idle poses, and the recorder kept only the traces of shots.
        if !name.starts_with("poses") {
            differences.extend(missing.iter().map(|fact| fact.describe("missing")));
        }
        if name != "traces" {
            differences.extend(
                extra
                    .iter()
                    .filter(|fact| fact.time <= end)
                    .map(|fact| fact.describe("extra")),
            );
        }
    }
    differences
}

/// Pairs facts in order. Returns the recorded ones that are left over, and ours.
fn align<'a>(recorded: &'a [Fact], mut ours: &'a [Fact]) -> (Vec<&'a Fact>, Vec<&'a Fact>) {
    let (mut missing, mut extra) = (Vec::new(), Vec::new());
    for fact in recorded {
        let mut in_time = ours
            .iter()
            .take_while(|our| our.time <= fact.time + fact.seconds_off);
        match in_time.position(|our| fact.agrees_with(our)) {
            Some(place) => {
                extra.extend(&ours[..place]);
                ours = &ours[place + 1..];
            }
            None => missing.push(fact),
        }
    }
    extra.extend(ours);
    (missing, extra)
}
