//! Gets a mover to where a link needs it: working its switch, and waiting clear of it.

use glam::Vec3;
use racc_base::geometry::heading;
use racc_map::Hull;
use racc_nav::mesh::{
    Action, Drive, LinkId, MoverId, MoverKind, MoverStop, Need, Spot, Switch, Traits, Travel, Way,
};
use racc_nav::motion::{Gaze, Hand, Stride};

use super::route::Route;
use super::{LegsInput, Step};

/// How far from a lift's edge a bot waits for it.
const WAIT_CLEAR: f32 = 44.0;
/// How near to a door or a crate a bot starts on it.
const AT_HAND: f32 = 36.0;
/// Beyond this, a mover is not yet worth a look.
const WATCH_FROM: f32 = 300.0;
/// From the player's centre to a switch's box, with a little to spare.
const USE_REACH: f32 = 62.0;
/// Seconds allowed for a timed button to come out later than is believed.
const COMING_OUT: f64 = 0.2;

/// A switch to go and work.
#[derive(Clone, Copy)]
pub struct SwitchTask {
    pub switch: Switch,
    pub stance: Spot,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Move(MoverStop),
    /// It is one of a lock's switches, and not the last.
    Unlock(MoverStop),
    /// It is the last.
    MoveUnlocked(MoverStop),
    Equip,
}

impl SwitchTask {
    pub fn stop(&self) -> Option<MoverStop> {
        match self.purpose {
            Purpose::Move(stop) | Purpose::Unlock(stop) | Purpose::MoveUnlocked(stop) => Some(stop),
            Purpose::Equip => None,
        }
    }
}

/// What there is to do for a need, the first last.
pub fn all_for(need: &Need, legs_input: &LegsInput) -> impl Iterator<Item = SwitchTask> {
    let last = need
        .switch
        .zip(need.stance)
        .map(|(switch, stance)| SwitchTask {
            switch,
            stance,
            purpose: match need.keys().next() {
                Some(_) => Purpose::MoveUnlocked(need.stop),
                None => Purpose::Move(need.stop),
            },
        });
    let keys = legs_input
        .layout
        .movers
        .keys_for(need, legs_input.now)
        .rev();
    last.into_iter().chain(keys.map(|key| SwitchTask {
        switch: key.switch,
        stance: key.stance,
        purpose: Purpose::Unlock(need.stop),
    }))
}

/// To the nearest switch that hands out some of this equipment.
pub fn to_equip(lacking: Travel, legs_input: &LegsInput) -> Option<SwitchTask> {
    let (mesh, feet) = (legs_input.mesh, legs_input.body().feet);
    let useful = (mesh.dispensers.iter()).filter(|it| it.equipment.intersects(lacking));
    let nearest = useful.min_by(|a, b| {
        a.stance
            .at
            .distance(feet)
            .total_cmp(&b.stance.at.distance(feet))
    })?;
    Some(SwitchTask {
        switch: nearest.switch,
        stance: nearest.stance,
        purpose: Purpose::Equip,
    })
}

pub enum Clearance {
    Clear,
    /// Go on, though a door will hold the bot up for a moment.
    Push,
    Wait(Stride),
    End(Step),
}

#[derive(Default)]
pub struct SwitchUser {
    /// The link that the rest is about.
    link: Option<LinkId>,
    waited: f32,
    /// Seconds since the switch was worked.
    worked: Option<f32>,
    /// Seconds for which it has been trying.
    trying: f32,
}

/// The first need on a route that takes a walk to a switch.
pub fn first_on(route: &Route, legs_input: &LegsInput) -> Option<Need> {
    route.ahead().find_map(|id| {
        let link = legs_input.link(id);
        let need = link.need.as_deref()?;
        if (need.stance.is_none() || link.is_ride())
            && legs_input.layout.movers.is_unlocked(need, legs_input.now)
        {
            return None;
        }
        // A bot that has just worked the switch makes a run for it, however far it is.
        let wait = legs_input
            .layout
            .movers
            .wait_for(legs_input.mesh, need.stop, legs_input.now);
        (wait.is_none() || link.is_ride()).then_some(Need {
            stance: need.stance.filter(|_| !link.is_ride()),
            ..*need
        })
    })
}

