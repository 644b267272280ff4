/* crawl.h - leave to fetch a web page: its robots.txt and its site's turn, shared by all jobs through PostgreSQL.
 *
 * Nothing here waits or fetches. Ask; make the one request that the answer allows; report the reply. Ask again for the
 * target of a redirect. Addresses must be normalized. */
#ifndef TIDINGS_FETCH_CRAWL_H
#define TIDINGS_FETCH_CRAWL_H

#include "app/store/site_turn.h"
#include "jobs/fetch/fetcher.h"

#define CRAWL_AGENT "Tidings"
#define LONGEST_CRAWL_DELAY MINUTE

enum crawl_verdict {
    CRAWL_GO,          /* make `request`, then call crawl_rest() */
    CRAWL_READ_ROBOTS, /* make `request`, which is for robots.txt, call crawl_learn(), and ask again */
    CRAWL_WAIT,        /* it is not the site's turn: ask again after `wait_ms` */
    CRAWL_UNREADABLE,  /* robots.txt could not be read, which forbids everything for `wait_ms` */
    CRAWL_FORBIDDEN,
};

struct crawl_leave {
    enum crawl_verdict verdict;
    struct fetch_request request; /* that for a page follows no redirect */
    int64_t wait_ms;
    const char *why; /* for the last two verdicts, in an operator's words */
};

/* The first two verdicts take the site's turn. */
enum status crawl_ask(struct db *db, struct arena *arena, const struct fetch_settings *settings, const char *url,
                      struct crawl_leave *out);

/* As crawl_ask(), for a caller that already has the turn. */
enum status crawl_check(struct db *db, struct arena *arena, const char *url, struct crawl_leave *out);

/* Keeps the reply to CRAWL_READ_ROBOTS for `url`, whether or not the request succeeded. */
enum status crawl_learn(struct db *db, struct arena *arena, const struct fetch_settings *settings, const char *url,
                        const struct fetch_reply *reply);

/* Counts the site's delay from this reply, and pauses the site after a 429. Not in a transaction. */
enum status crawl_rest(struct db *db, struct arena *arena, const struct fetch_settings *settings,
                       const struct fetch_reply *reply);

/* The steps of the above that need no database. */
struct fetch_request crawl_robots_request(struct arena *arena, const char *url);
enum status crawl_read_robots(struct arena *arena, const struct fetch_reply *reply, struct stored_robots *out);
struct crawl_leave crawl_judge(const struct stored_robots *robots, const char *url);

#endif
