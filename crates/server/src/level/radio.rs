//! Carries what a bot says to its teammates, and puts what is of use to humans into team chat.

use std::fmt;

use glam::Vec3;
use racc_base::geometry::across;
use racc_bot::BotFrame;
use racc_games::{ItemKind, Locations, Slot, Typed};
use racc_map::Hull;
use racc_mind::brain::Utterance;
use racc_mind::percepts::{CallTopic, Whose};
use racc_nav::mesh::{Mesh, Pickup, Traits};

use super::LevelBot;

/// Seconds between two lines that a team's bots type, and between two that say the same kind of thing.
const BETWEEN_LINES: f64 = 5.0;
const BETWEEN_ALIKE: f64 = 12.0;
/// Of several who are given one order, one answers.
const BETWEEN_REPLIES: f64 = 1.5;

#[derive(Default)]
pub struct RadioChannel {
    /// By the speaker's slot: when he last typed a reply, and a line of each kind.
    typed_at: [[Option<f64>; 7]; 32],
}

impl RadioChannel {
    /// Call after the bot at index `speaker` has thought. Returns the line that it types, if any.
    pub(super) fn carry(
        &mut self,
        bots: &mut [LevelBot],
        speaker: usize,
        frame: &BotFrame,
        types: bool,
    ) -> Option<Typed> {
        let (slot, said) = (bots[speaker].slot, bots[speaker].bot.utterance(frame.now)?);
        let percepts = bots[speaker].bot.senses.percepts();
        let (team, has_reader) = (percepts.teammates, percepts.has_human_teammate);
        if let Utterance::Call(call) = said {
            let listeners = bots.iter_mut().filter(|it| {
                team & 1 << it.slot.index() != 0 && it.bot.profile.faculties.in_effect().squad
            });
            listeners.for_each(|it| it.bot.senses.receive(slot, call, frame.now));
        }
        (types && has_reader).then(|| self.line(slot, team, said, frame))?
    }

    /// `team` has a bit for each of the speaker's teammates.
    fn line(
        &mut self,
        speaker: Slot,
        team: u32,
        said: Utterance,
        frame: &BotFrame,
    ) -> Option<Typed> {
        let now = frame.now;
        let entries =
            || (0..32).filter(|&index| index == speaker.index() || team & 1 << index != 0);
        let is_quiet = |kind: usize, seconds: f64| {
            entries()
                .all(|index| self.typed_at[index][kind].is_none_or(|then| now - then >= seconds))
        };
        let (kind, line) = match said {
            Utterance::Reply(words) => (
                0,
                is_quiet(0, BETWEEN_REPLIES).then(|| Typed::say(true, words))?,
            ),
            Utterance::Call(call) => {
                let (kind, news) = match call.topic {
                    CallTopic::Enemy { .. } => (1, "Enemy"),
                    CallTopic::Help => (2, "Help! I am"),
                    CallTopic::Danger => (3, "Watch out"),
                    CallTopic::Found(_) => (4, ""),
                    CallTopic::Flag(Whose::Own) => (5, "Our flag is"),
                    CallTopic::Flag(Whose::Enemy) => (6, "Their flag is"),
                    _ => return None,
                };
                if !is_quiet(kind, BETWEEN_ALIKE)
                    || !(1..7).all(|kind| is_quiet(kind, BETWEEN_LINES))
                {
                    return None;
                }
                let found = if let CallTopic::Found(item_kind) = call.topic {
                    Some(item_kind)
                } else {
                    None
                };
                let place = whereabouts(call.at, found, frame.mesh?, frame.locations)?;
                let line = match found {
                    Some(item_kind) => Typed::say(true, format_args!("Spare {item_kind} {place}")),
                    None => Typed::say(true, format_args!("{news} {place}")),
                };
                (kind, line)
            }
        };
        self.typed_at[speaker.index()][kind] = Some(now);
        Some(line)
    }
}

/// A place as players know it: by the mapper's or the game's name for it, or by what lies there.
fn whereabouts<'a>(
    at: Vec3,
    besides: Option<ItemKind>,
    mesh: &'a Mesh,
    locations: &'a Locations,
) -> Option<impl fmt::Display + 'a> {
    let twins = move |pickup: &Pickup| {
        let (item_kind, at) = (pickup.item_kind, pickup.at);
        mesh.pickups
            .iter()
            .filter(move |other| other.item_kind == item_kind && other.at.distance(at) > 256.0)
    };
    let remoteness = |pickup: &Pickup| across(pickup.at, at) + 4.0 * (pickup.at.z - at.z).abs();
    let notable = mesh.pickups.iter().filter(|pickup| {
        !matches!(pickup.item_kind, ItemKind::Ammo(_) | ItemKind::Other)
            && Some(pickup.item_kind) != besides
    });
    // What there is only one of tells the most.
    let vagueness =
        |pickup: &Pickup| remoteness(pickup) + 120.0 * twins(pickup).take(4).count() as f32;
    let near = notable
        .filter(|pickup| remoteness(pickup) < 1000.0)
        .take(32);
    let landmark = near.min_by(|a, b| vagueness(a).total_cmp(&vagueness(b)));
    let name = mesh.landmarks.name_at(at).or_else(|| locations.name_at(at));
    let is_wet = mesh
        .areas
        .underfoot(at)
        .is_some_and(|spot| mesh.areas[spot.area].is(Traits::WATER));
    (name.is_some() || landmark.is_some() || is_wet).then(|| {
        fmt::from_fn(move |out| match (name, landmark) {
            (Some(name), _) => write!(out, "at {name}"),
            (None, Some(pickup)) => {
                let rises = || twins(pickup).map(|other| pickup.at.z - other.at.z);
                let which = match () {
                    () if rises().next().is_none() => "",
                    () if rises().all(|rise| rise > Hull::Standing.height()) => "upper ",
                    () if rises().all(|rise| rise < -Hull::Standing.height()) => "lower ",
                    () => "",
                };
                let how = match at.z - pickup.at.z {
                    rise if rise > 100.0 => "above",
                    rise if rise < -100.0 => "below",
                    _ => "near",
                };
                write!(out, "{how} the {which}{}", pickup.item_kind)
            }
            (None, None) => write!(out, "in the water"),
        })
    })
}
