/* batch.h - batches of recipients, as the generator makes them and a sender reads them.
 *
 * A batch has the id of its task. What is returned lives in the caller's arena. */
#ifndef TIDINGS_STORE_BATCH_H
#define TIDINGS_STORE_BATCH_H

#include "app/store/delivery_mark.h"

enum { BATCHES_AHEAD = 16 }; /* that wait for a sender, for one campaign and provider */

/* One turn of the generator; *worked is false if no campaign needed one. Not in a transaction. */
enum status batch_generate(struct db *db, struct arena *arena, bool *worked);

struct batch_survey {
    struct text_list busy_queues; /* of those asked about, the ones in which a claim may find something */
    struct int_list paused_campaigns;
};

enum status batch_survey(struct db *db, struct arena *arena, struct text_list queues, struct batch_survey *out);

struct batch {
    int64_t id, campaign_id;
    struct span marks;
    struct int_list subscriber_ids; /* ascending */
    enum campaign_kind kind;
    bool at_most_once;
    struct notice notice;
    unix_time expires_at;
    const char *site_name; /* as readers see it now */
};

enum status batch_load(struct db *db, struct arena *arena, const struct settings *settings, int64_t id,
                       struct batch *out);

enum course { COURSE_GO, COURSE_PAUSED, COURSE_OVER };

/* What its campaign wants of it now. */
enum status batch_course(struct db *db, struct arena *arena, const struct batch *batch, enum course *out);

struct recipient {
    int64_t id;
    const char *address;
    struct span push_keys;
    struct text_list fields;
    struct text_list regions, topics; /* only for a digest */
    bool active, tracked, has_cap;
    unix_time quiet_until; /* TIME_NONE outside their quiet hours */
};

/* Those of `ids` who may still get this kind of message, in order of id. */
enum status batch_recipients(struct db *db, struct arena *arena, enum campaign_kind kind, struct int_list ids,
                             const struct recipient **out, size_t *count);

/* Counts one message against each one's daily cap, and gives in order those who had room. Safe to repeat. */
enum status batch_count_against_caps(struct db *db, struct arena *arena, struct int_list ids, struct int_list messages,
                                     struct int_list *allowed);

/* Removes some of what is past its time; *more says whether to call again. */
enum status batch_prune(struct db *db, struct arena *arena, int64_t days, bool *more);

#endif
