// A guide: "/find crossbow" in chat draws a trail on the floor to the one that is soonest reached.
// "/find" alone stops it. An admin can start it for anyone with "amx_find <player> <item>".

#include <amxmodx>
#include <amxmisc>
#include <fakemeta>
#include <racc>

// Seconds between two drawings, and the legs of the path that each shows.
const Float:PERIOD = 1.0;
const LEGS = 8;
const Float:ARRIVED = 80.0;

new const PREFIXES[][] = { "weapon_", "item_", "ammo_" };

new g_beam;
new Float:g_target[33][3];

public plugin_precache()
{
	g_beam = precache_model("sprites/laserbeam.spr");
}

public plugin_init()
{
	register_plugin("RACC guide", "1.0", "The RACC project");
	register_clcmd("say", "on_say");
	register_concmd("amx_find", "on_amx_find", ADMIN_CHAT, "<player> <item> - leads him to it");
}

// The slot may have been that of someone who was being led.
public client_putinserver(id)
{
	remove_task(id);
}

public on_say(id)
{
	new line[64], command[8], item[32];
	read_args(line, charsmax(line));
	remove_quotes(line);
	parse(line, command, charsmax(command), item, charsmax(item));
	if (!equali(command, "/find"))
		return PLUGIN_CONTINUE;

	remove_task(id);
	if (item[0] && !start(id, item))
		client_print(id, print_chat, "There is no way to that. Try crossbow, 357, healthkit or battery.");
	return PLUGIN_HANDLED;
}

public on_amx_find(id, level, cid)
{
	if (!cmd_access(id, level, cid, 3))
		return PLUGIN_HANDLED;

	new name[32], item[32];
	read_argv(1, name, charsmax(name));
	read_argv(2, item, charsmax(item));
	new player = cmd_target(id, name, CMDTARGET_ALLOW_SELF);
	if (player)
		console_print(id, "[guide] %s", start(player, item) ? "The trail is drawn." : "There is no way to that.");
	return PLUGIN_HANDLED;
}

bool:start(id, const item[])
{
	new Float:from[3], Float:origin[3], Float:best = -1.0, class[48];
	pev(id, pev_origin, from);
	for (new i = 0; i < sizeof PREFIXES; i++)
	{
		formatex(class, charsmax(class), "%s%s", PREFIXES[i], item);
		new entity = 0;
		while ((entity = engfunc(EngFunc_FindEntityByString, entity, "classname", class)) > 0)
		{
			// A weapon in someone's hands is an entity too.
			if (pev(entity, pev_owner))
				continue;

			pev(entity, pev_origin, origin);
			new Float:seconds = seconds_between(from, origin);
			if (seconds >= 0.0 && (best < 0.0 || seconds < best))
			{
				best = seconds;
				g_target[id] = origin;
			}
		}
	}
	if (best < 0.0)
		return false;

	remove_task(id);
	set_task(PERIOD, "lead", id, _, _, "b");
	return true;
}

// Negative if there is no way.
Float:seconds_between(const Float:from[3], const Float:to[3])
{
	new RaccPath:path = racc_find_path(from, to);
	if (path == RACC_INVALID_PATH)
		return -1.0;

	new Float:seconds = racc_path_cost(path);
	racc_release_path(path);
	return seconds;
}

public lead(id)
{
	if (!is_user_alive(id))
	{
		remove_task(id);
		return;
	}

	new Float:origin[3];
	pev(id, pev_origin, origin);
	if (get_distance_f(origin, g_target[id]) < ARRIVED)
	{
		client_print(id, print_center, "Here it is");
		server_print("[guide] Player %d has arrived.", id);
		remove_task(id);
		return;
	}

	// A search from where he is now lets him stray. In mid-air there may be no path for a moment.
	new RaccPath:path = racc_find_path(origin, g_target[id], RACC_PATH_EASIEST);
	if (path == RACC_INVALID_PATH)
		return;

	new Float:from[3], Float:to[3], size = min(racc_path_size(path), LEGS + 1);
	racc_path_waypoint(path, 0, from);
	for (new i = 1; i < size; i++)
	{
		// A line through the walls would not help to find the way out of a teleporter.
		if (racc_path_waypoint(path, i, to) & RACC_LEG_TELEPORT)
			break;

		draw(id, from, to);
		from = to;
	}
	client_print(id, print_center, "%.0f units to go", racc_path_length(path));
	racc_release_path(path);
}

draw(id, const Float:from[3], const Float:to[3])
{
	message_begin(MSG_ONE_UNRELIABLE, SVC_TEMPENTITY, _, id);
	write_byte(TE_BEAMPOINTS);
	write_point(from);
	write_point(to);
	write_short(g_beam);
	write_byte(0);                             // first frame
	write_byte(0);                             // frame rate
	write_byte(floatround(10.0 * PERIOD) + 1); // life, in tenths of a second
	write_byte(30);                            // width
	write_byte(0);                             // noise
	write_byte(60);                            // red
	write_byte(255);                           // green
	write_byte(120);                           // blue
	write_byte(200);                           // brightness
	write_byte(0);                             // scroll speed
	message_end();
}

write_point(const Float:feet[3])
{
	write_coord(floatround(feet[0]));
	write_coord(floatround(feet[1]));
	write_coord(floatround(feet[2]) + 12);
}
