/* An i386 Metamod plugin that writes down what players do. It knows nothing about any bot.
 * It must be first in plugins.ini, because a bot's move overwrites the game clock.
 * Its offsets and slots are those of the i386 structures that ffi/ declares.
 *
 * Server commands
 *   watch pickups     list the pickups at rest; give it once, before anyone joins
 *   watch start       start recording, and report anew the pickups being touched
 *   watch kill NAME   have a player commit suicide
 *   watch moves       while recording, also write every move of every player to moves.log
 *
 * Lines written to watch.log
 *   pickup ID CLASS X Y Z
 *   start TIME
 *   sample TIME NAME ALIVE PRESSING UNBROKEN X Y Z PITCH YAW   ten a second; UNBROKEN is 0 after
 *                                                              a death, respawn or teleport
 *   touch TIME NAME ID
 *   death TIME NAME
 *   draw TIME NAME MODEL          a living player holds another weapon than in the last frame
 *   jump TIME NAME X Y Z X Y Z    a change of place that no move, respawn or teleporter explains
 *   teamkill TIME NAME            NAME is the killer; the server log leaves these out
 *
 * Lines written to moves.log: the command, and the player as it left him
 *   SLOT MSEC FORWARD SIDE BUTTONS PITCH YAW X Y Z VX VY VZ ON_GROUND DUCKED HEALTH
 */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The engines may call with a stack aligned to only 4 bytes. */
#define HOOK __attribute__((force_align_arg_pointer))
#define EXPORT __attribute__((visibility("default"))) HOOK

/* ---- The engine, by offset and slot ---- */

typedef struct Edict Edict;
typedef struct { float x, y, z; } Vec;

#define AT(type, base, offset) (*(type *)((char *)(base) + (offset)))
#define VAR(type, edict, offset) AT(type, edict, EDICT_VARS + (offset))
#define CALL(table, slot, result, ...) ((result (*)(__VA_ARGS__))(table)[slot])

enum { EDICT_FREE = 0, EDICT_PRIVATE_DATA = 124, EDICT_VARS = 128 };
enum {
    CLASSNAME = 0, ORIGIN = 8, VELOCITY = 32, BASEVELOCITY = 44, V_ANGLE = 116, WEAPONMODEL = 192,
    ABSMIN = 196, ABSMAX = 208, MOVETYPE = 264, SOLID = 268, EFFECTS = 280, HEALTH = 352,
    DEADFLAG = 368, GROUNDENTITY = 412, FLAGS = 420, NETNAME = 464,
};
enum { GLOBAL_TIME = 0, GLOBAL_FRAMETIME = 4, GLOBAL_MAX_CLIENTS = 144, GLOBAL_MAX_ENTITIES = 148 };
enum { CMD_MSEC = 2, CMD_MOVE = 16, CMD_BUTTONS = 30 };
enum {
    ENGINE_MESSAGE_BEGIN = 46, ENGINE_WRITE_BYTE = 48, ENGINE_WRITE_STRING = 54,
    ENGINE_STRING = 66, ENGINE_INDEX_OF_EDICT = 71, ENGINE_EDICT_OF_INDEX = 72, ENGINE_ARGV = 83,
    ENGINE_ADD_COMMAND = 140,
};
enum {
    GAME_TOUCH = 4, GAME_CLIENT_KILL = 17, GAME_POST_THINK = 24, GAME_START_FRAME = 25,
    GAME_CMD_START = 43,
};
enum { META_GET_ENTITY_API2 = 2, META_GET_ENGINE_FUNCTIONS = 6, UTIL_MESSAGE_ID = 8 };
enum { MRES_IGNORED = 1, LOAD_AT_STARTUP = 1 };
enum { MOVETYPE_NOCLIP = 8, SOLID_TRIGGER = 1, EF_NODRAW = 128, FL_ONGROUND = 512 };
enum { FL_DUCKING = 16384 };
enum { MOVEMENT_BUTTONS = 2 | 8 | 16 | 512 | 1024 }; /* jump and the four directions */

static void **engine, **game, **metamod;
static void *globals;
static int *hook_result;

static struct {
    const char *interface, *name, *version, *date, *author, *url, *log_tag;
    int loadable, unloadable;
} plugin = {"5:13", "watcher", "1", "", "racc", "", "WATCH", LOAD_AT_STARTUP, LOAD_AT_STARTUP};

