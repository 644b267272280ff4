#include "jobs/fetch/scout.h"

#include "jobs/fetch/crawl.h"
#include "jobs/fetch/origin.h"
#include "jobs/fetch/reply.h"

struct known_robots {
    struct known_robots *next;
    const char *url;
    struct span text;
    struct stored_robots rules;
};

enum status scout_start(struct arena *arena, const struct settings *settings, struct scout *out)
{
    *out = (struct scout){ .arena = arena, .settings = &settings->fetch, .delay_ms = settings->fetch.host_delay_ms };
    return fetcher_create(settings, &out->fetcher);
}

void scout_end(struct scout *scout)
{
    fetcher_free(scout->fetcher);
}

enum status scout_get(struct scout *scout, struct arena *arena, const struct fetch_request *request,
                      struct fetch_reply *reply)
{
    *reply = (struct fetch_reply){ .st = ST_UNAVAILABLE, .cause = "not asked for, after the server's HTTP 429" };
    if (scout->sent_away || !request->url)
        return request->url ? reply_check(reply) : status_fail(ST_INVALID, "not an http or https address");
    const int64_t wait_ms = scout->answered_at_ms ? scout->answered_at_ms + scout->delay_ms - clock_ms() : 0;
    if (wait_ms > 0)
        clock_sleep_ms(wait_ms);
    const enum status st = fetcher_get(scout->fetcher, arena, request, reply);
    scout->answered_at_ms = clock_ms();
    scout->sent_away = reply->code == 429;
    return st == ST_OK ? reply_check(reply) : st;
}

/* NULL only for want of memory. */
static const struct known_robots *robots_for(struct scout *scout, const char *url)
{
    for (const struct known_robots *known = scout->robots; known; known = known->next)
        if (origin_is_same(known->url, url))
            return known;
    struct known_robots *known = arena_alloc(scout->arena, sizeof *known);
    const struct fetch_request request = crawl_robots_request(scout->arena, url);
    struct fetch_reply reply;
    const bool found = scout_get(scout, scout->arena, &request, &reply) == ST_OK;
    if (!known || crawl_read_robots(scout->arena, &reply, &known->rules) != ST_OK)
        return NULL;
    known->url = request.url;
    known->text = found ? reply.body : span_of(NULL);
    known->next = scout->robots;
    scout->robots = known;
    if (known->rules.delay_ms > scout->delay_ms)
        scout->delay_ms = known->rules.delay_ms;
    return known;
}

struct span scout_robots_text(struct scout *scout, const char *url)
{
    const struct known_robots *known = robots_for(scout, url);
    return known ? known->text : span_of(NULL);
}

enum status scout_check_robots(struct scout *scout, const char *url)
{
    const struct known_robots *known = robots_for(scout, url);
    if (!known)
        return status_fail(ST_NO_MEMORY, "out of memory");
    const struct crawl_leave leave = crawl_judge(&known->rules, url);
    return leave.why ? status_fail(ST_DENIED, "%s", leave.why) : ST_OK;
}

enum status scout_get_page(struct scout *scout, struct arena *arena, struct fetch_request request,
                           struct fetch_reply *reply)
{
    *reply = (struct fetch_reply){ .st = ST_DENIED };
    request.stay = true;
    for (int64_t hops = 0; hops <= scout->settings->max_redirects; hops++) {
        enum status st = scout_check_robots(scout, request.url);
        if (st != ST_OK)
            return st;
        st = scout_get(scout, arena, &request, reply);
        if (!reply->redirect_to)
            return st;
        if (!origin_is_same(request.url, reply->redirect_to))
            request.secret_header = NULL;
        request.url = reply->redirect_to;
    }
    return status_fail(ST_INVALID, "too many redirects (fetch.max_redirects)");
}
