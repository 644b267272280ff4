#include "jobs/parse/feed_list.h"

#include <search.h>

#include "app/core/file.h"
#include "jobs/parse/charset.h"
#include "jobs/parse/feed_vocabulary.h"
#include "jobs/parse/list_formats.h"

static enum status read_list(struct list_build *build, struct arena *texts, struct span bytes)
{
    if (span_starts(bytes, "PK\x03\x04") || span_starts(bytes, "\xD0\xCF\x11\xE0"))
        return status_fail(ST_INVALID, "a workbook or an archive: save the list as CSV or OPML");
    struct span text;
    enum status st = charset_decode(texts, bytes, NULL, &text);
    if (st != ST_OK || list_opml_read(build, text))
        return st;
    /* A few accented names are too little to guess an encoding from: spreadsheets on Windows write Windows-1252. */
    st = file_decode_text(texts, bytes, &text);
    if (st != ST_OK)
        return st;
    if (!span_trim(text).len)
        return status_fail(ST_INVALID, "the file is empty");
    if (xml_repair_find_root(text, &feed_outline).is_known || span_find(text, "jsonfeed.org/version"))
        return status_fail(ST_INVALID, "a feed, not a list of feeds: add it by its address");
    if (span_starts(span_trim(text), "{") || span_starts(span_trim(text), "[{"))
        return status_fail(ST_INVALID, "JSON, not OPML, CSV or a list of addresses");
    const bool is_markup = span_starts(span_trim(text), "<") && !span_starts_fold(span_trim(text), "<http");
    if (is_markup)
        return status_fail(ST_INVALID, "an HTML or XML document, not OPML, CSV or a list of addresses");
    if (!list_table_read(build, text))
        list_plain_read(build, text);
    return ST_OK;
}

static void *copy_array(struct arena *arena, const struct buf *items)
{
    void *copy = items->len ? arena_alloc(arena, items->len) : NULL;
    return copy ? memcpy(copy, items->data, items->len) : NULL;
}

static enum status hand_over(const struct list_build *build, struct feed_list *out)
{
    const struct feed_list list = {
        .entries = copy_array(build->arena, &build->entries),
        .count = build->entries.len / sizeof *list.entries,
        .problems = { copy_array(build->arena, &build->problems), build->problems.len / sizeof(const char *) },
    };
    if (build->arena->failed)
        return arena_status(build->arena);
    *out = list;
    if (!list.count && list.problems.items)
        return status_fail(ST_INVALID, "no usable feed: %s", list.problems.items[0]);
    return list.count ? ST_OK : status_fail(ST_INVALID, "no feed address was found in it");
}

static void keep_in_arena(void *address)
{
    (void)address;
}

enum status feed_list_parse(struct arena *arena, struct span bytes, struct text_list extra_categories,
                            struct feed_list *out)
{
    *out = (struct feed_list){ 0 };
    if (bytes.len > FEED_LIST_MAX_BYTES)
        return status_fail(ST_TOO_LARGE, "a list of more than %zu MB: split it", FEED_LIST_MAX_BYTES / MIB);
    struct arena texts = arena_make(MIB + 16 * bytes.len);
    struct list_build build = {
        .arena = arena,
        .scratch = arena_make(MIB + 16 * bytes.len),
        .extra_categories = extra_categories,
        .entries = buf_on_heap(SIZE_MAX),
        .problems = buf_on_heap(SIZE_MAX),
    };
    enum status st = read_list(&build, &texts, bytes);
    if (st == ST_OK)
        st = build.status;
    if (st == ST_OK)
        st = hand_over(&build, out);
    tdestroy(build.seen, keep_in_arena);
    buf_free(&build.entries);
    buf_free(&build.problems);
    arena_free(&build.scratch);
    arena_free(&texts);
    return st;
}
