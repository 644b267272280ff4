/* source_link.h - what a source's address leads to: articles' pages, an index's sitemaps, an API's next page.
 *
 * Links are stored with the reply that gave them and settled with what they give, so a poller may die between any two
 * requests. Only the poller that has claimed a source touches its links. */
#ifndef TIDINGS_STORE_SOURCE_LINK_H
#define TIDINGS_STORE_SOURCE_LINK_H

#include "app/store/db.h"

/* The numbers are stored. */
enum link_role { LINK_ARTICLE = 0, LINK_SITEMAP = 1, LINK_NEXT_PAGE = 2 };

struct source_link {
    int64_t id;
    struct fingerprint key;
    enum link_role role;
    int64_t depth; /* 1 if the source's own address gave it */
    const char *url;
    unix_time stated_at; /* this and the next two as the list has them */
    const char *title;
    const char *image;
    int64_t attempts;
    int64_t redirects;
    const char *etag;
    const char *last_modified;
    struct fingerprint body_key; /* a body that would bring nothing new */
};

struct link_list {
    const struct source_link *items;
    size_t count;
};

/* Keeps the links that the reply to the link `from_id` gave, or with 0 the source's poll. *due counts the new ones. */
enum status source_link_offer(struct db *db, struct arena *arena, int64_t source_id, int64_t from_id,
                              struct link_list links, int64_t *due);

/* The next that is due, with this attempt counted. ST_NOT_FOUND if there is none. */
enum status source_link_take(struct db *db, struct arena *arena, int64_t source_id, struct source_link *out);

enum { LINK_DONE = -1 };

struct link_fate {
    enum link_outcome { LINK_UNTRIED, LINK_READ, LINK_SKIPPED, LINK_FAILED } outcome;
    const char *why;
    int64_t again_in_ms; /* or LINK_DONE */
};

/* Also saves the link's address, counts and validators. */
enum status source_link_settle(struct db *db, struct arena *arena, const struct source_link *link,
                               struct link_fate fate);

/* Whether the source had an article before the poll that led to the link `from_id` or, with 0, has it now. */
enum status source_link_had_article(struct db *db, struct arena *arena, int64_t source_id, int64_t from_id,
                                    struct fingerprint url_key, bool *out);

#endif
