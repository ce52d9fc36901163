//! Walks and swims through a route's portals, as far as the next thing that has to be performed.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};
use racc_base::geometry::{across, heading};
use racc_map::{Hull, LineOfSight};
use racc_nav::funnel::first_corner;
use racc_nav::mesh::{Area, LinkId, Traits, Travel, Way};
use racc_nav::motion::{Gaze, Hand, Stride, steer_in_air};

use super::course::Course;
use super::gauss_boost::GaussBoost;
use super::giving_way::GivingWay;
use super::hopping::Hopping;
use super::route::Route;
use super::switches::{Clearance, SwitchUser};
use super::unstick::Unstick;
use super::{LegsInput, LegsStatus, Step, switches};

/// Farther from the route than this, the bot plans again.
const STRAYED: f32 = 48.0;
/// Seconds without getting any nearer, after which a link has failed.
const LONGEST_STALL: f32 = 2.5;
/// How near to its start a stunt is handed to the pilot.
const HANDOVER: f32 = 56.0;
/// How far ahead of a low place the bot ducks.
const DUCK_AHEAD: f32 = 56.0;
const ARRIVED: f32 = 10.0;
/// No run is this fast.
const THROWN: f32 = 400.0;
/// Steps are silent up to 220, and tapping the walk key holds a speed only roughly.
const QUIET_PACE: f32 = 165.0;

/// The most room that it gives a corner.
const CORNER_ROOM: f32 = 20.0;
/// This near a corner, the view goes on to the next.
const VIEW_LEADS: f32 = 64.0;
/// This near where it has to stop, it steers exactly.
const EXACT_WITHIN: f32 = 32.0;

pub enum RouteStep {
    Step(Step),
    Perform(LinkId),
}

#[derive(Default)]
pub struct Walker {
    reflex: Unstick,
    giving_way: GivingWay,
    hopping: Hopping,
    gauss_boost: GaussBoost,
    worker: SwitchUser,
    /// The next link and the distance to it, when the bot last gained ground. It outlasts a new route.
    best: Option<(Option<LinkId>, f32)>,
    /// The link that was next before that one.
    before: Option<LinkId>,
    without_progress: f32,
    arrived: bool,
    /// When it was last shot or bumped, which excuses a fall.
    bumped_at: f64,
    /// Seconds spent off the mesh.
    adrift: f32,
    /// The areas that the bot knew when it planned a route that is cut.
    knew: Option<usize>,
}

/// The part of a route that can be walked from here.
struct Stretch {
    portals: ArrayVec<(Vec3, Vec3), 24>,
    /// The link that ends it, if one does, and roughly how far that is.
    halt: Option<(LinkId, f32)>,
    low: bool,
    /// A portal that has to be jumped through is near.
    needs_jump: bool,
    /// It ends at the destination or at a stunt, and not merely out of sight.
    stops: bool,
}

impl Walker {
    pub fn set_out(&mut self) {
        (self.arrived, self.adrift, self.knew) = (false, 0.0, None);
        self.best = self.best.filter(|best| best.0.is_some());
        self.worker = SwitchUser::default();
        self.gauss_boost.stop();
    }

    /// The bot has stopped on purpose, so gaining no ground is no failure.
    pub fn stand_by(&mut self) {
        self.without_progress = 0.0;
    }

    pub fn has_arrived(&self) -> bool {
        self.arrived
    }

