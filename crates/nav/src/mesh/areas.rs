//! All the areas of a map, and finding the one at a place.

use std::ops::{Deref, Index, IndexMut};

use glam::Vec3;
use racc_base::geometry::{Bounds, across};
use racc_base::limits::at_most;
use racc_map::Hull;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Area, AreaId, MOST_AREAS, Spot, Traits};
use crate::grid::Grid;
use crate::motion::Posture;

#[derive(Default)]
pub struct Areas {
    list: Vec<Area>,
    grid: Grid,
}

impl Areas {
    pub fn new(list: Vec<Area>) -> Areas {
        Areas {
            grid: Grid::new(list.iter().map(Area::bounds).collect(), 96.0),
            list,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = AreaId> + use<> {
        (0..self.list.len() as u32).map(AreaId)
    }

    /// Calls `visit` for each area whose box touches `within`.
    pub fn each(&self, within: Bounds, mut visit: impl FnMut(AreaId, &Area)) {
        self.grid.each(within, |index| {
            visit(AreaId(index as u32), &self.list[index])
        });
    }

    /// The nearest point of an accepted area, no farther than given sideways, down and up.
    pub fn nearest(
        &self,
        point: Vec3,
        [aside, down, up]: [f32; 3],
        accept: impl Fn(&Area) -> bool,
    ) -> Option<Spot> {
        let mut best: Option<(f32, Spot)> = None;
        self.each(Bounds::from(point).reaching(aside, down, up), |id, area| {
            if !accept(area) {
                return;
            }
            let at = area.nearest(point.truncate());
            let (off, rise) = (across(at, point), at.z - point.z);
            // Being over an area counts for more than being level with it.
            let score = 4.0 * off + rise.abs();
            if off <= aside
                && (-down..=up).contains(&rise)
                && best.is_none_or(|best| score < best.0)
            {
                best = Some((score, Spot { area: id, at }));
            }
        });
        best.map(|best| best.1)
    }

    /// The floor that feet at this place stand on, within a step.
    pub fn underfoot(&self, feet: Vec3) -> Option<Spot> {
        self.nearest(feet, [0.5, 20.0, 20.0], |area| !area.is(Traits::LADDER))
    }

    /// The area that holds up a body in this posture, if it is on the ground, a ladder or in water.
    pub fn holding(&self, body: &Posture, accept: impl Fn(&Area) -> bool) -> Option<Spot> {
        let rung = |area: &Area| area.is(Traits::LADDER) && accept(area);
        let floor = |area: &Area| !area.is(Traits::LADDER) && accept(area);
        let on_ladder = || {
            self.nearest(body.feet, [32.0, 40.0, 40.0], rung)
                .filter(|_| body.on_ladder)
        };
        let standing = || {
            self.nearest(body.feet, [4.0, 10.0, 10.0], floor)
                .filter(|_| body.on_ground)
        };
        let afloat = || {
            self.nearest(body.feet, [8.0, 44.0, 24.0], floor)
                .filter(|_| body.water_level > 0)
        };
        standing().or_else(on_ladder).or_else(afloat)
    }

    /// Calls `visit` for the best point of each area from which a player touches a pickup at
    /// `point`, with whether he must jump for it. `reach` is along an axis.
    pub fn each_within_reach(&self, point: Vec3, reach: f32, mut visit: impl FnMut(Spot, bool)) {
        const OVERHEAD: [f32; 2] = [71.0, 112.0];
        self.each(
            Bounds::from(point).reaching(reach, OVERHEAD[1], 16.0),
            |id, area| {
                let at = area.nearest(point.truncate());
                let offset = point - at;
                let overhead = if area.is(Traits::CROUCH) {
                    Hull::Ducked.height()
                } else {
                    OVERHEAD[usize::from(!area.is(Traits::LADDER))]
                };
                if offset.truncate().abs().max_element() <= reach
                    && (-16.0..=overhead).contains(&offset.z)
                    && !(offset.z > OVERHEAD[0] && self.is_floor_all_round(at.with_z(point.z)))
                {
                    visit(Spot { area: id, at }, offset.z > OVERHEAD[0]);
                }
            },
        );
    }

    /// Whether there is lasting floor here and not just its edge, which stops a jump from below.
    fn is_floor_all_round(&self, point: Vec3) -> bool {
        let is_lasting =
            |area: &Area| area.ground.on.is_none() && !area.is(Traits::LADDER | Traits::SURFACE);
        [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
            .into_iter()
            .all(|aside| {
                self.nearest(point + aside * 2.0, [0.0, 2.0, 2.0], is_lasting)
                    .is_some()
            })
    }

    /// Whether someone could walk straight between two places, on harmless and lasting ground.
    pub fn is_open_between(&self, from: Vec3, to: Vec3) -> bool {
        const STRIDE: f32 = 16.0;
        let strides = (across(from, to) / STRIDE).ceil().max(1.0);
        let step = (to - from).truncate() / strides;
        let safe = |area: &Area| {
            area.ground.harm == 0.0
                && !area.is(Traits::LADDER | Traits::TELEPORTER | Traits::CROUCH | Traits::PIT)
        };
        let end = (0..strides as u32).try_fold(from, |at, _| {
            Some(
                self.nearest(at + step.extend(0.0), [0.5, 24.0, 20.0], safe)?
                    .at,
            )
        });
        end.is_some()
    }

    pub fn bytes(&self) -> usize {
        let corners: usize = self
            .list
            .iter()
            .map(|area| size_of_val(&area.corners[..]))
            .sum();
        size_of_val(&self.list[..]) + corners + self.grid.bytes()
    }
}

impl Deref for Areas {
    type Target = [Area];

    fn deref(&self) -> &[Area] {
        &self.list
    }
}

impl Index<AreaId> for Areas {
    type Output = Area;

    fn index(&self, id: AreaId) -> &Area {
        &self.list[id.index()]
    }
}

/// For changing an area's ground. Its shape is filed in the grid, and must stay.
impl IndexMut<AreaId> for Areas {
    fn index_mut(&mut self, id: AreaId) -> &mut Area {
        &mut self.list[id.index()]
    }
}

impl Serialize for Areas {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Areas {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Areas, D::Error> {
        at_most::<MOST_AREAS, _, _>(deserializer).map(Areas::new)
    }
}
