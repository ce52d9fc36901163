/*
 * RACC's queries and its control of bots, for game libraries and plugins. See docs/scripter/c-api.md.
 * Licence: MIT OR Apache-2.0. Generated from src/api.rs.
 */
#ifndef RACC_H
#define RACC_H

#include <stdint.h>

// The version that this header describes.
#define RACC_API_VERSION 2

// The paths that are kept. One more takes the place of the one that was used longest ago.
#define RACC_MAX_PATHS 256

// The least time. This is also what no flag at all asks for.
#define RACC_PATH_FASTEST 1

// Spares jumps, drops, swims, crawls, and moves that have been seen to fail.
#define RACC_PATH_EASIEST (1 << 1)

// The least distance, however slow the going. Not with RACC_PATH_FASTEST.
#define RACC_PATH_SHORTEST (1 << 2)

// Keeps from harm, and from where others have died.
#define RACC_PATH_SAFEST (1 << 3)

// Never enters water.
#define RACC_PATH_NO_WATER_THROUGH (1 << 4)

// Keeps away from water, if it can.
#define RACC_PATH_NO_WATER_CLOSE (1 << 5)

// Keeps away from lava and slime, if it can.
#define RACC_PATH_NO_LAVA_CLOSE (1 << 6)

// Through the air, for a box 32 wide and 36 high.
#define RACC_PATH_FLYER (1 << 7)

// Never takes a step, or a jump on to a ledge.
#define RACC_PATH_NO_STEPS (1 << 8)

// Never drops by more than a step.
#define RACC_PATH_NO_FALLS (1 << 9)

// Prefers unlit ground.
#define RACC_PATH_IN_DARK (1 << 10)

// Prefers corridors.
#define RACC_PATH_NARROW_SPACES (1 << 11)

// Prefers halls. Not with RACC_PATH_NARROW_SPACES.
#define RACC_PATH_OPEN_SPACES (1 << 12)

// Never jumps.
#define RACC_PATH_NO_JUMPS (1 << 13)

// Never climbs a ladder.
#define RACC_PATH_NO_LADDERS (1 << 14)

// May use the long jump module.
#define RACC_PATH_LONG_JUMP (1 << 15)

// What a leg of a path involves.
#define RACC_LEG_WALK 1

#define RACC_LEG_STEPS (1 << 1)

#define RACC_LEG_CROUCH (1 << 2)

#define RACC_LEG_JUMP (1 << 3)

#define RACC_LEG_FALL (1 << 4)

#define RACC_LEG_LADDER (1 << 5)

// In water to the waist, or deeper.
#define RACC_LEG_WATER (1 << 6)

// With no air to breathe.
#define RACC_LEG_UNDER_WATER (1 << 7)

#define RACC_LEG_DOOR (1 << 8)

// On a lift or a train.
#define RACC_LEG_RIDE (1 << 9)

#define RACC_LEG_TELEPORT (1 << 10)

// Thrown by a push pad.
#define RACC_LEG_PUSHED (1 << 11)

// Through something that has to be broken.
#define RACC_LEG_BREAK (1 << 12)

#define RACC_LEG_FLY (1 << 13)

#define RACC_LEG_DARK (1 << 14)

// It costs health.
#define RACC_LEG_HARMFUL (1 << 15)

// A jump that the mesh lacks, and that players have been seen to make.
#define RACC_LEG_LEARNT (1 << 16)

// There is a way to the area from a spawn point.
#define RACC_AREA_REACHABLE 1

// Too low to stand in.
#define RACC_AREA_CROUCH (1 << 1)

// There is water on it, however shallow.
#define RACC_AREA_WATER (1 << 2)

#define RACC_AREA_UNDER_WATER (1 << 3)

#define RACC_AREA_LADDER (1 << 4)

// It has an edge that one can fall from.
#define RACC_AREA_LEDGE (1 << 5)

// Its floor is a lift, a train, or something else that can leave.
#define RACC_AREA_MOVING (1 << 6)