/// Has the next look take in a mover, at one of its stops.
pub fn attend(id: MoverId, stop: u8, legs_input: &mut LegsInput) {
    let mover = legs_input.mesh.mover(id);
    let places = mover.stops[usize::from(stop)]
        .iter()
        .chain(mover.stops.iter().flatten());
    let nearest = places.min_by(|a, b| {
        a.bounds
            .distance(legs_input.body().feet)
            .total_cmp(&b.bounds.distance(legs_input.body().feet))
    });
    if let Some(place) = nearest {
        _ = legs_input
            .attention
            .brushes
            .try_push((mover.model, place.bounds));
    }
}

impl SwitchUser {
    /// What to do about a link's mover, `distance` short of the link.
    pub fn approach(&mut self, id: LinkId, distance: f32, legs_input: &mut LegsInput) -> Clearance {
        let link = legs_input.link(id);
        let Some(need) = link
            .need
            .as_deref()
            .copied()
            .filter(|_| distance < WATCH_FROM && !link.is_ride())
        else {
            return Clearance::Clear;
        };
        let (mesh, now, feet) = (legs_input.mesh, legs_input.now, legs_input.body().feet);
        let (mover, walked, entry) = (
            mesh.mover(need.stop.mover),
            matches!(link.way, Way::Portal { .. }),
            link.passage(feet).0,
        );
        let ground = mesh.areas[link.to].ground;
        if self.link != Some(id) {
            *self = SwitchUser {
                link: Some(id),
                ..SwitchUser::default()
            };
        }
        attend(need.stop.mover, need.stop.index, legs_input);
        let movers = &legs_input.layout.movers;
        let still = movers.still_for(need.stop.mover, now);
        let about_to_leave = match mover.drive {
            // Unless it was seen to arrive, there is no telling how long it will stay.
            Drive::Cycles { wait } => {
                wait > 1.0 && still > (wait - 1.5).max(wait / 2.0) && distance > 16.0
            }
            _ => false,
        };
        if movers.is_seen_at(mesh, need.stop, now) && !about_to_leave
            || walked && legs_input.body().is_airborne() && distance < WAIT_CLEAR
        {
            return Clearance::Clear;
        }
        let expected = movers.wait_for(mesh, need.stop, now);
        let at_hand = need.switch.filter(|_| need.stance.is_none());
        let keeps_clear = ground.on == Some(need.stop)
            || matches!(mover.drive, Drive::Cycles { .. })
            || ground.traits.contains(Traits::PIT) && at_hand.is_none();
        let range = match at_hand {
            Some(Switch {
                action: Action::Shoot,
                ..
            }) if walked => 160.0,
            _ if keeps_clear && walked => WAIT_CLEAR + 24.0,
            _ => AT_HAND,
        };
        if distance > range {
            return Clearance::Clear;
        } else if expected.is_none() && at_hand.is_none() && still > 0.5 && self.waited > 0.3 {
            // It was worked and did not come, or it has gone again.
            return Clearance::End(if self.waited > 1.0 {
                Step::Failed
            } else {
                Step::Replan
            });
        }
        self.waited += legs_input.seconds;
        let breaking = at_hand.is_some_and(|switch| switch.action == Action::Shoot);
        if self.waited
            > if breaking {
                3.0 + 2.0 * mover.travel
            } else {
                2.0 + mover.round_trip() + need.switch.map_or(0.0, |switch| switch.delay)
            }
        {
            return Clearance::End(Step::Failed);
        }
        let watch = Gaze::Ahead(heading(feet, entry).extend(0.0));
        match at_hand {
            Some(switch) if breaking => {
                Clearance::Wait(breaking_stride(switch.bounds.centre(), entry, legs_input))
            }
            Some(switch) if switch.action == Action::Use && still > 1.0 => {
                let (stride, done) = self.work(&switch, legs_input);
                self.worked = self.worked.filter(|&since| !done || since < 1.5);
                Clearance::Wait(Stride {
                    velocity: Stride::stopping_at(feet, entry, 120.0).velocity,
                    ..stride
                })
            }
            Some(_)
                if still > 0.5
                    && self.waited > 1.5 + mover.travel
                    && self.worked.is_none()
                    && !keeps_clear =>
            {
                Clearance::End(Step::Failed)
            }
            Some(_) if !keeps_clear && (walked || still > 0.5) => Clearance::Push,
            _ if keeps_clear && let Way::Portal { left, right } = legs_input.link(id).way => {
                // Its speed may have carried it past the edge, so back is not always away from that.
                let outward = heading(right, left).perp();
                let back = feet + (outward * 16.0).extend(0.0);
                let has_overrun = (feet - entry).truncate().dot(outward) < 0.0;
                let retreats =
                    has_overrun || distance < WAIT_CLEAR && mesh.areas.is_open_between(feet, back);
                Clearance::Wait(Stride {
                    gaze: watch,
                    ..Stride::stopping_at(feet, if retreats { back } else { feet }, 120.0)
                })
            }
            // A door that is on its way can often be passed before it stops.
            _ if walked && still < 0.5 && need.stop.index > 0 => Clearance::Push,
            _ => Clearance::Wait(Stride {
                gaze: watch,
                ..Stride::stopping_at(feet, entry, 160.0)
            }),
        }
    }

