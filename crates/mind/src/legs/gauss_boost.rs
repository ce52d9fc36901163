//! The gauss gun's recoil along a straight: charge on the run, look back, jump, and let go.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_base::geometry::heading;
use racc_games::physics::{GAUSS_FULL_CHARGE, GAUSS_KICK, JUMP_SPEED};
use racc_map::LineOfSight;
use racc_nav::funnel::first_corner;
use racc_nav::mesh::{Traits, Travel, Way};
use racc_nav::motion::{Gaze, Hand, Stride};

use super::LegsInput;
use super::route::Route;

/// The shortest straight that is worth the cells, on foot and with a long jump.
const SHORTEST_STRAIGHT: [f32; 2] = [850.0, 1400.0];
/// The gun does not fire before this.
const LEAST_CHARGE: f32 = 0.55;
/// It looks back this long before it lets go.
const TURN_SECONDS: f32 = 0.35;
/// The degrees by which the shot may be off.
const AIMED_WITHIN: f32 = 4.0;
/// A beam that glances off a nearer wall bursts in his face.
const ROOM_BEHIND: f32 = 200.0;
const BETWEEN_THOUGHTS: f64 = 0.3;
const PATIENCE: f64 = 3.5;

#[derive(Default)]
pub struct GaussBoost {
    /// When it began, and where the straight ends.
    run: Option<(f64, Vec3)>,
    next_thought: f64,
}

impl GaussBoost {
    /// A charge that is dropped is the weapon handling's to use or put away.
    pub fn stop(&mut self) {
        self.run = None;
    }

    /// Returns whether it has taken the stride over.
    pub fn vary(&mut self, stride: &mut Stride, route: &Route, legs_input: &LegsInput) -> bool {
        let (body, traveller, now) = (legs_input.body(), &legs_input.traveller, legs_input.now);
        if self.run.is_none()
            && traveller.may_use_gauss_recoil
            && body.on_ground
            && now >= self.next_thought
        {
            self.next_thought = now + BETWEEN_THOUGHTS;
            self.run = end_of_straight(route, legs_input).map(|end| (now, end));
        }
        let Some((since, end)) = self.run.take().filter(|_| traveller.agility > 0.0) else {
            return false;
        };
        let (way, room) = (end - body.feet).truncate().normalize_and_length();
        let lets_go_in = (GAUSS_FULL_CHARGE.min(charge_to_cover(room, legs_input)) - body.charge)
            .max(LEAST_CHARGE - body.charge);
        let back = (-way).extend(0.0);
        let is_set = lets_go_in < 0.1 && body.view.degrees_from(back) < AIMED_WITHIN;
        if now > since + PATIENCE
            || charge_to_cover(room, legs_input) < body.charge.min(GAUSS_FULL_CHARGE) - 0.45
            || is_set && body.on_ground && !is_safe(way, end, route, legs_input)
        {
            self.next_thought = now + PATIENCE;
            return false;
        }
        // A jump at speed would be slowed by the game, so it comes first.
        let lets_go = is_set && !body.on_ground;
        *stride = Stride {
            jump: is_set,
            gaze: match lets_go_in < TURN_SECONDS + 0.15 {
                true => Gaze::Needed(back),
                false => stride.gaze,
            },
            hand: Hand::Gauss { charging: !lets_go },
            ..Stride::running(way)
        };
        self.run = Some((since, end)).filter(|_| !lets_go);
        true
    }
}

/// The seconds of charge that would carry a runner so far.
fn charge_to_cover(distance: f32, legs_input: &LegsInput) -> f32 {
    /// The ground stops a slide in about this.
    const SLIDE_SECONDS: f32 = 0.1;
    let physics = &legs_input.mesh.physics;
    let flight = 2.0 * JUMP_SPEED / (physics.gravity * legs_input.body().gravity);
    (distance / (flight + SLIDE_SECONDS) - physics.max_speed) / GAUSS_KICK
}

/// `None` unless the route goes on straight for long enough, and needs the gun for nothing else.
fn end_of_straight(route: &Route, legs_input: &LegsInput) -> Option<Vec3> {
    let (feet, links) = (legs_input.body().feet, || {
        route.ahead().map(|id| legs_input.link(id))
    });
    let mut portals = ArrayVec::<_, 48>::new();
    let room = portals.capacity() - 1;
    portals.extend(links().take(room).map_while(|link| match link.way {
        Way::Portal { left, right } if link.need.is_none() => Some((left, right)),
        _ => None,
    }));
    let last = match links().nth(portals.len()) {
        Some(link) => link.ends().0,
        None => route.end?.spot.at,
    };
    portals.push((last, last));
    let (end, _) = first_corner(feet.truncate(), &portals);
    let has_long_jump = legs_input.traveller.equipment.contains(Travel::LONG_JUMP);
    let is_worth_it = end.distance(feet) > SHORTEST_STRAIGHT[usize::from(has_long_jump)]
        && (end.z - feet.z).abs() < 40.0
        && !links().any(|link| link.travel.contains(Travel::GAUSS_JUMP));
    (is_worth_it && is_safe(heading(feet, end), end, route, legs_input)).then_some(end)
}

fn is_safe(way: Vec2, end: Vec3, route: &Route, legs_input: &LegsInput) -> bool {
    let (mesh, body) = (legs_input.mesh, legs_input.body());
    let (feet, eyes) = (body.feet, body.eyes());
    let is_open = |aside: f32| {
        let to = end + (way.perp() * aside - way * 32.0).extend(0.0);
        mesh.areas.is_open_between(feet, to)
    };
    // A shot that is a little off throws him against a wall, which is harmless, or over an edge.
    let has_edge = (route
        .ahead()
        .map(|id| &mesh.areas[legs_input.link(id).from]))
    .take_while(|area| (area.centre - end).truncate().dot(way) < 0.0)
    .any(|area| area.is(Traits::LEDGE));
    let stray = AIMED_WITHIN.to_radians() * feet.distance(end);
    is_open(0.0)
        && (!has_edge || is_open(stray) && is_open(-stray))
        && !legs_input.layout.mines.bar(feet, end)
        && (body.charge == 0.0
            || (mesh.geography.walls).is_clear(eyes, eyes - (way * ROOM_BEHIND).extend(0.0)))
}
