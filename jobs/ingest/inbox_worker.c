#include "jobs/ingest/inbox_worker.h"

#include <stdlib.h>

#include "app/core/metrics.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "jobs/ingest/ingest.h"
#include "jobs/ingest/posted.h"
#include "jobs/parse/feed.h"

#define CLAIM_MEMORY (64 * MIB)
#define WORK_MEMORY (512 * MIB)

/* A large claim makes few transactions of a burst, however many publishers it comes from. */
enum { CLAIMED_AT_ONCE = 10000, IDLE_PAUSE_MS = 200 };

/* Tasks of one source, oldest first, that are stored together. */
struct delivery {
    const struct inbox_round *round;
    struct arena *arena;
    const struct task *tasks;
    size_t count;
    struct inbox_totals totals;
};

static const char *receipt_of(struct arena *arena, const struct posted_item *items, size_t count,
                              struct inbox_totals *totals)
{
    struct buf receipt = buf_in(arena);
    buf_add_char(&receipt, '[');
    for (size_t i = 0; i < count; i++) {
        inbox_add_fate(&receipt, i == 0, items[i].posting->url, items[i].fate, items[i].article_id);
        totals->added += items[i].fate == RECEIPT_ADDED;
        totals->edited += items[i].fate == RECEIPT_UPDATED;
        totals->retracted += items[i].fate == RECEIPT_RETRACTED;
    }
    buf_add_char(&receipt, ']');
    return buf_text(&receipt);
}

static enum status store_postings(struct delivery *delivery, const struct inbox_source *source,
                                  struct task_outcome *outcomes)
{
    struct arena *arena = delivery->arena;
    struct posting_list *lists = arena_alloc_array(arena, delivery->count, sizeof *lists);
    size_t total = 0;
    for (size_t i = 0; lists && i < delivery->count; i++) {
        const enum status st = postings_read(arena, delivery->tasks[i].payload, &lists[i]);
        if (st != ST_OK)
            return st;
        total += lists[i].count;
    }
    struct posted_item *items = arena_alloc_array(arena, total, sizeof *items);
    if (!lists || !items)
        return arena_status(arena);
    for (size_t i = 0, at = 0; i < delivery->count; i++)
        for (size_t j = 0; j < lists[i].count; j++)
            items[at++].posting = &lists[i].items[j];

    const struct inbox_round *round = delivery->round;
    const enum status st =
        posted_ingest(round->db, arena, round->settings->site.extra_categories, source, items, total);
    for (size_t i = 0, at = 0; st == ST_OK && i < delivery->count; at += lists[i++].count)
        outcomes[i] = (struct task_outcome){ &delivery->tasks[i], TASK_DONE,
                                             receipt_of(arena, items + at, lists[i].count, &delivery->totals), 0 };
    return st;
}

static enum status store_feed(struct delivery *delivery, const struct inbox_source *source, const struct task *task)
{
    const struct feed_input input = { task->payload, url_clean(delivery->arena, source->url), task->label,
                                      source->timezone, (size_t)delivery->round->settings->fetch.max_items };
    struct feed feed;
    enum status st = feed_parse(delivery->arena, &input, &feed);
    if (st != ST_OK)
        return st;
    const struct ingest_batch batch = {
        .source_id = source->id,
        .rank = ORIGIN_FEED,
        .guids_suspect = source->guids_suspect,
        .home_url = feed.home_url,
        .items = feed.items,
        .count = feed.count,
    };
    struct ingest_result result = { 0 };
    st = ingest_items(delivery->round->db, delivery->arena, &batch, &result);
    delivery->totals.added += result.added;
    delivery->totals.edited += result.edited;
    return st;
}

static enum status store(void *context)
{
    struct delivery *delivery = context;
    struct db *db = delivery->round->db;
    arena_reset(delivery->arena);
    delivery->totals = (struct inbox_totals){ .pushes = delivery->count };
    struct task_outcome *outcomes = arena_alloc_array(delivery->arena, delivery->count, sizeof *outcomes);
    if (!outcomes)
        return arena_status(delivery->arena);
    for (size_t i = 0; i < delivery->count; i++)
        outcomes[i] = (struct task_outcome){ .task = &delivery->tasks[i], .fate = TASK_FORGET };

    struct inbox_source source;
    enum status st = inbox_source(db, delivery->arena, delivery->tasks[0].subject, &source);
    if (st == ST_NOT_FOUND) /* the operator wants no more of it */
        return queue_settle(db, delivery->arena, &inbox_queue, outcomes, delivery->count);
    if (st == ST_OK && source.is_webhook)
        st = store_postings(delivery, &source, outcomes);
    for (size_t i = 0; st == ST_OK && !source.is_webhook && i < delivery->count; i++)
        st = store_feed(delivery, &source, &delivery->tasks[i]);
    return st == ST_OK ? queue_settle(db, delivery->arena, &inbox_queue, outcomes, delivery->count) : st;
}