    pub fn walk(&mut self, route: &mut Route, goal: Vec3, legs_input: &mut LegsInput) -> RouteStep {
        let body = *legs_input.body();
        let off_route = route.keep_up(legs_input);
        if let Some(link) = self.swept_into(route, legs_input) {
            return RouteStep::Perform(link);
        }
        let sees_farther = route.end.is_none() && self.sees_farther(route, legs_input);
        self.bumped_at =
            if legs_input.percepts.hurt_from.is_some() || legs_input.percepts.touching.is_some() {
                legs_input.now
            } else {
                self.bumped_at
            };
        if off_route > STRAYED && !body.is_airborne() || off_route > 4.0 * STRAYED || sees_farther {
            let area = &legs_input.mesh.areas[route.area];
            let slipped = area.is(Traits::LEDGE)
                && area.nearest(body.feet.truncate()).z > body.feet.z + STRAYED
                && legs_input.now - self.bumped_at > 2.0;
            return RouteStep::Step(if slipped { Step::Failed } else { Step::Replan });
        }
        let mut stretch = stretch_past(route, None, legs_input);
        let mut waiting = Clearance::Clear;
        if let Some((id, distance)) = stretch.halt {
            waiting = self.worker.approach(id, distance, legs_input);
            match (&waiting, &legs_input.link(id).way) {
                (Clearance::End(_), _) => {
                    while route.next().is_some_and(|next| next != id) {
                        route.pass(route.area);
                    }
                }
                (Clearance::Clear | Clearance::Push, Way::Portal { .. }) => {
                    stretch = stretch_past(route, Some(id), legs_input)
                }
                (Clearance::Clear | Clearance::Push, _)
                    if route.next() == Some(id)
                        && (distance < HANDOVER && !body.is_airborne() || body.on_ladder) =>
                {
                    return RouteStep::Perform(id);
                }
                _ => {}
            }
        }
        let mut stride = self.along(&stretch, route, goal, legs_input);
        match waiting {
            Clearance::End(step) => return RouteStep::Step(step),
            Clearance::Wait(_) if is_under_a_lift(route, legs_input) => {
                return RouteStep::Step(Step::Replan);
            }
            Clearance::Wait(stride) => {
                self.without_progress = 0.0;
                return RouteStep::Step(Step::Wait(Stride {
                    duck: stride.duck || stretch.low,
                    ..stride
                }));
            }
            Clearance::Push => self.without_progress = 0.0,
            Clearance::Clear if self.arrived => self.without_progress = 0.0,
            Clearance::Clear => {
                let meant = stride.velocity;
                let crowded = self.giving_way.give_way(&mut stride, legs_input);
                if !crowded {
                    self.reflex.dislodge(
                        &mut stride,
                        legs_input.percepts,
                        Some(&legs_input.mesh.areas),
                        legs_input.seconds,
                    );
                }
                stride.is_rough &= self.reflex.tries() == 0 && !crowded;
                let is_plain = stride.velocity.dot(meant) > 0.99 * meant.length_squared()
                    && !stretch.low
                    && !stretch.needs_jump
                    && self.reflex.tries() == 0;
                if !is_plain {
                    self.gauss_boost.stop();
                }
                if is_plain && !self.gauss_boost.vary(&mut stride, route, legs_input) {
                    let course = || Course::through(&stretch.portals, body.feet, stretch.stops);
                    self.hopping
                        .vary(&mut stride, route.area, course, legs_input);
                } else {
                    self.hopping.stop();
                }
                if self.reflex.is_struggling() {
                    switches::clear_obstacle(&mut stride, legs_input);
                }
                let pace = if crowded || stride.hand != Hand::Idle {
                    0.5
                } else {
                    1.0
                };
                if self.is_fruitless(route, &stretch, pace, legs_input) {
                    return RouteStep::Step(if self.giving_way.was_crowded(legs_input.now) {
                        Step::Crowded
                    } else {
                        Step::Failed
                    });
                }
            }
        }
        RouteStep::Step(Step::Take(stride))
    }

    /// A lift that has left with the bot on it, or a push that has thrown it, before the route got that far.
    fn swept_into(&self, route: &mut Route, legs_input: &LegsInput) -> Option<LinkId> {
        let body = legs_input.body();
        let riding = legs_input.mover_underfoot();
        if riding.is_none() && body.velocity.z < 320.0 {
            return None;
        }
        let (passed, id) = route
            .ahead()
            .take(6)
            .enumerate()
            .find(|(_, id)| !matches!(legs_input.link(*id).way, Way::Portal { .. }))?;
        let link = legs_input.link(id);
        let swept = match link.way {
            Way::Carried { .. } => {
                riding.is_some() && link.need.as_ref().map(|need| need.stop.mover) == riding
            }
            _ => riding.is_none() && link.travel.contains(Travel::PUSH),
        };
        (0..if swept { passed } else { 0 }).for_each(|_| route.pass(link.from));
        swept.then_some(id)
    }

    /// For a route that is cut: whether the bot has reached its end, or learnt what lies there.
    fn sees_farther(&mut self, route: &Route, legs_input: &LegsInput) -> bool {
        let survey = &legs_input.layout.explored;
        let last = route.ahead().next_back().map(|id| legs_input.link(id).to);
        let learnt = survey.count > *self.knew.get_or_insert(survey.count);
        !legs_input.body().is_airborne() && last.is_none_or(|last| learnt && survey.knows(last))
    }

