//! The path queries' use of the search. Unlike a bot, they know the whole map as it is now.

use std::sync::{Arc, Weak};

use glam::Vec3;
use racc_nav::mesh::{AreaId, Link, LinkId, Mesh, Spot, Travel, Way};
use racc_nav::routes::{Price, Reached, Search, SearchFilter};

use crate::area_facts::AirPath;
use crate::area_stats::Shortcut;
use crate::path_options::{PathOptions, PathPenalties};

/// One way from an area into the next.
#[derive(Clone, Copy, Debug)]
pub enum Hop {
    Link(LinkId),
    Shortcut(Shortcut),
    Airway(AirPath),
}

/// The areas on a way, and the hop into each after the first.
pub struct AreaRoute {
    pub start: Spot,
    pub hops: Vec<(Hop, AreaId)>,
    pub end: Spot,
}

impl AreaRoute {
    pub(super) fn found_by(search: &Search<Hop>) -> Option<AreaRoute> {
        let (last, goal) = search.found()?;
        let (mut start, mut hops) = (last.entry, Vec::new());
        for (before, hop) in search.backtrack() {
            hops.push((hop, start.area));
            start = before;
        }
        hops.reverse();
        Some(AreaRoute {
            start,
            hops,
            end: goal?,
        })
    }
}

/// Keeps a search's memory from one query to the next.
#[derive(Default)]
pub struct PathFinder(Option<(Weak<Mesh>, Search<Hop>)>);

impl PathFinder {
    /// With no goals, it floods the map.
    pub(super) fn start(
        &mut self,
        mesh: &Arc<Mesh>,
        from: Spot,
        goals: &[Spot],
    ) -> &mut Search<Hop> {
        self.0.take_if(|(own, _)| own.as_ptr() != Arc::as_ptr(mesh));
        let (_, search) = (self.0).get_or_insert_with(|| (Arc::downgrade(mesh), Search::new(mesh)));
        search.start(mesh, Reached::new(from, 0.0), goals, goals);
        search
    }

    /// The search that was last started, if that was on this mesh.
    pub(super) fn resume(&mut self, mesh: &Arc<Mesh>) -> Option<&mut Search<Hop>> {
        let (own, search) = self.0.as_mut()?;
        (own.as_ptr() == Arc::as_ptr(mesh)).then_some(search)
    }
}

impl SearchFilter for PathPenalties<'_> {
    type Hop = Hop;

    fn mesh(&self) -> &Mesh {
        &self.queries.table.mesh
    }

    fn each_link(&self, area: AreaId, mut visit: impl FnMut(Hop, &Link)) {
        for (id, link) in self.mesh().links_from(area) {
            visit(Hop::Link(id), link);
        }
        // The search reads only a link's ends. These are priced by their hops.
        let between = |from, to: Spot| Link {
            from: area,
            to: to.area,
            travel: Travel::empty(),
            way: Way::Carried { from, to: to.at },
            seconds: 0.0,
            need: None,
        };
        if self.has(PathOptions::FLYER) {
            for way in self.queries.table.airways_from(area) {
                visit(Hop::Airway(*way), &between(way.from.at, way.to));
            }
        } else {
            for way in self.queries.stats.shortcuts_from(area) {
                visit(Hop::Shortcut(*way), &between(way.from, way.to));
            }
        }
    }

    fn walk(&self, area: AreaId, from: Vec3, to: Vec3) -> Option<Price> {
        self.crossing(area, from, to)
    }

    fn take(
        &self,
        from: &Reached,
        walk: Price,
        hop: Hop,
        link: &Link,
        exit: Vec3,
    ) -> Option<Reached> {
        let cost = match hop {
            _ if !self.may_enter(link.to) => return None,
            Hop::Link(id) => self.link(id, link)? + self.wait(link)?,
            Hop::Shortcut(way) => self.shortcut(&way)?,
            Hop::Airway(way) => self.airway(&way),
        };
        let entry = Spot {
            area: link.to,
            at: exit,
        };
        Some(Reached::new(entry, from.cost + walk.cost + cost))
    }
}
