//! What one bot believes about the ways across a mesh: the areas that it knows, how each link has
//! turned out, where the movers are, and the trails that it has copied from other players.

use glam::Vec3;
use racc_base::geometry::Bounds;
use racc_nav::mesh::{AreaId, Footprint, Link, LinkId, Mesh, Travel, Way};

use super::PlaceStats;
use super::explored::Explored;
use super::link_history::{GIVEN_UP, LinkHistory, LinkTries};
use super::mines::Mines;
use super::movers::MoverBeliefs;
use super::notes::{MoveNote, Notes, PrintNote};
use super::watching::{Passage, Watcher, is_near};
use crate::percepts::Percepts;
use crate::profile::Knowledge;

const MOST_TRAILS: usize = 64;
/// How near a player must start and end to a link, to have shown that it works.
const SAME_MOVE: f32 = 64.0;

pub struct Layout {
    pub mines: Mines,
    pub explored: Explored,
    pub link_history: LinkHistory,
    pub movers: MoverBeliefs,
    pub place_stats: PlaceStats,
    /// Their ids follow on from those of the mesh's links.
    trails: Vec<Link>,
    watcher: Watcher,
}

impl Layout {
    /// Takes from the notes whatever has a place on this mesh.
    pub(super) fn recall(mesh: &Mesh, knowledge: Knowledge, notes: &mut Notes, now: f64) -> Layout {
        let mut layout = Layout {
            mines: Mines::default(),
            explored: if knowledge == Knowledge::Newcomer {
                Explored::blank(mesh)
            } else {
                Explored::default()
            },
            link_history: LinkHistory::new(mesh.links.len() + MOST_TRAILS),
            movers: MoverBeliefs::new(mesh),
            place_stats: PlaceStats::recall(mesh, knowledge, notes),
            trails: Vec::new(),
            watcher: Watcher::default(),
        };
        notes.areas.retain(|&centre| {
            let mut placed = false;
            mesh.areas
                .each(Bounds::around(centre.into(), Vec3::ONE), |id, area| {
                    if knowledge == Knowledge::Newcomer
                        && area
                            .nearest(Vec3::from(centre).truncate())
                            .distance(centre.into())
                            < 1.0
                    {
                        layout.explored.learn(mesh, id);
                        placed = true;
                    }
                });
            !placed
        });
        notes.trails.retain(|prints| {
            !layout.add_trail(
                mesh,
                &prints.iter().map(Footprint::from).collect::<Vec<_>>(),
                now,
            )
        });
        notes.moves.retain(|note| {
            let found = layout.find(mesh, note.from.into(), note.to.into(), 2.0);
            found
                .inspect(|&link| {
                    *layout.link_history.entry(link) =
                        LinkTries::new(note.proven, note.failures.into(), now)
                })
                .is_none()
        });
        layout
    }

    pub(super) fn write(&self, mesh: &Mesh, notes: &mut Notes, now: f64) {
        self.place_stats.write(mesh, notes);
        notes.areas.extend(
            self.explored
                .learnt()
                .map(|area| mesh.areas[area].centre.to_array()),
        );
        for trail in &self.trails {
            if let Way::Trail(prints) = &trail.way {
                notes
                    .trails
                    .push(prints.iter().map(PrintNote::from).collect());
            }
        }
        for (id, entry) in self
            .link_history
            .entries()
            .filter(|(_, entry)| entry.proven || entry.failures(now) > 0.0)
        {
            let (from, to) = self.link(mesh, id).ends();
            notes.moves.push(MoveNote {
                from: from.into(),
                to: to.into(),
                proven: entry.proven,
                failures: entry.failures(now) as u8,
            });
        }
    }

    pub fn link<'a>(&'a self, mesh: &'a Mesh, id: LinkId) -> &'a Link {
        mesh.links
            .get(id.0 as usize)
            .unwrap_or_else(|| &self.trails[id.0 as usize - mesh.links.len()])
    }