static enum status deliver(struct inbox_round *round, struct arena *arena, const struct task *tasks, size_t count)
{
    struct delivery delivery = { round, arena, tasks, count, { 0 } };
    const enum status st = db_transaction(round->db, store, &delivery);
    if (st == ST_OK) {
        round->totals.pushes += delivery.totals.pushes;
        round->totals.added += delivery.totals.added;
        round->totals.edited += delivery.totals.edited;
        round->totals.retracted += delivery.totals.retracted;
        metrics_count(COUNT_ARTICLES_PUSHED, delivery.totals.added);
    }
    return st;
}

/* What is wrong in itself will be wrong again. Anything else is retried, and the tasks after it wait their turn. */
static enum status set_aside(struct inbox_round *round, struct arena *arena, enum status why, const struct task *tasks,
                             size_t count, size_t *settled)
{
    log_error("push could not be stored", log_int("task", tasks->id), log_int("source", tasks->subject),
              log_cause(why));
    round->totals.failed++;
    arena_reset(arena);
    const bool is_lasting = why == ST_INVALID || why == ST_TOO_LARGE;
    *settled = is_lasting ? 1 : count;
    struct task_outcome *outcomes = arena_alloc_array(arena, *settled, sizeof *outcomes);
    if (!outcomes)
        return arena_status(arena);
    outcomes[0] = (struct task_outcome){ tasks, is_lasting ? TASK_DEAD : TASK_RETRY,
                                         utf8_line(arena, span_of(status_cause(why)), STATUS_CAUSE_SIZE), 0 };
    for (size_t i = 1; i < *settled; i++)
        outcomes[i] = (struct task_outcome){ .task = &tasks[i], .fate = TASK_POSTPONE };
    return queue_settle(round->db, arena, &inbox_queue, outcomes, *settled);
}

/* Together, or else one by one to find the one at fault. ST_NOT_FOUND means that another worker has them now. */
static enum status work_on_source(struct inbox_round *round, struct arena *arena, const struct task *tasks,
                                  size_t count)
{
    enum status st = count > 1 ? deliver(round, arena, tasks, count) : ST_FAILED;
    if (st == ST_OK || st == ST_UNAVAILABLE || st == ST_NOT_FOUND)
        return st;
    st = ST_OK;
    for (size_t i = 0, settled = 1; st == ST_OK && i < count; i += settled) {
        settled = 1;
        st = deliver(round, arena, tasks + i, 1);
        if (st != ST_OK && st != ST_UNAVAILABLE && st != ST_NOT_FOUND)
            st = set_aside(round, arena, st, tasks + i, count - i, &settled);
    }
    return st;
}

static int by_source_then_age(const void *a, const void *b)
{
    const struct task *first = a;
    const struct task *second = b;
    if (first->subject != second->subject)
        return first->subject < second->subject ? -1 : 1;
    return first->id < second->id ? -1 : 1;
}

static enum status work_on_claim(struct inbox_round *round, struct arena *arena, struct task_list claimed)
{
    qsort(claimed.items, claimed.count, sizeof *claimed.items, by_source_then_age);
    for (size_t first = 0, end = 0; first < claimed.count; first = end) {
        while (end < claimed.count && claimed.items[end].subject == claimed.items[first].subject)
            end++;
        const enum status st = work_on_source(round, arena, claimed.items + first, end - first);
        if (st != ST_OK && st != ST_NOT_FOUND)
            return st;
    }
    return ST_OK;
}

enum status inbox_worker_run(struct inbox_round *round)
{
    struct arena claims = arena_make(CLAIM_MEMORY);
    struct arena work = arena_make(WORK_MEMORY);
    enum status st = ST_OK;
    while (st == ST_OK && job_may_continue(round->job)) {
        struct task_list claimed;
        arena_reset(&claims);
        arena_reset(&work);
        st = queue_claim(round->db, &claims, &inbox_queue, CLAIMED_AT_ONCE, &claimed);
        if (st == ST_OK && claimed.count)
            st = work_on_claim(round, &work, claimed);
        else if (st == ST_OK && round->job->follow)
            job_rest(round->job, IDLE_PAUSE_MS);
        else
            break;
    }
    arena_free(&work);
    arena_free(&claims);
    return queue_give_back(round->db, &inbox_queue, st);
}
