//! Whom a shot could hurt that it is not meant for: teammates, and the bot itself.

use arrayvec::ArrayVec;
use glam::Vec3;
use racc_games::player::{CENTRE_HEIGHT, DUCKED_CENTRE_HEIGHT};
use racc_games::weapons::facts::{AttackKind, FireMode, Steering};
use racc_games::{Physics, Rules, Slot};
use racc_nav::mesh::{Mesh, Traits};

use super::aim::AimTarget;
use super::ballistics::Trajectory;
use crate::percepts::Percepts;

/// For this many seconds a teammate who has left the view is still reckoned with.
const REMEMBERED: f32 = 2.5;

#[derive(Clone, Copy)]
struct Friend {
    who: Slot,
    centre: Vec3,
    velocity: Vec3,
    seen_at: f64,
}

#[derive(Default)]
pub struct Friends(ArrayVec<Friend, 32>);

impl Friends {
    pub fn update(&mut self, percepts: &Percepts, now: f64) {
        if !percepts.looked && percepts.died == 0 {
            return;
        }
        let seen = || percepts.players.iter().filter(|_| percepts.looked);
        self.0.retain(|friend| {
            now - friend.seen_at < REMEMBERED.into()
                && percepts.teammates & 1 << friend.who.index() != 0
                && percepts.died & 1 << friend.who.index() == 0
                && seen().all(|player| player.who != friend.who)
        });
        let room = self.0.remaining_capacity();
        let friends = seen().filter(|player| player.friend).take(room);
        self.0.extend(friends.map(|player| Friend {
            who: player.who,
            centre: player.feet
                + Vec3::Z
                    * if player.ducked {
                        DUCKED_CENTRE_HEIGHT
                    } else {
                        CENTRE_HEIGHT
                    },
            velocity: player.velocity.with_z(0.0),
            seen_at: now,
        }));
    }

    /// Where each may be from now until `ahead` seconds on, with how far off that guess may be.
    fn places(&self, ahead: f32, now: f64) -> impl Iterator<Item = (Vec3, f32)> {
        self.0.iter().flat_map(move |friend| {
            let age = (now - friend.seen_at) as f32;
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
                let run = friend.velocity * (age + ahead * share).min(1.0);
                (friend.centre + run, 80.0 * age.min(1.0))
            })
        })
    }

    /// Whether a blast at a place, so many seconds from now, could hurt one.
    pub fn are_near(&self, at: Vec3, radius: f32, ahead: f32, rules: Rules, now: f64) -> bool {
        let mut places = self.places(ahead, now);
        rules.friendly_fire && places.any(|(it, doubt)| it.distance(at) < radius + doubt)
    }

    /// Whether a shot could hurt one or, where it cannot, be stopped by one.
    pub fn are_in_the_way(
        &self,
        mode: &FireMode,
        trajectory: &Trajectory,
        percepts: &Percepts,
        rules: Rules,
        now: f64,
    ) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let (body, hurts) = (&percepts.body, rules.friendly_fire);
        let (eyes, distance) = (body.eyes(), trajectory.impact.length());
        let (reach, ahead, margin) = match (hurts, mode.kind) {
            (false, _) => (distance, 0.0, 18.0),
            (true, AttackKind::Melee) => (mode.reach + 64.0, 0.2, 48.0),
            // What misses goes on, and a finger is slow to lift.
            (true, _) => (mode.reach, 0.4 + trajectory.seconds.min(1.0), 48.0),
        };
        let cone = match mode.steering {
            _ if !hurts => 0.0,
            Steering::Homing => 0.6,
            _ => mode.spread.x + 0.01,
        };
        let lines = [trajectory.impact.normalize_or_zero(), body.view.forward()];
        let is_crossed = |(place, doubt): (Vec3, f32)| {
            lines.iter().any(|&line| {
                let along = (place - eyes).dot(line);
                let off = place - eyes - line * along;
                let width = margin + doubt + cone * along;
                (0.0..reach).contains(&along)
                    && off.truncate().length() < width
                    && off.z.abs() < width + 24.0 + trajectory.bulge
            })
        };
        // Where a wrong guess costs only a shot, it goes by those whom it sees.
        let counts = |place: &(Vec3, f32)| hurts || place.1 < 16.0;
        self.places(ahead, now).filter(counts).any(is_crossed)
            || mode.blast > 0.0
                && self.are_near(eyes + trajectory.impact, mode.radius(), ahead, rules, now)
    }
}

