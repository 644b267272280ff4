#include "app/store/article_pack.h"

#include <endian.h>

#define SIGN_BIT (UINT64_C(1) << 63)

/* A string ends in a NUL. One that may be absent, and each of a list, comes after a mark; a list ends with ABSENT. */
enum { ABSENT = 0, PRESENT = 1 };

void article_pack_id(struct buf *out, int64_t id)
{
    const uint64_t bytes = htobe64((uint64_t)id ^ SIGN_BIT);
    buf_add(out, &bytes, sizeof bytes);
}

void article_pack_position(struct buf *out, struct position position)
{
    article_pack_id(out, position.published_at);
    article_pack_id(out, position.id);
}

static void add_string(struct buf *out, const char *text)
{
    buf_add_text(out, text);
    buf_add_char(out, '\0');
}

static void add_optional(struct buf *out, const char *text)
{
    buf_add_char(out, text ? PRESENT : ABSENT);
    if (text)
        add_string(out, text);
}

static void add_list(struct buf *out, struct text_list list)
{
    for (size_t i = 0; i < list.count; i++)
        add_optional(out, list.items[i] ? list.items[i] : "");
    add_optional(out, NULL);
}

void article_pack(struct buf *out, const struct article *article)
{
    article_pack_position(out, article_position(article));
    add_string(out, article->url);
    add_string(out, article->title);
    add_optional(out, article->summary);
    add_optional(out, article->author);
    add_optional(out, article->language);
    add_list(out, article->regions);
    add_list(out, article->categories);
    add_list(out, article->media);
    add_list(out, article->labels);
    add_optional(out, article->thumbnail);
    article_pack_id(out, article->story_id);
    article_pack_id(out, article->publisher.id);
    add_string(out, article->publisher.name);
    add_string(out, article->publisher.url);
}

/* Like a buffer, it remembers that it has failed. */
struct reader {
    struct span rest;
    bool failed;
};

static const char *take(struct reader *reader, size_t len)
{
    const char *bytes = reader->rest.data;
    reader->failed = reader->failed || len > reader->rest.len;
    reader->rest = span_skip(reader->rest, len);
    return reader->failed ? NULL : bytes;
}

static int64_t take_number(struct reader *reader)
{
    uint64_t number = 0;
    const char *bytes = take(reader, sizeof number);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return (int64_t)(be64toh(number) ^ SIGN_BIT);
}

static const char *take_string(struct reader *reader)
{
    return take(reader, strnlen(reader->rest.data, reader->rest.len) + 1);
}

static const char *take_optional(struct reader *reader)
{
    const char *mark = take(reader, 1);
    return mark && *mark == PRESENT ? take_string(reader) : NULL;
}

static struct text_list take_list(struct reader *reader, struct arena *arena)
{
    size_t count = 0;
    for (struct reader ahead = *reader; take_optional(&ahead);)
        count++;
    const char **items = count ? arena_alloc_array(arena, count, sizeof *items) : NULL;
    reader->failed = reader->failed || (count && !items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = take_optional(reader);
    take_optional(reader);
    return (struct text_list){ items, count };
}

bool article_unpack(struct arena *arena, struct span bytes, struct article *out)
{
    struct reader reader = { .rest = bytes.len ? bytes : span_of(NULL) };
    out->published_at = take_number(&reader);
    out->id = take_number(&reader);
    out->url = take_string(&reader);
    out->title = take_string(&reader);
    out->summary = take_optional(&reader);
    out->author = take_optional(&reader);
    out->language = take_optional(&reader);
    out->regions = take_list(&reader, arena);
    out->categories = take_list(&reader, arena);
    out->media = take_list(&reader, arena);
    out->labels = take_list(&reader, arena);
    out->thumbnail = take_optional(&reader);
    out->story_id = take_number(&reader);
    out->publisher.id = take_number(&reader);
    out->publisher.name = take_string(&reader);
    out->publisher.url = take_string(&reader);
    return !reader.failed && !reader.rest.len && out->categories.count > 0;
}
