/*
 * A Metamod plugin that uses RACC's C API. Its server command `survey` describes the map.
 *
 *   cc -m32 -shared -fPIC -I ffi -o survey.so examples/c-plugin/survey.c -ldl
 *
 * Then add `linux addons/survey/survey.so` to Metamod's plugins.ini. It declares the little that it
 * needs of the engine and of Metamod; a real plugin would include their headers.
 */
#include <stdarg.h>
#include <stdio.h>

#include "racc.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#define ENGINE_CALL __stdcall
#else
#define EXPORT __attribute__((visibility("default")))
#define ENGINE_CALL
#endif

/* The engine's table, with three of its slots named. */
struct engine {
  void *slots_0_to_57[58];
  const char *(*CVarGetString)(const char *name);
  void *slots_59_to_80[22];
  void (*ServerPrint)(const char *text);
  void *slots_82_to_139[58];
  void (*AddServerCommand)(const char *name, void (*run)(void));
};

static struct engine engine;
static const racc_api *racc;

static void say(const char *format, ...) {
  char line[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  engine.ServerPrint(line);
}

static int failed(const char *what, racc_status status) {
  if (status < 0) say("survey: %s: %s\n", what, racc->status_text(status));
  return status < 0;
}

static void describe_path(const char *name, const float *from, const float *to, uint32_t flags) {
  racc_path path;
  uint32_t waypoints;
  float cost, length, wet;
  if (failed(name, racc->find_path(from, to, flags, &path))) return;
  if (!failed(name, racc->path_cost(path, &cost)) &&
      !failed(name, racc->path_length(path, 0, &length)) &&
      !failed(name, racc->path_length(path, RACC_LEG_UNDER_WATER, &wet)) &&
      !failed(name, racc->path_waypoints(path, NULL, 0, &waypoints))) {
    say("survey: %s: cost %.1f, length %.0f (%.0f under water), %u waypoints\n", name, cost, length,
        wet, waypoints);
  }
  racc->release_path(path);
}

static void describe_worst_spot(const float *me) {
  racc_spot worst, ambush;
  racc_area area;
  racc_kills kills;
  uint32_t count;
  if (failed("danger", racc->dangerous_spots(&worst, 1, &count))) return;
  if (count == 0) {
    say("survey: nobody has died here yet\n");
    return;
  }
  if (!failed("area", racc->area_at(worst.at, &area)) &&
      !failed("kills", racc->area_kills(area, &kills))) {
    say("survey: the worst spot is %.0f %.0f %.0f, with %.0f deaths near it and %u in its area\n",
        worst.at[0], worst.at[1], worst.at[2], worst.score, kills.deaths);
  }
  if (!failed("ambush", racc->ambush(me, worst.at, &ambush))) {
    say("survey: ambush it from %.0f %.0f %.0f, where %u kills were made\n", ambush.at[0],
        ambush.at[1], ambush.at[2], ambush.evidence);
  }
}

static void survey(void) {
  racc_spot safe[2];
  uint32_t count;
  /* Looked for at first use, since RACC may be loaded after this plugin. */
  if (!racc) racc = racc_find(engine.CVarGetString(RACC_LIBRARY_CVAR));
  if (!racc) {
    say("survey: RACC is not running\n");
    return;
  }
  if (failed("safe spots", racc->safe_spots(safe, 2, &count))) return;
  say("survey: %u safe spots\n", count);
  if (count < 2) return;
  describe_path("fastest", safe[0].at, safe[1].at, RACC_PATH_FASTEST);
  describe_path("safest", safe[0].at, safe[1].at, RACC_PATH_SAFEST | RACC_PATH_NO_FALLS);
  describe_path("flying", safe[0].at, safe[1].at, RACC_PATH_FLYER);
  describe_worst_spot(safe[0].at);
}

/* What Metamod asks of any plugin. 3 means that it can be loaded and unloaded at any time. */
static struct {
  const char *interface_version, *name, *version, *date, *author, *url, *tag;
  int loadable, unloadable;
} about = {"5:13", "Survey", "1", "", "RACC", "", "SURVEY", 3, 3};

EXPORT void ENGINE_CALL GiveFnptrsToDll(const struct engine *table, void *globals) {
  (void)globals;
  engine = *table;
}

EXPORT int Meta_Query(const char *version, void **info, void *utilities) {
  (void)version, (void)utilities;
  *info = &about;
  return 1;
}

EXPORT int Meta_Attach(int now, void *hooks, void *globals, void *game) {
  (void)now, (void)hooks, (void)globals, (void)game;
  engine.AddServerCommand("survey", survey);
  return 1;
}

EXPORT int Meta_Detach(int now, int reason) {
  (void)now, (void)reason;
  return 1;
}
