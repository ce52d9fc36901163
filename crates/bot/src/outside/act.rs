//! The output link: what a client may ask of its bot, checked before the bot hears of it.

use arrayvec::{ArrayString, ArrayVec};
use glam::{Vec2, Vec3};
use racc_base::geometry::View;
use racc_games::{Keys, Slot};
use racc_nav::routes::Preference;
use serde::Deserialize;

/// No engine can place anything this far from the origin.
const FARTHEST: f32 = 1e6;
const MOVING: Keys = Keys::FORWARD
    .union(Keys::BACK)
    .union(Keys::LEFT)
    .union(Keys::RIGHT)
    .union(Keys::SWIM_UP)
    .union(Keys::SWIM_DOWN);

/// It stands until the next one comes, or its seconds are up.
#[derive(Clone, Copy, Debug)]
pub struct Act {
    pub legs: Option<MoveOrder>,
    pub eyes: Option<LookOrder>,
    pub keys: Keys,
    /// A weapon's class without `weapon_`.
    pub select: Option<ArrayString<48>>,
    pub kill: bool,
    /// The next percept lists the pickups that the bot knows of.
    pub recall: bool,
    /// The built-in mind is to play.
    pub builtin: bool,
    pub seconds: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum MoveOrder {
    GoTo(Vec3, Preference),
    Step(Vec2),
    Wander,
}

#[derive(Clone, Copy, Debug)]
pub enum LookOrder {
    Face(Vec3),
    Look(View),
    Attack(Slot),
}

/// An act as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Words {
    go_to: Option<Vec3>,
    prefer: Option<Prefer>,
    step: Option<Vec2>,
    wander: bool,
    face: Option<Vec3>,
    look: Option<Angles>,
    attack: Option<u8>,
    keys: ArrayVec<Key, 16>,
    select: Option<ArrayString<48>>,
    kill: bool,
    recall: bool,
    builtin: bool,
    seconds: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Angles {
    yaw: f32,
    #[serde(default)]
    pitch: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Prefer {
    Fastest,
    Shortest,
    Safest,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Key {
    Attack,
    Attack2,
    Reload,
    Use,
    Jump,
    Duck,
    Forward,
    Back,
    Left,
    Right,
    SwimUp,
    SwimDown,
    Walk,
}

impl From<&Key> for Keys {
    fn from(key: &Key) -> Keys {
        match key {
            Key::Attack => Keys::ATTACK,
            Key::Attack2 => Keys::ATTACK2,
            Key::Reload => Keys::RELOAD,
            Key::Use => Keys::USE,
            Key::Jump => Keys::JUMP,
            Key::Duck => Keys::DUCK,
            Key::Forward => Keys::FORWARD,
            Key::Back => Keys::BACK,
            Key::Left => Keys::LEFT,
            Key::Right => Keys::RIGHT,
            Key::SwimUp => Keys::SWIM_UP,
            Key::SwimDown => Keys::SWIM_DOWN,
            Key::Walk => Keys::WALK,
        }
    }
}

fn only_one<T>(choices: [Option<T>; 3], names: &str) -> Result<Option<T>, String> {
    let mut given = choices.into_iter().flatten();
    match (given.next(), given.next()) {
        (first, None) => Ok(first),
        _ => Err(format!("only one of {names} may be given")),
    }
}

impl Act {
    /// Stand still.
    pub const IDLE: Act = Act {
        legs: None,
        eyes: None,
        keys: Keys::empty(),
        select: None,
        kill: false,
        recall: false,
        builtin: false,
        seconds: 0.5,
    };

    /// The error is for the client to read.
    pub fn parse(line: &[u8]) -> Result<Act, String> {
        // Serde would take an array for the fields in their order.
        if !line.trim_ascii_start().starts_with(b"{") {
            return Err("an act is a JSON object".into());
        }
        let words: Words = serde_json::from_slice(line).map_err(|error| error.to_string())?;
        let step = words.step.map(|step| step.extend(0.0));
        let angles = (words.look.as_ref()).map(|look| Vec3::new(look.yaw, look.pitch, 0.0));
        let mut numbers = [words.go_to, words.face, step, angles]
            .into_iter()
            .flatten();
        if numbers.any(|numbers| numbers.abs().max_element() > FARTHEST) {
            return Err(format!("numbers must be within {FARTHEST} of zero"));
        }
        let seconds = words.seconds.unwrap_or(Act::IDLE.seconds);
        if !(0.2..=10.0).contains(&seconds) {
            return Err("`seconds` must be from 0.2 to 10".into());
        }
        let preference = match words.prefer {
            Some(Prefer::Fastest) | None => Preference::Fastest,
            Some(Prefer::Shortest) => Preference::Shortest,
            Some(Prefer::Safest) => Preference::Safest,
        };
        let legs = [
            words.go_to.map(|to| MoveOrder::GoTo(to, preference)),
            words.step.map(MoveOrder::Step),
            words.wander.then_some(MoveOrder::Wander),
        ];
        let legs = only_one(legs, "`go_to`, `step` and `wander`")?;
        let view = |Angles { yaw, pitch }| View {
            yaw,
            pitch: pitch.clamp(-89.0, 89.0),
        };
        let eyes = [
            words.face.map(LookOrder::Face),
            words.look.map(view).map(LookOrder::Look),
            words.attack.map(Slot).map(LookOrder::Attack),
        ];
        let keys: Keys = words.keys.iter().map(Keys::from).collect();
        if legs.is_some() && keys.intersects(MOVING) {
            return Err("keys that move cannot go with `go_to`, `step` or `wander`".into());
        }
        Ok(Act {
            legs,
            eyes: only_one(eyes, "`face`, `look` and `attack`")?,
            keys,
            select: words.select,
            kill: words.kill,
            recall: words.recall,
            builtin: words.builtin,
            seconds,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_act_is_refused_with_its_cause() {
        for (line, cause) in [
            ("[]", "JSON object"),
            ("", "JSON object"),
            (r#"{"goto":[0,0,0]}"#, "unknown field `goto`"),
            (r#"{"go_to":[0,0]}"#, "invalid length 2"),
            (r#"{"go_to":[0,0,1e300]}"#, "within 1000000"),
            (r#"{"look":{"yaw":-1e39}}"#, "within 1000000"),
            (r#"{"face":[0,0,NaN]}"#, "expected value"),
            (r#"{"keys":["noclip"]}"#, "unknown variant `noclip`"),
            (r#"{"wander":true,"step":[1,0]}"#, "only one of `go_to`"),
            (r#"{"attack":1,"face":[1,0,0]}"#, "only one of `face`"),
            (r#"{"wander":true,"keys":["left"]}"#, "keys that move"),
            (r#"{"seconds":60}"#, "from 0.2 to 10"),
        ] {
            let error = Act::parse(line.as_bytes()).unwrap_err();
            assert!(error.contains(cause), "{line}: {error}");
        }
    }
}