#define RACC_AREA_HARMFUL (1 << 7)

#define RACC_AREA_DARK (1 << 8)

#define RACC_AREA_WATER_CLOSE (1 << 9)

#define RACC_AREA_LAVA_CLOSE (1 << 10)

// Where the knowledge of a spot comes from.
#define RACC_FROM_GEOMETRY 0

#define RACC_FROM_HINTS 1

#define RACC_FROM_ATLAS 2

// For `add_bot` alone: as the setting `skill` says.
#define RACC_LEVEL_DEFAULT -1

#define RACC_LEVEL_NOVICE 0

#define RACC_LEVEL_EASY 1

#define RACC_LEVEL_NORMAL 2

#define RACC_LEVEL_HARD 3

#define RACC_LEVEL_EXPERT 4

// Queries are answered from now on. It comes again, and ends all handles, if the mesh is rebuilt.
#define RACC_EVENT_MESH_READY 0

// The bot is in the game.
#define RACC_EVENT_BOT_ADDED 1

// It takes no more orders, and has left or is about to. This is not sent as a map ends.
#define RACC_EVENT_BOT_REMOVED 2

#define RACC_EVENT_GOAL_CHANGED 3

// The bot has got to where it was sent, or to what it is to guard. An order gives one of these two.
#define RACC_EVENT_GOAL_REACHED 4

// It knows of no way there. The order stands, and it goes on trying.
#define RACC_EVENT_GOAL_UNREACHABLE 5

// The listeners that are kept.
#define RACC_MAX_LISTENERS 16

// What every call returns. Errors are negative, and leave the caller's buffers as they were.
typedef int32_t racc_status;

// A handle on an area: a convex piece of floor, a stretch of water or a hold on a ladder. Never 0.
typedef uint32_t racc_area;

// A place in the map. Those that RACC gives are at the level of the feet.
typedef float racc_point[3];

typedef struct racc_area_info {
  // By which `racc query` knows it.
  uint32_t number;
  // RACC_AREA_ flags.
  uint32_t flags;
  racc_point centre;
  // The box round where the middle of a player can be, which stops 16 short of walls.
  racc_point mins;
  racc_point maxs;
  // On the floor, from 0 to 255.
  float light;
  // From wall to wall, the shortest way across, up to 512.
  float width;
} racc_area_info;

// A handle on a path. Never 0.
typedef uint32_t racc_path;

typedef struct racc_waypoint {
  racc_point at;
  // RACC_LEG_ flags for the leg that ends here; 0 for the first waypoint.
  uint32_t leg;
} racc_waypoint;

typedef struct racc_spot {
  racc_point at;
  // Each query says what it means.
  float score;
  // The number of events that it rests on.
  uint32_t evidence;
  // One of RACC_FROM_.
  uint32_t source;
} racc_spot;

typedef struct racc_kills {
  // Of players and monsters, in all that the atlas holds.
  uint32_t deaths;
  // Those of the deaths that left no body.
  uint32_t gibs;
  // In the last 60 seconds.
  uint32_t recent_deaths;
  uint32_t recent_gibs;
  // -1 unless the last death was since the map loaded, and among its latest 1024.
  float seconds_since_last;
  // All zeros if there has been none.
  racc_point last_at;
} racc_kills;

// In the last 2 seconds.
typedef struct racc_activity {
  // The number of players and monsters who moved.
  uint32_t moves;
  // The number of sounds.
  uint32_t noises;
} racc_activity;

typedef struct racc_event {
  // One of RACC_EVENT_. Ignore those that you do not know.
  uint32_t kind;
  // The bot's edict index, or 0.
  int32_t bot;
  // The new goal, or "". It lasts until the listener returns.
  const char *goal;
} racc_event;

// It runs at the end of RACC's part of a frame, and may call any function of the table.
typedef void (*racc_listener)(const struct racc_event *event, void *context);