static const char *text(Edict *edict, int offset) {
    return CALL(engine, ENGINE_STRING, const char *, int)(VAR(int, edict, offset));
}

static bool starts_with(const char *string, const char *prefix) {
    return !strncmp(string, prefix, strlen(prefix));
}

static Edict *edict_in_use(int index) {
    Edict *edict = CALL(engine, ENGINE_EDICT_OF_INDEX, Edict *, int)(index);
    bool in_use = edict && !AT(int, edict, EDICT_FREE) && AT(void *, edict, EDICT_PRIVATE_DATA);
    return in_use ? edict : NULL;
}

static float length(Vec v) { return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z); }
static float distance(Vec a, Vec b) { return length((Vec){a.x - b.x, a.y - b.y, a.z - b.z}); }

/* ---- What is remembered ---- */

enum { MAX_PLAYERS = 32, MAX_PICKUPS = 2048 };
static const double SAMPLE_SECONDS = 0.1;
/* Units a player can shift in one move without speed: a stair step and a duck, with a margin. */
static const float FREE_SHIFT = 48;

typedef struct {
    char name[32];       /* empty while the slot is unused */
    Vec origin;          /* at the start of the last frame */
    bool alive;          /* likewise */
    int weapon;          /* likewise: its model, as an engine string */
    float reach;         /* how far its moves since then could have carried it */
    bool teleported;     /* touched a teleporter since then */
    Vec view;            /* the direction its weapon fired in, or would have, in the last move */
    bool pressing;       /* the last move held a movement key */
    bool unbroken;       /* no death, respawn or teleport since the last sample */
    struct { int msec, buttons; Vec move; } command; /* the last one */
    bool touching[MAX_PICKUPS];
} Player;

static Player players[MAX_PLAYERS + 1]; /* by edict index; 0 is the world */
static struct { Vec min, max; } pickups[MAX_PICKUPS];
static int pickup_count;
static FILE *out, *moves;
static bool recording;
static double now, next_sample;

static int max_clients(void) { return AT(int, globals, GLOBAL_MAX_CLIENTS); }
static float frame_seconds(void) { return AT(float, globals, GLOBAL_FRAMETIME); }

static Player *player_of(Edict *edict) {
    int index = CALL(engine, ENGINE_INDEX_OF_EDICT, int, Edict *)(edict);
    return recording && index <= max_clients() && *players[index].name ? &players[index] : NULL;
}

static bool is_alive(Edict *edict) {
    return VAR(int, edict, DEADFLAG) == 0 && VAR(float, edict, HEALTH) > 0;
}

/* ---- Commands ---- */

static bool is_resting_pickup(Edict *edict) {
    const char *class = text(edict, CLASSNAME);
    bool pickup =
        starts_with(class, "weapon_") || starts_with(class, "ammo_") || starts_with(class, "item_");
    bool resting = VAR(int, edict, FLAGS) & FL_ONGROUND || length(VAR(Vec, edict, VELOCITY)) == 0;
    bool visible = !(VAR(int, edict, EFFECTS) & EF_NODRAW);
    return pickup && resting && visible && VAR(int, edict, SOLID) == SOLID_TRIGGER;
}

static void list_pickups(void) {
    for (int i = max_clients() + 1; i < AT(int, globals, GLOBAL_MAX_ENTITIES); i++) {
        Edict *edict = edict_in_use(i);
        if (!edict || !is_resting_pickup(edict) || pickup_count == MAX_PICKUPS) continue;
        Vec at = VAR(Vec, edict, ORIGIN);
        pickups[pickup_count].min = VAR(Vec, edict, ABSMIN);
        pickups[pickup_count].max = VAR(Vec, edict, ABSMAX);
        fprintf(out, "pickup %d %s %.1f %.1f %.1f\n", pickup_count++, text(edict, CLASSNAME),
                at.x, at.y, at.z);
    }
}

static void start_recording(void) {
    if (!recording) next_sample = now;
    recording = true;
    for (int i = 1; i <= MAX_PLAYERS; i++)
        memset(players[i].touching, 0, sizeof players[i].touching);
    fprintf(out, "start %.3f\n", now);
}

