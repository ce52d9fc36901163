//! RACC's own C API. `racc.h` is generated from this file, and a test keeps the two in step.
//!
//! Within a version, nothing here changes. A later one may add constants, and functions at the end
//! of the table.

use core::ffi::{c_char, c_void};

/// The version that this header describes.
pub const RACC_API_VERSION: u32 = 2;

/// What every call returns. Errors are negative, and leave the caller's buffers as they were.
pub type racc_status = i32;
pub const RACC_OK: racc_status = 0;
/// The list is longer than the buffer, which holds the start of it.
pub const RACC_TRUNCATED: racc_status = 1;
/// No deathmatch map is running, or its mesh is still being built.
pub const RACC_NOT_READY: racc_status = -1;
/// A null pointer, a coordinate that is not a number in the world, or unknown or contradictory flags.
pub const RACC_BAD_ARGUMENT: racc_status = -2;
/// The handle is from an earlier map or mesh, or was released, or was never given out.
pub const RACC_BAD_HANDLE: racc_status = -3;
/// The point is in a wall, or over no floor that a player could stand on.
pub const RACC_NO_AREA: racc_status = -4;
pub const RACC_NO_PATH: racc_status = -5;
pub const RACC_NO_SPOT: racc_status = -6;
/// The call came from inside one of RACC's own calls to the engine, such as a bot's trace.
pub const RACC_BUSY: racc_status = -7;
/// The call did not come from the server's main thread.
pub const RACC_WRONG_THREAD: racc_status = -8;
/// A bug in RACC, which is logged. It answers again on the next map.
pub const RACC_FAULT: racc_status = -9;
/// The index is not that of one of RACC's bots.
pub const RACC_NO_BOT: racc_status = -10;
/// The index is not that of a player on the server, or is the bot's own.
pub const RACC_NO_PLAYER: racc_status = -11;
/// RACC's log says why: a name that is taken or not allowed, for instance.
pub const RACC_REFUSED: racc_status = -12;
/// It is one of RACC's bots, but is still connecting, or has been kicked and is about to go.
pub const RACC_NOT_IN_GAME: racc_status = -13;

/// A handle on an area: a convex piece of floor, a stretch of water or a hold on a ladder. Never 0.
pub type racc_area = u32;
/// A handle on a path. Never 0.
pub type racc_path = u32;
/// The paths that are kept. One more takes the place of the one that was used longest ago.
pub const RACC_MAX_PATHS: u32 = 256;

/// The least time. This is also what no flag at all asks for.
pub const RACC_PATH_FASTEST: u32 = 1;
/// Spares jumps, drops, swims, crawls, and moves that have been seen to fail.
pub const RACC_PATH_EASIEST: u32 = 1 << 1;
/// The least distance, however slow the going. Not with RACC_PATH_FASTEST.
pub const RACC_PATH_SHORTEST: u32 = 1 << 2;
/// Keeps from harm, and from where others have died.
pub const RACC_PATH_SAFEST: u32 = 1 << 3;
/// Never enters water.
pub const RACC_PATH_NO_WATER_THROUGH: u32 = 1 << 4;
/// Keeps away from water, if it can.
pub const RACC_PATH_NO_WATER_CLOSE: u32 = 1 << 5;
/// Keeps away from lava and slime, if it can.
pub const RACC_PATH_NO_LAVA_CLOSE: u32 = 1 << 6;
/// Through the air, for a box 32 wide and 36 high.
pub const RACC_PATH_FLYER: u32 = 1 << 7;
/// Never takes a step, or a jump on to a ledge.
pub const RACC_PATH_NO_STEPS: u32 = 1 << 8;
/// Never drops by more than a step.
pub const RACC_PATH_NO_FALLS: u32 = 1 << 9;
/// Prefers unlit ground.
pub const RACC_PATH_IN_DARK: u32 = 1 << 10;
/// Prefers corridors.
pub const RACC_PATH_NARROW_SPACES: u32 = 1 << 11;
/// Prefers halls. Not with RACC_PATH_NARROW_SPACES.
pub const RACC_PATH_OPEN_SPACES: u32 = 1 << 12;
/// Never jumps.
pub const RACC_PATH_NO_JUMPS: u32 = 1 << 13;
/// Never climbs a ladder.
pub const RACC_PATH_NO_LADDERS: u32 = 1 << 14;
/// May use the long jump module.
pub const RACC_PATH_LONG_JUMP: u32 = 1 << 15;

