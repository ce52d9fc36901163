//! For each link that waits on a mover, finds the best switch and where to work it from.

use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_games::physics;
use racc_games::physics::JUMP_SPEED;
use racc_map::Hull;

use super::BuildError;
use super::draft::Draft;
use crate::mesh::{
    Action, Area, AreaId, Dispenser, Drive, Key, Link, Mover, MoverId, MoverKind, MoverPlace, Need,
    Spot, Switch, SwitchChoices, Traits, Travel, Way,
};
use crate::routes::Queued;
use crate::terrain::{Poses, Wire};

/// The game's is 64, from the player's centre to the switch's box.
const USE_REACH: f32 = 54.0;
const SHOOTING_RANGE: f32 = 700.0;
/// The longest walk from a switch to what it opens.
const LONGEST_ERRAND: f32 = 40.0;

/// A taut path takes about this share of the time of one through the nearest point of each portal.
const DIRECTNESS: f32 = 0.9;
/// Seconds to stop at a switch, work it and set off again.
const HANDLING: f32 = 0.5;

/// The places where a switch can be worked, and the ways from them and to them. Each of the two
/// searches goes only as far as it is asked to, so a map may have thousands of switches.
struct Survey {
    mover: MoverId,
    switch: Switch,
    stances: Vec<Spot>,
    /// For each area, the way from the nearest stance.
    ways: Vec<Option<Arrival>>,
    outward: BinaryHeap<Queued<Arrival>>,
    leads_there: Vec<bool>,
    inward: VecDeque<AreaId>,
}

/// Where a way from a stance enters an area, and after how long.
#[derive(Clone, Copy)]
struct Arrival {
    stance: Spot,
    entry: Spot,
    seconds: f32,
}

/// The surveys of one mover's switches. Each is made when first wanted, and kept for its other links.
struct Surveys {
    mover: MoverId,
    made: Vec<Survey>,
}

impl Surveys {
    fn of(&mut self, draft: &Draft, switch: &Switch) -> &mut Survey {
        let is_it = |survey: &Survey| {
            (survey.switch.bounds, survey.switch.action) == (switch.bounds, switch.action)
        };
        let index = self.made.iter().position(is_it).unwrap_or_else(|| {
            self.made.push(Survey::new(draft, self.mover, switch));
            self.made.len() - 1
        });
        &mut self.made[index]
    }
}

pub fn assign(draft: &mut Draft) -> Result<(), BuildError> {
    let mut by_mover: BTreeMap<MoverId, Vec<usize>> = BTreeMap::new();
    for (index, link) in draft.links.iter().enumerate() {
        if let Some(need) = &link.need {
            by_mover.entry(need.stop.mover).or_default().push(index);
        }
    }
    for (id, links) in by_mover {
        let (mover, wires) = (
            draft.terrain.mover(id),
            &draft.terrain.wires[usize::from(id.0)],
        );
        let mut surveys = Surveys {
            mover: id,
            made: Vec::new(),
        };
        for index in links {
            let link = &draft.links[index];
            let Some(need) = link.need.as_deref().copied() else {
                continue;
            };
            let mut best = Need {
                seconds: mover.round_trip() / 2.0,
                ..need
            };
            if !mover.comes_unbidden(need.stop.index)
                && (need.stop.index > 0 || mover.drive == Drive::Toggles)
            {
                let options = wires
                    .iter()
                    .filter_map(|wire| by_wire(draft, link, need, wire, &mut surveys));
                best = options
                    .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
                    .unwrap_or(best);
            }
            if leaves_early(mover, link, &draft.areas[link.to]) {
                draft.links[index].travel |= Travel::JUMP;
                draft.links[index].seconds += 2.0;
            }
            draft.links[index].need = Some(Box::new(best));
            draft.check()?;
        }
    }
    Ok(())
}

/// Each switch that hands out equipment, at the nearest place from which it can be worked.
pub fn dispensers(draft: &Draft) -> Vec<Dispenser> {
    let switched = draft.terrain.handouts.switched.iter();
    let placed = switched.filter_map(|&(switch, equipment)| {
        let distance = |stance: &Spot| switch.bounds.centre().distance(stance.at + Vec3::Z * 36.0);
        let stances = stances(draft, &switch).into_iter();
        let stance = stances.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(Dispenser {
            equipment,
            switch,
            stance,
        })
    });
    placed.collect()
}

