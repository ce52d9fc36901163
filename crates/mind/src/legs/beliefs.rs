//! What the route search asks of a bot's memory.

use glam::Vec3;
use racc_nav::geography::PostId;
use racc_nav::mesh::{AreaId, Link, LinkId, Mesh, MoverStop};
use racc_nav::routes::{LinkBelief, RouteBeliefs};

use crate::memory::{GIVEN_UP, Layout};

/// A bot's memory of the map, at one moment.
pub struct Recalled<'a> {
    pub layout: &'a Layout,
    pub now: f64,
}

impl RouteBeliefs for Recalled<'_> {
    fn links_from<'a>(
        &'a self,
        mesh: &'a Mesh,
        area: AreaId,
    ) -> impl Iterator<Item = (LinkId, &'a Link)> {
        self.layout.links_from(mesh, area)
    }

    fn knows(&self, area: AreaId) -> bool {
        self.layout.explored.knows(area)
    }

    fn knows_most(&self) -> bool {
        self.layout.explored.knows_most()
    }

    fn of_link(&self, link: LinkId) -> LinkBelief {
        let Some(tries) = self.layout.link_history.get(link) else {
            return LinkBelief::default();
        };
        let failures = tries.failures(self.now);
        LinkBelief {
            doubt: tries.doubt(self.now),
            failures,
            is_proven: tries.proven,
            is_given_up: failures >= GIVEN_UP,
            is_barred: tries.is_barred(self.now),
        }
    }

    fn is_mined(&self, from: Vec3, to: Vec3) -> bool {
        self.layout.mines.bar(from, to)
    }

    fn dread(&self, post: PostId) -> f32 {
        let stats = &self.layout.place_stats;
        let killed_by_map = stats.deaths(post)[1].min(3);
        stats.dread(post, self.now) + f32::from(killed_by_map)
    }

    fn wait_for(&self, mesh: &Mesh, stop: MoverStop, eta: f32) -> Option<f32> {
        (self.layout.movers).wait_for(mesh, stop, self.now + f64::from(eta))
    }
}
