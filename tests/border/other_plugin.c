/* Another Metamod plugin, which calls the engine through its own copy of the table, as they all do. */
#include <string.h>

enum { BEGIN = 46, END, BYTE, STRING = 54, ARGS = 82, ARGV, SLOTS = 144 };

static void *engine[SLOTS];

int Meta_Query(void) { return 1; }

void GiveFnptrsToDll(void **table) { memcpy(engine, table, sizeof engine); }

/* A byte and a text, to one player or to all. */
void send(int id, void *to, int byte, const char *text) {
    ((void (*)(int, int, void *, void *))engine[BEGIN])(to ? 1 : 2, id, 0, to);
    ((void (*)(int))engine[BYTE])(byte);
    ((void (*)(const char *))engine[STRING])(text);
    ((void (*)(void))engine[END])();
}

static void (*next_command)(void *);
char last_said[256];

static void client_command(void *player) {
    if (!strcmp(((const char *(*)(int))engine[ARGV])(0), "say"))
        strncpy(last_said, ((const char *(*)(void))engine[ARGS])(), sizeof last_said - 1);
    next_command(player);
}

/* Gets before the function in this slot. */
void hook_commands(void (**slot)(void *)) {
    next_command = *slot;
    *slot = client_command;
}

int is_unchanged(void **table) { return !memcmp(engine, table, sizeof engine); }
