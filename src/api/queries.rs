//! The C API's questions about the map.

use std::ffi::c_char;

use racc_atlas::{PathOptions, QueryError, RatedSpot, WaypointKind};
use racc_ffi::api::*;
use racc_nav::mesh::AreaId;
use racc_server::AtlasQuery;

use super::arguments::{List, Out, point};
use super::{Handles, Served, when_idle};
use crate::lifecycle;

fn serve(work: impl FnOnce(&mut AtlasQuery, &mut Handles) -> Served) -> racc_status {
    when_idle(|| {
        lifecycle::with_atlas(|mut atlas, handles| {
            handles.follow(&atlas.queries.table.mesh);
            work(&mut atlas, handles)
        })
    })
}

fn status(why: QueryError) -> racc_status {
    match why {
        QueryError::NoArea => RACC_NO_AREA,
        QueryError::NoPath => RACC_NO_PATH,
        QueryError::NoSpot => RACC_NO_SPOT,
    }
}

fn area_id(handles: &Handles, handle: racc_area) -> Result<AreaId, racc_status> {
    handles.area(handle).ok_or(RACC_BAD_HANDLE)
}

fn list_occupants(atlas: &mut AtlasQuery, area: AreaId, items: bool, list: List<i32>) -> Served {
    atlas.refresh();
    let occupants = atlas.queries.occupants(area, items, atlas.snapshot);
    list.fill(occupants.filter_map(|it| it.entity).map(i32::from))
}

fn spot(rated: RatedSpot) -> racc_spot {
    racc_spot {
        at: rated.at.into(),
        score: rated.score,
        evidence: rated.evidence,
        source: rated.source as u32,
    }
}

