#include "app/store/feed_cache.h"

#include "app/store/article_pack.h"
#include "app/store/click.h"

#define VIEW_FIELD "view:"

enum { STATE_FORMAT, STATE_AT, STATE_EDITS, STATE_SIZE };

/* The first command of every read. `view_field` may be empty. */
static void ask_for_state(struct pipeline *pipeline, struct span view_field)
{
    pipeline_add(pipeline, span_of("HMGET"), span_of("feeds"), span_of("format"), span_of("at"), span_of("edits"),
                 view_field);
}

static bool is_believable(struct feed_cache cache, struct redis_value replies)
{
    const struct redis_value state = redis_item(replies, 0);
    int64_t confirmed_ms = 0;
    return span_is(redis_item(state, STATE_FORMAT).text, ARTICLE_PACK_FORMAT) &&
           span_to_int(redis_item(state, STATE_AT).text, cache.oldest_ms, INT64_MAX, &confirmed_ms);
}

/* Runs reads that must see one state, and gives ST_NOT_FOUND if a write came between them, which is very rare. MULTI
 * would prevent that, but a Redis that is full refuses it. */
static enum status read_together(struct feed_cache cache, struct pipeline *pipeline, struct redis_value *replies)
{
    pipeline_add(pipeline, span_of("HGET"), span_of("feeds"), span_of("edits"));
    const enum status st = redis_run(cache.redis, pipeline, replies);
    if (st != ST_OK)
        return st;
    const bool unchanged = span_equal(redis_item(redis_item(*replies, 0), STATE_EDITS).text,
                                      redis_item(*replies, replies->count - 1).text);
    return unchanged && is_believable(cache, *replies) ? ST_OK : ST_NOT_FOUND;
}

static struct span joined(struct arena *arena, const char *prefix, const char *text)
{
    struct buf both = buf_in(arena);
    buf_add_text(&both, prefix);
    buf_add_text(&both, text);
    return buf_span(&both);
}

static void ask_for_page(struct pipeline *pipeline, struct arena *arena, const struct page_query *query)
{
    const struct view_name name = view_name(query->view);
    const struct span key = joined(arena, "feed:", name.text);
    struct buf before = buf_in(arena);
    buf_add_char(&before, '(');
    article_pack_position(&before, query->after);

    ask_for_state(pipeline, joined(arena, VIEW_FIELD, name.text));
    pipeline_add(pipeline, span_of("ZCARD"), key);
    if (query->numbered)
        pipeline_add(pipeline, span_of("ZREVRANGE"), key, pipeline_number(pipeline, query->offset),
                     pipeline_number(pipeline, query->offset + query->limit));
    else
        pipeline_add(pipeline, span_of("ZREVRANGEBYLEX"), key, buf_span(&before), span_of("-"), span_of("LIMIT"),
                     span_of("0"), pipeline_number(pipeline, query->limit + 1));
}

static enum status unpack_page(struct arena *arena, struct redis_value members, int64_t limit, struct article_page *out)
{
    out->more = members.count > (size_t)limit;
    out->count = out->more ? (size_t)limit : members.count;
    struct article *items = arena_alloc_array(arena, out->count, sizeof *items);
    out->items = items;
    for (size_t i = 0; items && i < out->count; i++)
        if (!article_unpack(arena, members.items[i].text, &items[i]))
            return ST_NOT_FOUND;
    return arena_status(arena);
}

enum status feed_cache_page(struct feed_cache cache, struct arena *arena, const struct page_query *query,
                            struct article_page *out)
{
    struct pipeline pipeline = pipeline_make(arena);
    struct redis_value replies;
    ask_for_page(&pipeline, arena, query);
    enum status st = read_together(cache, &pipeline, &replies);
    if (st != ST_OK)
        return st;

    *out = (struct article_page){ 0 };
    struct span size = redis_item(redis_item(replies, 0), STATE_SIZE).text;
    if (!size.len)
        return ST_OK;
    const bool cut = span_ends_fold(size, "+");
    size.len -= cut;
    if (!span_to_int(size, 1, VIEW_DEPTH, &out->total) || out->total != redis_item(replies, 1).number)
        return ST_NOT_FOUND;
    st = unpack_page(arena, redis_item(replies, 2), query->limit, out);
    if (st != ST_OK || out->more || !cut)
        return st;
    out->more = true;
    return cache.take_edge && out->count ? ST_OK : ST_NOT_FOUND;
}

enum status feed_cache_link(struct feed_cache cache, struct arena *arena, struct link_query *query)
{
    struct pipeline pipeline = pipeline_make(arena);
    struct buf field = buf_in(arena);
    article_pack_id(&field, query->id);
    ask_for_state(&pipeline, span_of(NULL));
    pipeline_add(&pipeline, span_of("HGET"), span_of("feeds:links"), buf_span(&field));
    if (query->click_due && cache.takes_clicks)
        click_add_command(&pipeline, query->id);
    struct redis_value replies;
    const enum status st = redis_run(cache.redis, &pipeline, &replies);
    if (st != ST_OK)
        return st;
    query->click_due = query->click_due && !cache.takes_clicks;
    struct span link = redis_item(replies, 1).text;
    span_cut(&link, " "); /* the count of sets that use it */
    query->url = link.data;
    return link.len && is_believable(cache, replies) ? ST_OK : ST_NOT_FOUND;
}

enum status feed_cache_views(struct feed_cache cache, struct arena *arena, struct text_list *out)
{
    struct pipeline pipeline = pipeline_make(arena);
    ask_for_state(&pipeline, span_of(NULL));
    pipeline_add(&pipeline, span_of("HKEYS"), span_of("feeds"));
    struct redis_value replies;
    const enum status st = read_together(cache, &pipeline, &replies);
    if (st != ST_OK)
        return st;
    const struct redis_value fields = redis_item(replies, 1);
    const char **names = arena_alloc_array(arena, fields.count, sizeof *names);
    if (!names)
        return arena_status(arena);

    size_t count = 0;
    for (size_t i = 0; i < fields.count; i++)
        if (span_starts(fields.items[i].text, VIEW_FIELD))
            names[count++] = fields.items[i].text.data + strlen(VIEW_FIELD);
    view_names_sort(names, count);
    *out = (struct text_list){ names, count };
    return ST_OK;
}
