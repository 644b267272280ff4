#include "jobs/upkeep/settings_text.h"

#include <stdlib.h>

#include "app/core/ini.h"

const char *settings_text_path(const char *given)
{
    const char *path = text_is_empty(given) ? getenv("TIDINGS_CONF") : given;
    return text_is_empty(path) ? SETTINGS_SYSTEM_FILE : path;
}

static enum status is_value(void *wanted, const struct ini_entry *entry)
{
    return span_equal(entry->value, *(const struct span *)wanted) ? ST_OK : ST_INVALID;
}

enum status settings_text_add(struct buf *out, const char *key, const char *value)
{
    static const char *const quotes[][2] = { { "", "" }, { "\"", "\"" }, { "'", "'" }, { "“", "”" } };
    struct span wanted = span_of(value);
    const size_t start = out->len;
    for (size_t i = 0; i < COUNT_OF(quotes) && !strpbrk(wanted.data, "\r\n"); i++) {
        buf_printf(out, "%s = %s%s%s\n", key, quotes[i][0], wanted.data, quotes[i][1]);
        if (out->status != ST_OK || ini_read(key, span_skip(buf_span(out), start), is_value, &wanted) == ST_OK)
            return buf_status(out);
        out->len = start;
    }
    return status_fail(ST_INVALID, "the value of %s cannot be written on one line of a settings file", key);
}