functions! {
    serve:

    fn area_at(at: *const f32, area: *mut racc_area) [at = point(at), out = Out::new(area)] |atlas, handles| {
        let spot = atlas.queries.table.locate(at).ok_or(RACC_NO_AREA)?;
        out.put(handles.of_area(spot.area))
    }

    fn area_info(area: racc_area, info: *mut racc_area_info) [out = Out::new(info)] |atlas, handles| {
        let (id, table) = (area_id(handles, area)?, &atlas.queries.table);
        let (area, facts) = (&table.mesh.areas[id], table.facts(id));
        out.put(racc_area_info {
            number: id.0,
            flags: atlas.queries.features(id).bits(),
            centre: area.centre.into(),
            mins: area.bounds().min.into(),
            maxs: area.bounds().max.into(),
            light: facts.light,
            width: facts.width,
        })
    }

    fn area_points(area: racc_area, points: *mut racc_point, capacity: u32, count: *mut u32)
    [list = List::new(points, capacity, count)] |atlas, handles| {
        list.fill(atlas.queries.table.points(area_id(handles, area)?).into_iter().map(Into::into))
    }

    fn adjacent_areas(area: racc_area, areas: *mut racc_area, capacity: u32, count: *mut u32)
    [list = List::new(areas, capacity, count)] |atlas, handles| {
        let adjacent = atlas.queries.table.adjacent(area_id(handles, area)?);
        list.fill(adjacent.into_iter().map(|area| handles.of_area(area)))
    }

    fn place_name(at: *const f32, name: *mut c_char, capacity: u32, count: *mut u32)
    [at = point(at), list = List::new(name, capacity, count)] |atlas, _| {
        let table = &atlas.queries.table;
        let feet = table.locate(at).map_or(at, |spot| at.with_z(spot.at.z));
        list.fill_with_text(table.mesh.landmarks.name_at(feet).unwrap_or_default())
    }

    fn find_path(from: *const f32, to: *const f32, flags: u32, path: *mut racc_path)
    [from = point(from), to = point(to), out = Out::new(path)] |atlas, handles| {
        let path_options = PathOptions::from_bits(flags).filter(|it| !it.contradict()).ok_or(RACC_BAD_ARGUMENT)?;
        atlas.refresh();
        let path = atlas.queries.path(from, to, path_options, atlas.snapshot, atlas.finder);
        out.put(handles.keep(path.map_err(status)?))
    }

    fn path_cost(path: racc_path, cost: *mut f32) [out = Out::new(cost)] |atlas, handles| {
        atlas.refresh();
        let path = handles.path(path).ok_or(RACC_BAD_HANDLE)?;
        out.put(path.cost(atlas.queries, atlas.snapshot).ok_or(RACC_NO_PATH)?)
    }

    fn path_waypoints(path: racc_path, waypoints: *mut racc_waypoint, capacity: u32, count: *mut u32)
    [list = List::new(waypoints, capacity, count)] |_, handles| {
        let waypoints = handles.path(path).ok_or(RACC_BAD_HANDLE)?.waypoints.iter();
        list.fill(waypoints.map(|it| racc_waypoint { at: it.at.into(), leg: it.going.bits() }))
    }

    fn path_length(path: racc_path, mask: u32, length: *mut f32) [out = Out::new(length)] |_, handles| {
        let mask = WaypointKind::from_bits(mask).ok_or(RACC_BAD_ARGUMENT)?;
        out.put(handles.path(path).ok_or(RACC_BAD_HANDLE)?.length(mask))
    }

    fn release_path(path: racc_path) [] |_, handles| {
        handles.release(path).map(|_| RACC_OK).ok_or(RACC_BAD_HANDLE)
    }

    fn ambush(me: *const f32, target: *const f32, found: *mut racc_spot)
    [me = point(me), target = point(target), out = Out::new(found)] |atlas, _| {
        atlas.refresh();
        out.put(spot(atlas.queries.ambush(me, target, atlas.snapshot, atlas.finder).map_err(status)?))
    }

    fn area_kills(area: racc_area, kills: *mut racc_kills) [out = Out::new(kills)] |atlas, handles| {
        let kills = atlas.queries.kills(area_id(handles, area)?, atlas.recent, crate::engine::time());
        out.put(racc_kills {
            deaths: kills.deaths,
            gibs: kills.gibs,
            recent_deaths: kills.recent_deaths,
            recent_gibs: kills.recent_gibs,
            seconds_since_last: kills.seconds_since_last.unwrap_or(-1.0),
            last_at: kills.last_at.unwrap_or_default().into(),
        })
    }

    fn area_entities(area: racc_area, entities: *mut i32, capacity: u32, count: *mut u32)
    [list = List::new(entities, capacity, count)] |atlas, handles| {
        list_occupants(atlas, area_id(handles, area)?, false, list)
    }

    fn area_items(area: racc_area, items: *mut i32, capacity: u32, count: *mut u32)
    [list = List::new(items, capacity, count)] |atlas, handles| {
        list_occupants(atlas, area_id(handles, area)?, true, list)
    }

    fn area_activity(area: racc_area, activity: *mut racc_activity) [out = Out::new(activity)] |atlas, handles| {
        let found = atlas.queries.activity(area_id(handles, area)?, atlas.recent, crate::engine::time());
        out.put(racc_activity { moves: found.moves, noises: found.noises })
    }

    fn safe_spots(spots: *mut racc_spot, capacity: u32, count: *mut u32)
    [list = List::new(spots, capacity, count)] |atlas, _| {
        list.fill(atlas.queries.safe_spots().into_iter().map(spot))
    }

    fn dangerous_spots(spots: *mut racc_spot, capacity: u32, count: *mut u32)
    [list = List::new(spots, capacity, count)] |atlas, _| {
        list.fill(atlas.queries.dangerous_spots().into_iter().map(spot))
    }

    fn ready() [] |_, _| {
        Ok(RACC_OK)
    }

    fn in_sight(from: *const f32, to: *const f32, clear: *mut i32)
    [from = point(from), to = point(to), out = Out::new(clear)] |atlas, _| {
        out.put(atlas.queries.is_in_sight(from, to).into())
    }

    fn cover(me: *const f32, threat: *const f32, found: *mut racc_spot)
    [me = point(me), threat = point(threat), out = Out::new(found)] |atlas, _| {
        atlas.refresh();
        out.put(spot(atlas.queries.cover(me, threat, atlas.snapshot, atlas.finder).map_err(status)?))
    }
}
