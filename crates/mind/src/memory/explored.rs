//! Which areas a newcomer has seen or walked, and the edge of what it knows.

use glam::Vec3;
use racc_nav::mesh::{AreaId, Mesh, Traits, Way};
use racc_nav::motion::Posture;

use crate::percepts::{Attention, Percepts};

/// How many of the areas at the edge are considered for each look.
const CONSIDERED: usize = 48;
/// Areas are looked at this far above their floor.
const KNEE: Vec3 = Vec3::new(0.0, 0.0, 16.0);

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Unknown,
    /// Unknown, with a link to it from a known area.
    Fringe,
    Known,
}

#[derive(Default)]
pub struct Explored {
    /// Empty for a veteran, who knows every area.
    areas: Vec<Standing>,
    fringe: Vec<AreaId>,
    cursor: usize,
    asked: Vec<AreaId>,
    /// How many areas are known.
    pub count: usize,
    /// How many can be got to.
    reachable: usize,
}

impl Explored {
    pub(super) fn blank(mesh: &Mesh) -> Explored {
        Explored {
            areas: vec![Standing::Unknown; mesh.areas.len()],
            reachable: mesh
                .areas
                .iter()
                .filter(|area| area.is(Traits::REACHABLE))
                .count(),
            ..Explored::default()
        }
    }

    pub fn knows(&self, area: AreaId) -> bool {
        self.areas
            .get(area.index())
            .is_none_or(|&standing| standing == Standing::Known)
    }

    /// Whether it has seen enough of the map to picture the whole.
    pub fn knows_most(&self) -> bool {
        5 * self.count >= 3 * self.reachable
    }

    /// The unknown areas that known ones lead to.
    pub(crate) fn fringe(&self) -> &[AreaId] {
        &self.fringe
    }

    /// The areas that were learnt, and not known from the start.
    pub(super) fn learnt(&self) -> impl Iterator<Item = AreaId> {
        (0..)
            .map(AreaId)
            .zip(&self.areas)
            .filter(|area| *area.1 == Standing::Known)
            .map(|area| area.0)
    }

    pub fn learn(&mut self, mesh: &Mesh, area: AreaId) {
        if self.knows(area) {
            return;
        }
        self.areas[area.index()] = Standing::Known;
        self.count += 1;
        self.fringe.retain(|&other| other != area);
        for (_, link) in mesh.links_from(area) {
            if self.areas[link.to.index()] == Standing::Unknown {
                self.areas[link.to.index()] = Standing::Fringe;
                self.fringe.push(link.to);
            }
        }
    }

    pub(super) fn absorb(&mut self, percepts: &Percepts, mesh: &Mesh) {
        if self.areas.is_empty() {
            return;
        }
        let feet = percepts.body.feet;
        if let Some(here) = mesh.areas.holding(&percepts.body, |_| true) {
            self.learn(mesh, here.area);
            for (_, link) in mesh.links_from(here.area) {
                if matches!(link.way, Way::Portal { .. })
                    && link.passage(feet).0.distance(feet) < 96.0
                {
                    self.learn(mesh, link.to);
                }
            }
        }
        while let Some(area) = self.asked.pop() {
            if percepts
                .glimpses
                .iter()
                .any(|glimpse| glimpse.at == mesh.areas[area].centre + KNEE)
            {
                self.learn(mesh, area);
            }
        }
    }

    pub(super) fn direct_attention(
        &mut self,
        mesh: &Mesh,
        body: &Posture,
        attention: &mut Attention,
    ) {
        self.asked.clear();
        let forward = body.view.forward();
        for _ in 0..CONSIDERED.min(self.fringe.len()) {
            self.cursor = (self.cursor + 1) % self.fringe.len();
            let area = self.fringe[self.cursor];
            let point = mesh.areas[area].centre + KNEE;
            if (point - body.feet).dot(forward) > 0.0 && point.distance(body.feet) < 1200.0 {
                if attention.places.try_push((point, false)).is_err() {
                    break;
                }
                self.asked.push(area);
            }
        }
    }
}
