#include "app/site/story_cursor.h"

#include <inttypes.h>

enum { LONGEST_CURSOR = 128 };

/* The position's numbers in hexadecimal, each ended by an x, then a checksum that is seeded by the view and order. */
static void add_cursor(struct buf *out, const struct story_query *query, const struct story_position *at)
{
    const int64_t numbers[] = {
        at->edition, at->pins, at->passed, at->newest_id, at->after.published_at, at->after.id
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        buf_printf(out, "%" PRIx64 "x", (uint64_t)numbers[i]);
    const struct view_name view = view_name(query->view);
    buf_printf(out, "%08" PRIx32, (uint32_t)hash_quick(buf_span(out), hash_quick(span_of(view.text), query->order)));
}

const char *story_cursor_make(struct arena *arena, const struct story_query *query, const struct story_page *page)
{
    if (!page->more)
        return NULL;
    struct buf text = buf_in(arena);
    add_cursor(&text, query, &page->next);
    return buf_text(&text);
}

/* A wrong digit gives some number, whose cursor then differs from the text. */
static int64_t cut_number(struct span *rest)
{
    const struct span digits = span_cut(rest, "x");
    uint64_t value = 0;
    for (size_t i = 0; i < digits.len; i++)
        value = value << 4 | ((uint64_t)ascii_hex_value(digits.data[i]) & 0xF);
    return (int64_t)value;
}

enum status story_cursor_read(const char *text, struct story_query *query)
{
    struct span rest = span_of(text);
    struct story_position at = { .edition = cut_number(&rest) };
    at.pins = cut_number(&rest);
    at.passed = cut_number(&rest);
    at.newest_id = cut_number(&rest);
    at.after.published_at = cut_number(&rest);
    at.after.id = cut_number(&rest);

    char storage[LONGEST_CURSOR];
    struct buf expected = buf_over(storage, sizeof storage);
    add_cursor(&expected, query, &at);
    const unix_time latest = POSITION_START.published_at;
    if (!span_is(buf_span(&expected), text) || at.after.published_at < -latest || at.after.published_at > latest)
        return status_fail(ST_INVALID, "cursor is damaged, or belongs to another view; start again without it");
    query->from = at;
    return ST_OK;
}
