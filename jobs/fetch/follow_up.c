#include "jobs/fetch/follow_up.h"

#include <stdio.h>

#include "app/core/domain.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/fetch/crawl.h"
#include "jobs/fetch/gather.h"
#include "jobs/fetch/reply.h"
#include "jobs/fetch/schedule.h"
#include "jobs/parse/discover.h"

#define FIRST_RETRY (2 * MINUTE)

enum { MOST_PASSED_OVER = 8 }; /* links settled with no request, under one claim */

struct follow_up {
    struct db *db;
    struct arena *arena;
    const struct fetch_settings *settings;
    const struct claimed_source *source;
    const struct fetch_reply *reply;
    struct visit_outcome *outcome;
    struct source_link link; /* its id is 0 if there is none to settle */
    struct link_fate fate;
    struct harvest harvest;
    int64_t hold_for;
};

static struct link_fate fate_of(struct arena *arena, const struct source_link *link, enum link_outcome outcome,
                                const char *cause)
{
    const char *why = arena_printf(arena, "%.150s: %s", url_redact(arena, link->url), cause);
    return (struct link_fate){ outcome, utf8_line(arena, span_of(why), LONGEST_RESULT), LINK_DONE };
}

/* After 2, 8, 32 and 128 minutes, and 6 hours. */
static struct link_fate retry_later(struct arena *arena, const struct source_link *link, const char *cause)
{
    struct link_fate fate = fate_of(arena, link, LINK_FAILED, cause);
    if (link->attempts < LINK_ATTEMPTS_MAX) {
        const int64_t delay = FIRST_RETRY << (2 * (link->attempts - 1));
        fate.again_in_ms = 1000 * (delay < LONGEST_BACKOFF ? delay : LONGEST_BACKOFF);
    }
    return fate;
}

static enum status put_back(struct db *db, struct arena *arena, struct source_link link, int64_t wait_ms)
{
    link.attempts--;
    return source_link_settle(db, arena, &link, (struct link_fate){ LINK_UNTRIED, NULL, wait_ms });
}

/* The claim took the turn of the source's site. A link elsewhere needs that site's as well. */
static enum status ask_leave(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                             const struct visit *visit, struct crawl_leave *out)
{
    const struct source_link *link = &visit->link;
    const char *site = domain_registrable(arena, link->url);
    const bool has_turn = text_equal(site, visit->source.site);
    if (link->role == LINK_ARTICLE)
        return has_turn ? crawl_check(db, arena, link->url, out) : crawl_ask(db, arena, settings, link->url, out);
    *out = (struct crawl_leave){ .verdict = CRAWL_GO };
    const enum status st = has_turn ? ST_OK : site_take_turn(db, arena, site, settings->host_delay_ms, &out->wait_ms);
    if (out->wait_ms)
        out->verdict = CRAWL_WAIT;
    return st;
}

static enum status plan_link(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                             struct visit *visit)
{
    const struct source_link *link = &visit->link;
    if (link->attempts > LINK_ATTEMPTS_MAX)
        return source_link_settle(db, arena, link, fate_of(arena, link, LINK_FAILED, "the poller stopped at each try"));
    struct crawl_leave leave;
    const enum status st = ask_leave(db, arena, settings, visit, &leave);
    if (st != ST_OK)
        return st;
    const struct source_spec spec = gather_spec(&visit->source);
    switch (leave.verdict) {
    case CRAWL_GO:
        visit->step = STEP_LINK;
        visit->request = harvest_request(arena, &spec, link);
        visit->request.etag = link->etag;
        visit->request.last_modified = link->last_modified;
        return ST_OK;
    case CRAWL_READ_ROBOTS:
        visit->step = STEP_ROBOTS;
        visit->request = leave.request;
        return put_back(db, arena, *link, 0);
    case CRAWL_WAIT:
        visit->wait_ms = leave.wait_ms <= 1000 * LONGEST_CRAWL_DELAY ? leave.wait_ms : 0;
        return put_back(db, arena, *link, visit->wait_ms ? 0 : leave.wait_ms);
    case CRAWL_UNREADABLE:
        return source_link_settle(db, arena, link, retry_later(arena, link, leave.why));
    default:
        return source_link_settle(db, arena, link, fate_of(arena, link, LINK_SKIPPED, leave.why));
    }
}

enum status follow_up_plan(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                           struct visit *visit)
{
    visit->step = STEP_NONE;
    enum status st = ST_OK;
    for (int i = 0; st == ST_OK && visit->step == STEP_NONE && !visit->wait_ms && i < MOST_PASSED_OVER; i++) {
        st = source_link_take(db, arena, visit->source.id, &visit->link);
        if (st == ST_OK)
            st = plan_link(db, arena, settings, visit);
    }
    return st == ST_NOT_FOUND ? ST_OK : st;
}

static enum status store(void *context)
{
    const struct follow_up *follow_up = context;
    const struct claimed_source *source = follow_up->source;
    struct poll_record record = { .memory = source->memory, .hold_for = follow_up->hold_for };
    struct gathered gathered = { 0 };
    int64_t publisher_id = 0;
    enum status st = source_hold(follow_up->db, follow_up->arena, source, &publisher_id);
    if (st == ST_OK && follow_up->fate.outcome == LINK_READ)
        st = gather(follow_up->db, follow_up->arena, source->id, &follow_up->link, &follow_up->harvest, &record.memory,
                    &gathered);

