/* fetcher.h - many requests at once, to addresses that strangers chose, under the guard and the limits of [fetch].
 *
 * fetch.concurrency bounds the transfers that are making progress. One that has gone on for a while is mostly waiting
 * and costs little, so it gives up its place: servers that hang do not hold up those that answer. */
#ifndef TIDINGS_FETCH_FETCHER_H
#define TIDINGS_FETCH_FETCHER_H

#include "app/core/clock.h"
#include "app/core/settings.h"

struct fetcher;

/* All but `url` may be NULL. */
struct fetch_request {
    const char *url;
    const char *accept;
    const char *etag;
    const char *last_modified;
    const char *secret_header; /* "Name: value". It is dropped for good at a redirect to another origin */
    const char *form;          /* makes it a POST of these encoded fields, to the target of a redirect too */
    bool stay;                 /* a redirect is not followed, but is the reply */
};

struct fetch_reply {
    enum status st;       /* ST_OK if an HTTP reply came, whatever its code */
    const char *cause;    /* otherwise why not, in an operator's words */
    const char *url;      /* the last address asked */
    const char *moved_to; /* where permanent redirects alone lead, or NULL */
    int code;
    const char *content_type;
    const char *etag;
    const char *last_modified;
    const char *links;       /* the Link headers, joined by commas */
    const char *robots_tag;  /* the X-Robots-Tag headers, joined by line ends */
    const char *redirect_to; /* under `stay`: where the reply points, normalized */
    int64_t retry_after;     /* seconds, or -1 */
    struct span body;        /* expanded. Of an error page, only the start */
};

/* `settings` must outlive it. */
enum status fetcher_create(const struct settings *settings, struct fetcher **out);

/* Abandons whatever is under way. */
void fetcher_free(struct fetcher *fetcher);

/* How many more may start now. */
size_t fetcher_room(const struct fetcher *fetcher);

/* Started, and not yet handed back by fetcher_next(). */
size_t fetcher_count(const struct fetcher *fetcher);

/* Fails only for want of memory: any other failure comes back as a reply. */
enum status fetcher_start(struct fetcher *fetcher, const struct fetch_request *request, void *tag);

/* Moves the transfers along. If none has finished, it first waits up to `wait_ms` for something to happen. */
enum status fetcher_drive(struct fetcher *fetcher, int64_t wait_ms);

/* Hands back a finished transfer, with its reply in `arena`. False if there is none. */
bool fetcher_next(struct fetcher *fetcher, struct arena *arena, struct fetch_reply *reply, void **tag);

/* One request, start to finish, on a fetcher that has no other. */
enum status fetcher_get(struct fetcher *fetcher, struct arena *arena, const struct fetch_request *request,
                        struct fetch_reply *reply);

#endif
