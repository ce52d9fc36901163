/* The variadic slots of the engine and of Metamod. Each formats its text and hands it to Rust. */

#include <stdarg.h>
#include <stdio.h>

/* As in variadic.rs. */
enum route { PRINT, PRINT_LINE, ALERT, HOOKED_ALERT, CLIENT_COMMAND };

int racc_harness_accepts(const char *format);
void racc_harness_text(int route, int level, void *edict, const char *text);

#define DELIVER(route, level, edict)                      \
    char text[4096];                                      \
    va_list arguments;                                    \
    if (!racc_harness_accepts(format))                    \
        return;                                           \
    va_start(arguments, format);                          \
    vsnprintf(text, sizeof text, format, arguments);      \
    va_end(arguments);                                    \
    racc_harness_text(route, level, edict, text)

void racc_print(const char *format, ...) { DELIVER(PRINT, 0, NULL); }

void racc_print_at(int line, const char *format, ...) { DELIVER(PRINT, line, NULL); }

void racc_file_print(void *file, const char *format, ...) {
    (void)file;
    DELIVER(PRINT, 0, NULL);
}

void racc_meta_print(const void *plugin, const char *format, ...) {
    (void)plugin;
    DELIVER(PRINT_LINE, 0, NULL);
}

void racc_alert(int level, const char *format, ...) { DELIVER(ALERT, level, NULL); }

void racc_hooked_alert(int level, const char *format, ...) { DELIVER(HOOKED_ALERT, level, NULL); }

void racc_client_command(void *edict, const char *format, ...) { DELIVER(CLIENT_COMMAND, 0, edict); }
