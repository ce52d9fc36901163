// RACC's areas, paths and bots, for AMX Mod X 1.8.2 and later.
// Licence: MIT OR Apache-2.0. See addons/racc/docs/scripter/amx-mod-x.md.

#if defined _racc_included
	#endinput
#endif
#define _racc_included

#pragma reqlib racc
#if !defined AMXMODX_NOAUTOLOAD
	#pragma loadlib racc
#endif

/*
 * A point that you pass may be anywhere from the floor up, so a player's origin
 * will do. Points that RACC gives are at the level of the feet: add 36.0 to the
 * height for a standing player's origin.
 *
 * Until racc_mesh_ready(), natives that ask about a point return 0.
 *
 * Handles end with the map, and when the mesh is rebuilt. They may be negative,
 * so compare them only with the two below.
 */
#define RACC_INVALID_AREA RaccArea:0
#define RACC_INVALID_PATH RaccPath:0

/**
 * The paths that are kept for all plugins together. One more takes the place
 * of the one that was used longest ago.
 */
#define RACC_MAX_PATHS 256

/**
 * Sizes that hold any list of spots, place name, goal, and error text.
 */
#define RACC_MAX_SPOTS 64
#define RACC_PLACE_SIZE 64
#define RACC_GOAL_SIZE 32
#define RACC_ERROR_SIZE 128

/**
 * Preferences for racc_find_path(). They combine with |.
 */
enum
{
	RACC_PATH_FASTEST = (1 << 0),           // The least time. This is also what no flag at all asks for.
	RACC_PATH_EASIEST = (1 << 1),           // Spares jumps, drops, swims, crawls, and moves that have been seen to fail.
	RACC_PATH_SHORTEST = (1 << 2),          // The least distance, however slow the going. Not with RACC_PATH_FASTEST.
	RACC_PATH_SAFEST = (1 << 3),            // Keeps from harm, and from where others have died.
	RACC_PATH_NO_WATER_THROUGH = (1 << 4),  // Never enters water.
	RACC_PATH_NO_WATER_CLOSE = (1 << 5),    // Keeps away from water, if it can.
	RACC_PATH_NO_LAVA_CLOSE = (1 << 6),     // Keeps away from lava and slime, if it can.
	RACC_PATH_FLYER = (1 << 7),             // Through the air, for a box 32 wide and 36 high.
	RACC_PATH_NO_STEPS = (1 << 8),          // Never takes a step, or a jump on to a ledge.
	RACC_PATH_NO_FALLS = (1 << 9),          // Never drops by more than a step.
	RACC_PATH_IN_DARK = (1 << 10),          // Prefers unlit ground.
	RACC_PATH_NARROW_SPACES = (1 << 11),    // Prefers corridors.
	RACC_PATH_OPEN_SPACES = (1 << 12),      // Prefers halls. Not with RACC_PATH_NARROW_SPACES.
	RACC_PATH_NO_JUMPS = (1 << 13),         // Never jumps.
	RACC_PATH_NO_LADDERS = (1 << 14),       // Never climbs a ladder.
	RACC_PATH_LONG_JUMP = (1 << 15)         // May use the long jump module.
};

/**
 * What a leg of a path involves.
 */
enum
{
	RACC_LEG_WALK = (1 << 0),
	RACC_LEG_STEPS = (1 << 1),
	RACC_LEG_CROUCH = (1 << 2),
	RACC_LEG_JUMP = (1 << 3),
	RACC_LEG_FALL = (1 << 4),
	RACC_LEG_LADDER = (1 << 5),
	RACC_LEG_WATER = (1 << 6),        // In water to the waist, or deeper.
	RACC_LEG_UNDER_WATER = (1 << 7),  // With no air to breathe.
	RACC_LEG_DOOR = (1 << 8),
	RACC_LEG_RIDE = (1 << 9),         // On a lift or a train.
	RACC_LEG_TELEPORT = (1 << 10),
	RACC_LEG_PUSHED = (1 << 11),      // Thrown by a push pad.
	RACC_LEG_BREAK = (1 << 12),       // Through something that has to be broken.
	RACC_LEG_FLY = (1 << 13),
	RACC_LEG_DARK = (1 << 14),
	RACC_LEG_HARMFUL = (1 << 15),     // It costs health.
	RACC_LEG_LEARNT = (1 << 16)       // A jump that the mesh lacks, and that players have been seen to make.
};

