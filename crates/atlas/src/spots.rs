//! Places worth knowing: where to lie in wait, where it is safe to spawn, and where people die.

use std::collections::BTreeMap;

use glam::Vec3;
use racc_base::geometry::{across, heading};
use racc_games::physics::eyes;
use racc_map::LineOfSight;
use racc_nav::mesh::{Area, LandmarkKind, Spot, Traits};
use racc_nav::routes::Search;
use serde::Serialize;

use crate::path_options::PathPenalties;
use crate::search::Hop;
use crate::{Cell, Outcomes, PathFinder, PathOptions, Queries, QueryError, Snapshot};

const MOST_SPOTS: usize = 64;
/// Spots in one list are at least this far apart.
const APART: f32 = 128.0;
/// Looks at an area before it is offered as a place to spawn.
const LEAST_LOOKS: u32 = 10;
/// A past victim within this distance stood where the target does.
const SAME_PLACE: f32 = 192.0;
/// The bounds on an ambush query's work: areas searched, and places whose view is tested.
pub(crate) const MOST_AREAS: usize = 1500;
const MOST_VIEWS: usize = 400;
/// The ranges at which an ambush is laid, at the least and at best.
const RANGES: [f32; 2] = [96.0, 400.0];

/// The values are those of `RACC_FROM_` in the C API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SpotSource {
    Geometry = 0,
    Hints = 1,
    Atlas = 2,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct RatedSpot {
    pub at: Vec3,
    /// More is more so. Only the scores of one list can be compared.
    pub score: f32,
    /// The number of events that it rests on.
    pub evidence: u32,
    pub source: SpotSource,
}

fn best(spots: impl Iterator<Item = RatedSpot>) -> Option<RatedSpot> {
    spots.max_by(|a, b| a.score.total_cmp(&b.score))
}

pub(crate) fn is_fit_to_stay_in(area: &Area) -> bool {
    let unfit = Traits::WATER
        | Traits::SURFACE
        | Traits::LADDER
        | Traits::TELEPORTER
        | Traits::UPDRAFT
        | Traits::PIT
        | Traits::BELT;
    !area.is(unfit) && area.ground.harm == 0.0 && area.ground.needs().next().is_none()
}

/// The best first. A spot near a better one is given to `absorb`, and left out.
fn ranked(mut spots: Vec<RatedSpot>, absorb: fn(&mut RatedSpot, &RatedSpot)) -> Vec<RatedSpot> {
    spots.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<RatedSpot> = Vec::new();
    for spot in spots {
        if let Some(better) = kept
            .iter_mut()
            .find(|it| it.at.distance_squared(spot.at) < APART * APART)
        {
            absorb(better, &spot);
        } else if kept.len() < MOST_SPOTS {
            kept.push(spot);
        }
    }
    kept.sort_by(|a, b| b.score.total_cmp(&a.score));
    kept
}

impl Queries {
    /// The score is the chance of being alive ten seconds later, and is at least a half.
    pub fn safe_spots(&self) -> Vec<RatedSpot> {
        let mesh = &self.table.mesh;
        let rate = |at, outcomes: Outcomes| {
            let evidence = outcomes.good.saturating_add(outcomes.bad);
            RatedSpot {
                at,
                score: outcomes.chance(),
                evidence,
                source: if evidence > 0 {
                    SpotSource::Atlas
                } else {
                    SpotSource::Geometry
                },
            }
        };
        let is_allowed = |area| !self.stats.of(area).is_avoided;
        let spawns = mesh.spawns.iter().filter_map(|spawn| spawn.spot);
        let spawns = spawns.filter(|spot| is_allowed(spot.area)).map(|spot| {
            let mut outcomes = Outcomes::default();
            let here = self
                .stats
                .spawns
                .iter()
                .filter(|(at, _)| at.at().distance(spot.at) <= Cell::SIZE);
            here.for_each(|(_, &more)| outcomes.add(more));
            rate(spot.at, outcomes)
        });
        let elsewhere = mesh.areas.ids().filter(|&id| {
            let area = &mesh.areas[id];
            is_allowed(id)
                && is_fit_to_stay_in(area)
                && !area.is(Traits::CROUCH | Traits::TRAP)
                && area.size() >= 256.0
        });
        let elsewhere = elsewhere
            .map(|id| rate(mesh.areas[id].centre, self.stats.of(id).survival))
            .filter(|spot| spot.evidence >= LEAST_LOOKS);
        let safe = spawns.chain(elsewhere).filter(|spot| spot.score >= 0.5);
        ranked(safe.collect(), |_, _| {})
    }

    /// The score is the number of deaths nearby. A spot marked `avoid` counts for one more.
    pub fn dangerous_spots(&self) -> Vec<RatedSpot> {
        let death_spots = self
            .stats
            .death_spots
            .values()
            .map(|&(deaths, at)| RatedSpot {
                at,
                score: deaths as f32,
                evidence: deaths,
                source: SpotSource::Atlas,
            });
        let marks = self
            .table
            .mesh
            .landmarks
            .marked(LandmarkKind::Avoid)
            .map(|mark| RatedSpot {
                at: mark.spot.at,
                score: 1.0,
                evidence: 0,
                source: SpotSource::Hints,
            });
        ranked(death_spots.chain(marks).collect(), |spot, near| {
            spot.score += near.score;
            spot.evidence += near.evidence;
        })
    }

