//! Where a bot believes each door, lift and train to be, from its own last sighting.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_nav::mesh::{Drive, Key, Mesh, Mover, MoverId, MoverKind, MoverStop, Need, Switch};

use crate::percepts::SeenBrush;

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
}

pub struct MoverBeliefs {
    each: Vec<Belief>,
    /// The switches of locks that the bot has worked, and until when each is believed to be on.
    worked: ArrayVec<(Bounds, f64), 32>,
}

impl MoverBeliefs {
    pub(super) fn new(mesh: &Mesh) -> MoverBeliefs {
        let at_home = Belief {
            stop: Some(0),
            ..Belief::default()
        };
        MoverBeliefs {
            each: vec![at_home; mesh.movers.len()],
            worked: ArrayVec::new(),
        }
    }

    fn of(&self, id: MoverId) -> &Belief {
        &self.each[usize::from(id.0)]
    }

    pub(super) fn see(&mut self, mesh: &Mesh, seen: &SeenBrush, now: f64) {
        let Some(id) = mesh
            .mover_with_model(seen.model)
            .filter(|&id| mesh.mover(id).kind != MoverKind::Field)
        else {
            return;
        };
        let (belief, stop) = (
            &mut self.each[usize::from(id.0)],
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

    /// The bot has worked a switch for a stop. It knows what else that switch opens.
    pub fn expect(&mut self, mesh: &Mesh, switch: &Switch, stop: MoverStop, now: f64) {
        let needs = mesh.links.iter().filter_map(|link| link.need.as_deref());
        for need in needs {
            let mover = mesh.mover(need.stop.mover);
            let opens = mover.kind == MoverKind::Field || mover.drive != Drive::Toggles;
            if let Some(own) = need.switch.filter(|own| own.bounds == switch.bounds)
                && (need.stop == stop
                    || opens && need.stop.index > 0 && self.is_unlocked(need, now))
            {
                let due = now + f64::from(own.delay + mover.travel);
                self.each[usize::from(need.stop.mover.0)].sent = Some((need.stop.index, due));
            }
        }
    }

    /// The bot has worked one of the switches of a lock.
    pub(crate) fn turn_on(&mut self, switch: &Switch, now: f64) {
        (self.worked).retain(|(bounds, until)| *bounds != switch.bounds && now < *until);
        self.worked.drain(..usize::from(self.worked.is_full()));
        self.worked
            .push((switch.bounds, now + f64::from(switch.holds)));
    }

    /// The seconds for which a switch that the bot has worked is still on.
    pub(crate) fn on_for(&self, switch: &Switch, now: f64) -> f32 {
        let worked = self.worked.iter().find(|it| it.0 == switch.bounds);
        worked.map_or(0.0, |it| (it.1 - now).max(0.0) as f32)
    }

    /// The bot has found a lock shut, so it no longer trusts the keys that should have stayed on.
    pub(crate) fn doubt_keys(&mut self, need: &Need) {
        self.worked.retain(|(bounds, until)| {
            until.is_finite() || need.keys().all(|key| key.switch.bounds != *bounds)
        });
    }

    pub(crate) fn is_unlocked(&self, need: &Need, now: f64) -> bool {
        need.keys().all(|key| self.on_for(&key.switch, now) > 0.0)
    }

    /// The keys to work for a need. Once a timed one has run out, all the timed ones are begun anew.
    pub fn keys_for(&self, need: &Need, now: f64) -> impl DoubleEndedIterator<Item = Key> {
        let is_locked = !self.is_unlocked(need, now);
        (need.keys().copied())
            .filter(move |key| is_locked && self.on_for(&key.switch, now).is_finite())
    }

    /// Whether the bot is looking at it there now. A field cannot be seen, and is taken on trust.
    pub(crate) fn is_seen_at(&self, mesh: &Mesh, stop: MoverStop, now: f64) -> bool {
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
    pub(crate) fn still_for(&self, id: MoverId, now: f64) -> f32 {
        self.of(id)
            .stirred
            .map_or(f32::INFINITY, |stirred| (now - stirred) as f32)
    }

    /// Where it was last seen.
    pub fn origin(&self, id: MoverId) -> Option<Vec3> {
        self.of(id).seen.map(|_| self.of(id).origin)
    }

    /// The seconds after `time` until it is at a stop with no more done about it, if ever.
    pub fn wait_for(&self, mesh: &Mesh, stop: MoverStop, time: f64) -> Option<f32> {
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
