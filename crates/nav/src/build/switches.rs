//! For each link that waits on a mover, finds the best switch and where to work it from.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_games::physics::{self, USE_RANGE};
use racc_map::Hull;

use super::BuildError;
use super::draft::Draft;
use super::stances::stances;
use super::switch_ways::{LONGEST_SWITCH_WALK, MoverSwitchWays, SwitchWays};
use crate::mesh::{
    Action, Area, Dispenser, Drive, Key, Link, Mover, MoverId, MoverKind, MoverPlace, Need, Spot,
    Switch, SwitchChoices, Traits, Travel, Way,
};
use crate::terrain::{Poses, Wire};

/// Seconds to stop at a switch, work it and set off again.
const HANDLING: f32 = 0.5;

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
        let mut all_ways = MoverSwitchWays::new(id);
        for index in links {
            let link = &draft.links[index];
            let Some(need) = link.need.as_deref().copied() else {
                continue;
            };
            let mut best = Need {
                seconds: mover.round_trip() / 2.0,
                ..need
            };
            if !mover.arrives_by_itself(need.stop.index)
                && (need.stop.index > 0 || mover.drive == Drive::Toggles)
            {
                let options = wires
                    .iter()
                    .filter_map(|wire| by_wire(draft, link, need, wire, &mut all_ways));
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
    let switched = draft.terrain.given_equipment.switched.iter();
    let placed = switched.filter_map(|&(switch, equipment)| {
        let distance = |stance: &Spot| {
            switch
                .bounds
                .centre()
                .distance(Hull::Standing.centre(stance.at))
        };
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
    all_ways: &mut MoverSwitchWays,
) -> Option<Need> {
    let id = need.stop.mover;
    let (mover, mut switch) = (draft.terrain.mover(id), wire.switch);
    let (stance, walk) = if is_at_hand(wire, link) {
        if switch.action == Action::Shoot {
            switch.bounds = mark_on(draft, link, id, switch.bounds)?.into();
        }
        (None, 0.0)
    } else {
        let switch_ways = all_ways.of(draft, &wire.switch);
        let (stance, walk) = stance_for(draft, link, mover, wire, switch_ways)?;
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
    let (order, unlocking) = order_of(draft, &wire.keys, last, after, all_ways)?;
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
    all_ways: &mut MoverSwitchWays,
) -> Option<(Vec<Key>, f32)> {
    if keys.is_empty() {
        return Some((Vec::new(), 0.0));
    }
    let mut choices = Vec::new();
    for (index, switch) in keys.iter().enumerate() {
        if let Some((walk, stance)) = all_ways.of(draft, switch).way_to(draft, end) {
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
        let (mut order, before) = order_of(draft, &others, stance, after + seconds, all_ways)?;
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
    let body =
        |feet: Vec3| Bounds::from(feet).reaching(Hull::HALF_WIDTH, 2.0, Hull::Standing.height());
    let (entry, exit) = link.ends();
    let switch = wire.switch.bounds;
    match link.way {
        _ if wire.remote => false,
        Way::Stunt(_) => {
            switch.touches(&body(entry).union(body(exit)))
                && (wire.switch.action != Action::Use
                    || switch.distance(Hull::Standing.centre(entry)) < USE_RANGE)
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
fn stance_for(
    draft: &Draft,
    link: &Link,
    mover: &Mover,
    wire: &Wire,
    switch_ways: &mut SwitchWays,
) -> Option<(Spot, f32)> {
    let (entry, speed) = (link.ends().0, draft.terrain.physics.max_speed);
    let from = &draft.areas[link.from];
    if link.is_ride() {
        // A rider works it from on board, or from so near that he is on board before it leaves.
        let nearest = |aboard: bool| {
            let usable = switch_ways.stances.iter().filter(|stance| {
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
    let (walk, stance) = switch_ways.way_to(
        draft,
        Spot {
            area: link.from,
            at: entry,
        },
    )?;
    let window = match mover.drive {
        Drive::Returns { wait } => wire.switch.delay + mover.travel * 1.2 + wait,
        _ => LONGEST_SWITCH_WALK,
    };
    (walk <= window).then_some((stance, walk))
}
