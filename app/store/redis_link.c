#include "app/store/redis_link.h"

#include <errno.h>
#include <hiredis/hiredis.h>
#include <stdlib.h>

struct redis_link {
    redisContext *context;
    bool closed;
};

struct pipeline pipeline_make(struct arena *arena)
{
    return (struct pipeline){ .bytes = buf_in(arena) };
}

static void add_length(struct buf *out, char mark, size_t len)
{
    buf_add_char(out, mark);
    buf_add_int(out, (int64_t)len);
    buf_add(out, "\r\n", 2);
}

/* Written here and not by hiredis, so that the same bytes can be sent again on another connection. */
void pipeline_add_words(struct pipeline *pipeline, const struct span *words, size_t count)
{
    add_length(&pipeline->bytes, '*', count);
    for (size_t i = 0; i < count; i++) {
        add_length(&pipeline->bytes, '$', words[i].len);
        buf_add_span(&pipeline->bytes, words[i]);
        buf_add(&pipeline->bytes, "\r\n", 2);
    }
    pipeline->count++;
}

struct span pipeline_number(struct pipeline *pipeline, int64_t number)
{
    struct buf digits = buf_in(pipeline->bytes.arena);
    buf_add_int(&digits, number);
    return buf_span(&digits);
}

struct redis_value redis_item(struct redis_value list, size_t index)
{
    return index < list.count ? list.items[index] : (struct redis_value){ 0 };
}

static enum status from_error(struct span text)
{
    static const char *const cannot_write[] = { "OOM", "MISCONF", "NOREPLICAS" };
    const struct span code = span_cut(&text, " ");
    if (span_is(code, "CONFLICT"))
        return ST_CONFLICT;
    return span_in_fold(code, cannot_write, COUNT_OF(cannot_write)) ? ST_DENIED : ST_UNAVAILABLE;
}

/* NOLINTNEXTLINE(misc-no-recursion): hiredis refuses a reply nested more than a few levels deep. */
static enum status copy_reply(struct arena *arena, const redisReply *reply, struct redis_value *out)
{
    const struct span text = { reply->str ? reply->str : "", (size_t)reply->len };
    if (reply->type == REDIS_REPLY_ERROR) {
        const enum status st = from_error(text);
        return status_fail(st, "Redis: %.*s", SPAN_ARG(text));
    }
    out->number = reply->integer;
    if (reply->str)
        out->text = (struct span){ span_dup(arena, text), text.len };
    struct redis_value *items = reply->elements ? arena_alloc_array(arena, reply->elements, sizeof *items) : NULL;
    enum status st = arena_status(arena);
    out->items = items;
    for (; items && st == ST_OK && out->count < reply->elements; out->count++)
        st = copy_reply(arena, reply->element[out->count], &items[out->count]);
    return st;
}

static enum status lost(struct redis_link *link)
{
    const bool silent = link->context->err == REDIS_ERR_IO && errno == EAGAIN;
    link->closed = link->context->err == REDIS_ERR_EOF || errno == EPIPE || errno == ECONNRESET;
    return status_fail(ST_UNAVAILABLE, "Redis: %s", silent ? "no answer in time" : link->context->errstr);
}

enum status redis_link_run(struct redis_link *link, struct pipeline *pipeline, struct redis_value *out)
{
    struct arena *arena = pipeline->bytes.arena;
    struct redis_value *replies = arena_alloc_array(arena, pipeline->count, sizeof *replies);
    enum status st = arena_status(arena);
    if (st != ST_OK || !replies)
        return st;
    *out = (struct redis_value){ .items = replies, .count = pipeline->count };
    errno = 0;
    if (redisAppendFormattedCommand(link->context, pipeline->bytes.data, pipeline->bytes.len) != REDIS_OK)
        return lost(link);
    for (size_t i = 0; st == ST_OK && i < pipeline->count; i++) {
        void *reply = NULL;
        if (redisGetReply(link->context, &reply) != REDIS_OK)
            return lost(link);
        st = copy_reply(arena, reply, &replies[i]);
        freeReplyObject(reply);
    }
    return st;
}

bool redis_link_was_closed(const struct redis_link *link)
{
    return link->closed;
}

static enum status sign_in(struct redis_link *link, const struct endpoint *endpoint)
{
    struct arena arena = arena_make(MIB);
    struct pipeline pipeline = pipeline_make(&arena);
    if (endpoint->user)
        pipeline_add(&pipeline, span_of("AUTH"), span_of(endpoint->user), span_of(endpoint->password));
    else if (endpoint->password)
        pipeline_add(&pipeline, span_of("AUTH"), span_of(endpoint->password));
    if (endpoint->database)
        pipeline_add(&pipeline, span_of("SELECT"), pipeline_number(&pipeline, endpoint->database));
    const enum status st = pipeline.count ? redis_link_run(link, &pipeline, &(struct redis_value){ 0 }) : ST_OK;
    arena_free(&arena);
    return st;
}

enum status redis_link_open(const struct endpoint *endpoint, int64_t timeout_ms, struct redis_link **out)
{
    struct redis_link *link = calloc(1, sizeof *link);
    if (!link)
        return status_fail(ST_NO_MEMORY, "out of memory");
    const struct timeval timeout = { .tv_sec = timeout_ms / 1000, .tv_usec = timeout_ms % 1000 * 1000 };
    link->context = endpoint->port ? redisConnectWithTimeout(endpoint->host, endpoint->port, timeout)
                                   : redisConnectUnixWithTimeout(endpoint->host, timeout);
    enum status st = ST_OK;
    if (!link->context || link->context->err || redisSetTimeout(link->context, timeout) != REDIS_OK)
        st = status_fail(ST_UNAVAILABLE, "Redis at %s: %s", endpoint->host,
                         link->context ? link->context->errstr : "out of memory");
    if (st == ST_OK)
        st = sign_in(link, endpoint);
    if (st == ST_OK)
        *out = link;
    else
        redis_link_close(link);
    return st;
}

void redis_link_close(struct redis_link *link)
{
    if (link && link->context)
        redisFree(link->context);
    free(link);
}
