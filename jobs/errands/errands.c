#include "jobs/errands/errands.h"

#include <inttypes.h>

#include "app/store/report.h"

#define ERRAND_MEMORY (512 * MIB)

enum { IDLE_PAUSE_MS = 250, COUNT_EVERY_MS = 60000 };

/* By the name of the console's operation. */
/* clang-format off */
static const struct {
    const char *kind;
    errand_work *work;
} works[] = {
    { "source_preview", errand_preview },
    { "selectors_try", errand_try_selectors },
    { "source_add", errand_add_source },
    { "list_import", errand_import },
    { "starter_load", errand_load_starter },
    { "source_change", errand_change_source },
    { "source_remove", errand_remove_source },
    { "publisher_change", errand_change_publisher },
    { "publisher_remove", errand_remove_publisher },
    { "domain_block", errand_block_domain },
    { "limit_set", errand_set_limit },
    { "rule_try", errand_try_rule },
    { "picture_retry", errand_retry_pictures },
};
/* clang-format on */

const char *errand_text(const struct errand *errand, const char *field)
{
    const char *text = json_text_at(errand->input, field);
    return text_is_empty(text) ? NULL : text;
}

void errand_lead_to(struct errand *errand, const char *path, int64_t id)
{
    json_put_text(errand->doc, errand->out, "page", id ? arena_printf(errand->arena, "%s/%" PRId64, path, id) : path);
}

static enum status perform(const char *kind, struct errand *errand)
{
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        if (text_equal(kind, works[i].kind)) {
            const enum status st = works[i].work(errand);
            return st == ST_OK ? arena_status(errand->arena) : st;
        }
    }
    return status_fail(ST_INVALID, "this release of `tidings errands` does not know %s", kind);
}

/* A failure is an answer too. Whoever asked is waiting, and can ask again. */
static enum status run_one(struct errand_round *round, struct arena *arena, const struct task *task)
{
    const struct errand_order order = errand_of(task);
    struct arena scratch = arena_make(ERRAND_MEMORY);
    struct json_doc doc = json_start();
    struct errand errand = { round->db,       &scratch,
                             round->settings, round->job,
                             order.subject,   .file = order.file,
                             .doc = &doc,     .out = json_put_object(&doc, doc.root, "result") };
    enum status st = json_read(order.input, &errand.input);
    if (st == ST_OK)
        st = perform(order.kind, &errand);
    struct task_outcome outcome = { task, st != ST_OK && job_was_signalled() ? TASK_POSTPONE : TASK_DONE, NULL, 0 };
    if (st != ST_OK) {
        json_put_text(&doc, doc.root, "result", NULL);
        json_put_text(&doc, doc.root, "error", status_cause(st));
    }
    *(st == ST_OK ? &round->done : &round->failed) += 1;
    if (json_object_is_type(errand.input, json_type_object))
        json_object_object_del(errand.input, "secret_header");
    json_put_value(&doc, doc.root, "input", errand.input);

    struct buf result = buf_in(arena);
    st = json_finish(&doc, &result);
    arena_free(&scratch);
    outcome.result = buf_text(&result);
    return st == ST_OK ? queue_settle(round->db, arena, &errand_queue, &outcome, 1) : st;
}

enum status errands_run(struct errand_round *round)
{
    struct arena arena = arena_make(64 * MIB);
    enum status st = ST_OK;
    int64_t count_at_ms = 0;
    while (st == ST_OK && job_may_continue(round->job)) {
        struct task_list tasks;
        arena_reset(&arena);
        st = queue_claim(round->db, &arena, &errand_queue, 1, &tasks);
        if (st == ST_OK && tasks.count) {
            st = run_one(round, &arena, &tasks.items[0]);
            st = st == ST_NOT_FOUND ? ST_OK : st; /* its lease had lapsed, so another worker has it */
            continue;
        }
        if (st == ST_OK && clock_ms() >= count_at_ms) {
            st = report_count_activity(round->db, &arena);
            count_at_ms = clock_ms() + COUNT_EVERY_MS;
        }
        if (st != ST_OK || !round->job->follow)
            break;
        job_rest(round->job, IDLE_PAUSE_MS);
    }
    arena_free(&arena);
    return queue_give_back(round->db, &errand_queue, st);
}