static void kill_player(const char *name) {
    for (int i = 1; i <= max_clients(); i++) {
        Edict *edict = edict_in_use(i);
        if (edict && is_alive(edict) && !strcmp(text(edict, NETNAME), name))
            CALL(game, GAME_CLIENT_KILL, void, Edict *)(edict);
    }
}

static const char *argument(int n) { return CALL(engine, ENGINE_ARGV, const char *, int)(n); }

HOOK static void on_watch_command(void) {
    if (!strcmp(argument(1), "pickups")) list_pickups();
    else if (!strcmp(argument(1), "start")) start_recording();
    else if (!strcmp(argument(1), "kill")) kill_player(argument(2));
    else if (!strcmp(argument(1), "moves") && !moves) moves = fopen("moves.log", "w");
    fflush(out);
}

/* ---- Once a frame ---- */

static void meet(Player *player, Edict *edict) {
    *player = (Player){.origin = VAR(Vec, edict, ORIGIN), .alive = is_alive(edict)};
    sscanf(text(edict, NETNAME), "%31s", player->name);
}

static void follow(Player *player, Edict *edict) {
    Vec from = player->origin, to = VAR(Vec, edict, ORIGIN);
    bool alive = is_alive(edict);
    Edict *ground = VAR(Edict *, edict, GROUNDENTITY);
    float carried = ground ? length(VAR(Vec, ground, VELOCITY)) * frame_seconds() : 0;
    bool jumped = distance(from, to) > player->reach + carried + FREE_SHIFT;

    if (player->alive && !alive) fprintf(out, "death %.3f %s\n", now, player->name);
    if (player->alive && alive && jumped && !player->teleported)
        fprintf(out, "jump %.3f %s %.0f %.0f %.0f %.0f %.0f %.0f\n", now, player->name,
                from.x, from.y, from.z, to.x, to.y, to.z);
    int weapon = VAR(int, edict, WEAPONMODEL);
    if (player->alive && alive && player->weapon && weapon && weapon != player->weapon)
        fprintf(out, "draw %.3f %s %s\n", now, player->name, text(edict, WEAPONMODEL));
    if (!player->alive || !alive || (jumped && player->teleported)) player->unbroken = false;

    player->origin = to;
    player->alive = alive;
    player->weapon = weapon;
    player->reach = 0;
    player->teleported = false;
}

static void sample(Player *player) {
    fprintf(out, "sample %.3f %s %d %d %d %.1f %.1f %.1f %.2f %.2f\n", now, player->name,
            player->alive, player->pressing, player->unbroken,
            player->origin.x, player->origin.y, player->origin.z, player->view.x, player->view.y);
    player->unbroken = true;
}

HOOK static void on_start_frame(void) {
    now = AT(float, globals, GLOBAL_TIME);
    bool due = recording && now + frame_seconds() / 2 >= next_sample;
    if (due) next_sample += SAMPLE_SECONDS;
    for (int i = 1; recording && i <= max_clients(); i++) {
        Edict *edict = edict_in_use(i);
        if (edict && !*players[i].name) meet(&players[i], edict);
        if (!edict || !*players[i].name) continue;
        follow(&players[i], edict);
        if (due) sample(&players[i]);
    }
    fflush(out);
    if (moves && due) fflush(moves);
    *hook_result = MRES_IGNORED;
}

/* ---- During a player's move ---- */

HOOK static void on_cmd_start(Edict *edict, void *command) {
    Player *player = player_of(edict);
    if (player) {
        player->pressing = length(AT(Vec, command, CMD_MOVE)) > 0 ||
                           AT(uint16_t, command, CMD_BUTTONS) & MOVEMENT_BUTTONS;
        float speed = length(VAR(Vec, edict, VELOCITY)) + length(VAR(Vec, edict, BASEVELOCITY));
        player->reach += speed * AT(uint8_t, command, CMD_MSEC) / 1000;
        player->command.msec = AT(uint8_t, command, CMD_MSEC);
        player->command.buttons = AT(uint16_t, command, CMD_BUTTONS);
        player->command.move = AT(Vec, command, CMD_MOVE);
    }
    *hook_result = MRES_IGNORED;
}

HOOK static void on_touch(Edict *touched, Edict *toucher) {
    Player *player = player_of(toucher);
    if (player && !strcmp(text(touched, CLASSNAME), "trigger_teleport")) player->teleported = true;
    *hook_result = MRES_IGNORED;
}