    fn is_fruitless(
        &mut self,
        route: &Route,
        stretch: &Stretch,
        pace: f32,
        legs_input: &LegsInput,
    ) -> bool {
        let feet = legs_input.body().feet;
        let next = route.next().map_or(stretch.portals[0].0, |id| {
            legs_input.link(id).passage(feet).0
        });
        let (link, distance) = (route.next(), next.distance(feet));
        match self.best {
            // Being shoved off and coming back, or wavering between two areas, is no gain.
            Some((same, least))
                if same == link && distance > least - 8.0 && distance < least + 96.0 => {}
            Some((other, _)) if other != link && link.is_some() && link == self.before => {}
            last => {
                self.before = last
                    .and_then(|last| last.0)
                    .filter(|&last| Some(last) != link)
                    .or(self.before);
                (self.best, self.without_progress) = (Some((link, distance)), 0.0);
            }
        }
        self.without_progress += legs_input.seconds * pace;
        if self.without_progress > LONGEST_STALL {
            self.best = None;
        }
        self.best.is_none()
    }

    fn along(
        &mut self,
        stretch: &Stretch,
        route: &Route,
        goal: Vec3,
        legs_input: &LegsInput,
    ) -> Stride {
        let (mesh, body) = (legs_input.mesh, legs_input.body());
        let (area, speed, portals) = (
            &mesh.areas[route.area],
            mesh.physics.max_speed,
            &stretch.portals[..],
        );
        let (mut corner, mut index) = first_corner(body.feet.truncate(), portals);
        // Momentum carries a runner round a corner, so he turns just before it.
        let turning = 3.0 + body.velocity.truncate().length() * 0.03;
        while index + 1 < portals.len() && across(body.feet, corner) < turning {
            let (next, more) = first_corner(corner.truncate(), &portals[index + 1..]);
            (corner, index) = (next, index + 1 + more);
        }
        let is_last = index + 1 == portals.len() && stretch.stops;
        // He gives a corner a little room, or the keys' slack would run him into it.
        let (left, right) = portals[index];
        let room = (0.2 * across(body.feet, corner)).min(CORNER_ROOM);
        let wide = corner.move_towards(left.midpoint(right), room);
        let ends = is_last && stretch.halt.is_none();
        let blocked_by_player =
            legs_input.percepts.touching.is_some() && across(body.feet, corner) < 72.0;
        self.arrived = ends
            && (across(body.feet, corner) < if self.arrived { 2.0 * ARRIVED } else { ARRIVED }
                || blocked_by_player)
            && (body.feet.z - corner.z).abs() < 20.0;
        let mut stride = match (body.swims(), ends) {
            (true, _) => {
                // A swimmer keeps to his floor's level, or he would miss the openings in the walls.
                let next = portals[0].0.midpoint(portals[0].1);
                let step_up = route.next().is_some_and(|id| {
                    across(legs_input.link(id).passage(body.feet).0, body.feet) < 40.0
                });
                let floor = area.nearest(body.feet.truncate()).z;
                let level = if route.next().is_none() {
                    corner.z
                } else if step_up {
                    floor.max(next.z) + 8.0
                } else {
                    floor + 4.0
                };
                let target = if ends {
                    corner
                } else {
                    body.feet + (heading(body.feet, corner) * 64.0).extend(0.0)
                };
                Stride::swimming_to(body.feet, target.with_z(level), speed)
            }
            (false, true) if blocked_by_player => Stride::default(),
            (false, true) => Stride::stopping_at(body.feet, corner, speed),
            (false, false) => Stride {
                velocity: (heading(body.feet, wide) * speed).extend(0.0),
                ..Stride::default()
            },
        };
        let is_exacting =
            is_last && across(body.feet, corner) < EXACT_WITHIN + if ends { 0.0 } else { HANDOVER };
        stride.is_rough = !is_exacting
            && !stretch.needs_jump
            && area.ground.drift == Vec2::ZERO
            && !is_near_an_edge(area, legs_input);
        if body.on_ground && area.is(Traits::LEDGE) && !self.arrived && !stride.is_rough {
            stride.velocity = clear_of_the_edge(stride.velocity, legs_input);
        }
        if legs_input.traveller.is_quiet && stretch.halt.is_none() && !stretch.needs_jump {
            stride.velocity = stride.velocity.clamp_length_max(QUIET_PACE);
        }
        stride.velocity =
            against(area.ground.drift, stride.velocity.truncate(), speed).extend(stride.velocity.z);
        stride.duck = stretch.low || body.ducked && body.is_airborne();
        stride.jump =
            self.arrived && route.end.is_some_and(|end| end.jump) && legs_input.now.fract() < 0.2;
        if stretch.needs_jump {
            stride.jump = true;
            stride.duck = !body.on_ground;
        }
        if body.on_ladder && !area.is(Traits::LADDER) {
            let hold = mesh
                .areas
                .nearest(body.feet, [64.0; 3], |area| area.is(Traits::LADDER));
            stride.ladder = hold.map_or(Vec2::ZERO, |hold| mesh.areas[hold.area].ground.facing);
            stride.jump = !body.on_ground && stride.velocity.truncate().dot(stride.ladder) > 0.0;
        }
        let sight = if across(body.feet, corner) < VIEW_LEADS && index + 1 < portals.len() {
            first_corner(corner.truncate(), &portals[index + 1..]).0
        } else {
            wide
        };
        stride.gaze = match across(body.feet, sight) {
            distance if distance > 24.0 => Gaze::Ahead(
                (sight - body.feet)
                    .with_z((sight.z - body.feet.z).clamp(-0.4 * distance, 0.4 * distance)),
            ),
            _ if ends && across(body.feet, goal) > 16.0 => {
                Gaze::Ahead(heading(body.feet, goal).extend(0.0))
            }
            _ => Gaze::Free,
        };
        stride
    }

