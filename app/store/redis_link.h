/* redis_link.h - pipelined commands on one connection to one Redis server or Sentinel, through hiredis. */
#ifndef TIDINGS_STORE_REDIS_LINK_H
#define TIDINGS_STORE_REDIS_LINK_H

#include "app/core/buf.h"
#include "app/store/endpoint.h"

struct redis_link;

/* Commands that are sent together, in the arena that will hold their replies. */
struct pipeline {
    struct buf bytes;
    size_t count;
};

struct pipeline pipeline_make(struct arena *arena);
void pipeline_add_words(struct pipeline *pipeline, const struct span *words, size_t count);

/* pipeline_add(&pipeline, span_of("GET"), key); */
#define pipeline_add(pipeline, ...) \
    pipeline_add_words(pipeline, (const struct span[]){ __VA_ARGS__ }, COUNT_OF(((const struct span[]){ __VA_ARGS__ })))

/* A number as a word of a command. */
struct span pipeline_number(struct pipeline *pipeline, int64_t number);

/* A reply. Nil is all zero. */
struct redis_value {
    struct span text; /* ends in a NUL; `data` is NULL unless it is a string */
    int64_t number;
    const struct redis_value *items;
    size_t count;
};

/* Nil if there is no such item, so a reply of the wrong shape reads as empty. */
struct redis_value redis_item(struct redis_value list, size_t index);

/* Connects, signs in and selects the database. Each later wait is `timeout_ms` at most too. */
enum status redis_link_open(const struct endpoint *endpoint, int64_t timeout_ms, struct redis_link **out);
void redis_link_close(struct redis_link *link);

/* *out lists a reply for each command. After any failure the link must be closed. ST_CONFLICT: a script refused with
 * "CONFLICT". ST_DENIED: it takes no writes just now, as when it is full, but still serves reads. ST_UNAVAILABLE: any
 * other error, or no answer. */
enum status redis_link_run(struct redis_link *link, struct pipeline *pipeline, struct redis_value *out);

/* Whether the failure was the server having closed the connection, as after a restart, and not its silence. */
bool redis_link_was_closed(const struct redis_link *link);

#endif
