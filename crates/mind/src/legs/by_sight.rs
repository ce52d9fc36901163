//! Moving by sight alone: toward the longest free distance, with a glance into side openings.

use glam::{Vec2, Vec3};
use racc_base::geometry::{View, across, heading, wrap_degrees};
use racc_games::Keys;
use racc_map::Hull;
use racc_nav::motion::{Gaze, Stride};

use super::unstick::Unstick;
use crate::percepts::{Attention, FAN_RAYS, Fan, Percepts};

const GLANCE_SECONDS: f64 = 0.9;
/// A ray this much longer than its neighbour has found an opening.
const OPENING: f32 = 200.0;
/// With less than this free in every direction, the bot turns round.
const DEAD_END: f32 = 110.0;
/// A deeper fall hurts.
const SAFE_DROP: f32 = 200.0;
const MOST_RECENT_PLACES: usize = 48;

#[derive(Default)]
pub struct BySight {
    /// The yaw that the bot walks along.
    course: Option<f32>,
    /// How far it could see that way.
    free: f32,
    /// No new course is taken before this.
    held_until: f64,
    /// The point that it is glancing at, and until when.
    glance: Option<(Vec3, f64)>,
    next_glance: f64,
    /// Where it has lately been, so that it tires of going round in circles.
    recent_places: Vec<Vec3>,
    /// Which way it turns out of a dead end.
    turn: f32,
    reflex: Unstick,
    /// The nearest that it has been to its target, and when. With no gain, the target is ignored for a while.
    closest: (f32, f64),
    ignores_until: f64,
}

impl BySight {
    /// Whether a bot has got to its target, and so stops.
    pub fn is_at(target: Vec3, feet: Vec3) -> bool {
        across(feet, target) < 24.0
            && (-16.0..Hull::Standing.height()).contains(&(target.z - feet.z))
    }

    /// `target` is something in sight to go straight for.
    pub fn steer(
        &mut self,
        target: Option<Vec3>,
        percepts: &Percepts,
        attention: &mut Attention,
        now: f64,
        seconds: f32,
    ) -> Stride {
        let body = &percepts.body;
        attention.fan = true;
        if self
            .recent_places
            .last()
            .is_none_or(|crumb| crumb.distance(body.feet) > 160.0)
        {
            self.recent_places
                .drain(..usize::from(self.recent_places.len() == MOST_RECENT_PLACES));
            self.recent_places.push(body.feet);
            self.turn = if (body.feet.x + body.feet.y) as i32 & 1 == 0 {
                1.0
            } else {
                -1.0
            };
        }
        let mut course = self.course.unwrap_or(body.view.yaw);
        if let Some(fan) = percepts
            .fan
            .filter(|_| percepts.looked && now >= self.held_until)
        {
            course = self.choose(&fan, course, body.feet, now);
        }
        if let Some(target) = target.filter(|&target| BySight::is_at(target, body.feet)) {
            return Stride::stopping_at(body.feet, target, Keys::SPEED);
        } else if let Some(target) =
            target.filter(|_| now >= self.held_until.max(self.ignores_until))
        {
            let distance = across(body.feet, target);
            if (distance - self.closest.0).abs() > 32.0 || now - self.closest.1 > 3.0 {
                self.closest = (distance, now);
            } else if now - self.closest.1 > 1.5 {
                self.ignores_until = now + 4.0;
            }
            (course, self.glance) = (View::along(target - body.feet).yaw, None);
        }
        if self.reflex.tries() > 3 && now >= self.held_until {
            (course, self.held_until, self.reflex) =
                (course + self.turn * 130.0, now + 0.6, Unstick::default());
        }
        self.course = Some(wrap_degrees(course));
        let way = Vec2::from_angle(course.to_radians());
        self.glance = self
            .glance
            .filter(|glance| now < glance.1 && self.free > 2.0 * DEAD_END);
        let look = self
            .glance
            .map_or(way, |glance| heading(body.feet, glance.0));
        let mut stride = Stride {
            velocity: (way * Keys::SPEED).extend(0.0),
            gaze: Gaze::Ahead(look.extend(0.0)),
            ..Stride::default()
        };
        if body.on_ladder || body.swims() {
            // Up is where both of them lead.
            (stride.velocity.z, self.held_until) = (
                Keys::SPEED,
                if body.on_ladder {
                    now + 0.4
                } else {
                    self.held_until
                },
            );
        }
        if !body.on_ladder || body.velocity.z < 10.0 {
            self.reflex.dislodge(&mut stride, percepts, None, seconds);
        }
        stride
    }

    fn choose(&mut self, fan: &Fan, course: f32, feet: Vec3, now: f64) -> f32 {
        // Shoulders are wider than a ray.
        let width = |ray: usize| {
            let beside = fan.distances[ray.saturating_sub(1)]
                .min(fan.distances[(ray + 1).min(FAN_RAYS - 1)]);
            if beside < 100.0 {
                fan.distances[ray].min(2.0 * beside)
            } else {
                fan.distances[ray]
            }
        };
        let score = |ray: usize| {
            let direction = fan.direction(ray);
            let goal = feet + direction.forward() * (width(ray) * 0.7).min(500.0);
            let visits = self
                .recent_places
                .iter()
                .rev()
                .skip(2)
                .filter(|crumb| crumb.distance(goal) < 200.0)
                .count();
            let steadiness = 1.0 - wrap_degrees(direction.yaw - course).abs() / 400.0;
            width(ray).min(1000.0) * steadiness / (1.0 + 0.7 * visits as f32)
        };
        let best = (0..FAN_RAYS)
            .max_by(|&a, &b| score(a).total_cmp(&score(b)))
            .unwrap_or(0);
        let facing_course = wrap_degrees(fan.yaw - course).abs() < 25.0;
        if facing_course && (width(best) < DEAD_END || fan.drop_ahead > SAFE_DROP) {
            (self.held_until, self.free) = (now + 0.2, 0.0);
            return fan.yaw + self.turn * 100.0;
        } else if !facing_course && (self.glance.is_none() || score(best) < self.free) {
            self.free -= 25.0;
            return course;
        }
        let opening = (1..FAN_RAYS).find(|&ray| {
            ray.abs_diff(FAN_RAYS / 2) > 3
                && (fan.distances[ray] - fan.distances[ray - 1]).abs() > OPENING
        });
        if let Some(ray) = opening.filter(|_| now >= self.next_glance) {
            let (near, far) = if fan.distances[ray] < fan.distances[ray - 1] {
                (ray, ray - 1)
            } else {
                (ray - 1, ray)
            };
            self.glance = Some((
                feet + fan.direction(far).forward() * (fan.distances[near] + 96.0),
                now + GLANCE_SECONDS,
            ));
            self.next_glance = now + 3.0 * GLANCE_SECONDS;
        }
        self.free = width(best).min(1000.0);
        fan.direction(best).yaw
    }
}
