/* log.h - one JSON object a line, to standard error or a file.
 *
 * The event is a fixed phrase to search for; whatever varies goes in a field, where a stranger's text stays text.
 * Logging allocates nothing, and a line is one write, so the lines of several processes do not mix.
 *
 * Any address in a field loses its user, password and query, since those are where keys travel. Warnings and errors
 * are counted for the metrics, whatever the level. */
#ifndef TIDINGS_CORE_LOG_H
#define TIDINGS_CORE_LOG_H

#include <stddef.h>
#include <stdint.h>

#include "app/core/status.h"

enum log_level { LOG_LEVEL_DEBUG, LOG_LEVEL_INFO, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR };

/* Indexed by level, ended by NULL. */
extern const char *const log_level_names[];

struct log_field {
    const char *key;
    enum { LOG_FIELD_TEXT, LOG_FIELD_INT } kind;
    const char *text;
    int64_t number;
};

static inline struct log_field log_text(const char *key, const char *text)
{
    return (struct log_field){ .key = key, .kind = LOG_FIELD_TEXT, .text = text };
}

static inline struct log_field log_int(const char *key, int64_t number)
{
    return (struct log_field){ .key = key, .kind = LOG_FIELD_INT, .number = number };
}

static inline struct log_field log_cause(enum status st)
{
    return log_text("cause", status_cause(st));
}

/* Until this is called, lines from `info` up go to standard error, as they do when `path` is NULL. A file that is
 * renamed or removed is made anew at the next line. */
enum status log_open(const char *program, enum log_level level, const char *path);

/* Adds "command" to each later line. The caller keeps the string alive. */
void log_set_command(const char *command);

/* Adds "request_id" to each line until it is set to NULL. The caller keeps the string alive. */
void log_set_request_id(const char *id);

/* log_warning("fetch failed", log_int("source", id), log_cause(st)); at least one field. */
#define log_debug(event, ...) LOG_FIELDS(LOG_LEVEL_DEBUG, event, __VA_ARGS__)
#define log_info(event, ...) LOG_FIELDS(LOG_LEVEL_INFO, event, __VA_ARGS__)
#define log_warning(event, ...) LOG_FIELDS(LOG_LEVEL_WARNING, event, __VA_ARGS__)
#define log_error(event, ...) LOG_FIELDS(LOG_LEVEL_ERROR, event, __VA_ARGS__)

#define LOG_FIELDS(level, event, ...) log_write(level, event, (const struct log_field[]){ __VA_ARGS__, { 0 } })

/* `fields` ends with one whose key is NULL. */
void log_write(enum log_level level, const char *event, const struct log_field *fields);

#endif