    /// A place that `me` can get to, with a view of `target`: where others have killed someone
    /// there from, or else one that the hints mark, or else one beside cover.
    pub fn ambush(
        &self,
        me: Vec3,
        target: Vec3,
        present: &Snapshot,
        finder: &mut PathFinder,
    ) -> Result<RatedSpot, QueryError> {
        let me = self.table.locate(me).ok_or(QueryError::NoArea)?;
        let under = self.table.locate(target).ok_or(QueryError::NoArea)?;
        let penalties = PathPenalties {
            queries: self,
            present,
            path_options: PathOptions::FASTEST,
        };
        let search = finder.start(&self.table.mesh, me, &[]);
        search.run(&penalties, MOST_AREAS);
        let ambush = AmbushSearch {
            penalties,
            search,
            is_trapped: self.table.mesh.areas[me.area].is(Traits::TRAP),
            feet: under.at,
            chest: target.with_z(target.z.max(under.at.z + 30.0)),
        };
        ambush
            .by_past_kills()
            .or_else(|| ambush.by_mark())
            .or_else(|| ambush.by_cover())
            .ok_or(QueryError::NoSpot)
    }
}

/// The search for an ambush, with the ways from the asker worked out.
struct AmbushSearch<'a> {
    penalties: PathPenalties<'a>,
    search: &'a Search<Hop>,
    /// The asker is where there is no way back from, so he has nothing to lose by another such place.
    is_trapped: bool,
    /// The target's.
    feet: Vec3,
    chest: Vec3,
}

impl AmbushSearch<'_> {
    fn has_view(&self, spot: Spot) -> bool {
        let table = &self.penalties.queries.table;
        let is_low = table.mesh.areas[spot.area].is(Traits::CROUCH);
        table
            .space
            .solids
            .is_clear(eyes(spot.at, is_low), self.chest)
    }

    /// Its merit counts for half if it takes five seconds to get there.
    fn rate(&self, spot: Spot, merit: f32, evidence: u32, source: SpotSource) -> Option<RatedSpot> {
        let seconds = self.search.cost_to(&self.penalties, spot)?;
        self.has_view(spot).then_some(RatedSpot {
            at: spot.at,
            score: merit / (1.0 + seconds / 5.0),
            evidence,
            source,
        })
    }

    fn by_past_kills(&self) -> Option<RatedSpot> {
        let queries = self.penalties.queries;
        let mut stands: BTreeMap<Cell, (Vec3, f32, u32)> = BTreeMap::new();
        for &(killer, victim) in &queries.stats.pairs {
            let likeness = 1.0 - victim.distance(self.feet) / SAME_PLACE;
            if likeness > 0.0 && killer.distance(self.feet) >= RANGES[0] {
                let stand = stands
                    .entry(Cell::of(killer / 2.0))
                    .or_insert((killer, 0.0, 0));
                (stand.1, stand.2) = (stand.1 + likeness, stand.2 + 1);
            }
        }
        let mut stands: Vec<_> = stands.into_values().collect();
        stands.sort_by(|a, b| b.1.total_cmp(&a.1));
        best(
            stands
                .into_iter()
                .take(MOST_VIEWS / 4)
                .filter_map(|(at, merit, kills)| {
                    self.rate(queries.table.locate(at)?, merit, kills, SpotSource::Atlas)
                }),
        )
    }

    fn by_mark(&self) -> Option<RatedSpot> {
        let marks = self.penalties.queries.table.mesh.landmarks.marks.iter();
        let marks =
            marks.filter(|mark| matches!(mark.kind, LandmarkKind::Ambush | LandmarkKind::Snipe));
        best(marks.filter_map(|mark| self.rate(mark.spot, 1.0, 0, SpotSource::Hints)))
    }

    fn by_cover(&self) -> Option<RatedSpot> {
        let table = &self.penalties.queries.table;
        let areas = &table.mesh.areas;
        let off_range = |at: Vec3| (across(at, self.feet) - RANGES[1]).abs();
        let mut near: Vec<_> = (self.search.flooded().iter().copied())
            .filter(|&id| is_fit_to_stay_in(&areas[id]))
            .filter(|&id| self.is_trapped || !areas[id].is(Traits::TRAP))
            .map(|id| (off_range(areas[id].centre), id))
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        // An area is given up if it has no view from its middle or from its nearest point.
        let in_view = near
            .into_iter()
            .take(MOST_VIEWS)
            .map(|it| it.1)
            .filter(|&area| {
                let nearest = areas[area].nearest(self.feet.truncate());
                [areas[area].centre, nearest]
                    .into_iter()
                    .any(|at| self.has_view(Spot { area, at }))
            });
        let spots = in_view
            .flat_map(|area| {
                table
                    .points(area)
                    .into_iter()
                    .map(move |at| Spot { area, at })
            })
            .filter(|spot| spot.at.distance(self.feet) >= RANGES[0]);
        best(spots.take(MOST_VIEWS / 2).filter_map(|spot| {
            let aside = heading(spot.at, self.feet).perp().extend(0.0) * 48.0;
            let has_cover = [aside, -aside].into_iter().any(|step| {
                areas
                    .underfoot(spot.at + step)
                    .is_some_and(|cover| !self.has_view(cover))
            });
            let merits = [
                (3.0, f32::from(has_cover)),
                (1.0, f32::from(table.facts(spot.area).is_dark())),
                (1.0, ((spot.at.z - self.feet.z) / 128.0).clamp(0.0, 1.0)),
                (1.0, 1.0 / (1.0 + off_range(spot.at) / RANGES[1])),
            ];
            let merit = merits.map(|(weight, share)| weight * share).iter().sum();
            self.rate(spot, merit, 0, SpotSource::Geometry)
        }))
    }
}