    pub fn links_from<'a>(
        &'a self,
        mesh: &'a Mesh,
        area: AreaId,
    ) -> impl Iterator<Item = (LinkId, &'a Link)> {
        let trails = (mesh.links.len() as u32..).map(LinkId).zip(&self.trails);
        mesh.links_from(area)
            .chain(trails.filter(move |(_, trail)| trail.from == area))
    }

    /// The link whose two ends are within some distance of two points.
    fn find(&self, mesh: &Mesh, from: Vec3, to: Vec3, within: f32) -> Option<LinkId> {
        let mut best = None;
        // A stunt belongs to the area where its run-up begins.
        mesh.areas
            .each(Bounds::from(from).reaching(64.0, 24.0, 24.0), |area, _| {
                for (id, link) in self.links_from(mesh, area) {
                    let (start, end) = link.ends();
                    let off = start.distance(from).max(end.distance(to));
                    if off < best.map_or(within, |(off, _)| off) {
                        best = Some((off, id));
                    }
                }
            });
        best.map(|best| best.1)
    }

    fn failures(&self, link: LinkId, now: f64) -> f32 {
        self.link_history
            .get(link)
            .map_or(0.0, |entry| entry.failures(now))
    }

    /// When there is no room, it takes the place of a trail that has been given up.
    fn add_trail(&mut self, mesh: &Mesh, prints: &[Footprint], now: f64) -> bool {
        let area_of = |print: Option<&Footprint>| Some(mesh.areas.underfoot(print?.at)?.area);
        let (Some(from), Some(to)) = (area_of(prints.first()), area_of(prints.last())) else {
            return false;
        };
        if prints
            .windows(2)
            .any(|pair| mesh.landmarks.bars(pair[0].at, pair[1].at))
        {
            return false;
        }
        let id = |index: usize| LinkId((mesh.links.len() + index) as u32);
        let useless = || (0..MOST_TRAILS).find(|&index| self.failures(id(index), now) >= GIVEN_UP);
        let place = Some(self.trails.len())
            .filter(|&next| next < MOST_TRAILS)
            .or_else(useless);
        let Some(index) = place.filter(|_| from != to) else {
            return false;
        };
        let length: f32 = prints
            .windows(2)
            .map(|pair| pair[0].at.distance(pair[1].at))
            .sum();
        let seconds = 0.5 + length / mesh.physics.max_speed;
        let trail = Link {
            from,
            to,
            travel: Travel::WATCHED,
            way: Way::Trail(prints.into()),
            seconds,
            need: None,
        };
        self.trails
            .splice(index..self.trails.len().min(index + 1), [trail]);
        *self.link_history.entry(id(index)) = LinkTries::default();
        self.explored.learn(mesh, to);
        true
    }

    pub(super) fn absorb(&mut self, percepts: &Percepts, mesh: &Mesh, now: f64) {
        self.explored.absorb(percepts, mesh);
        self.mines.absorb(percepts, now);
        for seen in &percepts.brushes {
            self.movers.see(mesh, seen, now);
        }
        let mut watcher = std::mem::take(&mut self.watcher);
        watcher.watch(percepts, mesh, now, |passage| {
            self.learn_from(mesh, &passage, now)
        });
        self.watcher = watcher;
    }

    fn learn_from(&mut self, mesh: &Mesh, passage: &Passage, now: f64) {
        let Passage { from, to, prints } = *passage;
        let takeoff = prints
            .iter()
            .find(|print| print.jumped)
            .unwrap_or(&prints[prints.len() - 2])
            .at;
        let known = self
            .find(mesh, takeoff, to.at, SAME_MOVE)
            .filter(|&id| !matches!(self.link(mesh, id).way, Way::Portal { .. }));
        let onward = |area: AreaId, visit: &mut dyn FnMut(AreaId)| {
            self.links_from(mesh, area)
                .filter(|&(id, link)| {
                    !link.travel.intersects(Travel::EQUIPPED) && self.failures(id, now) < GIVEN_UP
                })
                .for_each(|(_, link)| visit(link.to));
        };
        // What is only a fall, or a hop on open floor, is nothing new.
        let is_new =
            || !mesh.areas.is_open_between(from.at, to.at) && !is_near(from.area, to.area, onward);
        match known {
            Some(link) => self.link_history.succeed(link, now),
            None if is_new() => _ = self.add_trail(mesh, prints, now),
            None => {}
        }
    }
}
