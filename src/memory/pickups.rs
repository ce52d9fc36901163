//! Where a bot believes that pickups lie, and when it expects each to be there.

use glam::Vec3;

use crate::map::Goods;
use crate::navigation::mesh::{Access, Mesh, Pickup, Traits, Travel};
use crate::profile::Knowledge;
use crate::sensing::Percepts;

/// Two sightings this close together are of one pickup.
const SAME_PLACE: f32 = 24.0;
/// The game removes a dead player's pack after 120 s, and someone usually takes it sooner.
const PACK_LASTS: f64 = 20.0;
const MOST_BELIEFS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct PickupBelief {
    pub goods: Goods,
    pub at: Vec3,
    /// The kinds of travel that it takes equipment for; `None` if it is not worth trying.
    pub equipment: Option<Travel>,
    /// It is no use going there before this.
    pub back_at: f64,
    pub last_seen: Option<f64>,
    /// The bot found it by itself, and was not born knowing it.
    discovered: bool,
}

#[derive(Default)]
pub struct Pickups(Vec<PickupBelief>);

impl Pickups {
    pub fn iter(&self) -> impl Iterator<Item = &PickupBelief> {
        self.0.iter()
    }

    pub fn at(&self, point: Vec3) -> Option<&PickupBelief> {
        self.0.iter().find(|belief| belief.at == point)
    }

    /// There is nothing to be had at a place for a while.
    pub fn put_off(&mut self, point: Vec3, until: f64) {
        for belief in self.0.iter_mut().filter(|belief| belief.at == point) {
            belief.back_at = if belief.goods == Goods::Pack {
                f64::INFINITY
            } else {
                until
            };
        }
    }

    pub(super) fn discovered(&self) -> impl Iterator<Item = Vec3> {
        self.0
            .iter()
            .filter(|belief| belief.discovered)
            .map(|belief| belief.at)
    }

    /// Takes from `noted` the places that match the mesh's pickups.
    pub(super) fn learn_from(
        &mut self,
        mesh: &Mesh,
        knowledge: Knowledge,
        noted: &mut Vec<[f32; 3]>,
    ) {
        self.0.clear();
        for pickup in &mesh.pickups {
            let discovered = noted
                .extract_if(.., |at| pickup.at.distance((*at).into()) < 1.0)
                .count()
                > 0;
            if discovered || knowledge == Knowledge::Veteran {
                self.0.push(PickupBelief {
                    discovered,
                    ..belief_in(mesh, pickup)
                });
            }
        }
    }

    pub(super) fn absorb(&mut self, percepts: &Percepts, mesh: Option<&Mesh>, now: f64) {
        for &(goods, at) in &percepts.goods {
            let matches =
                |kind: Goods, place: Vec3| kind == goods && place.distance(at) < SAME_PLACE;
            if let Some(belief) = self
                .0
                .iter_mut()
                .find(|belief| matches(belief.goods, belief.at))
            {
                belief.last_seen = Some(now);
            } else if self.0.len() < MOST_BELIEFS {
                let placed = mesh.and_then(|mesh| {
                    Some(belief_in(
                        mesh,
                        mesh.pickups
                            .iter()
                            .find(|pickup| matches(pickup.goods, pickup.at))?,
                    ))
                });
                let loose = PickupBelief {
                    goods,
                    at,
                    equipment: Some(Travel::empty()),
                    back_at: 0.0,
                    last_seen: None,
                    discovered: false,
                };
                self.0.push(PickupBelief {
                    last_seen: Some(now),
                    discovered: placed.is_some(),
                    ..placed.unwrap_or(loose)
                });
            }
        }
        for glimpse in percepts
            .glimpses
            .iter()
            .filter(|glimpse| glimpse.stocked == Some(false))
        {
            // It was taken at some time in the last respawn period.
            let wait = self
                .at(glimpse.at)
                .map_or(0.0, |belief| belief.goods.respawn_seconds() * 0.7);
            self.put_off(glimpse.at, now + f64::from(wait));
        }
        if !percepts.goods.is_empty() {
            self.0.retain(|belief| {
                belief.goods != Goods::Pack
                    || belief.last_seen.is_some_and(|seen| now - seen < PACK_LASTS)
            });
        }
    }
}

fn belief_in(mesh: &Mesh, pickup: &Pickup) -> PickupBelief {
    let mut has_way_back = false;
    mesh.areas
        .each_within_reach(pickup.at, pickup.reach(), |spot, _| {
            has_way_back |= !mesh.areas[spot.area].is(Traits::TRAP)
        });
    let equipment = match pickup.access {
        Access::Open { equipment } if has_way_back => Some(equipment),
        _ => None,
    };
    PickupBelief {
        goods: pickup.goods,
        at: pickup.at,
        equipment,
        back_at: 0.0,
        last_seen: None,
        discovered: false,
    }
}
