/* scout.h - requests one after another, for an operator who is waiting, with nothing stored.
 *
 * It keeps the host delay and any Crawl-delay between its own requests, and asks no more after a 429. */
#ifndef TIDINGS_FETCH_SCOUT_H
#define TIDINGS_FETCH_SCOUT_H

#include "app/store/site_turn.h"
#include "jobs/fetch/fetcher.h"

struct scout {
    struct arena *arena; /* for what it knows of robots.txt files */
    const struct fetch_settings *settings;
    struct fetcher *fetcher;
    struct known_robots *robots;
    int64_t answered_at_ms;
    int64_t delay_ms;
    bool sent_away;
};

/* Call scout_end() whether or not it succeeds. */
enum status scout_start(struct arena *arena, const struct settings *settings, struct scout *out);
void scout_end(struct scout *scout);

/* Fails as reply_check() does unless the reply, which lives in `arena`, is a 2xx. */
enum status scout_get(struct scout *scout, struct arena *arena, const struct fetch_request *request,
                      struct fetch_reply *reply);

/* Likewise, with leave from robots.txt for the address and each redirect. */
enum status scout_get_page(struct scout *scout, struct arena *arena, struct fetch_request request,
                           struct fetch_reply *reply);

/* ST_DENIED, with the reason, unless robots.txt allows the address. */
enum status scout_check_robots(struct scout *scout, const char *url);

/* The robots.txt of the address's origin; empty if there is none. */
struct span scout_robots_text(struct scout *scout, const char *url);

#endif