/// What a leg of a path involves.
pub const RACC_LEG_WALK: u32 = 1;
pub const RACC_LEG_STEPS: u32 = 1 << 1;
pub const RACC_LEG_CROUCH: u32 = 1 << 2;
pub const RACC_LEG_JUMP: u32 = 1 << 3;
pub const RACC_LEG_FALL: u32 = 1 << 4;
pub const RACC_LEG_LADDER: u32 = 1 << 5;
/// In water to the waist, or deeper.
pub const RACC_LEG_WATER: u32 = 1 << 6;
/// With no air to breathe.
pub const RACC_LEG_UNDER_WATER: u32 = 1 << 7;
pub const RACC_LEG_DOOR: u32 = 1 << 8;
/// On a lift or a train.
pub const RACC_LEG_RIDE: u32 = 1 << 9;
pub const RACC_LEG_TELEPORT: u32 = 1 << 10;
/// Thrown by a push pad.
pub const RACC_LEG_PUSHED: u32 = 1 << 11;
/// Through something that has to be broken.
pub const RACC_LEG_BREAK: u32 = 1 << 12;
pub const RACC_LEG_FLY: u32 = 1 << 13;
pub const RACC_LEG_DARK: u32 = 1 << 14;
/// It costs health.
pub const RACC_LEG_HARMFUL: u32 = 1 << 15;
/// A jump that the mesh lacks, and that players have been seen to make.
pub const RACC_LEG_LEARNT: u32 = 1 << 16;

/// There is a way to the area from a spawn point.
pub const RACC_AREA_REACHABLE: u32 = 1;
/// Too low to stand in.
pub const RACC_AREA_CROUCH: u32 = 1 << 1;
/// There is water on it, however shallow.
pub const RACC_AREA_WATER: u32 = 1 << 2;
pub const RACC_AREA_UNDER_WATER: u32 = 1 << 3;
pub const RACC_AREA_LADDER: u32 = 1 << 4;
/// It has an edge that one can fall from.
pub const RACC_AREA_LEDGE: u32 = 1 << 5;
/// Its floor is a lift, a train, or something else that can leave.
pub const RACC_AREA_MOVING: u32 = 1 << 6;
pub const RACC_AREA_HARMFUL: u32 = 1 << 7;
pub const RACC_AREA_DARK: u32 = 1 << 8;
pub const RACC_AREA_WATER_CLOSE: u32 = 1 << 9;
pub const RACC_AREA_LAVA_CLOSE: u32 = 1 << 10;

/// Where the knowledge of a spot comes from.
pub const RACC_FROM_GEOMETRY: u32 = 0;
pub const RACC_FROM_HINTS: u32 = 1;
pub const RACC_FROM_ATLAS: u32 = 2;

/// For `add_bot` alone: as the setting `skill` says.
pub const RACC_LEVEL_DEFAULT: i32 = -1;
pub const RACC_LEVEL_NOVICE: i32 = 0;
pub const RACC_LEVEL_EASY: i32 = 1;
pub const RACC_LEVEL_NORMAL: i32 = 2;
pub const RACC_LEVEL_HARD: i32 = 3;
pub const RACC_LEVEL_EXPERT: i32 = 4;

/// Queries are answered from now on. It comes again, and ends all handles, if the mesh is rebuilt.
pub const RACC_EVENT_MESH_READY: u32 = 0;
/// The bot is in the game.
pub const RACC_EVENT_BOT_ADDED: u32 = 1;
/// It takes no more orders, and has left or is about to. This is not sent as a map ends.
pub const RACC_EVENT_BOT_REMOVED: u32 = 2;
pub const RACC_EVENT_GOAL_CHANGED: u32 = 3;
/// The bot has got to where it was sent, or to what it is to guard. An order gives one of these two.
pub const RACC_EVENT_GOAL_REACHED: u32 = 4;
/// It knows of no way there. The order stands, and it goes on trying.
pub const RACC_EVENT_GOAL_UNREACHABLE: u32 = 5;

/// The listeners that are kept.
pub const RACC_MAX_LISTENERS: u32 = 16;

