#include "app/core/log.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/core/clock.h"
#include "app/core/json.h"
#include "app/core/metrics.h"
#include "app/core/url.h"

enum {
    LINE_SIZE = 4096, /* PIPE_BUF: the most that a pipe takes in one piece */
    LONGEST_VALUE = 1000,
};

const char *const log_level_names[] = { "debug", "info", "warning", "error", NULL };

static struct {
    const char *program;
    enum log_level level;
    int fd;
    const char *command;
    char path[PATH_MAX];
} sink = { "tidings", LOG_LEVEL_INFO, .fd = STDERR_FILENO };

static _Thread_local const char *request_id;

static int open_file(const char *path)
{
    return open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0640);
}

enum status log_open(const char *program, enum log_level level, const char *path)
{
    const int fd = path ? open_file(path) : STDERR_FILENO;
    if (fd < 0)
        return status_fail(ST_FAILED, "cannot write the log %s: %s", path, strerror(errno));
    if (sink.fd != STDERR_FILENO)
        close(sink.fd);
    sink.program = program;
    sink.level = level;
    sink.fd = fd;
    snprintf(sink.path, sizeof sink.path, "%s", path ? path : "");
    return ST_OK;
}

/* The descriptor keeps its number, so other threads may write meanwhile. */
static void follow_rotation(void)
{
    struct stat named;
    struct stat held;
    if (!sink.path[0] || fstat(sink.fd, &held) != 0 ||
        (stat(sink.path, &named) == 0 && named.st_ino == held.st_ino && named.st_dev == held.st_dev))
        return;
    const int fd = open_file(sink.path);
    if (fd >= 0) {
        dup3(fd, sink.fd, O_CLOEXEC);
        close(fd);
    }
}

void log_set_command(const char *command)
{
    sink.command = command;
}

void log_set_request_id(const char *id)
{
    request_id = id;
}

/* Appends *rest as far as `part`, which lies in it, then stars in place of that. */
static void star_out(struct buf *out, struct span *rest, struct span part)
{
    if (!part.len)
        return;
    const size_t before = (size_t)(part.data - rest->data);
    buf_add(out, rest->data, before);
    buf_add_text(out, "***");
    *rest = span_skip(*rest, before + part.len);
}

static void add_without_keys(struct buf *line, struct span text)
{
    char storage[2 * LONGEST_VALUE]; /* stars can be longer than what they hide */
    struct buf out = buf_over(storage, sizeof storage);
    for (struct span words = text; words.len;) {
        const struct span word = span_cut(&words, " ");
        const char *colon = span_find(word, "://");
        if (!colon && !span_starts(word, "/"))
            continue;
        const struct url url = url_split(span_skip(word, colon ? (size_t)(colon - word.data) + 1 : 0));
        star_out(&out, &text, url.userinfo);
        star_out(&out, &text, url.query);
    }
    buf_add_span(&out, text);
    json_add_span(line, buf_span(&out));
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
        add_without_keys(line, (struct span){ field.text, strnlen(field.text, LONGEST_VALUE) });
    else
        json_add_string(line, NULL);
    if (line->status != ST_OK) {
        buf_clear(line);
        line->len = before;
    }
}

void log_write(enum log_level level, const char *event, const struct log_field *fields)
{
    if (level >= LOG_LEVEL_WARNING)
        metrics_count(level == LOG_LEVEL_ERROR ? COUNT_ERRORS : COUNT_WARNINGS, 1);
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
    if (sink.command)
        add_field(&line, log_text("command", sink.command));
    if (request_id)
        add_field(&line, log_text("request_id", request_id));
    for (; fields->key; fields++)
        add_field(&line, *fields);
    storage[line.len] = '}';
    storage[line.len + 1] = '\n';
    follow_rotation();
    /* There is nowhere to report a log that cannot be written. */
    while (write(sink.fd, storage, line.len + 2) < 0 && errno == EINTR)
        continue;
}
