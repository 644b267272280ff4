#include "jobs/fetch/crawl.h"

#include "app/core/domain.h"
#include "app/core/utf8.h"
#include "jobs/fetch/origin.h"
#include "jobs/fetch/reply.h"
#include "jobs/parse/robots.h"

#define ROBOTS_KEPT DAY
#define FAILURE_KEPT (10 * MINUTE)

struct fetch_request crawl_robots_request(struct arena *arena, const char *url)
{
    const char *origin = origin_of(arena, url);
    return (struct fetch_request){ .url = origin ? arena_printf(arena, "%s/robots.txt", origin) : NULL,
                                   .accept = "text/plain, */*;q=0.8" };
}

/* RFC 9309, 2.3.1: a 4xx, or redirects that lead nowhere, mean that there is no file. A 429 means "not now". */
enum status crawl_read_robots(struct arena *arena, const struct fetch_reply *reply, struct stored_robots *out)
{
    *out = (struct stored_robots){ .lifetime = ROBOTS_KEPT };
    const bool loops = reply->st == ST_INVALID && reply->code / 100 == 3;
    if (loops || (reply->st == ST_OK && reply->code >= 300 && reply->code < 500 && reply->code != 429))
        return ST_OK;
    enum status st = reply_check(reply);
    if (st != ST_OK) {
        const char *problem = arena_printf(arena, "its robots.txt cannot be read: %s", status_cause(st));
        *out = (struct stored_robots){ .problem = utf8_line(arena, span_of(problem), STATUS_CAUSE_SIZE),
                                       .lifetime = FAILURE_KEPT };
        return arena_status(arena);
    }
    struct robots robots;
    st = robots_parse(arena, reply->body, CRAWL_AGENT, &robots);
    if (st != ST_OK)
        return st;
    out->rules = robots_pack(arena, &robots);
    out->delay_ms = 1000 * (robots.crawl_delay < LONGEST_CRAWL_DELAY ? robots.crawl_delay : LONGEST_CRAWL_DELAY);
    return arena_status(arena);
}

struct crawl_leave crawl_judge(const struct stored_robots *robots, const char *url)
{
    if (robots->problem)
        return (struct crawl_leave){ CRAWL_UNREADABLE, .wait_ms = 1000 * robots->lifetime, .why = robots->problem };
    const struct robots rules = robots_unpack(robots->rules);
    if (!robots_allows(&rules, span_of(url)))
        return (struct crawl_leave){ CRAWL_FORBIDDEN, .why = "its robots.txt forbids it" };
    return (struct crawl_leave){ CRAWL_GO, .request = { .url = url, .accept = ACCEPT_PAGE, .stay = true } };
}

enum status crawl_check(struct db *db, struct arena *arena, const char *url, struct crawl_leave *out)
{
    struct stored_robots robots;
    const enum status st = site_find_robots(db, arena, origin_of(arena, url), &robots);
    if (st == ST_OK)
        *out = crawl_judge(&robots, url);
    if (st != ST_NOT_FOUND)
        return st;
    *out = (struct crawl_leave){ CRAWL_READ_ROBOTS, .request = crawl_robots_request(arena, url) };
    return arena_status(arena);
}

enum status crawl_ask(struct db *db, struct arena *arena, const struct fetch_settings *settings, const char *url,
                      struct crawl_leave *out)
{
    enum status st = crawl_check(db, arena, url, out);
    if (st != ST_OK || !out->request.url)
        return st;
    int64_t wait_ms = 0;
    st = site_take_turn(db, arena, domain_registrable(arena, url), settings->host_delay_ms, &wait_ms);
    if (wait_ms)
        *out = (struct crawl_leave){ CRAWL_WAIT, .wait_ms = wait_ms };
    return st;
}

enum status crawl_learn(struct db *db, struct arena *arena, const struct fetch_settings *settings, const char *url,
                        const struct fetch_reply *reply)
{
    struct stored_robots robots;
    enum status st = crawl_read_robots(arena, reply, &robots);
    if (st == ST_OK)
        st = site_save_robots(db, arena, origin_of(arena, url), domain_registrable(arena, url), &robots);
    return st == ST_OK ? crawl_rest(db, arena, settings, reply) : st;
}

enum status crawl_rest(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                       const struct fetch_reply *reply)
{
    const struct site_rest rest = {
        .site = domain_registrable(arena, reply->url),
        .host_delay_ms = settings->host_delay_ms,
        .pause_for = reply->code == 429 ? reply_wait(reply) : 0,
    };
    return rest.site ? site_rest(db, arena, rest) : arena_status(arena);
}
