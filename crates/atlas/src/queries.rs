//! Answers the queries, for the C API, the server's commands and the tool alike.

use glam::Vec3;
use racc_nav::mesh::{AreaId, Traits};

use crate::area_stats::MapStats;
use crate::observing::Observation;
use crate::path_options::PathPenalties;
use crate::recent::Recent;
use crate::search::AreaRoute;
use crate::{AreaPath, AreaTable, Occupant, PathFinder, PathOptions, PlayRecord, Snapshot, Visit};

/// For how many seconds a kill is recent, and a move or a noise.
const RECENT_KILL: f64 = 60.0;
const RECENT_STIR: f64 = 2.0;

bitflags::bitflags! {
    /// The bits are those of `RACC_AREA_` in the C API.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u32 {
        const REACHABLE = 1;
        const CROUCH = 1 << 1;
        const WATER = 1 << 2;
        const UNDER_WATER = 1 << 3;
        const LADDER = 1 << 4;
        const LEDGE = 1 << 5;
        const MOVING = 1 << 6;
        const HARMFUL = 1 << 7;
        const DARK = 1 << 8;
        const WATER_CLOSE = 1 << 9;
        const LAVA_CLOSE = 1 << 10;
    }
}

/// Why a query has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    #[error("there is no area at that place")]
    NoArea,
    #[error("there is no such path")]
    NoPath,
    #[error("there is no such spot within reach")]
    NoSpot,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Kills {
    pub deaths: u32,
    /// Those of the deaths that left no body.
    pub gibs: u32,
    pub recent_deaths: u32,
    pub recent_gibs: u32,
    pub last_at: Option<Vec3>,
    /// `None` unless the last was on this visit to the map.
    pub seconds_since_last: Option<f32>,
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Activity {
    /// The players and monsters who have just moved there.
    pub moves: u32,
    pub noises: u32,
}

pub struct Queries {
    pub table: AreaTable,
    pub(super) stats: MapStats,
}

impl Queries {
    pub fn new(table: AreaTable, record: &PlayRecord) -> Queries {
        Queries {
            stats: MapStats::new(&table, record),
            table,
        }
    }

    /// The same as one made from their sum. They come oldest first, and their kills, which are most of
    /// a large atlas, are never all held at once.
    pub(super) fn of_visits(table: AreaTable, visits: impl Iterator<Item = Visit>) -> Queries {
        let mut rest = PlayRecord::default();
        let mut stats = MapStats::new(&table, &rest);
        for Visit { mut record, .. } in visits {
            for kill in record.kills.drain(..) {
                stats.learn(&table, &Observation::Kill(kill));
            }
            rest.add(&record);
        }
        stats.add_record(&table, &rest);
        Queries { table, stats }
    }

    pub(super) fn learn(&mut self, observation: &Observation) {
        self.stats.learn(&self.table, observation);
    }

    pub fn features(&self, id: AreaId) -> Features {
        let (area, facts) = (&self.table.mesh.areas[id], self.table.facts(id));
        let all = [
            (Features::REACHABLE, area.is(Traits::REACHABLE)),
            (Features::CROUCH, area.is(Traits::CROUCH)),
            (Features::WATER, facts.wet),
            (Features::UNDER_WATER, area.is(Traits::SUBMERGED)),
            (Features::LADDER, area.is(Traits::LADDER)),
            (Features::LEDGE, area.is(Traits::LEDGE)),
            (Features::MOVING, area.ground.on.is_some()),
            (Features::HARMFUL, area.ground.harm > 0.0),
            (Features::DARK, facts.is_dark()),
            (Features::WATER_CLOSE, facts.near_water),
            (Features::LAVA_CLOSE, facts.near_lava),
        ];
        all.into_iter()
            .filter_map(|(feature, holds)| holds.then_some(feature))
            .collect()
    }

    pub fn path(
        &self,
        from: Vec3,
        to: Vec3,
        path_options: PathOptions,
        present: &Snapshot,
        finder: &mut PathFinder,
    ) -> Result<AreaPath, QueryError> {
        let penalties = PathPenalties {
            queries: self,
            present,
            path_options,
        };
        let flies = path_options.contains(PathOptions::FLYER);
        let [start, end] = [from, to].map(|at| {
            if flies {
                self.table.landing_for(at)
            } else {
                self.table.locate(at)
            }
        });
        let route = start
            .zip(end)
            .ok_or(QueryError::NoArea)
            .and_then(|(start, end)| {
                let search = finder.start(&self.table.mesh, start, &[end]);
                search.run(&penalties, usize::MAX);
                AreaRoute::found_by(search).ok_or(QueryError::NoPath)
            });
        match flies.then(|| AreaPath::flown(from, route.as_ref().ok(), to, &penalties)) {
            Some(Some(flight)) => Ok(flight),
            _ => route.map(|route| AreaPath::along(&route, &penalties)),
        }
    }

    /// Far cheaper than locating the point, for the many that are nowhere near.
    fn holder(&self, id: AreaId) -> impl Fn(Vec3) -> bool {
        let column = self.table.mesh.areas[id]
            .bounds()
            .reaching(32.0, 32.0, 4096.0);
        move |at| {
            column.distance(at) == 0.0 && self.table.locate(at).is_some_and(|spot| spot.area == id)
        }
    }

    pub fn kills(&self, id: AreaId, recent: &Recent, now: f64) -> Kills {
        let (stats, holds) = (self.stats.of(id), self.holder(id));
        let mut kills = Kills {
            deaths: stats.deaths,
            gibs: stats.gibs,
            last_at: stats.last_death,
            ..Kills::default()
        };
        let all = recent.kills.since(f64::NEG_INFINITY);
        for (time, kill) in all.filter(|(_, kill)| holds(kill.victim.at())) {
            kills
                .seconds_since_last
                .get_or_insert((now - time).max(0.0) as f32);
            if now - time > RECENT_KILL {
                break;
            }
            kills.recent_deaths += 1;
            kills.recent_gibs += u32::from(kill.gibbed);
        }
        kills
    }

    pub fn activity(&self, id: AreaId, recent: &Recent, now: f64) -> Activity {
        let (holds, since) = (self.holder(id), now - RECENT_STIR);
        let mut movers = Vec::new();
        for &(_, (who, at)) in recent.moves.since(since) {
            if !movers.contains(&who) && holds(at) {
                movers.push(who);
            }
        }
        Activity {
            moves: movers.len() as u32,
            noises: recent
                .noises
                .since(since)
                .filter(|noise| holds(noise.1))
                .count() as u32,
        }
    }

    /// Its `items`, or else its players and monsters.
    pub fn occupants<'a>(
        &'a self,
        id: AreaId,
        items: bool,
        present: &'a Snapshot,
    ) -> impl Iterator<Item = &'a Occupant> {
        let holds = self.holder(id);
        (present.occupants.iter()).filter(move |it| it.is_item == items && holds(it.feet))
    }
}
