#include "app/core/ini.h"

#include <ini.h>

#include "app/core/buf.h"

#define NO_BREAK_SPACE "\xC2\xA0"

struct reading {
    struct span rest;
    struct span value; /* of the current line */
    int line;
    int lines_joined; /* to the last value, and still to be counted */
    ini_callback *callback;
    void *context;
    enum status st;
};

static struct span trimmed(struct span text)
{
    for (;;) {
        text = span_trim(text);
        if (span_starts(text, NO_BREAK_SPACE))
            text = span_skip(text, strlen(NO_BREAK_SPACE));
        else if (span_ends_fold(text, NO_BREAK_SPACE))
            text.len -= strlen(NO_BREAK_SPACE);
        else
            return text;
    }
}

static bool starts_comment(struct span text)
{
    return span_starts(text, ";") || span_starts(text, "#");
}

static struct span without_comment(struct span value)
{
    for (size_t i = 1; i < value.len; i++)
        if (ascii_is_space(value.data[i - 1]) && starts_comment(span_skip(value, i)))
            value.len = i;
    return trimmed(value);
}

static struct span bare_value(struct span written)
{
    static const char *const quotes[][2] = { { "\"", "\"" }, { "'", "'" }, { "“", "”" }, { "„", "“" }, { "‘", "’" } };
    const struct span value = trimmed(written);
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        const struct span inside = span_skip(value, strlen(quotes[i][0]));
        const char *close = span_starts(value, quotes[i][0]) ? span_find(inside, quotes[i][1]) : NULL;
        if (!close)
            continue;
        const struct span quoted = { inside.data, (size_t)(close - inside.data) };
        const struct span after = trimmed(span_skip(inside, quoted.len + strlen(quotes[i][1])));
        if (!after.len || starts_comment(after))
            return quoted;
    }
    return without_comment(written);
}

/* A list that ends in a comma goes on in the indented lines below it. */
static void join_continuations(struct reading *reading)
{
    struct span ahead = reading->rest;
    while (span_ends_fold(reading->value, ",") && without_comment(reading->value).len == trimmed(reading->value).len) {
        const struct span written = span_cut(&ahead, "\n");
        const struct span line = trimmed(written);
        if (!line.len || line.data == written.data || span_find(line, "=") || span_ends_fold(line, "]") ||
            starts_comment(line))
            break;
        reading->value.len = (size_t)(line.data + line.len - reading->value.data);
        reading->lines_joined++;
    }
}

/* Gives inih each line without its value, since its lines hold 200 bytes and a connection string can be longer. */
static char *next_line(char *storage, int size, void *stream)
{
    struct reading *reading = stream;
    if (!reading->rest.len || reading->st != ST_OK)
        return NULL;
    reading->line++;
    const struct span line = trimmed(span_cut(&reading->rest, "\n"));
    reading->value = line;
    const struct span head = span_cut(&reading->value, "=:");

    struct buf out = buf_over(storage, (size_t)size);
    if (reading->lines_joined) {
        reading->lines_joined--;
    } else if (!starts_comment(line)) {
        buf_add(&out, line.data, head.len + (head.len < line.len));
        join_continuations(reading);
    }
    if (!buf_text(&out))
        reading->st = status_fail(ST_INVALID, "expected [section] or key = value");
    return reading->st == ST_OK ? storage : NULL;
}

static int on_entry(void *user, const char *section, const char *key, const char *unused_value)
{
    (void)unused_value;
    struct reading *reading = user;
    const struct ini_entry entry = {
        .section = trimmed(span_of(section)),
        .key = trimmed(span_of(key)),
        .value = bare_value(reading->value),
        .line = reading->line,
    };
    reading->st = reading->callback(reading->context, &entry);
    return reading->st == ST_OK;
}

enum status ini_read(const char *name, struct span text, ini_callback *callback, void *context)
{
    struct reading reading = { .rest = text, .callback = callback, .context = context };
    const int bad_line = ini_parse_stream(next_line, &reading, on_entry, &reading);
    if (bad_line > 0 && (reading.st == ST_OK || bad_line < reading.line))
        return status_fail(ST_INVALID, "%s line %d: expected [section] or key = value", name, bad_line);
    return reading.st == ST_OK ? ST_OK : status_wrap(reading.st, "%s line %d", name, reading.line);
}
