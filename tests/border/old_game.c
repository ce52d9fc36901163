/* A game library that is all that the fake game is not: it has only the old GetEntityAPI, every
 * optional interface, a `custom` class, and a method of the kind that a saved game names. */
#include <string.h>

typedef void (*slot)(void);

int shutdowns, customs;

void GiveFnptrsToDll(void *engine, void *globals) {}
void game_init(void) {}
void free_private_data(void) {}
void custom(void *vars) { customs++; }
void _ZN9CBaseDoor10DoorGoDownEv(void) {}

static void shut_down(void) { shutdowns++; }
static int create_entity(void *entity, const char *name) { return strcmp(name, "mine") ? -1 : 7; }

int GetEntityAPI(slot *table, int version) {
    table[0] = game_init;
    return version == 140;
}

int GetNewDLLFunctions(slot *table, int *version) {
    table[0] = free_private_data;
    table[1] = shut_down;
    return *version == 1;
}

int Server_GetBlendingInterface(int version, void **out, void *studio, void *rotation, void *bones) {
    *out = bones;
    return version;
}

int Server_GetPhysicsInterface(int version, void *engine, slot *table) {
    table[1] = (slot)create_entity;
    table[2] = game_init;
    return 1;
}

void SV_SaveGameComment(char *out, int room) { strncpy(out, "Chapter 1", room); }

#ifdef NEEDS_MORE
void from_a_missing_library(void);
void calls_it(void) { from_a_missing_library(); }
#endif

#ifdef PLUGIN
int Meta_Query(void) { return 1; }
#endif
