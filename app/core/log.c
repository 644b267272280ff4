#include "app/core/log.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "app/core/clock.h"
#include "app/core/json.h"

enum {
    LINE_SIZE = 4096, /* PIPE_BUF: the most that a pipe takes in one piece */
    LONGEST_VALUE = 1000,
};

const char *const log_level_names[] = { "debug", "info", "warning", "error", NULL };

static struct {
    const char *program;
    enum log_level level;
    int fd;
} sink = { "tidings", LOG_LEVEL_INFO, STDERR_FILENO };

static _Thread_local const char *request_id;

enum status log_open(const char *program, enum log_level level, const char *path)
{
    const int fd = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0640) : STDERR_FILENO;
    if (fd < 0)
        return status_fail(ST_FAILED, "cannot write the log %s: %s", path, strerror(errno));
    if (sink.fd != STDERR_FILENO)
        close(sink.fd);
    sink.program = program;
    sink.level = level;
    sink.fd = fd;
    return ST_OK;
}

void log_set_request_id(const char *id)
{
    request_id = id;
}

/* A field that does not fit is left out whole, so the line stays JSON. */
static void add_field(struct buf *line, struct log_field field)
{
    const size_t before = line->len;
    buf_add_char(line, ',');
    json_add_string(line, field.key);
    buf_add_char(line, ':');
    if (field.kind == LOG_FIELD_INT)
        buf_add_int(line, field.number);
    else if (field.text)
        json_add_span(line, (struct span){ field.text, strnlen(field.text, LONGEST_VALUE) });
    else
        json_add_string(line, NULL);
    if (line->status != ST_OK) {
        buf_clear(line);
        line->len = before;
    }
}

void log_write(enum log_level level, const char *event, const struct log_field *fields)
{
    if (level < sink.level)
        return;
    char storage[LINE_SIZE];
    struct buf line = buf_over(storage, sizeof storage - 1); /* with the NUL's place, room for "}\n" */
    buf_add_text(&line, "{\"time\":\"");
    clock_add_iso(&line, clock_now());
    buf_add_char(&line, '"');
    add_field(&line, log_text("level", log_level_names[level]));
    add_field(&line, log_text("program", sink.program));
    add_field(&line, log_int("pid", getpid()));
    add_field(&line, log_text("event", event));
    if (request_id)
        add_field(&line, log_text("request_id", request_id));
    for (; fields->key; fields++)
        add_field(&line, *fields);
    storage[line.len] = '}';
    storage[line.len + 1] = '\n';
    /* There is nowhere to report a log that cannot be written. */
    while (write(sink.fd, storage, line.len + 2) < 0 && errno == EINTR)
        continue;
}
