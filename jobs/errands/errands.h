/* errands.h - the job that does what the console asks for (app/store/errand.h), and counts what its charts show. */
#ifndef TIDINGS_ERRANDS_ERRANDS_H
#define TIDINGS_ERRANDS_ERRANDS_H

#include "app/core/job.h"
#include "app/core/settings.h"
#include "app/store/db_json.h"
#include "app/store/errand.h"

struct errand_round {
    struct db *db;
    const struct settings *settings;
    const struct job *job;
    int64_t done, failed;
};

enum status errands_run(struct errand_round *round);

struct errand {
    struct db *db;
    struct arena *arena;
    const struct settings *settings;
    const struct job *job;
    int64_t subject;
    struct json_object *input; /* the operation's fields, which the console has checked; "" clears a setting */
    struct span file;
    struct json_doc *doc;
    struct json_object *out; /* the result */
};

/* It must be safe to repeat. The cause of a failure is shown to the operator. */
typedef enum status errand_work(struct errand *errand);

errand_work errand_preview, errand_try_selectors, errand_add_source, errand_import, errand_load_starter,
    errand_change_source, errand_remove_source, errand_change_publisher, errand_remove_publisher, errand_block_domain,
    errand_set_limit, errand_try_rule, errand_retry_pictures;

/* NULL if the field was left out or empty. */
const char *errand_text(const struct errand *errand, const char *field);

/* For an errand that has nothing to show: the console's page to go on to. An id that is not 0 follows `path`. */
void errand_lead_to(struct errand *errand, const char *path, int64_t id);

#endif