// The queries, and the control of bots. A `const float *` is three coordinates, anywhere from the floor up.
//
// One that gives a list fills at most `capacity` entries, and sets `*count` to the length of the
// whole list. With a capacity of 0 the buffer may be null.
typedef struct racc_api {
  // The latest version that this library provides.
  uint32_t version;
  // A status in words. The text is static.
  const char *(*status_text)(racc_status status);
  // The area under a point.
  racc_status (*area_at)(const float *point, racc_area *area);
  racc_status (*area_info)(racc_area area, struct racc_area_info *info);
  // Places to stand: the middle, then points round the edge, by the walls and obstacles.
  racc_status (*area_points)(racc_area area, racc_point *points, uint32_t capacity, uint32_t *count);
  // The areas that one move leads to.
  racc_status (*adjacent_areas)(racc_area area, racc_area *areas, uint32_t capacity, uint32_t *count);
  // The name that the hints give to a point's place, or "". `*count` includes the final zero,
  // which is written even if the name is cut. 64 bytes hold any name.
  racc_status (*place_name)(const float *point, char *name, uint32_t capacity, uint32_t *count);
  // `flags` are RACC_PATH_ flags.
  racc_status (*find_path)(const float *from, const float *to, uint32_t flags, racc_path *path);
  // In seconds of running, with more for what the flags dislike. It follows the doors and
  // platforms on the path as they are now, and is RACC_NO_PATH while one shuts it for good.
  racc_status (*path_cost)(racc_path path, float *cost);
  // From the start to the end, both included.
  racc_status (*path_waypoints)(racc_path path,
                                struct racc_waypoint *waypoints,
                                uint32_t capacity,
                                uint32_t *count);
  // Of the legs with any RACC_LEG_ flag in `mask`, or of all if it is 0. A teleport has none.
  racc_status (*path_length)(racc_path path, uint32_t mask, float *length);
  racc_status (*release_path)(racc_path path);
  // A place that `me` can get to, with a view of `target`: where others have killed someone there
  // from, or else one that the hints mark, or else one beside cover. A higher score is better.
  racc_status (*ambush)(const float *me, const float *target, struct racc_spot *spot);
  racc_status (*area_kills)(racc_area area, struct racc_kills *kills);
  // The edict indices of the living players and monsters.
  racc_status (*area_entities)(racc_area area, int32_t *entities, uint32_t capacity, uint32_t *count);
  // The edict indices of the pickups that can be taken now.
  racc_status (*area_items)(racc_area area, int32_t *items, uint32_t capacity, uint32_t *count);
  racc_status (*area_activity)(racc_area area, struct racc_activity *activity);
  // Up to 64 places to spawn, the best first. The score is the chance of living for 10 seconds.
  racc_status (*safe_spots)(struct racc_spot *spots, uint32_t capacity, uint32_t *count);
  // Up to 64 places, the worst first. The score is the number of deaths nearby.
  racc_status (*dangerous_spots)(struct racc_spot *spots, uint32_t capacity, uint32_t *count);
  // RACC_OK once queries are answered. This and all that follow are from version 2.
  racc_status (*ready)(void);
  // Sets `*clear` to 1 if nothing solid lies between these very points, and to 0 otherwise.
  racc_status (*in_sight)(const float *from, const float *to, int32_t *clear);
  // The nearest place for `me` that a player at `threat` cannot see. The score is the seconds to it.
  racc_status (*cover)(const float *me, const float *threat, struct racc_spot *spot);
  // The bot joins within moments, or when the map is ready, and leaves as the map ends. `level` is
  // one of RACC_LEVEL_. With a null or empty `name` or `team`, RACC chooses.
  racc_status (*add_bot)(const char *name, int32_t level, const char *team);
  // A `bot` or a `player` is an edict index.
  racc_status (*kick_bot)(int32_t bot);
  // RACC_OK for one of RACC's bots, from the moment that it connects. It is never RACC_BUSY.
  racc_status (*is_bot)(int32_t player);
  racc_status (*bot_level)(int32_t bot, int32_t *level);
  racc_status (*set_bot_level)(int32_t bot, int32_t level);
  // A word such as "collect" or "attack", given as by `place_name`. 32 bytes hold any.
  racc_status (*bot_goal)(int32_t bot, char *goal, uint32_t capacity, uint32_t *count);
  // It drops everything, goes there and waits. This, `guard` and `follow` replace each other.
  racc_status (*send_bot)(int32_t bot, const float *point);
  // It stays about there, and leaves only for a fight or an urgent need.
  racc_status (*guard)(int32_t bot, const float *point);
  // It keeps near him and does not attack him. It plays on its own while he is dead.
  racc_status (*follow)(int32_t bot, int32_t player);
  // It attacks him before any other, teammate or not, but has to find him first. 0 is nobody.
  racc_status (*set_enemy)(int32_t bot, int32_t player);
  // Unless `holds` is 0, it attacks no player.
  racc_status (*hold_fire)(int32_t bot, int32_t holds);
  // Ends all these orders, which otherwise last until the map ends.
  racc_status (*release_bot)(int32_t bot);
  // A listener outlasts maps, and is kept once for each context. RACC_REFUSED if there is no room.
  racc_status (*listen)(racc_listener listener, void *context);
  // Call it before the listener's library is unloaded.
  racc_status (*stop_listening)(racc_listener listener, void *context);
} racc_api;