/**
 * Flags of an area.
 */
enum
{
	RACC_AREA_REACHABLE = (1 << 0),    // There is a way to the area from a spawn point.
	RACC_AREA_CROUCH = (1 << 1),       // Too low to stand in.
	RACC_AREA_WATER = (1 << 2),        // There is water on it, however shallow.
	RACC_AREA_UNDER_WATER = (1 << 3),
	RACC_AREA_LADDER = (1 << 4),
	RACC_AREA_LEDGE = (1 << 5),        // It has an edge that one can fall from.
	RACC_AREA_MOVING = (1 << 6),       // Its floor is a lift, a train, or something else that can leave.
	RACC_AREA_HARMFUL = (1 << 7),
	RACC_AREA_DARK = (1 << 8),
	RACC_AREA_WATER_CLOSE = (1 << 9),
	RACC_AREA_LAVA_CLOSE = (1 << 10)
};

/**
 * Where the knowledge of a spot comes from.
 */
enum
{
	RACC_FROM_GEOMETRY = 0,
	RACC_FROM_HINTS = 1,
	RACC_FROM_ATLAS = 2
};

/**
 * Levels of skill.
 */
enum
{
	RACC_LEVEL_DEFAULT = -1,  // For racc_add_bot() alone: as the setting "skill" says.
	RACC_LEVEL_NOVICE = 0,
	RACC_LEVEL_EASY = 1,
	RACC_LEVEL_NORMAL = 2,
	RACC_LEVEL_HARD = 3,
	RACC_LEVEL_EXPERT = 4
};

/**
 * Fields for racc_area_info().
 */
enum RaccAreaInfo
{
	RaccArea_Number,          // By which "racc query" knows it
	RaccArea_Flags,           // RACC_AREA_* flags
	Float:RaccArea_Centre[3],
	Float:RaccArea_Mins[3],   // The box round where the middle of a player can be
	Float:RaccArea_Maxs[3],
	Float:RaccArea_Light,     // From 0.0 to 255.0
	Float:RaccArea_Width      // From wall to wall, up to 512.0
};

/**
 * Fields of a spot.
 */
enum RaccSpot
{
	Float:RaccSpot_Origin[3],
	Float:RaccSpot_Score,     // Each native says what it means
	RaccSpot_Evidence,        // The number of events that it rests on
	RaccSpot_Source           // One of RACC_FROM_*
};

/**
 * Fields for racc_area_kills().
 */
enum RaccKills
{
	RaccKills_Deaths,              // In all that the atlas holds
	RaccKills_Gibs,                // Those that left no body
	RaccKills_RecentDeaths,        // In the last 60 seconds
	RaccKills_RecentGibs,
	Float:RaccKills_SinceLast,     // Seconds, or -1.0 if none was on this visit
	Float:RaccKills_LastOrigin[3]
};

/**
 * Fields for racc_area_activity(), over the last 2 seconds.
 */
enum RaccActivity
{
	RaccActivity_Moves,            // Players and monsters who moved
	RaccActivity_Noises
};


/*
 * Forwards
 */

/**
 * Called when queries begin to be answered, a moment into each map.
 *
 * @note It is called again if a change of gravity or speed rebuilds the mesh.
 *       All earlier handles are stale then.
 *
 * @noreturn
 */
forward racc_mesh_ready();

/**
 * Called when a bot has entered the game, whoever added it.
 *
 * @param id          Client index of the bot
 *
 * @noreturn
 */
forward racc_bot_added(id);

/**
 * Called when a bot has left the game, or is about to.
 *
 * @note It takes no more orders. This is not called as a map ends.
 *
 * @param id          Client index that the bot had
 *
 * @noreturn
 */
forward racc_bot_removed(id);

/**
 * Called when a bot takes up another goal.
 *
 * @param id          Client index of the bot
 * @param goal        The new goal, as racc_get_goal() gives it
 *
 * @noreturn
 */
forward racc_goal_changed(id, const goal[]);

/**
 * Called when a bot has got to the place of racc_send() or racc_guard().
 *
 * @note Each such order calls either this or racc_goal_unreachable(), once.
 *
 * @param id          Client index of the bot
 *
 * @noreturn
 */
forward racc_goal_reached(id);