/// How one wire meets a link's need, if it can.
fn by_wire(
    draft: &Draft,
    link: &Link,
    need: Need,
    wire: &Wire,
    surveys: &mut Surveys,
) -> Option<Need> {
    let id = need.stop.mover;
    let (mover, mut switch) = (draft.terrain.mover(id), wire.switch);
    let (stance, walk) = if is_at_hand(wire, link) {
        if switch.action == Action::Shoot {
            switch.bounds = mark_on(draft, link, id, switch.bounds)?.into();
        }
        (None, 0.0)
    } else {
        let survey = surveys.of(draft, &wire.switch);
        let (stance, walk) = errand(draft, link, mover, wire, survey)?;
        (Some(stance), walk)
    };
    let last = stance.unwrap_or(Spot {
        area: link.from,
        at: link.ends().0,
    });
    let after = match wire.sustains {
        true => Some(walk.max(switch.delay)).filter(|&after| after < switch.holds)?,
        false => switch.delay,
    };
    let (order, unlocking) = order_of(draft, &wire.keys, last, after, surveys)?;
    let keys: SwitchChoices = std::array::from_fn(|index| order.get(index).copied());
    let wait = wire.switch.delay + if link.is_ride() { 0.0 } else { mover.travel };
    Some(Need {
        switch: Some(switch),
        stance,
        keys,
        seconds: 0.2 + unlocking + walk + walk.max(wait),
        ..need
    })
}

/// An order in which keys can be worked so that all are still on `after` seconds after getting to
/// `end`, and the seconds that it takes.
fn order_of(
    draft: &Draft,
    keys: &[Switch],
    end: Spot,
    after: f32,
    surveys: &mut Surveys,
) -> Option<(Vec<Key>, f32)> {
    if keys.is_empty() {
        return Some((Vec::new(), 0.0));
    }
    let mut choices = Vec::new();
    for (index, switch) in keys.iter().enumerate() {
        if let Some((walk, stance)) = surveys.of(draft, switch).way_to(draft, end) {
            choices.push((index, stance, walk + HANDLING));
        }
    }
    // The one that holds least goes last, and of those that hold alike the nearest.
    choices.sort_by(|a, b| {
        keys[a.0]
            .holds
            .total_cmp(&keys[b.0].holds)
            .then(a.2.total_cmp(&b.2))
    });
    choices.into_iter().find_map(|(index, stance, seconds)| {
        let switch = Some(keys[index]).filter(|key| after + seconds < key.holds)?;
        let others = [&keys[..index], &keys[index + 1..]].concat();
        let (mut order, before) = order_of(draft, &others, stance, after + seconds, surveys)?;
        order.push(Key { switch, stance });
        Some((order, before + seconds))
    })
}

/// The game's trigger for a platform sticks out on its north and east sides. From there it starts
/// before a player is aboard, and has to be jumped onto.
fn leaves_early(mover: &Mover, link: &Link, to: &Area) -> bool {
    let boards =
        matches!(link.way, Way::Portal { .. }) && to.ground.on.is_some_and(|on| on.index == 0);
    let is_beyond = |place: MoverPlace| {
        link.ends()
            .0
            .truncate()
            .cmpgt(place.bounds.max.truncate())
            .any()
    };
    boards
        && mover.kind == MoverKind::Lift
        && mover.own_switch.is_some()
        && mover.stops[0].is_some_and(is_beyond)
}

/// Whether the switch is worked by taking the link: a door that is walked into, or a crate in the way.
fn is_at_hand(wire: &Wire, link: &Link) -> bool {
    let body = |feet: Vec3| Bounds::from(feet).reaching(16.0, 2.0, 72.0);
    let (entry, exit) = link.ends();
    let switch = wire.switch.bounds;
    match link.way {
        _ if wire.remote => false,
        Way::Stunt(_) => {
            switch.touches(&body(entry).union(body(exit)))
                && (wire.switch.action != Action::Use
                    || switch.distance(entry + Vec3::Z * 36.0) < 64.0)
        }
        _ => switch.grown(Vec3::splat(4.0)).touches(&body(entry)),
    }
}

