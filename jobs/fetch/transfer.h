/* transfer.h - one request on libcurl, from its first request to the end of its redirects. Driven by fetcher.c.
 *
 * We follow redirects ourselves, to put each through the guard and to tell the permanent from the temporary. */
#ifndef TIDINGS_FETCH_TRANSFER_H
#define TIDINGS_FETCH_TRANSFER_H

#include <curl/curl.h>

#include "jobs/fetch/fetcher.h"
#include "jobs/fetch/spool.h"

struct transfer_headers {
    const char *content_type;
    const char *etag;
    const char *last_modified;
    const char *location;
    const char *retry_after;
    const char *date;
    struct buf links;
    struct buf robots_tag;
};

struct transfer {
    struct transfer *previous, *next; /* in one of the fetcher's lists */
    void *tag;
    int64_t started_ms;

    const struct fetch_settings *settings;
    struct arena arena;
    CURL *easy;
    struct curl_slist *request_headers;
    const char *url;
    struct curl_slist *open_headers; /* the tail of that list: all but the secret one */
    const char *moved_to;
    const char *redirect_to;
    bool stay;
    int64_t redirects;
    bool detoured; /* a redirect was temporary, so no later one moves the source */
    bool refused;  /* by the guard */

    int64_t code;
    struct transfer_headers headers;
    size_t header_bytes; /* those of redirects too */
    struct spool body;
    enum status st;
    char cause[CURL_ERROR_SIZE];
};

/* NULL only for want of memory. Unless its `st` already tells of a failure, `easy` is ready to be run. */
struct transfer *transfer_create(const struct fetch_settings *settings, const char *user_agent, size_t *memory_budget,
                                 const struct fetch_request *request);

/* Takes the end of a request. True if `easy` is ready to be run again, for a redirect. */
bool transfer_advance(struct transfer *transfer, CURLcode code);

void transfer_read_reply(const struct transfer *transfer, struct arena *arena, struct fetch_reply *out);
void transfer_free(struct transfer *transfer);

#endif