/* The engine's own test for a touch, which also works while the pickup is away. */
static void note_touches(Player *player, Edict *edict) {
    Vec min = VAR(Vec, edict, ABSMIN), max = VAR(Vec, edict, ABSMAX);
    for (int i = 0; i < pickup_count; i++) {
        bool touching = min.x <= pickups[i].max.x && max.x >= pickups[i].min.x &&
                        min.y <= pickups[i].max.y && max.y >= pickups[i].min.y &&
                        min.z <= pickups[i].max.z && max.z >= pickups[i].min.z;
        if (touching && !player->touching[i])
            fprintf(out, "touch %.3f %s %d\n", now, player->name, i);
        player->touching[i] = touching;
    }
}

static void note_move(Player *player, Edict *edict) {
    Vec at = VAR(Vec, edict, ORIGIN), speed = VAR(Vec, edict, VELOCITY);
    int flags = VAR(int, edict, FLAGS);
    fprintf(moves, "%d %d %.0f %.0f %d %.3f %.3f %.2f %.2f %.2f %.0f %.0f %.0f %d %d %.0f\n",
            (int)(player - players), player->command.msec, player->command.move.x,
            player->command.move.y, player->command.buttons, player->view.x, player->view.y,
            at.x, at.y, at.z, speed.x, speed.y, speed.z, !!(flags & FL_ONGROUND),
            !!(flags & FL_DUCKING), is_alive(edict) ? ceilf(VAR(float, edict, HEALTH)) : 0);
}

HOOK static void on_post_think(Edict *edict) {
    Player *player = player_of(edict);
    if (player) {
        player->view = VAR(Vec, edict, V_ANGLE);
        bool passes_walls = VAR(int, edict, MOVETYPE) == MOVETYPE_NOCLIP;
        if (is_alive(edict) && !passes_walls) note_touches(player, edict);
        if (moves) note_move(player, edict);
    }
    *hook_result = MRES_IGNORED;
}

/* ---- DeathMsg: byte killer, byte victim, string weapon ---- */

static bool in_death_message;
static int killer;

HOOK static void on_message_begin(int destination, int id) {
    static int death_message;
    (void)destination;
    if (recording && !death_message)
        death_message = CALL(metamod, UTIL_MESSAGE_ID, int, void *, const char *, int *)(
            &plugin, "DeathMsg", NULL);
    in_death_message = recording && id == death_message;
    killer = -1;
    *hook_result = MRES_IGNORED;
}

HOOK static void on_write_byte(int value) {
    if (killer < 0) killer = value;
    *hook_result = MRES_IGNORED;
}

HOOK static void on_write_string(const char *weapon) {
    if (in_death_message && killer >= 1 && killer <= MAX_PLAYERS && !strcmp(weapon, "teammate"))
        fprintf(out, "teamkill %.3f %s\n", now, players[killer].name);
    *hook_result = MRES_IGNORED;
}

/* ---- Loading ---- */

HOOK static int hook_game(void **table) {
    table[GAME_TOUCH] = on_touch;
    table[GAME_POST_THINK] = on_post_think;
    table[GAME_START_FRAME] = on_start_frame;
    table[GAME_CMD_START] = on_cmd_start;
    return 1;
}

HOOK static int hook_engine(void **table) {
    table[ENGINE_MESSAGE_BEGIN] = on_message_begin;
    table[ENGINE_WRITE_BYTE] = on_write_byte;
    table[ENGINE_WRITE_STRING] = on_write_string;
    return 1;
}

EXPORT void GiveFnptrsToDll(void **engine_table, void *engine_globals) {
    engine = engine_table;
    globals = engine_globals;
}

EXPORT int Meta_Query(const char *interface, void **info, void **utilities) {
    (void)interface;
    *info = &plugin;
    metamod = utilities;
    return 1;
}

EXPORT int Meta_Attach(int when, void **getters, int *meta_globals, void ***game_tables) {
    (void)when;
    if (!(out = fopen("watch.log", "w"))) return 0;
    hook_result = meta_globals;
    game = game_tables[0];
    getters[META_GET_ENTITY_API2] = hook_game;
    getters[META_GET_ENGINE_FUNCTIONS] = hook_engine;
    CALL(engine, ENGINE_ADD_COMMAND, void, const char *, void (*)(void))("watch", on_watch_command);
    return 1;
}

EXPORT int Meta_Detach(void) { return 1; }
