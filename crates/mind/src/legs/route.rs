//! A route, and how far along it the bot is.

use racc_base::geometry::across;
use racc_nav::mesh::{AreaId, LinkId, Traits, Way};
use racc_nav::routes::RouteEnd;

use super::LegsInput;

/// How many areas ahead the bot is looked for.
const LOOKAHEAD: usize = 8;

pub struct Route {
    /// From the last to the next.
    links: Vec<LinkId>,
    /// The area that the next link leaves.
    pub area: AreaId,
    /// `None` if the route is cut where knowledge ends.
    pub end: Option<RouteEnd>,
}

impl Default for Route {
    fn default() -> Route {
        Route {
            links: Vec::with_capacity(256),
            area: AreaId(0),
            end: None,
        }
    }
}

impl Route {
    pub fn lay(&mut self, backwards: impl Iterator<Item = LinkId>, end: Option<RouteEnd>) {
        self.links.clear();
        self.links.extend(backwards);
        self.end = end;
    }

    pub fn next(&self) -> Option<LinkId> {
        self.links.last().copied()
    }

    pub fn ahead(&self) -> impl DoubleEndedIterator<Item = LinkId> + ExactSizeIterator {
        self.links.iter().rev().copied()
    }

    pub fn pass(&mut self, into: AreaId) {
        self.links.pop();
        self.area = into;
    }

    /// Moves on past the portals that the bot has walked through, and returns how far it is from
    /// the route.
    pub fn keep_up(&mut self, legs_input: &LegsInput) -> f32 {
        let (areas, body) = (&legs_input.mesh.areas, legs_input.body());
        let off = |id: AreaId| {
            let (area, at) = (&areas[id], areas[id].nearest(body.feet.truncate()));
            // Running down stairs is mostly falling, and a swimmer is anywhere over his floor.
            let (under, over) = match (
                area.is(Traits::WATER | Traits::SURFACE) || body.swims(),
                body.on_ground,
            ) {
                (true, _) => (60.0, 2048.0),
                (false, true) => (20.0, 20.0),
                (false, false) => (20.0, 100.0),
            };
            let rise = body.feet.z - at.z;
            across(at, body.feet) + (rise - over).max(-rise - under).max(0.0)
        };
        let mut best = (off(self.area), 0, self.area);
        for (passed, link) in (1..).zip(self.ahead().take(LOOKAHEAD).map(|id| legs_input.link(id)))
        {
            if !matches!(link.way, Way::Portal { .. }) {
                break;
            }
            let distance = off(link.to);
            // A floor and a mover at another of its stops may lie in one place.
            let boarded = areas[link.to].ground.on.is_none_or(|on| {
                legs_input.percepts.standing_on == Some(legs_input.mesh.mover(on.mover).model)
            });
            let is_through =
                distance < best.0.max(0.01) && (link.need.is_none() || boarded && best.0 > 1.0);
            if is_through {
                best = (distance, passed, link.to);
            } else if link.need.is_some() && !boarded || best.0 == 0.0 && distance > 16.0 {
                break;
            }
        }
        self.links.truncate(self.links.len() - best.1);
        self.area = best.2;
        best.0
    }
}