/**
 * Called when a bot knows of no way to the place of racc_send() or
 * racc_guard().
 *
 * @note The order stands, and the bot goes on trying.
 *
 * @param id          Client index of the bot
 *
 * @noreturn
 */
forward racc_goal_unreachable(id);


/*
 * State
 */

/**
 * Tells whether queries are answered.
 *
 * @return            true once the mesh is ready, false before that and without
 *                    RACC
 */
native bool:racc_is_ready();

/**
 * Retrieves why the last native of this module returned 0 or false.
 *
 * @param text        Buffer, of RACC_ERROR_SIZE
 * @param maxlen      Maximum length of the buffer
 *
 * @return            Length of the text
 * @error             If the text does not fit, an error will be thrown.
 */
native racc_last_error(text[], maxlen);


/*
 * Areas
 */

/**
 * Finds the area under a point: a convex piece of floor, a stretch of water or
 * a hold on a ladder.
 *
 * @param origin      Point in the map
 *
 * @return            Area handle, or RACC_INVALID_AREA if there is none
 */
native RaccArea:racc_area_at(const Float:origin[3]);

/**
 * Retrieves the shape, the light and the flags of an area.
 *
 * @param area        Area handle
 * @param info        Array to fill
 *
 * @noreturn
 * @error             If the handle is invalid or stale, an error will be
 *                    thrown.
 */
native racc_area_info(RaccArea:area, info[RaccAreaInfo]);

/**
 * Retrieves places to stand in an area: its middle, and then points round its
 * edge.
 *
 * @param area        Area handle
 * @param points      Array to fill
 * @param size        Size of the array, or 0 to only count
 *
 * @return            Number of points
 * @error             If the handle is invalid or stale, or the list does not
 *                    fit, an error will be thrown.
 */
native racc_area_points(RaccArea:area, Float:points[][3], size = sizeof points);

/**
 * Retrieves the areas that one move leads to.
 *
 * @param area        Area handle
 * @param areas       Array to fill
 * @param size        Size of the array, or 0 to only count
 *
 * @return            Number of areas
 * @error             If the handle is invalid or stale, or the list does not
 *                    fit, an error will be thrown.
 */
native racc_adjacent_areas(RaccArea:area, RaccArea:areas[], size = sizeof areas);

/**
 * Retrieves the name that the map's hints give to the place of a point.
 *
 * @param origin      Point in the map
 * @param name        Buffer, of RACC_PLACE_SIZE
 * @param maxlen      Maximum length of the buffer
 *
 * @return            Length of the name, or 0 if there is none
 * @error             If the name does not fit, an error will be thrown.
 */
native racc_place_name(const Float:origin[3], name[], maxlen);


/*
 * Paths
 */

/**
 * Finds a path for a player.
 *
 * @note The search runs to its end within the call, so do not make one for each
 *       player in each frame.
 *
 * @param from        Where it starts
 * @param to          Where it ends
 * @param flags       RACC_PATH_* flags
 *
 * @return            Path handle, or RACC_INVALID_PATH if there is no such path
 * @error             If flags are unknown or contradict each other, an error
 *                    will be thrown.
 */
native RaccPath:racc_find_path(const Float:from[3], const Float:to[3], flags = RACC_PATH_FASTEST);

/**
 * Prices a path, with its doors and lifts as they are now.
 *
 * @param path        Path handle
 *
 * @return            Seconds of running, with more for what the flags dislike,
 *                    or -1.0 while a door shuts it for good
 * @error             If the handle is invalid or stale, an error will be
 *                    thrown.
 */
native Float:racc_path_cost(RaccPath:path);

/**
 * Measures a path.
 *
 * @param path        Path handle
 * @param legs        RACC_LEG_* flags of the legs to count, or 0 for all
 *
 * @return            Length in units
 * @error             If the handle is invalid or stale, an error will be
 *                    thrown.
 */
native Float:racc_path_length(RaccPath:path, legs = 0);

/**
 * Counts a path's waypoints, its start and its end included.
 *
 * @param path        Path handle
 *
 * @return            Number of waypoints
 * @error             If the handle is invalid or stale, an error will be
 *                    thrown.
 */
native racc_path_size(RaccPath:path);

/**
 * Retrieves a waypoint of a path.
 *
 * @param path        Path handle
 * @param index       From 0 to racc_path_size() - 1
 * @param origin      Vector to fill
 *
 * @return            RACC_LEG_* flags of the leg that ends there
 * @error             If the handle is invalid or stale, or there is no such
 *                    waypoint, an error will be thrown.
 */
