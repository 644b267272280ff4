/* ingest.h - the one way in for articles: identify, merge, categorise, store. */
#ifndef TIDINGS_INGEST_INGEST_H
#define TIDINGS_INGEST_INGEST_H

#include "app/store/intake.h"
#include "jobs/parse/item.h"

struct ingest_verdict {
    enum { INGEST_UNCHANGED, INGEST_ADDED, INGEST_EDITED, INGEST_BURIED, INGEST_REFUSED } fate;
    int64_t article_id; /* 0 if it has none */
};

struct ingest_batch {
    int64_t source_id;
    enum origin_rank rank;
    bool guids_suspect;   /* as the source's last batch left it */
    const char *home_url; /* of the site, or NULL */
    const struct item *items;
    size_t count;
};

struct ingest_result {
    size_t added;
    size_t edited;
    size_t without_link;
    bool guids_suspect;
    const struct ingest_verdict *verdicts; /* one for each item */
    struct int_list arrivals;              /* when the articles that are new to this source were published */
};

/* Run it in db_transaction(). Giving the same batch again changes nothing. */
enum status ingest_items(struct db *db, struct arena *arena, const struct ingest_batch *batch,
                         struct ingest_result *out);

#endif