    /// Works a switch at the end of the walk to it. `None` while the bot should walk on to it.
    pub fn work_remote(
        &mut self,
        task: &SwitchTask,
        arrived: bool,
        legs_input: &mut LegsInput,
    ) -> Option<Step> {
        let switch = task.switch;
        let (body, now) = (*legs_input.body(), legs_input.now);
        let in_place = match switch.action {
            Action::Use => {
                arrived && legs_input.percepts.touching.is_none()
                    || switch
                        .bounds
                        .distance(Hull::of_player(body.ducked).centre(body.feet))
                        < 48.0
            }
            _ => arrived || body.feet.distance(task.stance.at) < 14.0,
        };
        if let Some(stop) = task.stop() {
            attend(stop.mover, stop.index, legs_input);
            // Someone else has worked it, and a second press might send it back.
            if (legs_input
                .layout
                .movers
                .wait_for(legs_input.mesh, stop, now))
            .is_some()
            {
                return Some(Step::Replan);
            }
        }
        if !in_place && self.trying == 0.0 {
            return None;
        }
        // A timed button does nothing until it has come out again.
        let on_for = legs_input.layout.movers.on_for(&switch, now - COMING_OUT);
        if on_for > 0.0 && on_for.is_finite() {
            return Some(Step::Wait(Stride {
                gaze: Gaze::Ahead(switch.bounds.centre() - body.eyes()),
                duck: body.ducked,
                ..Stride::default()
            }));
        }
        let (stride, done) = self.work(&switch, legs_input);
        if !done {
            return Some(Step::Wait(stride));
        }
        let movers = &mut legs_input.layout.movers;
        if let Purpose::Unlock(_) | Purpose::MoveUnlocked(_) = task.purpose {
            movers.turn_on(&switch, now);
        }
        if let Purpose::Move(stop) | Purpose::MoveUnlocked(stop) = task.purpose {
            movers.expect(legs_input.mesh, &switch, stop, now);
        }
        Some(Step::Replan)
    }

