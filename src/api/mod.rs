//! The functions behind `ffi/racc.h`. They take the server's lock without waiting, call neither the
//! game nor anything that a hook is on, and keep no pointer of the caller's.

mod handles;

use std::ffi::c_char;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use racc_atlas::{PathOptions, QueryError, RatedSpot, WaypointKind};
use racc_ffi::api::*;
use racc_nav::mesh::AreaId;
use racc_server::AtlasQuery;
use racc_server::diagnostics::panics::contain;

use crate::lifecycle;
pub use handles::Handles;

/// No engine can place anything this far from the origin.
const FARTHEST: f32 = 1e6;

/// The error is a status too.
type Served = Result<racc_status, racc_status>;

static API: racc_api = racc_api {
    version: RACC_API_VERSION,
    status_text,
    area_at,
    area_info,
    area_points,
    adjacent_areas,
    place_name,
    find_path,
    path_cost,
    path_waypoints,
    path_length,
    release_path,
    ambush,
    area_kills,
    area_entities,
    area_items,
    area_activity,
    safe_spots,
    dangerous_spots,
};

static MAIN_THREAD: AtomicUsize = AtomicUsize::new(0);

/// `thread::current` would leave a destructor behind in a library that may be unloaded.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| ptr::from_ref(mark).addr())
}

/// The engine has called, so this is its thread.
pub fn note_thread() {
    MAIN_THREAD.store(this_thread(), Ordering::Relaxed);
}

fn serve(work: impl FnOnce(&mut AtlasQuery, &mut Handles) -> Served) -> racc_status {
    guarded(|| match MAIN_THREAD.load(Ordering::Relaxed) {
        0 => Err(RACC_NOT_READY),
        main if main != this_thread() => Err(RACC_WRONG_THREAD),
        _ if lifecycle::is_busy() => Err(RACC_BUSY),
        _ => lifecycle::with_atlas(|mut atlas, handles| {
            handles.follow(&atlas.queries.table.mesh);
            work(&mut atlas, handles)
        })
        .unwrap_or(Err(RACC_NOT_READY)),
    })
}

/// After a panic an entry would return zero, which here means success.
fn guarded(work: impl FnOnce() -> Served) -> racc_status {
    contain(work).map_or(RACC_FAULT, |served| served.unwrap_or_else(|error| error))
}

fn status(why: QueryError) -> racc_status {
    match why {
        QueryError::NoArea => RACC_NO_AREA,
        QueryError::NoPath => RACC_NO_PATH,
        QueryError::NoSpot => RACC_NO_SPOT,
    }
}

/// # Safety
/// `at` is null or three floats.
unsafe fn point(at: *const f32) -> Result<Vec3, racc_status> {
    // SAFETY: the caller's promise.
    let at =
        (!at.is_null()).then(|| Vec3::from(unsafe { at.cast::<racc_point>().read_unaligned() }));
    at.filter(|at| at.abs().cmple(Vec3::splat(FARTHEST)).all())
        .ok_or(RACC_BAD_ARGUMENT)
}

/// A place for one answer.
struct Out<T>(NonNull<T>);

impl<T> Out<T> {
    /// # Safety
    /// `place` is null, or can be written for as long as the result lasts.
    unsafe fn new(place: *mut T) -> Result<Out<T>, racc_status> {
        NonNull::new(place).map(Out).ok_or(RACC_BAD_ARGUMENT)
    }

    fn put(self, value: T) -> Served {
        // SAFETY: `new`'s promise.
        unsafe { self.0.write_unaligned(value) };
        Ok(RACC_OK)
    }
}

/// A place for a list.
struct List<T> {
    first: *mut T,
    capacity: usize,
    count: Out<u32>,
}

impl<T> List<T> {
    /// # Safety
    /// Each pointer is null, or can be written for as long as the result lasts: `first` for
    /// `capacity` entries.
    unsafe fn new(first: *mut T, capacity: u32, count: *mut u32) -> Result<List<T>, racc_status> {
        if first.is_null() && capacity > 0 {
            return Err(RACC_BAD_ARGUMENT);
        }
        // SAFETY: the caller's promise.
        let count = unsafe { Out::new(count) }?;
        Ok(List {
            first,
            capacity: capacity as usize,
            count,
        })
    }

