#include "app/store/feed_writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "app/store/article_pack.h"
#include "scripts.h"

/* Redis serves no reader while a script runs, so a call is kept to a few milliseconds. */
enum { MEMBERS_PER_CALL = 250 };

/* The words of one call of the script. */
struct call {
    struct arena *arena;
    struct span *words;
    size_t count, capacity;
};

static void call_add(struct call *call, struct span word)
{
    struct span *words = arena_grow_array(call->arena, call->words, call->count, &call->capacity, sizeof *words);
    if (words) {
        call->words = words;
        words[call->count++] = word;
    }
}

static struct call call_start(const struct feed_writer *writer, struct pipeline *pipeline, const char *operation)
{
    const struct span first[] = {
        span_of("EVAL"),       span_of(SCRIPT_FEED_CACHE_LUA->text),  span_of("0"), span_of(operation),
        span_of(writer->name), pipeline_number(pipeline, VIEW_DEPTH),
    };
    struct call call = { .arena = pipeline->bytes.arena };
    for (size_t i = 0; i < COUNT_OF(first); i++)
        call_add(&call, first[i]);
    return call;
}

static enum status call_run(const struct feed_writer *writer, struct pipeline *pipeline, const struct call *call,
                            struct redis_value *out)
{
    pipeline_add_words(pipeline, call->words, call->count);
    return redis_run(writer->redis, pipeline, out ? out : &(struct redis_value){ 0 });
}

static void call_add_article(struct call *call, struct position position, const struct article *article)
{
    struct buf member = buf_in(call->arena);
    buf_reserve(&member, article ? KIB : 0);
    if (article)
        article_pack(&member, article);
    else
        article_pack_position(&member, position);
    call_add(call, buf_span(&member));
}

enum status feed_writer_open(struct redis *redis, struct arena *arena, struct feed_writer *out)
{
    uint64_t random = 0;
    random_fill(&random, sizeof random);
    *out = (struct feed_writer){ .redis = redis, .arena = arena, .name = arena_printf(arena, "%016" PRIx64, random) };
    struct pipeline pipeline = pipeline_make(arena);
    pipeline_add(&pipeline, span_of("HSET"), span_of("feeds"), span_of("writer"), span_of(out->name));
    pipeline_add(&pipeline, span_of("HMGET"), span_of("feeds"), span_of("format"), span_of("token"),
                 span_of("based_on"));
    struct redis_value replies;
    const enum status st = redis_run(redis, &pipeline, &replies);
    if (st != ST_OK)
        return st;
    const struct redis_value state = redis_item(replies, 1);
    if (span_is(redis_item(state, 0).text, ARTICLE_PACK_FORMAT)) {
        out->token = redis_item(state, 1).text.data;
        out->based_on = redis_item(state, 2).text.data;
    }
    return ST_OK;
}

enum status feed_writer_reset(const struct feed_writer *writer, struct text_list views)
{
    struct pipeline pipeline = pipeline_make(writer->arena);
    struct call call = call_start(writer, &pipeline, "reset");
    call_add(&call, span_of(ARTICLE_PACK_FORMAT));
    call_add(&call, pipeline_number(&pipeline, clock_now_ms()));
    for (size_t i = 0; i < views.count; i++)
        call_add(&call, span_of(views.items[i]));
    return call_run(writer, &pipeline, &call, NULL);
}

static int compare_views(const void *left, const void *right)
{
    return strcmp(((const struct feed_change *)left)->view, ((const struct feed_change *)right)->view);
}

enum status feed_writer_apply(const struct feed_writer *writer, struct feed_change *changes, size_t count)
{
    if (!count)
        return ST_OK;
    qsort(changes, count, sizeof *changes, compare_views);
    struct pipeline pipeline = pipeline_make(writer->arena);
    for (size_t i = 0; i < count;) {
        const char *view = changes[i].view;
        struct call call = call_start(writer, &pipeline, "apply");
        call_add(&call, span_of(view));
        for (; i < count && text_equal(changes[i].view, view); i++)
            call_add_article(&call, changes[i].position, changes[i].article);
        pipeline_add_words(&pipeline, call.words, call.count);
    }
    return redis_run(writer->redis, &pipeline, &(struct redis_value){ 0 });
}

enum status feed_writer_pending(const struct feed_writer *writer, struct text_list *out)
{
    struct pipeline pipeline = pipeline_make(writer->arena);
    const struct call call = call_start(writer, &pipeline, "audit");
    struct redis_value replies;
    const enum status st = call_run(writer, &pipeline, &call, &replies);
    if (st != ST_OK)
        return st;
    const struct redis_value found = redis_item(replies, 0);
    if (!found.count || found.items[0].number)
        return status_fail(ST_INVALID, "a key was lost or changed");
    const char **views = arena_alloc_array(writer->arena, found.count, sizeof *views);
    for (size_t i = 1; views && i < found.count; i++)
        views[i - 1] = found.items[i].text.data;
    *out = (struct text_list){ views, found.count - 1 };
    return arena_status(writer->arena);
}

enum status feed_writer_fill(const struct feed_writer *writer, struct arena *arena, const char *view,
                             const struct article_page *newest)
{
    struct pipeline pipeline = pipeline_make(arena);
    struct call call = call_start(writer, &pipeline, "clear");
    call_add(&call, span_of(view));
    enum status st = call_run(writer, &pipeline, &call, NULL);

    const char *size = arena_printf(arena, "%zu%s", newest->count, newest->more ? "+" : "");
    size_t done = 0;
    for (bool last = false; st == ST_OK && !last;) {
        last = newest->count - done <= MEMBERS_PER_CALL;
        pipeline = pipeline_make(arena);
        call = call_start(writer, &pipeline, "fill");
        call_add(&call, span_of(view));
        call_add(&call, span_of(last ? size : "?"));
        for (const size_t end = last ? newest->count : done + MEMBERS_PER_CALL; done < end; done++)
            call_add_article(&call, article_position(&newest->items[done]), &newest->items[done]);
        st = call_run(writer, &pipeline, &call, NULL);
    }
    return st;
}

enum status feed_writer_seal(const struct feed_writer *writer, const char *based_on, bool up_to_date)
{
    struct pipeline pipeline = pipeline_make(writer->arena);
    struct call call = call_start(writer, &pipeline, "seal");
    if (based_on) {
        call_add(&call, span_of("token"));
        call_add(&call, span_of(writer->name));
        call_add(&call, span_of("based_on"));
        call_add(&call, span_of(based_on));
    }
    if (up_to_date) {
        call_add(&call, span_of("at"));
        call_add(&call, pipeline_number(&pipeline, clock_now_ms()));
    }
    return based_on || up_to_date ? call_run(writer, &pipeline, &call, NULL) : ST_OK;
}