    /// Presses, bumps or shoots a switch within reach, and says when that is done.
    pub fn work(&mut self, switch: &Switch, legs_input: &LegsInput) -> (Stride, bool) {
        let body = legs_input.body();
        let (bounds, nearest) = (switch.bounds, switch.bounds.nearest(body.eyes()));
        // The middle of a button's face is in the open, even when the rest is sunk in the wall.
        let target = Vec3::select(
            bounds
                .size()
                .cmpeq(Vec3::splat(bounds.size().min_element())),
            nearest,
            bounds.centre(),
        );
        let target = match switch.action {
            Action::Shoot => target,
            // The game asks how nearly a player faces the nearest point of a switch.
            Action::Use => nearest.move_towards(nearest.midpoint(bounds.centre()), 8.0),
            Action::Touch => nearest.midpoint(bounds.centre()),
        };
        let mut stride = Stride {
            gaze: Gaze::Needed(target - body.eyes()),
            duck: body.ducked,
            ..Stride::default()
        };
        self.trying += legs_input.seconds;
        self.worked = self.worked.map(|since| since + legs_input.seconds);
        let aimed = |within: f32| body.view.degrees_from(target - body.eyes()) < within;
        let hull = Hull::of_player(body.ducked);
        let offset = bounds.nearest(hull.centre(body.feet)) - hull.centre(body.feet);
        let is_overhead = match switch.action {
            Action::Use => {
                offset.length() > USE_REACH && offset.z > offset.truncate().length() / 2.0
            }
            Action::Touch => offset.z > hull.half_size().z + 1.0,
            Action::Shoot => false,
        };
        stride.jump = is_overhead && body.on_ground && self.worked.is_none();
        // A map may start its players with no weapon to draw.
        let is_ready =
            !legs_input.traveller.hands_busy || legs_input.percepts.inventory.held().is_none();
        let (begins, lasts) = match switch.action {
            _ if is_overhead => (false, 0.08),
            Action::Use => (aimed(20.0) && is_ready, 0.08),
            // One hit works a button that comes out again, and what it opens may soon shut.
            Action::Shoot if switch.holds.is_finite() => (aimed(2.0) && is_ready, 0.7),
            Action::Shoot => (aimed(2.0), 1.5),
            Action::Touch => (
                true,
                if switch.bounds.distance(Hull::Ducked.centre(body.feet)) < 4.0 {
                    0.0
                } else {
                    0.25
                },
            ),
        };
        self.worked = self.worked.or((begins || self.trying > 5.0).then_some(0.0));
        let working = self.worked.is_some_and(|since| since < lasts);
        match switch.action {
            Action::Use if working => stride.hand = Hand::Use,
            Action::Use => {}
            Action::Shoot => stride.hand = Hand::Break(target),
            Action::Touch => {
                stride = Stride {
                    velocity: (heading(body.feet, target) * 150.0).extend(0.0),
                    gaze: Gaze::Free,
                    ..stride
                }
            }
        }
        (stride, self.worked.is_some() && !working)
    }
}

fn breaking_stride(target: Vec3, entry: Vec3, legs_input: &LegsInput) -> Stride {
    let body = legs_input.body();
    let closer = Stride::stopping_at(body.feet, entry, legs_input.mesh.physics.max_speed);
    Stride {
        gaze: Gaze::Needed(target - body.eyes()),
        hand: Hand::Break(target),
        ..closer
    }
}

/// Breaks or opens a mover that the bot is caught on, though the route did not reckon with it.
pub fn clear_obstacle(stride: &mut Stride, legs_input: &mut LegsInput) {
    let (mesh, body) = (legs_input.mesh, *legs_input.body());
    legs_input.attention.feel = Some(body.feet + stride.velocity);
    let Some((mover, at)) = legs_input
        .percepts
        .obstacle
        .and_then(|(model, at)| Some((mesh.mover(mesh.mover_with_model(model)?), at)))
    else {
        return;
    };
    let hand = match (mover.kind, mover.own_switch) {
        (MoverKind::Breakable, Some(Action::Shoot)) => Hand::Break(at),
        (_, Some(Action::Use)) if legs_input.now.fract() < 0.2 => Hand::Use,
        _ => return,
    };
    *stride = Stride {
        hand,
        gaze: Gaze::Needed(at - body.eyes()),
        jump: false,
        ..*stride
    };
}
