//! Which entities take part in collisions, and where each was when it was last linked.
//!
//! As on a real server, a change to `solid` or `origin` goes unnoticed until the next link.

use std::cell::{Cell, RefCell};

use glam::Vec3;
use racc_ffi::*;

use crate::BspHull;
use crate::border::EngineEdict;
use crate::engine::FakeEngine;
use crate::geometry::Extents;

/// How many times the engines halve the world to file its entities.
const HALVINGS: u32 = 4;

/// The engines file a box under the smallest half that holds it, and search wholes before halves,
/// the upper half first. Where entities coincide, this place in the search decides which one is met.
fn search_rank(bounds: Extents, mut region: Extents) -> u8 {
    let mut rank = 0;
    for below in (1..=HALVINGS).rev() {
        let axis = usize::from(region.size().x <= region.size().y);
        let middle = region.centre()[axis];
        if bounds.min[axis] > middle {
            (region.min[axis], rank) = (middle, rank + 1);
        } else if bounds.max[axis] < middle {
            (region.max[axis], rank) = (middle, rank + (1 << below));
        } else {
            break;
        }
    }
    rank
}

/// The squares that a box reaches on a chessboard that repeats all over the map, one bit for each.
/// Boxes that share no square cannot touch, which one instruction tells.
fn squares(bounds: Extents) -> u64 {
    const SIDE: f32 = 256.0;
    /// Makes the squares of any real map positive, so that they round alike.
    const OFFSET: f32 = 1024.0;
    let [columns, rows] = [0, 1].map(|axis| {
        let [first, last] = [bounds.min, bounds.max].map(|at| (at[axis] / SIDE + OFFSET) as u32);
        (first % 8, last.saturating_sub(first).min(7))
    });
    let in_a_row = (u8::MAX >> (7 - columns.1)).rotate_left(columns.0);
    let in_rows = (u64::MAX >> (8 * (7 - rows.1))).rotate_left(8 * rows.0);
    u64::from_le_bytes([in_a_row; 8]) & in_rows
}

struct Link {
    squares: u64,
    bounds: Extents,
    edict: EngineEdict,
    place: Place,
}

/// Where a link is filed.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    is_trigger: bool,
    rank: u8,
}

/// By rank, and then by edict. A map has few enough that a tree would gain little.
#[derive(Default)]
pub struct List(RefCell<Vec<Link>>);

impl List {
    /// Where an edict's link is, or would be.
    fn position(&self, edict: EngineEdict, rank: u8) -> usize {
        self.0
            .borrow()
            .partition_point(|link| (link.place.rank, link.edict.index) < (rank, edict.index))
    }

    /// `visit` must not call a library.
    pub fn visit(&self, region: Extents, mut visit: impl FnMut(EngineEdict)) {
        let squares = squares(region);
        for link in self.0.borrow().iter() {
            if link.squares & squares != 0 && link.bounds.touches(&region) {
                visit(link.edict);
            }
        }
    }
}

#[derive(Default)]
pub struct Links {
    /// These include liquids and ladders.
    pub solids: List,
    triggers: List,
    /// By edict index. `None` for those in neither list.
    places: RefCell<Vec<Option<Place>>>,
    /// A trigger that moves something does not set off more triggers at once.
    is_touching: Cell<bool>,
}

impl Links {
    pub fn clear(&self) {
        self.solids.0.take();
        self.triggers.0.take();
        self.places.take();
    }

    pub fn remove(&self, edict: EngineEdict) {
        self.set(edict, None);
    }

    /// Whether it takes no part in collisions, and would take none if it were linked again.
    pub fn stays_out(&self, edict: EngineEdict) -> bool {
        is_intangible(edict) && matches!(self.places.borrow().get(edict.index), Some(None))
    }

    fn list(&self, place: Place) -> &List {
        match place.is_trigger {
            true => &self.triggers,
            false => &self.solids,
        }
    }

