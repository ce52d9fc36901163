//! How long it takes from a switch to anywhere, by the links of a draft.

use std::collections::{BinaryHeap, VecDeque};

use glam::Vec3;
use racc_map::Hull;

use super::draft::Draft;
use super::stances::stances;
use crate::mesh::{AreaId, MoverId, Spot, Switch, Traits};
use crate::routes::Queued;

/// The longest walk from a switch to what it opens.
pub const LONGEST_SWITCH_WALK: f32 = 40.0;

/// A taut path takes about this share of the time of one through the nearest point of each portal.
const DIRECTNESS: f32 = 0.9;

/// The places where a switch can be worked, and the ways from them and to them. Each of the two
/// searches goes only as far as it is asked to, so a map may have thousands of switches.
pub struct SwitchWays {
    mover: MoverId,
    switch: Switch,
    pub stances: Vec<Spot>,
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

/// The ways for one mover's switches. Each is made when first wanted, and kept for its other links.
pub struct MoverSwitchWays {
    mover: MoverId,
    made: Vec<SwitchWays>,
}

impl MoverSwitchWays {
    pub fn new(mover: MoverId) -> MoverSwitchWays {
        MoverSwitchWays {
            mover,
            made: Vec::new(),
        }
    }

    pub fn of(&mut self, draft: &Draft, switch: &Switch) -> &mut SwitchWays {
        let is_it = |switch_ways: &SwitchWays| {
            (switch_ways.switch.bounds, switch_ways.switch.action) == (switch.bounds, switch.action)
        };
        let index = self.made.iter().position(is_it).unwrap_or_else(|| {
            self.made.push(SwitchWays::new(draft, self.mover, switch));
            self.made.len() - 1
        });
        &mut self.made[index]
    }
}

impl SwitchWays {
    fn new(draft: &Draft, mover: MoverId, switch: &Switch) -> SwitchWays {
        let stances = stances(draft, switch);
        // The nearer to the switch, the surer the press or the shot.
        let handicapped = stances.iter().map(|&stance| Queued {
            cost: switch.bounds.distance(Hull::Standing.centre(stance.at)) / 400.0,
            item: Arrival {
                stance,
                entry: stance,
                seconds: 0.0,
            },
        });
        SwitchWays {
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
    pub fn way_to(&mut self, draft: &Draft, to: Spot) -> Option<(f32, Spot)> {
        let (mover, area) = (self.mover, to.area);
        let walk = |from: Spot, to: Vec3| {
            DIRECTNESS * draft.areas[from.area].seconds(from.at, to, &draft.terrain.physics)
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
            if ways[next.index()].is_some() || cost >= LONGEST_SWITCH_WALK || depends(next) {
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