    /// For a bot that is on no area: falling, on a mover between stops, or on something unmapped.
    pub fn regain_footing(&mut self, legs_input: &mut LegsInput) -> (Stride, LegsStatus) {
        let (mesh, body) = (legs_input.mesh, *legs_input.body());
        let riding = legs_input.mover_underfoot();
        if let Some(mover) = riding {
            switches::attend(mover, 0, legs_input);
        }
        if riding
            .is_some_and(|mover| legs_input.layout.movers.still_for(mover, legs_input.now) < 0.5)
        {
            return (Stride::default(), LegsStatus::Going);
        }
        self.adrift += legs_input.seconds;
        let firm = |area: &Area| {
            area.is(Traits::REACHABLE)
                && !area.is(Traits::TELEPORTER | Traits::LADDER | Traits::UPDRAFT)
                && area.ground.on.is_none()
                && !area.ground.is_deadly()
        };
        let reach = if body.is_airborne() {
            [200.0, 600.0, 0.0]
        } else {
            [160.0, 200.0, 60.0]
        };
        let Some(spot) = mesh
            .areas
            .nearest(body.feet, reach, firm)
            .filter(|_| self.adrift < 4.0)
        else {
            let flies = body.is_airborne() && self.adrift < 4.0;
            return (
                Stride::coasting(&body),
                if flies {
                    LegsStatus::Going
                } else {
                    LegsStatus::Lost
                },
            );
        };
        let target = mesh.areas[spot.area].well_inside(spot.at.truncate(), 16.0);
        let mut stride = Stride::stopping_at(body.feet, target, mesh.physics.max_speed);
        if body.is_airborne()
            && across(body.feet, spot.at) == 0.0
            && !mesh.areas[spot.area].is(Traits::LEDGE)
        {
            stride.velocity = body.velocity.with_z(0.0);
        } else if body.is_airborne() && body.velocity.truncate().length() > THROWN {
            // Stopping at once would drop it short.
            let aim = mesh.areas[spot.area].well_inside(spot.at.truncate(), 64.0);
            stride.velocity = steer_in_air(aim, THROWN, &body, &mesh.physics).extend(0.0);
        }
        stride.jump = body.on_ladder || body.swims();
        stride.duck = body.ducked && body.is_airborne();
        self.reflex
            .dislodge(&mut stride, legs_input.percepts, None, legs_input.seconds);
        (stride, LegsStatus::Going)
    }
}

/// What to ask of the legs, so that with a drift the bot goes as nearly as it can the way it wants.
fn against(drift: Vec2, wanted: Vec2, speed: f32) -> Vec2 {
    let (way, pace) = wanted.normalize_and_length();
    if drift == Vec2::ZERO || pace < 0.9 * speed {
        return wanted - drift;
    }
    let sideways = drift.reject_from_normalized(way);
    let spare = speed * speed - sideways.length_squared();
    if spare > 0.0 && spare.sqrt() + drift.dot(way) > 0.0 {
        return way * spare.sqrt() - sideways;
    }
    // It cannot be beaten, only crossed as steeply as may be.
    let (downstream, strength) = drift.normalize_and_length();
    let upstream = (speed / strength).min(1.0);
    (way.reject_from_normalized(downstream).normalize_or_zero()
        * (1.0 - upstream * upstream).sqrt()
        - downstream * upstream)
        * speed
}

