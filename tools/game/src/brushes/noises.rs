//! The samples that maps choose by number, and when movers play them.

use super::parts::*;

/// What the game plays where a map asks for no sound.
pub const SILENCE: &str = "common/null.wav";

const PLAT_MOVES: &str = "bigmove1 bigmove2 elevmove1 elevmove2 elevmove3 freightmove1 \
    freightmove2 heavymove1 rackmove1 railmove1 squeekmove1 talkmove1 talkmove2";
const PLAT_STOPS: &str =
    "bigstop1 bigstop2 freightstop1 heavystop2 rackstop1 railstop1 squeekstop1 talkstop1";

pub fn precached(sample: String) -> String {
    engine::precache_sound(&sample);
    sample
}

/// The sample of this number from a list of names in a folder. The first is number 1.
pub fn listed(folder: &str, names: &str, number: i32) -> Option<String> {
    let name = names.split(' ').nth(usize::try_from(number - 1).ok()?)?;
    Some(precached(format!("{folder}/{name}.wav")))
}

/// The sample of this number from a family of `count`.
pub fn numbered(family: &str, count: i32, number: i32) -> String {
    let known = (1..=count).contains(&number);
    precached(if known {
        format!("{family}{number}.wav")
    } else {
        SILENCE.into()
    })
}

pub fn button(number: i32) -> String {
    match number {
        0..=11 => numbered("buttons/button", 11, number),
        21..=25 => numbered("buttons/lever", 5, number - 20),
        _ => listed(
            "buttons",
            "latchlocked1 latchunlocked1 lightswitch2",
            number - 11,
        )
        .unwrap_or_else(|| button(9)),
    }
}

/// A loop that plays while a brush moves, and the clunk when it stops.
pub struct Motor {
    running: String,
    stopping: String,
    volume: f32,
    stop_channel: i32,
}

impl Motor {
    pub fn of_door(keys: &EntityKeys) -> Self {
        Self {
            running: numbered("doors/doormove", 10, keys.integer("movesnd")),
            stopping: numbered("doors/doorstop", 8, keys.integer("stopsnd")),
            volume: 1.0,
            stop_channel: CHAN_STATIC,
        }
    }

    /// For plats and trains, which differ in the channel of their clunk.
    pub fn of_platform(keys: &EntityKeys, stop_channel: i32) -> Self {
        let sample = |names, key| {
            listed("plats", names, keys.integer(key)).unwrap_or_else(|| precached(SILENCE.into()))
        };
        Self {
            running: sample(PLAT_MOVES, "movesnd"),
            stopping: sample(PLAT_STOPS, "stopsnd"),
            volume: keys.number_or("volume", 0.85).clamp(0.0, 1.0),
            stop_channel,
        }
    }

    pub fn start(&self, me: Ent) {
        let sound = EmittedSound::new(&self.running).volume(self.volume);
        sound.play(me, CHAN_STATIC);
    }

    pub fn cut(&self, me: Ent) {
        EmittedSound::stopping(&self.running).play(me, CHAN_STATIC);
    }

    pub fn clunk(&self, me: Ent) {
        let sound = EmittedSound::new(&self.stopping).volume(self.volume);
        sound.play(me, self.stop_channel);
    }

    pub fn stop(&self, me: Ent) {
        self.cut(me);
        self.clunk(me);
    }
}

/// The answer of a door or a button to someone who tries it.
pub struct Latch {
    locked: Option<String>,
    unlocked: Option<String>,
    pause: f32,
    quiet_until: Cell<f32>,
}

impl Latch {
    /// It answers at most once in `pause` seconds.
    pub fn new(keys: &EntityKeys, pause: f32) -> Self {
        let sample = |key| Some(keys.integer(key)).filter(|&n| n != 0).map(button);
        Self {
            locked: sample("locked_sound"),
            unlocked: sample("unlocked_sound"),
            pause,
            quiet_until: Cell::new(0.0),
        }
    }

    pub fn answer(&self, me: Ent, opens: bool) {
        let sample = if opens { &self.unlocked } else { &self.locked };
        if let Some(sample) = sample
            && time() > self.quiet_until.get()
        {
            EmittedSound::new(sample).play(me, CHAN_ITEM);
            self.quiet_until.set(time() + self.pause);
        }
    }
}