// The library's export `racc_get_api`. It gives null for a version that it does not provide.
typedef const struct racc_api *(*racc_get_api_fn)(uint32_t version);

#define RACC_OK 0

// The list is longer than the buffer, which holds the start of it.
#define RACC_TRUNCATED 1

// No deathmatch map is running, or its mesh is still being built.
#define RACC_NOT_READY -1

// A null pointer, a coordinate that is not a number in the world, or unknown or contradictory flags.
#define RACC_BAD_ARGUMENT -2

// The handle is from an earlier map or mesh, or was released, or was never given out.
#define RACC_BAD_HANDLE -3

// The point is in a wall, or over no floor that a player could stand on.
#define RACC_NO_AREA -4

#define RACC_NO_PATH -5

#define RACC_NO_SPOT -6

// The call came from inside one of RACC's own calls to the engine, such as a bot's trace.
#define RACC_BUSY -7

// The call did not come from the server's main thread.
#define RACC_WRONG_THREAD -8

// A bug in RACC, which is logged. It answers again on the next map.
#define RACC_FAULT -9

// The index is not that of one of RACC's bots.
#define RACC_NO_BOT -10

// The index is not that of a player on the server, or is the bot's own.
#define RACC_NO_PLAYER -11

// RACC's log says why: a name that is taken or not allowed, for instance.
#define RACC_REFUSED -12

// It is one of RACC's bots, but is still connecting, or has been kicked and is about to go.
#define RACC_NOT_IN_GAME -13

/* The server variable that holds the path of RACC's library, while it is running. */
#define RACC_LIBRARY_CVAR "racc_library"

#ifndef RACC_NO_FIND
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif
#include <string.h>

/*
 * The table, given the value of RACC_LIBRARY_CVAR, or null if RACC is not running or is older
 * than this header. It loads nothing, but holds RACC in memory, so the table stays safe to call
 * if Metamod unloads it.
 */
static inline const racc_api *racc_find(const char *library) {
  racc_get_api_fn get_api;
#ifdef _WIN32
  HMODULE module;
  FARPROC symbol;
  wchar_t path[1024];
  if (!library || !*library || !MultiByteToWideChar(CP_UTF8, 0, library, -1, path, 1024)) return 0;
  if (!GetModuleHandleExW(0, path, &module)) return 0;
  symbol = GetProcAddress(module, "racc_get_api");
#else
  void *module = library && *library ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : 0;
  void *symbol = module ? dlsym(module, "racc_get_api") : 0;
#endif
  if (!symbol) return 0;
  memcpy(&get_api, &symbol, sizeof get_api);
  return get_api(RACC_API_VERSION);
}
#endif

#endif