/// Whether the bot has been jostled to where a lift comes down.
fn is_under_a_lift(route: &Route, legs_input: &LegsInput) -> bool {
    let (areas, on_floor) = (
        &legs_input.mesh.areas,
        legs_input.percepts.standing_on.is_none() && legs_input.body().on_ground,
    );
    on_floor
        && !areas[route.area].is(Traits::PIT)
        && areas
            .nearest(legs_input.body().feet, [0.0, 2.0, 2.0], |area| {
                area.is(Traits::PIT)
            })
            .is_some()
}

/// Whether a step astray could be a fall.
fn is_near_an_edge(area: &Area, legs_input: &LegsInput) -> bool {
    let (mesh, body) = (legs_input.mesh, legs_input.body());
    let way = body.velocity.truncate().normalize_or(body.view.level());
    let is_a_fall = |offset: Vec2| {
        let at = body.feet + offset.extend(0.0);
        !area.contains(at.truncate())
            && mesh
                .areas
                .nearest(at, [0.5, 40.0, 24.0], |area| area.ground.harm == 0.0)
                .is_none()
            && mesh
                .geography
                .walls
                .for_hull(Hull::Standing)
                .is_clear(body.feet + Vec3::Z * 18.0, at + Vec3::Z * 18.0)
    };
    area.is(Traits::LEDGE)
        && [
            way * 40.0,
            way * 16.0 + way.perp() * 20.0,
            way * 16.0 - way.perp() * 20.0,
        ]
        .into_iter()
        .any(is_a_fall)
}

/// Keys do not hold a line to the unit, so a walker leans away from an edge beside him, and slows
/// when he is about to run off one.
fn clear_of_the_edge(wanted: Vec3, legs_input: &LegsInput) -> Vec3 {
    let body = legs_input.body();
    let has_floor = |offset: Vec2| {
        legs_input
            .mesh
            .areas
            .underfoot(body.feet + offset.extend(0.0))
            .is_some()
    };
    let (way, speed) = wanted.truncate().normalize_and_length();
    // A ramp that falls away beside the path is an edge too.
    let is_level = |side: f32| {
        legs_input
            .mesh
            .areas
            .nearest(
                body.feet + (way.perp() * side * 6.0).extend(0.0),
                [0.5, 7.0, 7.0],
                |_| true,
            )
            .is_some()
    };
    let lean: f32 = [1.0, -1.0].into_iter().filter(|&side| is_level(side)).sum();
    let overshoots = body.velocity.length() > 100.0 && !has_floor(body.velocity.truncate() * 0.09);
    let most = legs_input.mesh.physics.max_speed * if overshoots { 0.35 } else { 1.0 };
    ((way + way.perp() * lean * 0.3).normalize_or_zero() * speed.min(most)).extend(wanted.z)
}

/// `cleared` is a link whose mover is out of the way.
fn stretch_past(route: &Route, cleared: Option<LinkId>, legs_input: &LegsInput) -> Stretch {
    const FARTHEST: f32 = 640.0;
    let (areas, feet) = (&legs_input.mesh.areas, legs_input.body().feet);
    let mut stretch = Stretch {
        portals: ArrayVec::new(),
        halt: None,
        low: areas[route.area].is(Traits::CROUCH),
        needs_jump: false,
        stops: true,
    };
    let (mut at, mut distance) = (feet, 0.0);
    for id in route.ahead() {
        let link = legs_input.link(id);
        let entry = link.passage(at).0;
        (at, distance) = (entry, distance + across(at, entry));
        let ducks = link.travel.contains(Travel::CROUCH) && distance < DUCK_AHEAD;
        match link.way {
            Way::Portal { left, right } if link.need.is_none() || cleared == Some(id) => {
                stretch.low |= ducks;
                stretch.needs_jump |= link.travel.contains(Travel::JUMP) && distance < DUCK_AHEAD;
                stretch.portals.push((left, right));
                if stretch.portals.remaining_capacity() == 1 || distance > FARTHEST {
                    stretch.portals.push((entry, entry));
                    return Stretch {
                        stops: false,
                        ..stretch
                    };
                }
            }
            _ => {
                stretch.low |= ducks && !legs_input.body().on_ladder;
                stretch.halt = Some((id, distance));
                stretch.portals.push((entry, entry));
                return stretch;
            }
        }
    }
    let last = route
        .ahead()
        .next_back()
        .map_or(route.area, |id| legs_input.link(id).to);
    let end = route.end.map_or(areas[last].centre, |end| end.spot.at);
    stretch.portals.push((end, end));
    Stretch {
        stops: route.end.is_some(),
        ..stretch
    }
}