    fn set(&self, edict: EngineEdict, new: Option<Link>) {
        let mut places = self.places.borrow_mut();
        if places.len() <= edict.index {
            places.resize(edict.index + 1, None);
        }
        let place = new.as_ref().map(|new| new.place);
        let old = std::mem::replace(&mut places[edict.index], place);
        if let Some(old) = old.filter(|_| old != place) {
            let list = self.list(old);
            let at = list.position(edict, old.rank);
            list.0.borrow_mut().remove(at);
        }
        if let Some(new) = new {
            let list = self.list(new.place);
            let at = list.position(edict, new.place.rank);
            match old == place {
                true => list.0.borrow_mut()[at] = new,
                false => list.0.borrow_mut().insert(at, new),
            }
        }
    }
}

fn is_intangible(edict: EngineEdict) -> bool {
    edict.solid() == SOLID_NOT && edict.skin() >= CONTENTS_EMPTY
}

impl FakeEngine {
    pub fn link(&self, edict: EngineEdict) {
        if edict.index == 0 || edict.is_free() {
            return;
        }
        self.call_set_abs_box(edict);
        let link = (!is_intangible(edict)).then(|| Link {
            squares: squares(edict.bounds()),
            bounds: edict.bounds(),
            edict,
            place: Place {
                is_trigger: edict.solid() == SOLID_TRIGGER,
                rank: search_rank(edict.bounds(), self.map().models[0].bounds),
            },
        });
        self.links.set(edict, link);
    }

    pub fn link_and_touch(&self, edict: EngineEdict) {
        self.link(edict);
        if edict.index == 0 || is_intangible(edict) || self.links.is_touching.replace(true) {
            return;
        }
        let mut near = Vec::new();
        self.links
            .triggers
            .visit(edict.bounds(), |trigger| near.push(trigger));
        for trigger in near {
            if self.sets_off(edict, trigger) {
                self.set_time(self.clock.now.get());
                self.call_touch(trigger, edict);
            }
        }
        self.links.is_touching.set(false);
    }

    /// An earlier trigger may have moved or removed either of the two.
    fn sets_off(&self, edict: EngineEdict, trigger: EngineEdict) -> bool {
        let is_live = |edict: EngineEdict| !edict.has(FL_KILLME) && !edict.is_free();
        let is_in_brush = |brush| {
            let (hull, centre) = BspHull::fitting(edict.body());
            self.map()
                .tree(brush, hull)
                .is_solid(edict.origin() + centre - trigger.origin())
        };
        trigger != edict
            && trigger.solid() == SOLID_TRIGGER
            && is_live(edict)
            && is_live(trigger)
            && trigger.bounds().touches(&edict.bounds())
            && self.brush_of(trigger).is_none_or(is_in_brush)
    }

    /// What the world itself has at a point, with currents told apart.
    pub fn world_contents(&self, point: Vec3) -> i32 {
        self.map().contents(0, BspHull::Point, point)
    }

    pub fn contents(&self, point: Vec3) -> i32 {
        let mut volume = None;
        self.links
            .solids
            .visit(Extents::spanning(point, point), |edict| {
                volume = volume.or_else(|| self.volume_contents(edict, point));
            });
        blend_contents(self.world_contents(point), volume)
    }

    /// The `skin` of a brush entity that is not solid, if the point is inside it.
    pub(super) fn volume_contents(&self, edict: EngineEdict, point: Vec3) -> Option<i32> {
        let brush = self
            .brush_of(edict)
            .filter(|_| edict.solid() == SOLID_NOT)?;
        let inside = self
            .map()
            .tree(brush, BspHull::Point)
            .contents(point - edict.origin());
        (inside != CONTENTS_EMPTY).then(|| edict.skin())
    }
}

/// A volume overrides any contents of the world but solid. Currents count as water.
pub fn blend_contents(world: i32, volume: Option<i32>) -> i32 {
    match (world, volume) {
        (CONTENTS_SOLID, _) => world,
        (_, Some(volume)) if volume != CONTENTS_EMPTY => volume,
        (CONTENTS_CURRENT_DOWN..=CONTENTS_CURRENT_0, _) => CONTENTS_WATER,
        _ => world,
    }
}