pub fn can_hurt_friends(percepts: &Percepts, rules: Rules) -> bool {
    rules.friendly_fire && percepts.teammates != 0
}

/// The lines of sight that must be free before something that bursts is let fly. They run along its
/// path and to either side, for as far as its blast would reach back. A guided missile also needs the
/// room that its owner's `sidestep` will sweep the crosshair through.
pub fn clearance(trajectory: &Trajectory, room: f32, sidestep: Vec3) -> [Vec3; 5] {
    let length = trajectory.impact.length().max(1.0);
    let at = |distance: f32| trajectory.passes((distance / length).min(0.75));
    let beside = at(0.6 * room);
    let right = beside.cross(Vec3::Z).normalize_or_zero();
    let aside = |way: Vec3| beside + way * (26.0 + sidestep.dot(way).max(0.0));
    [
        at(room),
        // The top of an arc, or the hop with which a rocket starts.
        if trajectory.bulge > 8.0 {
            trajectory.passes(0.5) + Vec3::Z * 12.0
        } else {
            beside + Vec3::Z * 24.0
        },
        aside(right),
        aside(-right),
        at(64.0) - Vec3::Z * 14.0,
    ]
}

/// Whether every line that the last look was asked about is free.
pub fn is_clear(percepts: &Percepts) -> bool {
    !percepts.depths.is_empty() && percepts.depths.iter().all(|depth| depth.share == 1.0)
}

/// Whether the blast would be far enough from the bot, with nobody near to set it off early.
pub fn has_room(
    mode: &FireMode,
    trajectory: &Trajectory,
    target: &AimTarget,
    percepts: &Percepts,
) -> bool {
    let (body, safe) = (&percepts.body, mode.safe_distance(percepts.health));
    let line = trajectory.impact.normalize_or_zero();
    let closing =
        (body.velocity - 0.5 * target.velocity).dot(line).max(0.0) * trajectory.seconds.min(0.5);
    let is_in_front = |offset: Vec3| {
        (0.0..safe).contains(&offset.dot(line))
            && offset.reject_from_normalized(line).length() < 64.0
    };
    let mut others = percepts.players.iter().map(|it| it.exposed - body.eyes());
    trajectory.impact.length() - closing >= safe && !(mode.splashes() && others.any(is_in_front))
}

/// Whether being thrown back from a shot along `aim`, at this speed, would do no harm.
pub fn can_take_kick(
    aim: Vec3,
    speed: f32,
    percepts: &Percepts,
    mesh: Option<&Mesh>,
    physics: &Physics,
) -> bool {
    /// The ground's friction takes this share of a slide's speed in a second.
    const FRICTION: f32 = 4.0;
    const STRIDE: f32 = 40.0;
    let body = &percepts.body;
    let push = -aim.normalize_or_zero() * speed;
    if body.on_ladder || physics.fall_damage(push.z) > 0.0 {
        return false;
    }
    let Some(mesh) = mesh.filter(|_| speed > 0.0) else {
        return true;
    };
    let airborne = 2.0 * push.z.max(0.0) / physics.gravity;
    let slide = push.truncate().length() * (1.0 / FRICTION + airborne);
    let step = push.with_z(0.0).normalize_or_zero() * STRIDE;
    let mut at = body.feet;
    for _ in 0..(slide / STRIDE).ceil().min(12.0) as u32 {
        // With no floor there, it is a wall, unless the last floor had an edge.
        let Some(spot) = mesh.areas.nearest(at + step, [8.0, 220.0, 24.0], |_| true) else {
            let last = mesh.areas.underfoot(at);
            return last.is_none_or(|spot| !mesh.areas[spot.area].is(Traits::LEDGE));
        };
        let area = &mesh.areas[spot.area];
        if area.ground.harm > 0.0 || area.is(Traits::TRAP | Traits::PIT) {
            return false;
        }
        at = spot.at;
    }
    true
}
