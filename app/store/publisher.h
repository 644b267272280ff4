/* publisher.h - outlets, and the domains that they own. */
#ifndef TIDINGS_STORE_PUBLISHER_H
#define TIDINGS_STORE_PUBLISHER_H

#include "app/store/db.h"

enum { PUBLISHER_NAME_MAX = 100 };

struct publisher {
    int64_t id;
    const char *name;
    const char *url;
    struct text_list domains;
};

struct publisher_list {
    const struct publisher *items;
    size_t count;
};

/* Those with ids from `first` to `last`, in order. */
enum status publisher_list(struct db *db, struct arena *arena, int64_t first, int64_t last, struct publisher_list *out);

/* ST_NOT_FOUND if nobody owns it. */
enum status publisher_by_domain(struct db *db, struct arena *arena, const char *domain, int64_t *id);

enum status publisher_count_articles(struct db *db, struct arena *arena, int64_t id, int64_t *out);

/* What is known of whose a feed is. */
struct publisher_hint {
    const char *home; /* the domain that the feed says it belongs to */
    const char *home_url;
    const char *feed_site; /* the registrable domain that serves the feed */
    bool proven;           /* more than the feed's own word ties it to `home` */
    bool neighbour;        /* `home` is on that site too, if perhaps on another port or as another blog */
    const char *name;      /* or NULL */
    bool name_is_given;    /* by the operator, so it says which publisher is meant */
};

/* Finds the feed's publisher or makes one. A feed cannot join a publisher merely by naming its site, since it could
 * then edit that publisher's articles. Call publisher_lock() first. */
enum status publisher_choose(struct db *db, struct arena *arena, const struct publisher_hint *hint, int64_t *id);

/* Until the transaction ends, nobody else adds or removes a publisher or a source. */
enum status publisher_lock(struct db *db, struct arena *arena);

/* NULL leaves the name or the address as it is. */
enum status publisher_change(struct db *db, struct arena *arena, int64_t id, const char *name, const char *url);

/* The operator's word: these become its only domains, whoever had them. */
enum status publisher_set_domains(struct db *db, struct arena *arena, int64_t id, struct text_list domains);

/* With its sources and its articles. In a transaction. */
enum status publisher_remove(struct db *db, struct arena *arena, int64_t id);
enum status publisher_remove_if_empty(struct db *db, struct arena *arena, int64_t id);

#endif
