#include "app/core/posting.h"

#include "app/core/json.h"
#include "app/core/url.h"
#include "app/core/utf8.h"

#define EARLIEST_IN_DIGITS INT64_C(100000000)
#define LATEST_IN_SECONDS INT64_C(100000000000) /* a larger number is milliseconds, sent by mistake */

/* PHP, and so WordPress, gives `false` for a value that is absent. */
static struct json_object *member(struct json_object *object, const char *name)
{
    struct json_object *value = json_object_object_get(object, name);
    return json_object_is_type(value, json_type_boolean) && !json_object_get_boolean(value) ? NULL : value;
}

/* No store takes a NUL, so one becomes a space. */
static const char *copy_of(struct arena *arena, struct span text)
{
    char *copy = span_trim(text).len ? span_dup(arena, text) : NULL;
    for (char *at = copy; at && (at = memchr(at, '\0', text.len - (size_t)(at - copy))) != NULL;)
        *at = ' ';
    return copy;
}

static enum status read_text(struct arena *arena, struct json_object *item, const char *name, const char **out)
{
    struct json_object *value = member(item, name);
    struct span text = json_span(value);
    if (json_object_is_type(value, json_type_int) && text_equal(name, "guid"))
        text = span_of(json_object_get_string(value));
    if (value && !text.data)
        return status_fail(ST_INVALID, "%s must be a string, not %s", name,
                           json_type_to_name(json_object_get_type(value)));
    *out = value ? copy_of(arena, text) : NULL;
    return arena_status(arena);
}

static enum status read_address(struct arena *arena, struct json_object *item, const char *name, const char *base,
                                const char **out)
{
    const char *given = NULL;
    const enum status st = read_text(arena, item, name, &given);
    *out = given ? url_normalize(arena, url_resolve(arena, base, span_of(given))) : NULL;
    if (st == ST_OK && given && !*out && !arena->failed)
        return status_fail(ST_INVALID, "%s must be an http or https address of at most %d bytes", name, URL_MAX);
    return st == ST_OK ? arena_status(arena) : st;
}

/* A number or its digits in a string, with or without a fraction. A year, or a day as 20261225, is too short. */
static bool read_seconds(struct json_object *value, unix_time *out)
{
    struct span fraction = span_trim(span_of(json_object_get_string(value)));
    const struct span whole = span_cut(&fraction, ".");
    const int64_t earliest = json_object_is_type(value, json_type_string) ? EARLIEST_IN_DIGITS : 0;
    return span_to_int(whole, earliest, LATEST_IN_SECONDS - 1, out) &&
           (!fraction.len || span_to_int(fraction, 0, INT64_MAX, &(int64_t){ 0 }));
}

static enum status read_time(struct json_object *value, unix_time *out)
{
    const struct span text = json_span(value);
    *out = TIME_NONE;
    if (!value || (text.data && !span_trim(text).len) || (text.data && clock_read_iso(span_trim(text), out)) ||
        read_seconds(value, out))
        return ST_OK;
    return status_fail(ST_INVALID, "published_at must be a time such as 2026-12-25T09:30:00Z, or seconds since 1970");
}

static enum status read_tags(struct arena *arena, struct json_object *value, struct text_list *out)
{
    bool good = !value || json_object_is_type(value, json_type_array);
    const size_t count = value && good ? json_object_array_length(value) : 0;
    const char **tags = count ? arena_alloc_array(arena, count, sizeof *tags) : NULL;
    for (size_t i = 0; tags && good && i < count; i++) {
        const struct span tag = json_span(json_object_array_get_idx(value, i));
        good = tag.data != NULL;
        tags[i] = good ? copy_of(arena, tag) : NULL;
    }
    *out = (struct text_list){ tags, tags ? count : 0 };
    return good ? arena_status(arena) : status_fail(ST_INVALID, "tags must be an array of strings");
}

static enum status read_article(struct arena *arena, struct json_object *item, struct posting *out)
{
    const struct {
        const char *name;
        const char **field;
    } texts[] = {
        { "title", &out->title },     { "guid", &out->guid },         { "summary", &out->summary },
        { "author", &out->author },   { "language", &out->language }, { "category", &out->category },
        { "content", &out->content },
    };
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(texts); i++)
        st = read_text(arena, item, texts[i].name, texts[i].field);
    if (st == ST_OK && !utf8_line(arena, span_of(out->title), 2))
        return status_fail(ST_INVALID, "title is required");
    if (st == ST_OK)
        st = read_address(arena, item, "image", out->url, &out->image);
    if (st == ST_OK)
        st = read_time(member(item, "published_at"), &out->published_at);
    return st == ST_OK ? read_tags(arena, member(item, "tags"), &out->tags) : st;
}

static enum status read_posting(struct arena *arena, struct json_object *item, struct posting *out)
{
    if (!json_object_is_type(item, json_type_object))
        return status_fail(ST_INVALID, "it must be an object with a url and a title");
    const enum status st = read_address(arena, item, "url", NULL, &out->url);
    if (st != ST_OK)
        return st;
    if (!out->url)
        return status_fail(ST_INVALID, "url is required");
    out->url = url_clean(arena, out->url);

    struct json_object *retracted = member(item, "retracted");
    if (retracted && !json_object_is_type(retracted, json_type_boolean))
        return status_fail(ST_INVALID, "retracted must be true or false");
    out->retracted = json_object_get_boolean(retracted);
    return out->retracted ? arena_status(arena) : read_article(arena, item, out);
}

static enum status read_all(struct arena *arena, struct json_object *root, struct posting_list *out)
{
    if (!member(root, "url") && member(root, "data")) /* the envelope that Standard Webhooks suggests */
        root = member(root, "data");
    const bool is_batch = json_object_is_type(root, json_type_array);
    out->count = is_batch ? json_object_array_length(root) : 1;
    if (!out->count)
        return status_fail(ST_INVALID, "the array has no items");
    if (out->count > POSTINGS_MAX)
        return status_fail(ST_TOO_LARGE, "a batch may have %d items, and this has %zu", POSTINGS_MAX, out->count);
    struct posting *items = arena_alloc_array(arena, out->count, sizeof *items);
    out->items = items;
    for (size_t i = 0; items && i < out->count; i++) {
        const enum status st = read_posting(arena, is_batch ? json_object_array_get_idx(root, i) : root, &items[i]);
        if (st != ST_OK)
            return posting_blame(st, i);
    }
    return arena_status(arena);
}

enum status postings_read(struct arena *arena, struct span body, struct posting_list *out)
{
    struct json_object *root = NULL;
    enum status st = json_read(body, &root);
    *out = (struct posting_list){ .is_json = st == ST_OK };
    if (st != ST_OK)
        return status_wrap(st, "the body");
    st = read_all(arena, root, out);
    json_object_put(root);
    return st;
}

enum status posting_blame(enum status st, size_t index)
{
    return status_wrap(st, "item %zu", index + 1);
}