/// A place in the map. Those that RACC gives are at the level of the feet.
pub type racc_point = [f32; 3];

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct racc_area_info {
    /// By which `racc query` knows it.
    pub number: u32,
    /// RACC_AREA_ flags.
    pub flags: u32,
    pub centre: racc_point,
    /// The box round where the middle of a player can be, which stops 16 short of walls.
    pub mins: racc_point,
    pub maxs: racc_point,
    /// On the floor, from 0 to 255.
    pub light: f32,
    /// From wall to wall, the shortest way across, up to 512.
    pub width: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct racc_waypoint {
    pub at: racc_point,
    /// RACC_LEG_ flags for the leg that ends here; 0 for the first waypoint.
    pub leg: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct racc_spot {
    pub at: racc_point,
    /// Each query says what it means.
    pub score: f32,
    /// The number of events that it rests on.
    pub evidence: u32,
    /// One of RACC_FROM_.
    pub source: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct racc_kills {
    /// Of players and monsters, in all that the atlas holds.
    pub deaths: u32,
    /// Those of the deaths that left no body.
    pub gibs: u32,
    /// In the last 60 seconds.
    pub recent_deaths: u32,
    pub recent_gibs: u32,
    /// -1 unless the last death was since the map loaded, and among its latest 1024.
    pub seconds_since_last: f32,
    /// All zeros if there has been none.
    pub last_at: racc_point,
}

/// In the last 2 seconds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct racc_activity {
    /// The number of players and monsters who moved.
    pub moves: u32,
    /// The number of sounds.
    pub noises: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct racc_event {
    /// One of RACC_EVENT_. Ignore those that you do not know.
    pub kind: u32,
    /// The bot's edict index, or 0.
    pub bot: i32,
    /// The new goal, or "". It lasts until the listener returns.
    pub goal: *const c_char,
}

/// It runs at the end of RACC's part of a frame, and may call any function of the table.
pub type racc_listener =
    Option<unsafe extern "C" fn(event: *const racc_event, context: *mut c_void)>;

/// The queries, and the control of bots. A `const float *` is three coordinates, anywhere from the floor up.
///
/// One that gives a list fills at most `capacity` entries, and sets `*count` to the length of the
/// whole list. With a capacity of 0 the buffer may be null.
#[repr(C)]
pub struct racc_api {
    /// The latest version that this library provides.
    pub version: u32,
    /// A status in words. The text is static.
    pub status_text: unsafe extern "C" fn(status: racc_status) -> *const c_char,

    /// The area under a point.
    pub area_at: unsafe extern "C" fn(point: *const f32, area: *mut racc_area) -> racc_status,
    pub area_info: unsafe extern "C" fn(area: racc_area, info: *mut racc_area_info) -> racc_status,
    /// Places to stand: the middle, then points round the edge, by the walls and obstacles.
    pub area_points: unsafe extern "C" fn(
        area: racc_area,
        points: *mut racc_point,
        capacity: u32,
        count: *mut u32,
    ) -> racc_status,
    /// The areas that one move leads to.
    pub adjacent_areas: unsafe extern "C" fn(
        area: racc_area,
        areas: *mut racc_area,
        capacity: u32,
        count: *mut u32,
    ) -> racc_status,
    /// The name that the hints give to a point's place, or "". `*count` includes the final zero,
    /// which is written even if the name is cut. 64 bytes hold any name.
    pub place_name: unsafe extern "C" fn(
        point: *const f32,
        name: *mut c_char,
        capacity: u32,
        count: *mut u32,
    ) -> racc_status,

    /// `flags` are RACC_PATH_ flags.
    pub find_path: unsafe extern "C" fn(
        from: *const f32,
        to: *const f32,
        flags: u32,
        path: *mut racc_path,
    ) -> racc_status,
    /// In seconds of running, with more for what the flags dislike. It follows the doors and
    /// platforms on the path as they are now, and is RACC_NO_PATH while one shuts it for good.
    pub path_cost: unsafe extern "C" fn(path: racc_path, cost: *mut f32) -> racc_status,
    /// From the start to the end, both included.
    pub path_waypoints: unsafe extern "C" fn(
        path: racc_path,
        waypoints: *mut racc_waypoint,
        capacity: u32,
        count: *mut u32,
    ) -> racc_status,
    /// Of the legs with any RACC_LEG_ flag in `mask`, or of all if it is 0. A teleport has none.
    pub path_length:
        unsafe extern "C" fn(path: racc_path, mask: u32, length: *mut f32) -> racc_status,
    pub release_path: unsafe extern "C" fn(path: racc_path) -> racc_status,

    /// A place that `me` can get to, with a view of `target`: where others have killed someone there
    /// from, or else one that the hints mark, or else one beside cover. A higher score is better.
    pub ambush: unsafe extern "C" fn(
        me: *const f32,
        target: *const f32,
        spot: *mut racc_spot,
    ) -> racc_status,

    pub area_kills: unsafe extern "C" fn(area: racc_area, kills: *mut racc_kills) -> racc_status,
    /// The edict indices of the living players and monsters.
    pub area_entities: unsafe extern "C" fn(
        area: racc_area,
        entities: *mut i32,
        capacity: u32,
        count: *mut u32,
    ) -> racc_status,
    /// The edict indices of the pickups that can be taken now.
    pub area_items: unsafe extern "C" fn(
        area: racc_area,
        items: *mut i32,
        capacity: u32,
        count: *mut u32,
    ) -> racc_status,
    pub area_activity:
        unsafe extern "C" fn(area: racc_area, activity: *mut racc_activity) -> racc_status,

    /// Up to 64 places to spawn, the best first. The score is the chance of living for 10 seconds.
    pub safe_spots:
        unsafe extern "C" fn(spots: *mut racc_spot, capacity: u32, count: *mut u32) -> racc_status,
    /// Up to 64 places, the worst first. The score is the number of deaths nearby.
    pub dangerous_spots:
        unsafe extern "C" fn(spots: *mut racc_spot, capacity: u32, count: *mut u32) -> racc_status,

    /// RACC_OK once queries are answered. This and all that follow are from version 2.
    pub ready: unsafe extern "C" fn() -> racc_status,
    /// Sets `*clear` to 1 if nothing solid lies between these very points, and to 0 otherwise.
    pub in_sight:
        unsafe extern "C" fn(from: *const f32, to: *const f32, clear: *mut i32) -> racc_status,
    /// The nearest place for `me` that a player at `threat` cannot see. The score is the seconds to it.
    pub cover: unsafe extern "C" fn(
        me: *const f32,
        threat: *const f32,
        spot: *mut racc_spot,
    ) -> racc_status,

    /// The bot joins within moments, or when the map is ready, and leaves as the map ends. `level` is
    /// one of RACC_LEVEL_. With a null or empty `name` or `team`, RACC chooses.
    pub add_bot:
        unsafe extern "C" fn(name: *const c_char, level: i32, team: *const c_char) -> racc_status,
    /// A `bot` or a `player` is an edict index.
    pub kick_bot: unsafe extern "C" fn(bot: i32) -> racc_status,
    /// RACC_OK for one of RACC's bots, from the moment that it connects. It is never RACC_BUSY.
    pub is_bot: unsafe extern "C" fn(player: i32) -> racc_status,
    pub bot_level: unsafe extern "C" fn(bot: i32, level: *mut i32) -> racc_status,
    pub set_bot_level: unsafe extern "C" fn(bot: i32, level: i32) -> racc_status,
    /// A word such as "collect" or "attack", given as by `place_name`. 32 bytes hold any.
    pub bot_goal: unsafe extern "C" fn(
        bot: i32,
        goal: *mut c_char,
        capacity: u32,
        count: *mut u32,
    ) -> racc_status,

    /// It drops everything, goes there and waits. This, `guard` and `follow` replace each other.
    pub send_bot: unsafe extern "C" fn(bot: i32, point: *const f32) -> racc_status,
    /// It stays about there, and leaves only for a fight or an urgent need.
    pub guard: unsafe extern "C" fn(bot: i32, point: *const f32) -> racc_status,
    /// It keeps near him and does not attack him. It plays on its own while he is dead.
    pub follow: unsafe extern "C" fn(bot: i32, player: i32) -> racc_status,
    /// It attacks him before any other, teammate or not, but has to find him first. 0 is nobody.
    pub set_enemy: unsafe extern "C" fn(bot: i32, player: i32) -> racc_status,
    /// Unless `holds` is 0, it attacks no player.
    pub hold_fire: unsafe extern "C" fn(bot: i32, holds: i32) -> racc_status,
    /// Ends all these orders, which otherwise last until the map ends.
    pub release_bot: unsafe extern "C" fn(bot: i32) -> racc_status,

    /// A listener outlasts maps, and is kept once for each context. RACC_REFUSED if there is no room.
    pub listen: unsafe extern "C" fn(listener: racc_listener, context: *mut c_void) -> racc_status,
    /// Call it before the listener's library is unloaded.
    pub stop_listening:
        unsafe extern "C" fn(listener: racc_listener, context: *mut c_void) -> racc_status,
}

/// The library's export `racc_get_api`. It gives null for a version that it does not provide.
pub type racc_get_api_fn = unsafe extern "C" fn(version: u32) -> *const racc_api;
