/* webhook.h - who may post articles. A publisher's webhook is a source of its own, made with its first secret. */
#ifndef TIDINGS_STORE_WEBHOOK_H
#define TIDINGS_STORE_WEBHOOK_H

#include "app/core/posting.h"
#include "app/store/db.h"

#define WEBHOOK_PATH "/webhooks/article-published"
#define WEBHOOK_USUAL_OVERLAP DAY

struct webhook_access {
    int64_t source_id;
    bool active;              /* its source is not paused */
    struct text_list secrets; /* the current one first */
    unix_time overlap_until;  /* TIME_NONE unless the one before still works */
    struct text_list domains;
};

/* ST_NOT_FOUND if the publisher has no secret. */
enum status webhook_access(struct db *db, struct arena *arena, int64_t publisher_id, struct webhook_access *out);

/* The same, after making a secret if there is none. ST_NOT_FOUND if there is no such publisher. */
enum status webhook_issue(struct db *db, struct arena *arena, int64_t publisher_id, struct webhook_access *out);

/* Makes a new secret. The old one works for `overlap` seconds more. */
enum status webhook_rotate(struct db *db, struct arena *arena, int64_t publisher_id, int64_t overlap,
                           struct webhook_access *out);

enum status webhook_revoke(struct db *db, struct arena *arena, int64_t publisher_id);

/* What is known of a posting's address before it is ingested. */
struct webhook_forecast {
    int64_t article_id; /* 0 if there is none */
    bool buried;
    bool blocked;
};

/* One for each posting. */
enum status webhook_foresee(struct db *db, struct arena *arena, const struct posting_list *postings,
                            const struct webhook_forecast **out);

#endif
