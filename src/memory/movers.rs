//! Where a bot believes each door, lift and train to be, from its own last sighting.

use glam::Vec3;

use crate::navigation::mesh::{Drive, Key, Mesh, Mover, MoverId, MoverKind, Need, Stop};
use crate::sensing::SeenBrush;

#[derive(Clone, Copy, Debug, Default)]
struct Belief {
    /// `None` between stops.
    stop: Option<u8>,
    origin: Vec3,
    angles: Vec3,
    seen: Option<f64>,
    /// When it was last seen to move.
    stirred: Option<f64>,
    /// The stop that the bot has sent it to, and when it should be there.
    sent: Option<(u8, f64)>,
    /// Until when its lock is believed to be open.
    unlocked_until: f64,
}

pub struct MoverBeliefs(Vec<Belief>);

impl MoverBeliefs {
    pub(super) fn new(mesh: &Mesh) -> MoverBeliefs {
        MoverBeliefs(vec![
            Belief {
                stop: Some(0),
                ..Belief::default()
            };
            mesh.movers.len()
        ])
    }

    fn of(&self, id: MoverId) -> &Belief {
        &self.0[usize::from(id.0)]
    }

    pub(super) fn see(&mut self, mesh: &Mesh, seen: &SeenBrush, now: f64) {
        let Some(id) = mesh
            .mover_with_model(seen.model)
            .filter(|&id| mesh.mover(id).kind != MoverKind::Field)
        else {
            return;
        };
        let (belief, stop) = (
            &mut self.0[usize::from(id.0)],
            stop_of(mesh.mover(id), seen.pose),
        );
        let (origin, angles) = seen.pose.unwrap_or_default();
        let watched = belief.seen.is_some_and(|last| now - last < 0.5);
        if stop.is_none() && !watched
            || watched && (origin, angles) != (belief.origin, belief.angles)
        {
            belief.stirred = Some(now);
        }
        let sent = belief
            .sent
            .filter(|&(to, due)| stop != Some(to) && now < due + 1.0);
        *belief = Belief {
            stop,
            origin,
            angles,
            seen: Some(now),
            sent,
            ..*belief
        };
    }

    /// The bot has worked a switch.
    pub fn expect(&mut self, stop: Stop, due: f64) {
        self.0[usize::from(stop.mover.0)].sent = Some((stop.index, due));
    }

    /// The bot has worked a key, or with `until` in the past, has found the lock shut.
    pub fn unlock(&mut self, id: MoverId, until: f64) {
        self.0[usize::from(id.0)].unlocked_until = until;
    }

    /// The key that has still to be worked for a need, if there is one.
    pub fn key_for(&self, need: &Need, now: f64) -> Option<Key> {
        need.key
            .filter(|_| now >= self.of(need.stop.mover).unlocked_until)
    }

    /// Whether the bot is looking at it there now. A field cannot be seen, and is taken on trust.
    pub fn is_seen_at(&self, mesh: &Mesh, stop: Stop, now: f64) -> bool {
        let belief = self.of(stop.mover);
        match mesh.mover(stop.mover).kind {
            MoverKind::Field => belief
                .sent
                .is_some_and(|(to, due)| to == stop.index && now >= due),
            _ => {
                belief.stop == Some(stop.index) && belief.seen.is_some_and(|seen| now - seen < 0.5)
            }
        }
    }

    /// Seconds since it was last seen to move.
    pub fn still_for(&self, id: MoverId, now: f64) -> f32 {
        self.of(id)
            .stirred
            .map_or(f32::INFINITY, |stirred| (now - stirred) as f32)
    }

    /// Where it was last seen.
    pub fn origin(&self, id: MoverId) -> Option<Vec3> {
        self.of(id).seen.map(|_| self.of(id).origin)
    }

    /// The seconds after `time` until it is at a stop with no more done about it, if ever.
    pub fn wait_for(&self, mesh: &Mesh, stop: Stop, time: f64) -> Option<f32> {
        let (mover, belief) = (mesh.mover(stop.mover), self.of(stop.mover));
        let (last, since) = match belief.sent {
            Some((to, due)) => (Some(to), (time - due) as f32),
            None => (
                belief.stop,
                belief
                    .seen
                    .map_or(f32::INFINITY, |seen| (time - seen) as f32),
            ),
        };
        match mover.drive {
            Drive::Cycles { wait } if last == Some(stop.index) && since < wait / 2.0 => Some(0.0),
            Drive::Cycles { .. } => Some(mover.round_trip() / 2.0),
            Drive::Returns { wait } if stop.index == 0 => Some(if last == Some(0) {
                0.0
            } else {
                (wait + mover.travel - since).max(0.0)
            }),
            Drive::Returns { wait } if last == Some(stop.index) => {
                (since < wait + mover.travel / 2.0).then_some((-since).max(0.0))
            }
            _ if last.is_none() => (since < mover.travel)
                .then_some(mover.travel - since)
                .or((stop.index == 0).then_some(0.0)),
            _ if mover.kind == MoverKind::Field && since > 10.0 => (stop.index == 0).then_some(0.0),
            _ => (last == Some(stop.index)).then_some((-since).max(0.0)),
        }
    }
}

fn stop_of(mover: &Mover, pose: Option<(Vec3, Vec3)>) -> Option<u8> {
    // Near enough to step onto, or to get past.
    const NEAR: f32 = 8.0;
    let Some((origin, angles)) = pose else {
        // One that is never drawn tells nothing, and is taken to be at home.
        return Some(mover.stops.iter().position(Option::is_none).unwrap_or(0) as u8);
    };
    let home = mover.stops.iter().flatten().next()?.angles;
    // A door that swings either way is as open on one side as on the other.
    let swing = |angles: Vec3| (angles - home).length();
    let turns = mover
        .stops
        .iter()
        .flatten()
        .any(|place| place.angles != home);
    let places = mover
        .stops
        .iter()
        .enumerate()
        .filter_map(|(index, place)| Some((index, (*place)?)));
    let offsets = places.map(|(index, place)| {
        (
            index,
            place.origin.distance(origin)
                + if turns {
                    (swing(place.angles) - swing(angles)).abs()
                } else {
                    0.0
                },
        )
    });
    offsets
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .filter(|nearest| nearest.1 < NEAR)
        .map(|nearest| nearest.0 as u8)
}
