//! The mesh: where a player can be on a map, and how he gets about. It holds no opinions.

mod area;
mod areas;
mod landmarks;
mod link;
mod mover;
mod pickups;
mod validation;

use glam::Vec3;
use racc_base::limits::at_most;
use racc_games::Physics;
use racc_games::physics::HURT_INTERVAL;
use racc_map::MOST_ENTITIES;
use serde::{Deserialize, Serialize};

use crate::geography::Geography;
pub use area::{Area, AreaId, Ground, Spot, Traits};
pub use areas::Areas;
pub use landmarks::{Landmark, LandmarkKind, Landmarks, NamedPlace};
pub use link::{Footprint, Launch, Link, LinkId, Stunt, Travel, Way};
pub use mover::{
    Action, Drive, Key, MOST_KEYS, Mover, MoverId, MoverKind, MoverPlace, MoverStop, Need, Switch,
    SwitchChoices,
};
pub use pickups::{Access, Dispenser, Obstacle, Pickup, Spawn};

/// The largest real maps have under a twentieth of each.
pub const MOST_AREAS: usize = 100_000;
pub const MOST_LINKS: usize = 1_000_000;

#[derive(Serialize, Deserialize)]
pub struct Mesh {
    pub physics: Physics,
    pub areas: Areas,
    /// In the order of the areas that they leave.
    #[serde(deserialize_with = "at_most::<MOST_LINKS, _, _>")]
    pub links: Vec<Link>,
    #[serde(deserialize_with = "at_most::<MOST_ENTITIES, _, _>")]
    pub movers: Vec<Mover>,
    pub pickups: Vec<Pickup>,
    pub spawns: Vec<Spawn>,
    pub dispensers: Vec<Dispenser>,
    /// The two ends of each teleport.
    pub teleports: Vec<(Vec3, Vec3)>,
    pub landmarks: Landmarks,
    /// Empty until [`Geography::build`] has filled it in.
    #[serde(skip)]
    pub geography: Geography,
    /// Where each area's links begin, and where the last one's end.
    pub(super) first_links: Vec<u32>,
}

impl Mesh {
    pub fn links_from(&self, area: AreaId) -> impl Iterator<Item = (LinkId, &Link)> {
        let (first, end) = (
            self.first_links[area.index()],
            self.first_links[area.index() + 1],
        );
        (first..end)
            .map(LinkId)
            .zip(&self.links[first as usize..end as usize])
    }

    /// The health that a link costs on its way into, through or out of harmful ground.
    pub(crate) fn harm_of(&self, link: &Link) -> f32 {
        let [from, to] = [link.from, link.to].map(|id| &self.areas[id].ground);
        match link.stunt() {
            _ if from.harm == 0.0 && to.harm == 0.0 => 0.0,
            Some(stunt) => stunt.damage,
            None if to.traits.contains(Traits::CAUSTIC) => to.harm * link.seconds,
            None => (to.harm - from.harm).max(0.0) * HURT_INTERVAL + to.harm * link.seconds,
        }
    }

    pub fn mover(&self, id: MoverId) -> &Mover {
        &self.movers[usize::from(id.0)]
    }

    pub fn mover_with_model(&self, model: u16) -> Option<MoverId> {
        self.movers
            .iter()
            .position(|mover| mover.model == model)
            .map(|index| MoverId(index as u16))
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let boxed = |link: &Link| {
            link.stunt().map_or(0, size_of_val) + link.need.as_deref().map_or(0, size_of_val)
        };
        let lists = [
            size_of_val(&self.links[..]),
            size_of_val(&self.first_links[..]),
            size_of_val(&self.pickups[..]),
            size_of_val(&self.spawns[..]),
            size_of_val(&self.dispensers[..]),
            self.movers
                .iter()
                .map(|mover| size_of_val(mover) + size_of_val(&mover.stops[..]))
                .sum(),
        ];
        self.areas.bytes()
            + lists.iter().sum::<usize>()
            + self.links.iter().map(boxed).sum::<usize>()
    }
}