    fn fill(self, items: impl IntoIterator<Item = T>) -> Served {
        let mut count = 0;
        for item in items {
            if count < self.capacity {
                // SAFETY: `new`'s promise.
                unsafe { self.first.add(count).write_unaligned(item) };
            }
            count += 1;
        }
        self.count.put(count as u32)?;
        Ok(if count > self.capacity {
            RACC_TRUNCATED
        } else {
            RACC_OK
        })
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

/// Defines queries. The names in brackets are bound to checked arguments before the body runs.
macro_rules! queries {
    ($(
        fn $name:ident($($argument:ident: $kind:ty),*) [$($checked:ident = $check:expr),*]
        |$atlas:pat_param, $handles:pat_param| $body:block
    )*) => {
        entries! {$(
            unsafe extern "C" fn $name($($argument: $kind),*) -> racc_status {
                serve(|$atlas, $handles| {
                    // SAFETY: the header says what each pointer must be, if it is not null.
                    $(let $checked = unsafe { $check }?;)*
                    $body
                })
            }
        )*}
    };
}

queries! {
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
        let name = table.mesh.landmarks.name_at(feet).unwrap_or_default();
        let end = name.floor_char_boundary(list.capacity.saturating_sub(1));
        let bytes = name.bytes().chain([0]).enumerate();
        list.fill(bytes.map(|(index, byte)| if index < end { byte as c_char } else { 0 }))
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
}

entries! {
    #[unsafe(no_mangle)]
    unsafe extern "C" fn racc_get_api(version: u32) -> *const racc_api {
        match version {
            1..=RACC_API_VERSION => &raw const API,
            _ => ptr::null(),
        }
    }

    unsafe extern "C" fn status_text(status: racc_status) -> *const c_char {
        let text = match status {
            RACC_OK => c"success",
            RACC_TRUNCATED => c"the list is longer than the buffer",
            RACC_NOT_READY => c"no map is ready",
            RACC_BAD_ARGUMENT => c"a null pointer, a bad coordinate, or bad flags",
            RACC_BAD_HANDLE => c"the handle is not valid on this map",
            RACC_NO_AREA => c"there is no area at that place",
            RACC_NO_PATH => c"there is no such path",
            RACC_NO_SPOT => c"there is no such spot",
            RACC_BUSY => c"called from inside a call that RACC made",
            RACC_WRONG_THREAD => c"not called from the server's main thread",
            RACC_FAULT => c"a fault in RACC",
            _ => c"an unknown status",
        };
        text.as_ptr()
    }
}

#[cfg(test)]
mod tests {
    use racc_atlas::{Features, SpotSource};

    use super::*;

    #[test]
    fn a_panic_is_a_fault_and_not_a_success() {
        assert_eq!(guarded(|| panic!("a drill")), RACC_FAULT);
    }

    #[test]
    fn the_flags_in_the_header_are_those_of_the_atlas() {
        fn declared<F: bitflags::Flags<Bits = u32>>(prefix: &str) {
            let line = |(name, flag): (&str, F)| match flag.bits().ilog2() {
                0 => format!("#define {prefix}{name} 1"),
                bit => format!("#define {prefix}{name} (1 << {bit})"),
            };
            let header = include_str!("../../ffi/racc.h").lines();
            let lines: Vec<_> = header
                .filter(|it| it.starts_with(&format!("#define {prefix}")))
                .collect();
            assert_eq!(lines, Vec::from_iter(F::all().iter_names().map(line)));
        }
        declared::<PathOptions>("RACC_PATH_");
        declared::<WaypointKind>("RACC_LEG_");
        declared::<Features>("RACC_AREA_");
        assert_eq!(
            [SpotSource::Geometry, SpotSource::Hints, SpotSource::Atlas]
                .map(|source| source as u32),
            [RACC_FROM_GEOMETRY, RACC_FROM_HINTS, RACC_FROM_ATLAS]
        );
    }
}
