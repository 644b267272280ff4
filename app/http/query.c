#include "app/http/query.h"

#include <inttypes.h>

#include "app/core/url.h"
#include "app/core/utf8.h"

enum { LONGEST_NAME = 64 };

static bool is_named(struct span encoded, const char *name)
{
    if (!memchr(encoded.data, '%', encoded.len))
        return span_is(encoded, name);
    char storage[LONGEST_NAME + 1];
    struct buf decoded = buf_over(storage, sizeof storage);
    url_add_decoded(&decoded, encoded, true);
    return decoded.status == ST_OK && span_is(buf_span(&decoded), name);
}

enum status query_text(struct arena *arena, struct span query, const char *name, const char **out)
{
    *out = NULL;
    while (query.len) {
        struct span encoded = span_cut(&query, "&");
        if (!is_named(span_cut(&encoded, "="), name) || !encoded.len)
            continue;
        struct buf value = buf_in(arena);
        url_add_decoded(&value, encoded, true);
        const char *text = buf_text(&value);
        if (!text)
            return buf_status(&value);
        if (strlen(text) != value.len || !utf8_is_valid(buf_span(&value)))
            return status_fail(ST_INVALID, "%s must be UTF-8 text with no NUL", name);
        if (*out && !text_equal(*out, text))
            return status_fail(ST_INVALID, "%s is given twice, with different values", name);
        *out = text;
    }
    return ST_OK;
}

enum status query_int(struct arena *arena, struct span query, const char *name, int64_t min, int64_t max, int64_t *out)
{
    const char *text = NULL;
    const enum status st = query_text(arena, query, name, &text);
    if (st == ST_OK && text && !span_to_int(span_of(text), min, max, out))
        return status_fail(ST_INVALID, "%s must be a whole number from %" PRId64 " to %" PRId64, name, min, max);
    return st;
}

enum status query_switch(struct arena *arena, struct span query, const char *name, bool *out)
{
    static const char *const yes[] = { "1", "true", "on", "yes" };
    static const char *const no[] = { "0", "false", "off", "no" };
    for (struct span rest = query; rest.len;)
        *out |= span_is(span_cut(&rest, "&"), name);
    const char *text = NULL;
    const enum status st = query_text(arena, query, name, &text);
    if (st != ST_OK || !text)
        return st;
    *out = span_in_fold(span_of(text), yes, COUNT_OF(yes));
    if (!*out && !span_in_fold(span_of(text), no, COUNT_OF(no)))
        return status_fail(ST_INVALID, "%s must be true or false", name);
    return ST_OK;
}
