/* /article/{id}: sends the reader to the publisher, and counts and learns from the click without making them wait. */
#include "app/core/url.h"
#include "app/http/client.h"
#include "app/site/profile_edit.h"
#include "app/site/site.h"
#include "app/site/visitor.h"
#include "app/store/click.h"
#include "app/store/feeds.h"

enum { USUAL_WAIT_MS = 100, SHORTEST_WAIT_MS = 1 };

/* After a failure we hardly wait, and log no more, until a click is recorded again. So a table that stays locked
 * neither holds up the requests that follow nor floods the log. */
static void record_directly(struct request *req)
{
    static bool failing;
    const enum status st =
        click_record(req->stores->primary, req->arena, req->path_id, failing ? SHORTEST_WAIT_MS : USUAL_WAIT_MS);
    if (st != ST_OK && !failing)
        log_warning("clicks are not being recorded", log_int("article", req->path_id), log_cause(st));
    failing = st != ST_OK;
}

/* All that is kept is 32 bits of a salted hash of the client, the article and the day, in this machine's memory. */
static bool is_repeat(const struct request *req)
{
    struct shared *shared = req->stores->shared;
    const int64_t click[] = { req->path_id, clock_now() / DAY };
    const uint64_t hash =
        hash_quick((struct span){ (const char *)click, sizeof click }, client_hash(req->client, shared->salt));
    return shared_note(shared->clicks_seen, COUNT_OF(shared->clicks_seen), hash);
}

static void record_click(struct request *req)
{
    if (click_buffer(req->stores->redis_master, req->arena, req->path_id) != ST_OK)
        record_directly(req);
}

static void learn_from_click(struct request *req)
{
    const char *token = req->for_afterwards;
    struct profile_change change;
    if (token && profile_edit_for_click(req, req->path_id, &change) == ST_OK)
        profile_change(req->stores->primary, req->arena, span_of(token), &change, &(struct profile){ 0 });
}

static void record_and_learn(struct request *req)
{
    record_click(req);
    learn_from_click(req);
}

enum status redirect_article(struct request *req)
{
    const bool is_reader = req->method == HTTP_GET && !client_is_automatic(req->gateway);
    struct link_query link = { .id = req->path_id, .click_due = is_reader && !is_repeat(req) };
    const enum status st = feeds_link(req->stores, req->arena, &link);
    if (st != ST_OK)
        return st;
    const char *url = url_normalize(req->arena, link.url);
    if (!url)
        return req->arena->failed ? arena_status(req->arena)
                                  : status_fail(ST_NOT_FOUND, "the article has no web address");
    req->status = HTTP_FOUND;
    const char *token = NULL;
    if (is_reader && visitor_token(req, &token) == ST_OK)
        req->for_afterwards = token;
    if (is_reader)
        req->afterwards = link.click_due ? record_and_learn : learn_from_click;
    return request_add_header(req, "Location", url);
}