    struct link_fate fate = follow_up->fate;
    if (gathered.pages_left)
        fate = fate_of(follow_up->arena, &follow_up->link, LINK_FAILED,
                       "the pages after this one are past the limit for a poll");
    if (st == ST_OK && follow_up->link.id)
        st = source_link_settle(follow_up->db, follow_up->arena, &follow_up->link, fate);
    if (gathered.ingested.arrivals.count && !source->tier_pinned)
        record.memory.tier = schedule_tier(record.memory.history, clock_now());
    record.next_poll_in = schedule_delay(schedule_pace(source->recipe.kind, record.memory.tier), 0);
    *follow_up->outcome = (struct visit_outcome){
        .kind = VISIT_FOLLOW_UP,
        .result = fate.outcome == LINK_FAILED ? fate.why : NULL,
        .added = gathered.ingested.added,
        .edited = gathered.ingested.edited,
    };
    return st == ST_OK
               ? source_release(follow_up->db, follow_up->arena, source, &record, &follow_up->outcome->has_links_due)
               : st;
}

static struct link_fate judge_body(struct follow_up *follow_up)
{
    const struct fetch_reply *reply = follow_up->reply;
    struct source_link *link = &follow_up->link;
    const struct fingerprint body_key = FINGERPRINT(reply->body);
    const struct source_spec spec = gather_spec(follow_up->source);
    enum status st = ST_OK;
    if (!fingerprint_equal(body_key, link->body_key))
        st = harvest_read(follow_up->arena, follow_up->settings, &spec, link, reply, &follow_up->harvest);
    if (st != ST_OK && link->role == LINK_ARTICLE && !discover_is_bot_check(reply->body))
        return fate_of(follow_up->arena, link, LINK_SKIPPED, status_cause(st));
    if (st != ST_OK)
        return retry_later(follow_up->arena, link, status_cause(st));
    if (link->role == LINK_SITEMAP && follow_up->harvest.feed.format != FEED_SITEMAP_INDEX) {
        link->etag = reply->etag;
        link->last_modified = reply->last_modified;
        link->body_key = body_key;
    }
    return (struct link_fate){ LINK_READ, NULL, LINK_DONE };
}

static struct link_fate follow_redirect(struct follow_up *follow_up)
{
    struct source_link *link = &follow_up->link;
    if (link->redirects++ >= follow_up->settings->max_redirects)
        return fate_of(follow_up->arena, link, LINK_SKIPPED, "too many redirects (fetch.max_redirects)");
    link->url = follow_up->reply->redirect_to;
    link->attempts--;
    return (struct link_fate){ LINK_UNTRIED, NULL, 0 };
}

static struct link_fate judge_reply(struct follow_up *follow_up)
{
    const struct fetch_reply *reply = follow_up->reply;
    const struct source_link *link = &follow_up->link;
    if (reply->redirect_to)
        return follow_redirect(follow_up);
    if (reply->st == ST_OK && reply->code == 304 && (link->etag || link->last_modified))
        return (struct link_fate){ LINK_READ, NULL, LINK_DONE };
    const enum status st = reply_check(reply);
    if (st == ST_OK)
        return judge_body(follow_up);
    follow_up->hold_for =
        text_equal(domain_registrable(follow_up->arena, reply->url), follow_up->source->site) ? reply_wait(reply) : 0;
    if (harvest_is_dead_end(link, reply) || (link->role == LINK_ARTICLE && st == ST_TOO_LARGE))
        return fate_of(follow_up->arena, link, LINK_SKIPPED, status_cause(st));
    struct link_fate fate = retry_later(follow_up->arena, link, status_cause(st));
    if (fate.again_in_ms != LINK_DONE && fate.again_in_ms < 1000 * reply_wait(reply))
        fate.again_in_ms = 1000 * reply_wait(reply);
    return fate;
}

/* A page that exhausts its memory, or that the database refuses, must not end the round for the others. */
static enum status store_mishap(struct follow_up *follow_up, const struct visit *visit, enum status st)
{
    char cause[STATUS_CAUSE_SIZE];
    snprintf(cause, sizeof cause, "could not be stored: %s", status_cause(st));
    log_error("link could not be stored", log_int("source", follow_up->source->id), log_cause(st));
    arena_reset(follow_up->arena);
    follow_up->link = visit->link;
    follow_up->fate = retry_later(follow_up->arena, &follow_up->link, cause);
    return db_transaction(follow_up->db, store, follow_up);
}

enum status follow_up_conclude(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                               const struct visit *visit, const struct fetch_reply *reply, struct visit_outcome *out)
{
    struct follow_up follow_up = { db, arena, settings, &visit->source, reply, .outcome = out };
    if (visit->step != STEP_LINK)
        return db_transaction(db, store, &follow_up);
    follow_up.link = visit->link;
    enum status st = crawl_rest(db, arena, settings, reply);
    if (st == ST_OK) {
        follow_up.fate = judge_reply(&follow_up);
        st = db_transaction(db, store, &follow_up);
    }
    return st == ST_OK || st == ST_NOT_FOUND || st == ST_UNAVAILABLE ? st : store_mishap(&follow_up, visit, st);
}