/// A point of a breakable that a shot from the start of a link hits. It need not fill its box.
fn mark_on(draft: &Draft, link: &Link, mover: MoverId, bounds: Bounds) -> Option<Vec3> {
    let (terrain, entry, from) = (draft.terrain, link.ends().0, &draft.areas[link.from]);
    let eyes = physics::eyes(entry, from.is(Traits::CROUCH));
    let near = [24.0, 8.0, 48.0].map(|height| bounds.nearest(entry + Vec3::Z * height));
    let aims = near
        .into_iter()
        .flat_map(|point| [0.3, 0.05, 1.0].map(|share| point.lerp(bounds.centre(), share)));
    aims.into_iter().find_map(|aim| {
        let way = (aim - eyes).normalize_or_zero();
        let shot = terrain.sweep(
            Hull::Point,
            eyes,
            aim + way * 64.0,
            &Poses::default().with(from.ground.needs()),
        );
        (terrain.solids[shot.solid?].when?.mover == mover).then_some(shot.end + way)
    })
}

/// Where to work a switch for this link, and the seconds from there back to it.
fn errand(
    draft: &Draft,
    link: &Link,
    mover: &Mover,
    wire: &Wire,
    survey: &mut Survey,
) -> Option<(Spot, f32)> {
    let (entry, speed) = (link.ends().0, draft.terrain.physics.max_speed);
    let from = &draft.areas[link.from];
    if link.is_ride() {
        // A rider works it from on board, or from so near that he is on board before it leaves.
        let nearest = |aboard: bool| {
            let usable = survey.stances.iter().filter(|stance| {
                draft.areas[stance.area].ground.on == if aboard { from.ground.on } else { None }
            });
            usable
                .map(|stance| (*stance, stance.at.distance(entry) / speed))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let in_time = |(stance, walk): &(Spot, f32)| {
            *walk < wire.switch.delay + 0.4 && (stance.at.z - entry.z).abs() < 40.0
        };
        return nearest(true).or_else(|| nearest(false).filter(in_time));
    }
    let (walk, stance) = survey.way_to(
        draft,
        Spot {
            area: link.from,
            at: entry,
        },
    )?;
    let window = match mover.drive {
        Drive::Returns { wait } => wire.switch.delay + mover.travel * 1.2 + wait,
        _ => LONGEST_ERRAND,
    };
    (walk <= window).then_some((stance, walk))
}

impl Survey {
    fn new(draft: &Draft, mover: MoverId, switch: &Switch) -> Survey {
        let stances = stances(draft, switch);
        // The nearer to the switch, the surer the press or the shot.
        let handicapped = stances.iter().map(|&stance| Queued {
            cost: switch.bounds.distance(stance.at + Vec3::Z * 36.0) / 400.0,
            item: Arrival {
                stance,
                entry: stance,
                seconds: 0.0,
            },
        });
        Survey {
            mover,
            switch: *switch,
            ways: vec![None; draft.areas.len()],
            outward: handicapped.collect(),
            leads_there: vec![false; draft.areas.len()],
            inward: stances.iter().map(|stance| stance.area).collect(),
            stances,
        }
    }

    /// The seconds from the nearest stance to a spot, and that stance.
    fn way_to(&mut self, draft: &Draft, to: Spot) -> Option<(f32, Spot)> {
        let (mover, area) = (self.mover, to.area);
        let walk = |from: Spot, to: Vec3| {
            DIRECTNESS * from.at.distance(to) / draft.areas[from.area].pace(&draft.terrain.physics)
        };
        let depends = |area: AreaId| {
            let mut needs = draft.areas[area].ground.needs();
            needs.any(|stop| stop.mover == mover && stop.index > 0)
        };
        if depends(area) {
            return None;
        }
        let ways = &mut self.ways;
        while ways[area.index()].is_none() {
            let Queued {
                cost,
                item: arrival,
            } = self.outward.pop()?;
            let next = arrival.entry.area;
            if ways[next.index()].is_some() || cost >= LONGEST_ERRAND || depends(next) {
                continue;
            }
            ways[next.index()] = Some(arrival);
            let onward = draft.edges[next.index()].iter().filter(|edge| {
                let need = draft.links[edge.link as usize].need.as_ref();
                ways[edge.to.index()].is_none()
                    && !edge.equipped
                    && need.is_none_or(|need| need.stop.mover != mover || need.stop.index == 0)
            });
            self.outward.extend(onward.map(|edge| {
                let link = &draft.links[edge.link as usize];
                let (start, at) = link.passage(arrival.entry.at);
                let seconds = walk(arrival.entry, start) + link.seconds;
                Queued {
                    cost: cost + seconds,
                    item: Arrival {
                        entry: Spot { area: edge.to, at },
                        seconds: arrival.seconds + seconds,
                        ..arrival
                    },
                }
            }));
        }
        // It is no use to someone who cannot get to it, such as one who is shut in. Nothing
        // leads back from a teleporter, whose switch is worked before stepping in.
        while !draft.areas[area].is(Traits::TELEPORTER) && !self.leads_there[area.index()] {
            let next = self.inward.pop_front()?;
            if !depends(next) && !std::mem::replace(&mut self.leads_there[next.index()], true) {
                self.inward.extend(&draft.incoming[next.index()]);
            }
        }
        ways[area.index()].map(|way| (way.seconds + walk(way.entry, to.at), way.stance))
    }
}

/// The best point of each area from which a switch can be worked, with a jump if it must be.
fn stances(draft: &Draft, switch: &Switch) -> Vec<Spot> {
    let standing = stances_with(draft, switch, 0.0);
    if standing.is_empty() && switch.action != Action::Shoot {
        let height = JUMP_SPEED * JUMP_SPEED / (2.0 * draft.terrain.physics.gravity);
        stances_with(draft, switch, 0.8 * height)
    } else {
        standing
    }
}

/// Those for a player who can get `lift` off the ground.
fn stances_with(draft: &Draft, switch: &Switch, lift: f32) -> Vec<Spot> {
    let (bounds, middle) = (switch.bounds, switch.bounds.centre());
    let reach = match switch.action {
        Action::Touch => 17.0,
        Action::Use => USE_REACH,
        Action::Shoot => SHOOTING_RANGE,
    };
    let (mut in_sight, mut hidden) = (Vec::new(), Vec::new());
    draft.areas.each(
        bounds.reaching(reach, reach + 72.0 + lift, reach),
        |id, area| {
            let margin = if switch.action == Action::Touch {
                0.0
            } else {
                6.0
            };
            let at = area.well_inside(middle.truncate(), margin);
            let hull = Hull::of_player(area.is(Traits::CROUCH));
            let top = match lift > 0.0 && !area.is(Traits::CROUCH | Traits::WATER | Traits::LADDER)
            {
                true => {
                    draft
                        .terrain
                        .sweep(hull, at + Vec3::Z, at + Vec3::Z * lift, &Poses::default())
                        .end
                }
                false => at,
            };
            let works = match switch.action {
                Action::Touch => {
                    Bounds::around(hull.centre(top), hull.half_size()).touches(&bounds)
                }
                _ => bounds.distance(hull.centre(top)) <= reach,
            };
            if works && draft.is_reached(id) && !area.is(Traits::TELEPORTER) {
                let spot = Spot { area: id, at };
                if switch.action == Action::Touch || can_see(draft, area, at, bounds) {
                    in_sight.push(spot)
                } else {
                    hidden.push(spot)
                }
            }
        },
    );
    // The game lets a player use what he cannot see, and some maps sink their buttons in the wall.
    if in_sight.is_empty() && switch.action == Action::Use {
        hidden
    } else {
        in_sight
    }
}

fn can_see(draft: &Draft, area: &Area, feet: Vec3, switch: Bounds) -> bool {
    let eyes = physics::eyes(feet, area.is(Traits::CROUCH));
    let sight = draft.terrain.sweep(
        Hull::Point,
        eyes,
        switch.centre(),
        &Poses::default().with(area.ground.needs()),
    );
    switch.distance(sight.end) < 2.0
}
