//! Joins what bots of one name learn on servers that share their files.

use std::collections::BTreeMap;

use racc_base::envelope::{Envelope, EnvelopeError, encode};
use serde::Serialize;

use super::Notes;
use super::notes::{AlarmNote, DeathNote, MoveNote};

const ENVELOPE: Envelope = Envelope {
    magic: *b"RACCMEMR",
    version: 1,
    former: None,
};
/// In seconds. A file with more is taken to be damaged.
const LONGEST_SIGHTING: f32 = 999_999.0;

/// How one bot's notes have changed since it last read or saved them.
pub struct Revision {
    pub before: Notes,
    pub after: Notes,
}

impl Revision {
    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal(&[&self.before, &self.after].map(Notes::to_bytes))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Revision, EnvelopeError> {
        let [before, after]: [Vec<u8>; 2] = ENVELOPE.open(bytes)?;
        Ok(Revision {
            before: Notes::from_bytes(&before)?,
            after: Notes::from_bytes(&after)?,
        })
    }

    /// The bot's notes, with whatever others have changed in `stored` meanwhile.
    pub fn apply_to(&self, stored: &Notes) -> Notes {
        let all = [stored, &self.before, &self.after];
        let notes = Notes {
            areas: union(all.map(|it| &it.areas)),
            pickups: union(all.map(|it| &it.pickups)),
            trails: union(all.map(|it| &it.trails)),
            spawns: union(all.map(|it| &it.spawns)),
            moves: join(all.map(|it| &it.moves), |it| (it.from, it.to), both_moves),
            deaths: join(all.map(|it| &it.deaths), |it| it.at, both_deaths),
            alarms: join(all.map(|it| &it.alarms), |it| it.sound, both_alarms),
            enemy_places: join(
                all.map(|it| &it.enemy_places),
                |it| it.0,
                |theirs, old, own| {
                    let seconds = theirs.1 + own.1 - old.map_or(0.0, |it| it.1);
                    (own.0, seconds.clamp(0.0, LONGEST_SIGHTING))
                },
            ),
        };
        notes.bounded()
    }
}

/// Of one list as it is stored, as it was before, and as it is after. `both` makes one of the three
/// forms of an entry that another server has changed.
fn join<T: Clone + PartialEq, K: Serialize>(
    [stored, before, after]: [&Vec<T>; 3],
    key: impl Fn(&T) -> K,
    both: impl Fn(&T, Option<&T>, &T) -> T,
) -> Vec<T> {
    if stored == before {
        return after.clone();
    }
    // Places are floats, which have no order, so their bytes stand for them.
    let key = |entry: &T| encode(&key(entry));
    let before = BTreeMap::from_iter(before.iter().map(|it| (key(it), it)));
    let changed = stored.iter().filter(|it| before.get(&key(it)) != Some(it));
    let mut theirs = BTreeMap::from_iter(changed.clone().map(|it| (key(it), it)));
    let own = Vec::from_iter(after.iter().map(|own| match theirs.remove(&key(own)) {
        Some(theirs) => both(theirs, before.get(&key(own)).copied(), own),
        None => own.clone(),
    }));
    let theirs_alone = changed.filter(|it| theirs.remove(&key(it)).is_some());
    theirs_alone.cloned().chain(own).collect()
}

fn union<T: Clone + PartialEq + Serialize>(lists: [&Vec<T>; 3]) -> Vec<T> {
    join(lists, T::clone, |_, _, own| own.clone())
}

/// A count that has gone from `old` to `theirs` on one server, and to `own` on another.
fn sum(theirs: u8, old: Option<u8>, own: u8) -> u8 {
    let total = i32::from(theirs) + i32::from(own) - i32::from(old.unwrap_or(0));
    total.clamp(0, u8::MAX.into()) as u8
}

fn both_moves(theirs: &MoveNote, old: Option<&MoveNote>, own: &MoveNote) -> MoveNote {
    MoveNote {
        proven: theirs.proven || own.proven,
        failures: sum(theirs.failures, old.map(|it| it.failures), own.failures),
        ..*own
    }
}

fn both_deaths(theirs: &DeathNote, old: Option<&DeathNote>, own: &DeathNote) -> DeathNote {
    DeathNote {
        at: own.at,
        by_players: sum(
            theirs.by_players,
            old.map(|it| it.by_players),
            own.by_players,
        ),
        by_map: sum(theirs.by_map, old.map(|it| it.by_map), own.by_map),
    }
}

fn both_alarms(theirs: &AlarmNote, old: Option<&AlarmNote>, own: &AlarmNote) -> AlarmNote {
    let blank = AlarmNote::default();
    let all = [theirs, old.unwrap_or(&blank), own];
    AlarmNote {
        sound: own.sound,
        warning: theirs.warning.max(own.warning),
        trust: sum(theirs.trust, old.map(|it| it.trust), own.trust),
        deadly: union(all.map(|it| &it.deadly)),
        safe: union(all.map(|it| &it.safe)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notes(areas: &[f32], deaths: &[(f32, u8)], seconds: f32) -> Notes {
        let death = |&(at, by_players)| DeathNote {
            at: [at; 3],
            by_players,
            by_map: 0,
        };
        Notes {
            areas: areas.iter().map(|&at| [at; 3]).collect(),
            deaths: deaths.iter().map(death).collect(),
            enemy_places: vec![([0.0; 3], seconds)],
            ..Notes::default()
        }
    }

    #[test]
    fn what_both_have_learnt_adds_up_and_what_was_known_counts_once() {
        let revision = Revision {
            before: notes(&[1.0], &[(1.0, 2)], 10.0),
            after: notes(&[1.0, 2.0], &[(1.0, 3)], 11.0),
        };
        let stored = notes(&[1.0, 3.0], &[(1.0, 4), (5.0, 1)], 15.0);
        assert_eq!(
            revision.apply_to(&stored),
            notes(&[3.0, 1.0, 2.0], &[(5.0, 1), (1.0, 5)], 16.0)
        );
    }

    #[test]
    fn a_note_that_a_new_mesh_has_moved_is_not_kept_twice() {
        let revision = Revision {
            before: notes(&[], &[(1.0, 2)], 0.0),
            after: notes(&[], &[(1.5, 2)], 0.0),
        };
        assert_eq!(
            revision.apply_to(&notes(&[], &[(1.0, 2), (9.0, 1)], 0.0)),
            notes(&[], &[(9.0, 1), (1.5, 2)], 0.0)
        );
    }
}
