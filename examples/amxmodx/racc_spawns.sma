// Safe respawns: a player who has died comes back where the atlas says that people survive,
// and out of sight of the living.

#include <amxmodx>
#include <fakemeta>
#include <racc>

// From the feet to the origin and to the eyes of a standing player.
const Float:ORIGIN_HEIGHT = 37.0;
const Float:EYE_HEIGHT = 64.0;
// The choice is made at random among so many of the best, so that nobody can camp on it.
const CHOICES = 4;

new bool:g_hasDied[33];

public plugin_init()
{
	register_plugin("RACC safe respawns", "1.0", "The RACC project");
	register_event("DeathMsg", "on_death", "a");
	register_event("ResetHUD", "on_reset_hud", "be");
}

public client_putinserver(id)
{
	g_hasDied[id] = false;
}

public on_death()
{
	g_hasDied[read_data(2)] = true;
}

// The game sends this at each spawn. A client can ask for it too, hence the check for a death.
public on_reset_hud(id)
{
	if (g_hasDied[id])
	{
		g_hasDied[id] = false;
		move_to_safety(id);
	}
}

move_to_safety(id)
{
	static spots[RACC_MAX_SPOTS][RaccSpot];
	new count = racc_safe_spots(spots);

	new choices[CHOICES], found, Float:feet[3];
	for (new i = 0; i < count && found < CHOICES; i++)
	{
		get_feet(spots[i], feet);
		if (has_room(id, feet) && !is_watched(id, feet))
			choices[found++] = i;
	}
	// The game's own choice stands.
	if (!found)
		return;

	new chosen = choices[random(found)], Float:origin[3];
	get_feet(spots[chosen], feet);
	raise(feet, ORIGIN_HEIGHT, origin);
	engfunc(EngFunc_SetOrigin, id, origin);
	server_print("[spawns] Player %d respawns at %.0f %.0f %.0f, where %.0f of 100 live for 10 seconds.",
		id, feet[0], feet[1], feet[2], 100.0 * spots[chosen][RaccSpot_Score]);
}

bool:has_room(id, const Float:feet[3])
{
	new Float:origin[3];
	raise(feet, ORIGIN_HEIGHT, origin);
	engfunc(EngFunc_TraceHull, origin, origin, DONT_IGNORE_MONSTERS, HULL_HUMAN, id, 0);
	return !get_tr2(0, TR_StartSolid) && !get_tr2(0, TR_AllSolid);
}

bool:is_watched(id, const Float:feet[3])
{
	new players[32], count, Float:head[3], Float:origin[3], Float:eyes[3];
	raise(feet, EYE_HEIGHT, head);
	get_players(players, count, "a");
	for (new i = 0; i < count; i++)
	{
		pev(players[i], pev_origin, origin);
		raise(origin, EYE_HEIGHT - ORIGIN_HEIGHT, eyes);
		if (players[i] != id && racc_in_sight(eyes, head))
			return true;
	}
	return false;
}

get_feet(const spot[RaccSpot], Float:feet[3])
{
	for (new axis = 0; axis < 3; axis++)
		feet[axis] = spot[RaccSpot_Origin][axis];
}

raise(const Float:from[3], Float:height, Float:to[3])
{
	to = from;
	to[2] += height;
}
