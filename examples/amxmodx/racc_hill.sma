// King of the hill: whoever is alone on the hill scores a point a second, and the bots play along.
// They guard the hill, and shoot at the leader before anyone else. After a win, the hill moves.

#include <amxmodx>
#include <fakemeta>
#include <racc>

const Float:RADIUS = 160.0;
const POINTS_TO_WIN = 20;

new bool:g_hasHill, Float:g_hill[3], g_points[33], g_leader, g_beam;

public plugin_precache()
{
	g_beam = precache_model("sprites/laserbeam.spr");
}

public plugin_init()
{
	register_plugin("RACC king of the hill", "1.0", "The RACC project");
	set_task(1.0, "score", _, _, _, "b");
}

public client_putinserver(id)
{
	g_points[id] = 0;
}

public racc_mesh_ready()
{
	move_hill();
}

public racc_bot_added(id)
{
	give_orders(id);
}

public racc_goal_reached(id)
{
	server_print("[hill] Bot %d has reached the hill.", id);
}

// It goes where the fighting is. On a map where nobody has died yet, a spawn point will do.
move_hill()
{
	new spots[8][RaccSpot], count = racc_dangerous_spots(spots);
	g_hasHill = choose_hill(spots, count);
	if (!g_hasHill)
	{
		count = racc_safe_spots(spots);
		g_hasHill = choose_hill(spots, count);
	}
	arrayset(g_points, 0, sizeof g_points);
	g_leader = 0;
	order_all();
	if (g_hasHill)
		server_print("[hill] The hill is at %.0f %.0f %.0f.", g_hill[0], g_hill[1], g_hill[2]);
}

bool:choose_hill(const spots[][RaccSpot], count)
{
	new info[RaccAreaInfo], first = count ? random(count) : 0;
	for (new i = 0; i < count; i++)
	{
		for (new axis = 0; axis < 3; axis++)
			g_hill[axis] = spots[(first + i) % count][RaccSpot_Origin][axis];

		// People also die in the air, in lava and at the bottom of pits.
		new RaccArea:area = racc_area_at(g_hill);
		if (area == RACC_INVALID_AREA)
			continue;

		racc_area_info(area, info);
		if (info[RaccArea_Flags] & (RACC_AREA_HARMFUL | RACC_AREA_WATER | RACC_AREA_LADDER | RACC_AREA_MOVING))
			continue;

		for (new axis = 0; axis < 3; axis++)
			g_hill[axis] = info[RaccArea_Centre][axis];
		return true;
	}
	return false;
}

order_all()
{
	new players[32], count;
	get_players(players, count);
	for (new i = 0; i < count; i++)
	{
		if (racc_is_bot(players[i]))
			give_orders(players[i]);
	}
}

give_orders(id)
{
	racc_release(id);
	if (g_hasHill)
		racc_guard(id, g_hill);
	if (g_leader != id && is_user_connected(g_leader))
		racc_set_enemy(id, g_leader);
}

public score()
{
	if (!g_hasHill)
		return;

	draw_hill();
	new king = sole_holder();
	if (!king)
		return;

	new name[32];
	get_user_name(king, name, charsmax(name));
	g_points[king]++;
	client_print(0, print_center, "%s: %d of %d", name, g_points[king], POINTS_TO_WIN);
	if (g_points[king] == POINTS_TO_WIN)
	{
		client_print(0, print_chat, "%s is king of the hill.", name);
		server_print("[hill] %s is king of the hill.", name);
		move_hill();
	}
	else if (king != g_leader && g_points[king] > g_points[g_leader])
	{
		g_leader = king;
		order_all();
	}
}

// 0 if the hill is empty, or fought over.
sole_holder()
{
	new players[32], count, Float:origin[3], holder;
	get_players(players, count, "a");
	for (new i = 0; i < count; i++)
	{
		pev(players[i], pev_origin, origin);
		if (get_distance_f(origin, g_hill) > RADIUS)
			continue;
		if (holder)
			return 0;

		holder = players[i];
	}
	return holder;
}

draw_hill()
{
	message_begin(MSG_BROADCAST, SVC_TEMPENTITY);
	write_byte(TE_BEAMPOINTS);
	for (new end = 0; end < 2; end++)
	{
		write_coord(floatround(g_hill[0]));
		write_coord(floatround(g_hill[1]));
		write_coord(floatround(g_hill[2]) + 256 * end);
	}
	write_short(g_beam);
	write_byte(0);   // first frame
	write_byte(0);   // frame rate
	write_byte(11);  // life, in tenths of a second
	write_byte(120); // width
	write_byte(0);   // noise
	write_byte(255); // red
	write_byte(200); // green
	write_byte(0);   // blue
	write_byte(200); // brightness
	write_byte(0);   // scroll speed
	message_end();
}
