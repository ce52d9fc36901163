//! Who can see whom, and the nearest place out of someone's sight.

use glam::Vec3;
use racc_base::geometry::heading;
use racc_games::physics::eyes;
use racc_map::{Hull, LineOfSight};
use racc_nav::mesh::{Spot, Traits};

use crate::path_options::PathPenalties;
use crate::spots::{MOST_AREAS, is_fit_to_stay_in};
use crate::{PathFinder, PathOptions, Queries, QueryError, RatedSpot, Snapshot, SpotSource};

impl Queries {
    /// Between these very points. Whatever stops a player stops the line.
    pub fn is_in_sight(&self, from: Vec3, to: Vec3) -> bool {
        self.table.space.solids.is_clear(from, to)
    }

    /// The place that `me` gets to soonest where a player who stands at `threat` sees nothing of him.
    /// The score is the seconds that it takes.
    pub fn cover(
        &self,
        me: Vec3,
        threat: Vec3,
        present: &Snapshot,
        finder: &mut PathFinder,
    ) -> Result<RatedSpot, QueryError> {
        let (table, areas) = (&self.table, &self.table.mesh.areas);
        let me = table.locate(me).ok_or(QueryError::NoArea)?;
        let under = table.locate(threat).ok_or(QueryError::NoArea)?;
        let watcher = threat.with_z(
            threat
                .z
                .max(eyes(under.at, areas[under.area].is(Traits::CROUCH)).z),
        );
        let is_hidden = |spot: &Spot| {
            let head = eyes(spot.at, areas[spot.area].is(Traits::CROUCH));
            let aside = heading(watcher, head).perp().extend(0.0) * (Hull::HALF_WIDTH - 1.0);
            let parts = [head, head + aside, head - aside, spot.at + Vec3::Z * 16.0];
            !parts
                .into_iter()
                .any(|part| self.is_in_sight(watcher, part))
        };
        let penalties = PathPenalties {
            queries: self,
            present,
            path_options: PathOptions::FASTEST,
        };
        let search = finder.start(&table.mesh, me, &[]);
        search.run(&penalties, MOST_AREAS);
        let is_fit = |area| {
            is_fit_to_stay_in(&areas[area])
                && (areas[me.area].is(Traits::TRAP) || !areas[area].is(Traits::TRAP))
        };
        let places = (search
            .flooded()
            .iter()
            .copied()
            .filter(|&area| is_fit(area)))
        .flat_map(|area| {
            table
                .points(area)
                .into_iter()
                .map(move |at| Spot { area, at })
        });
        let mut timed: Vec<_> = (places
            .filter_map(|spot| Some((search.cost_to(&penalties, spot)?, spot))))
        .chain([(0.0, me)])
        .collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (seconds, spot) = timed
            .into_iter()
            .find(|it| is_hidden(&it.1))
            .ok_or(QueryError::NoSpot)?;
        Ok(RatedSpot {
            at: spot.at,
            score: seconds,
            evidence: 0,
            source: SpotSource::Geometry,
        })
    }
}
