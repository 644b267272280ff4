/* webhook.h - who may post articles. A publisher's webhook is a source of its own, made with its first secret. */
#ifndef TIDINGS_STORE_WEBHOOK_H
#define TIDINGS_STORE_WEBHOOK_H

#include "app/core/posting.h"
#include "app/store/queue.h"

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

/* What this process was told to remember in the last half minute, or NULL. It lasts until it is next told, and
 * may be out of date: refuse nobody by it, and accept only through webhook_accept(). */
const struct webhook_access *webhook_recall(int64_t publisher_id);
void webhook_remember(int64_t publisher_id, const struct webhook_access *access);

/* Adds to the inbox, as queue_add() does. ST_NOT_FOUND if the key is taken, or the secret or the pause has changed. */
enum status webhook_accept(struct db *db, struct arena *arena, const struct webhook_access *access,
                           const struct task *task, struct fingerprint key, int64_t *id);

/* As webhook_access(), after making a secret if there is none. ST_NOT_FOUND if there is no such publisher. */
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