native racc_path_waypoint(RaccPath:path, index, Float:origin[3]);

/**
 * Frees a path. Those that are left are freed as the map ends.
 *
 * @param path        Path handle
 *
 * @noreturn
 * @error             If the handle is invalid or stale, an error will be
 *                    thrown.
 */
native racc_release_path(RaccPath:path);


/*
 * Sight and cover
 */

/**
 * Tells whether nothing solid lies between two points.
 *
 * @note Players hide nothing, and doors count as they were when the map began.
 *
 * @param from        One point, such as the place of the eyes
 * @param to          The other
 *
 * @return            true if the line is clear
 */
native bool:racc_in_sight(const Float:from[3], const Float:to[3]);

/**
 * Finds the nearest place where a player cannot be seen by another. Its score
 * is the seconds that it takes to get there.
 *
 * @param origin      Where the one who hides is
 * @param threat      Where the other is
 * @param spot        Spot to fill
 *
 * @return            true if there is one
 */
native bool:racc_find_cover(const Float:origin[3], const Float:threat[3], spot[RaccSpot]);

/**
 * Finds a place with a view of a target: where others have killed someone there
 * from, or one that the hints mark, or one beside cover. A higher score is
 * better.
 *
 * @param origin      Where the ambusher is
 * @param target      What he is to watch
 * @param spot        Spot to fill
 *
 * @return            true if there is one
 */
native bool:racc_find_ambush(const Float:origin[3], const Float:target[3], spot[RaccSpot]);


/*
 * Statistics
 */

/**
 * Retrieves the deaths that the server has seen in an area.
 *
 * @param area        Area handle
 * @param kills       Array to fill
 *
 * @noreturn
 * @error             If the handle is invalid or stale, an error will be
 *                    thrown.
 */
native racc_area_kills(RaccArea:area, kills[RaccKills]);

/**
 * Retrieves the moves and noises of the last 2 seconds in an area.
 *
 * @param area        Area handle
 * @param activity    Array to fill
 *
 * @noreturn
 * @error             If the handle is invalid or stale, an error will be
 *                    thrown.
 */
native racc_area_activity(RaccArea:area, activity[RaccActivity]);

/**
 * Retrieves the living players and monsters in an area.
 *
 * @param area        Area handle
 * @param entities    Array to fill with entity indexes
 * @param size        Size of the array, or 0 to only count
 *
 * @return            Number of entities
 * @error             If the handle is invalid or stale, or the list does not
 *                    fit, an error will be thrown.
 */
native racc_area_entities(RaccArea:area, entities[], size = sizeof entities);

/**
 * Retrieves the pickups in an area that can be taken now.
 *
 * @param area        Area handle
 * @param items       Array to fill with entity indexes
 * @param size        Size of the array, or 0 to only count
 *
 * @return            Number of pickups
 * @error             If the handle is invalid or stale, or the list does not
 *                    fit, an error will be thrown.
 */
native racc_area_items(RaccArea:area, items[], size = sizeof items);

/**
 * Retrieves the best places to spawn, as many as fit, the best first. The score
 * is the chance of living for 10 seconds, and is 0.5 where nothing is known.
 *
 * @param spots       Array to fill
 * @param size        Size of the array, or 0 to only count
 *
 * @return            Number of spots
 */
native racc_safe_spots(spots[][RaccSpot], size = sizeof spots);

/**
 * Retrieves the deadliest places, as many as fit, the worst first. The score is
 * the number of deaths nearby.
 *
 * @param spots       Array to fill
 * @param size        Size of the array, or 0 to only count
 *
 * @return            Number of spots
 */
native racc_dangerous_spots(spots[][RaccSpot], size = sizeof spots);


/*
 * Bots. Before racc_bot_added(), and once a bot has been kicked, natives other
 * than racc_is_bot() may do nothing and return 0.
 */

