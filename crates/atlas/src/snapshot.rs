//! The map as it stands at the moment of a query: its movers, and who and what is on it.

use glam::Vec3;
use racc_nav::mesh::{Drive, Mesh, Mover, MoverKind, MoverPlace, Need};

use crate::Name;

/// Near enough to a stop to step on, or to get past.
const NEAR: f32 = 8.0;

/// A brush entity that is there and solid.
#[derive(Clone, Copy, Debug, Default)]
pub struct BrushPose {
    pub model: u16,
    pub origin: Vec3,
    pub angles: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// The seconds until it next does something by itself, if it means to.
    pub rests_for: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Occupant {
    /// The index of its edict. There is none without a server.
    pub entity: Option<u16>,
    pub class: Name,
    pub feet: Vec3,
    /// A pickup that can be taken, and not a living player or monster.
    pub is_item: bool,
}

#[derive(Default)]
pub struct Snapshot {
    pub now: f64,
    pub poses: Vec<BrushPose>,
    pub occupants: Vec<Occupant>,
}

/// Where a mover is in its round.
struct Progress {
    /// The stop that it is at, or is making for.
    stop: usize,
    arrives_in: f32,
    rests_for: Option<f32>,
}

impl Snapshot {
    /// The map as it loads.
    pub fn at_rest(mesh: &Mesh) -> Snapshot {
        let poses = mesh.movers.iter().filter_map(|mover| {
            let home = (*mover.stops.first()?)?;
            Some(BrushPose {
                model: mover.model,
                origin: home.origin,
                angles: home.angles,
                ..BrushPose::default()
            })
        });
        let items = mesh.pickups.iter().map(|pickup| Occupant {
            entity: None,
            class: super::name(&pickup.class),
            feet: pickup.at,
            is_item: true,
        });
        Snapshot {
            now: 0.0,
            poses: poses.collect(),
            occupants: items.collect(),
        }
    }

    /// The seconds until a mover is where it is needed with nothing done about it, if ever.
    pub(super) fn comes_in(&self, mesh: &Mesh, need: &Need) -> Option<f32> {
        let mover = mesh.mover(need.stop.mover);
        let progress = self.progress(mover);
        let count = mover.stops.len();
        let hops = (usize::from(need.stop.index) + count - progress.stop) % count;
        match mover.drive {
            _ if hops == 0 => Some(progress.arrives_in),
            Drive::Returns { wait } | Drive::Cycles { wait }
                if mover.arrives_by_itself(need.stop.index) =>
            {
                let first_rest = progress.rests_for.unwrap_or(wait);
                Some(progress.arrives_in + first_rest + hops as f32 * (mover.travel + wait) - wait)
            }
            _ => None,
        }
    }

    /// The same, with the detour to a switch if one is needed.
    pub(super) fn wait(&self, mesh: &Mesh, need: &Need) -> Option<f32> {
        let by_switch = need.switch.map(|_| need.seconds);
        self.comes_in(mesh, need).or(by_switch)
    }

    fn progress(&self, mover: &Mover) -> Progress {
        let at = |stop| Progress {
            stop,
            arrives_in: 0.0,
            rests_for: None,
        };
        let Some(pose) = self.poses.iter().find(|pose| pose.model == mover.model) else {
            return at(mover.stops.iter().position(Option::is_none).unwrap_or(0));
        };
        let places = || {
            (0..)
                .zip(&mover.stops)
                .filter_map(|(stop, place)| Some((stop, (*place)?)))
        };
        let Some((_, home)) = places().next().filter(|_| mover.kind != MoverKind::Field) else {
            return at(0);
        };
        // A door that swings either way is as open on one side as on the other.
        let swing = |angles: Vec3| angles.distance(home.angles);
        let turns = places().any(|(_, place)| place.angles != home.angles);
        let offset = |place: &MoverPlace, seconds: f32| {
            let turn = swing(place.angles) - swing(pose.angles + pose.spin * seconds);
            place.origin.distance(pose.origin + pose.velocity * seconds)
                + if turns { turn.abs() } else { 0.0 }
        };
        let speed = pose.velocity.length() + if turns { pose.spin.length() } else { 0.0 };
        let nearest = places()
            .map(|(stop, place)| (stop, offset(&place, 0.0), offset(&place, 0.001)))
            .map(|(stop, now, next)| (stop, now, next >= now))
            // The nearest of those that it is closing on, if there are any.
            .min_by(|a, b| a.2.cmp(&b.2).then(a.1.total_cmp(&b.1)));
        match nearest {
            Some((stop, ..)) if speed == 0.0 => Progress {
                rests_for: pose.rests_for,
                ..at(stop)
            },
            Some((stop, left, _)) => Progress {
                arrives_in: (left - NEAR).max(0.0) / speed,
                ..at(stop)
            },
            None => at(0),
        }
    }
}