/**
 * Adds a bot for this map.
 *
 * @note It joins within moments, or once the map is ready, and racc_bot_added()
 *       gives its index. It may be added from plugin_init().
 *
 * @note It counts towards RACC's quota, so one of the quota's bots may leave
 *       for it. "racc_quota 0" leaves the numbers to you.
 *
 * @param name        Name, or "" for the next of names.txt
 * @param level       One of RACC_LEVEL_*
 * @param team        Team, or "" for the smallest
 *
 * @return            true if it was accepted. RACC's log says why not, as for a
 *                    name that is taken
 * @error             If the level is unknown, or a string is not UTF-8, an
 *                    error will be thrown.
 */
native bool:racc_add_bot(const name[] = "", level = RACC_LEVEL_DEFAULT, const team[] = "");

/**
 * Removes a bot. With a quota, another fills the gap.
 *
 * @param id          Client index of the bot
 *
 * @noreturn
 * @error             If the client is not one of RACC's bots, an error will be
 *                    thrown.
 */
native racc_kick_bot(id);

/**
 * Tells whether a client is one of RACC's bots. It is known from
 * client_connect() on.
 *
 * @param id          Any index
 *
 * @return            true for RACC's bots, false for anything else
 */
native bool:racc_is_bot(id);

/**
 * Returns a bot's level.
 *
 * @param id          Client index of the bot
 *
 * @return            One of RACC_LEVEL_*
 * @error             If the client is not one of RACC's bots, an error will be
 *                    thrown.
 */
native racc_get_level(id);

/**
 * Changes a bot's level.
 *
 * @param id          Client index of the bot
 * @param level       From RACC_LEVEL_NOVICE to RACC_LEVEL_EXPERT
 *
 * @noreturn
 * @error             If the client is not one of RACC's bots, or the level is
 *                    unknown, an error will be thrown.
 */
native racc_set_level(id, level);

/**
 * Retrieves what a bot is doing, as a word such as "collect", "attack", "chase"
 * or "retreat". It is "obey" after racc_send(), "cooperate" while it guards or
 * follows, and "waiting" while it is dead.
 *
 * @param id          Client index of the bot
 * @param goal        Buffer, of RACC_GOAL_SIZE
 * @param maxlen      Maximum length of the buffer
 *
 * @return            Length of the word
 * @error             If the client is not one of RACC's bots, or the word does
 *                    not fit, an error will be thrown.
 */
native racc_get_goal(id, goal[], maxlen);


/*
 * Orders. They outlast a death, and end with the map or racc_release().
 * racc_send(), racc_guard() and racc_follow() replace each other.
 */

/**
 * Has a bot drop everything, go to a place and wait there. It shoots at enemies
 * on its way, and stops for none.
 *
 * @param id          Client index of the bot
 * @param origin      Where to go
 *
 * @noreturn
 * @error             If the client is not one of RACC's bots, an error will be
 *                    thrown.
 */
native racc_send(id, const Float:origin[3]);

/**
 * Has a bot stay about a place, and leave it only for a fight or an urgent
 * need.
 *
 * @param id          Client index of the bot
 * @param origin      What to guard
 *
 * @noreturn
 * @error             If the client is not one of RACC's bots, an error will be
 *                    thrown.
 */
native racc_guard(id, const Float:origin[3]);

/**
 * Has a bot keep near a player, whom it does not attack. It is told where he
 * is, and plays on its own while he is dead.
 *
 * @param id          Client index of the bot
 * @param leader      Client index of the player
 *
 * @noreturn
 * @error             If the client is not one of RACC's bots, or the leader is
 *                    not another connected client, an error will be thrown.
 */
native racc_follow(id, leader);

/**
 * Has a bot attack a player before any other, teammate or not.
 *
 * @note It is not told where he is, and has to see him first. racc_guard() can
 *       bring it near.
 *
 * @param id          Client index of the bot
 * @param enemy       Client index of the player, or 0 for nobody
 *
 * @noreturn
 * @error             If the client is not one of RACC's bots, or the enemy is
 *                    not another connected client, an error will be thrown.
 */
native racc_set_enemy(id, enemy);

/**
 * Has a bot attack no player, or attack again.
 *
 * @param id          Client index of the bot
 * @param hold        true to hold its fire
 *
 * @noreturn
 * @error             If the client is not one of RACC's bots, an error will be
 *                    thrown.
 */
native racc_hold_fire(id, bool:hold = true);

/**
 * Ends all of a bot's orders.
 *
 * @param id          Client index of the bot
 *
 * @noreturn
 * @error             If the client is not one of RACC's bots, an error will be
 *                    thrown.
 */
native racc_release(id);
