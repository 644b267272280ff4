#include "jobs/index/indexer.h"

#include <stdio.h>

#include "app/core/log.h"
#include "app/store/click.h"
#include "app/store/outbox.h"
#include "app/store/search_index.h"

#define BATCH_MEMORY (256 * MIB)

enum {
    LOOK_EVERY_MS = 100,    /* NOTIFY would be sooner, but makes all commits that use it wait in one line */
    AUDIT_EVERY_MS = 1000,  /* a batch runs this often with no rows too, to check on Redis and collect clicks */
    FILLING_SLICE_MS = 150, /* then new articles get a turn */
    TURN_PAUSE_MS = 20,
    MOST_CONFLICTS = 3,
};

struct batch {
    struct index_round *round;
    struct arena arena;
    struct arena view_arena;
    struct deployment deployment;
    struct feed_writer writer;
    struct index_totals done;
    bool changed_redis;
    bool was_all;
};

/* NULL if Redis is as PostgreSQL left it, or one batch further: one whose worker died before it could commit. */
static const char *reason_to_rebuild(const struct batch *batch)
{
    const char *expected = batch->deployment.token;
    if (batch->round->rebuild)
        return "asked for";
    if (!expected)
        return "a first build, a new limit for the site, or PostgreSQL has failed over";
    if (!batch->writer.token)
        return "Redis is empty";
    if (!text_equal(batch->writer.token, expected) && !text_equal(batch->writer.based_on, expected))
        return "Redis has lost writes";
    return batch->deployment.far_behind ? "too far behind to catch up" : NULL;
}

static enum status begin_rebuild(struct batch *batch, const char *reason)
{
    struct db *db = batch->round->db;
    if (batch->deployment.token && !batch->round->rebuild)
        log_warning("rebuilding the feeds in Redis", log_text("reason", reason));
    /* In this order, whatever commits meanwhile is in the list or in the outbox. */
    struct text_list views;
    enum status st = outbox_clear(db, &batch->arena, batch->deployment.id);
    if (st == ST_OK)
        st = view_names(db, &batch->arena, &views);
    batch->changed_redis = true;
    batch->done.rebuilds++;
    return st == ST_OK ? feed_writer_reset(&batch->writer, views) : st;
}

static enum status apply_outbox(struct batch *batch, bool *was_all)
{
    struct outbox_batch rows;
    const enum status st = outbox_take(batch->round->db, &batch->arena, batch->deployment.id, &rows);
    if (st != ST_OK)
        return st;
    *was_all = rows.was_all;
    batch->done.articles = rows.articles;
    batch->changed_redis = batch->changed_redis || rows.count;
    return feed_writer_apply(&batch->writer, rows.changes, rows.count);
}

static enum status fill_view(struct batch *batch, const char *name)
{
    struct arena *arena = &batch->view_arena;
    arena_reset(arena);
    const struct page_query query = { view_named(name), VIEW_DEPTH, POSITION_START, false, 0 };
    struct article_page newest;
    const enum status st = article_page(batch->round->db, arena, &query, &newest);
    batch->changed_redis = true;
    return st == ST_OK ? feed_writer_fill(&batch->writer, arena, name, &newest) : st;
}

/* A region's own feed is read far more than any of its categories, so those go first. */
static enum status fill_pending(struct batch *batch)
{
    struct text_list pending = { 0 };
    enum status st = feed_writer_pending(&batch->writer, &pending);
    const int64_t until = clock_ms() + FILLING_SLICE_MS;
    for (int with_category = 0; with_category <= 1; with_category++) {
        for (size_t i = 0; st == ST_OK && i < pending.count && (!batch->done.views_filled || clock_ms() < until); i++) {
            if ((strchr(pending.items[i], ':') != NULL) != with_category)
                continue;
            st = fill_view(batch, pending.items[i]);
            batch->done.views_filled++;
        }
    }
    batch->done.views_pending = pending.count - batch->done.views_filled;
    return st;
}

static enum status update_feeds(struct batch *batch)
{
    const char *reason = reason_to_rebuild(batch);
    enum status st = reason ? ST_OK : feed_writer_pending(&batch->writer, &(struct text_list){ 0 });
    if (st == ST_INVALID)
        reason = "a key was lost or changed";
    if (reason)
        st = begin_rebuild(batch, reason);

    bool up_to_date = false;
    if (st == ST_OK)
        st = apply_outbox(batch, &up_to_date);
    if (st == ST_OK)
        st = fill_pending(batch);
    batch->was_all = up_to_date && !batch->done.views_pending;
    /* After a rebuild that does not commit, the next worker must start another: the outbox may reach back too far. */
    const char *based_on = reason ? "nothing" : batch->deployment.token;
    return st == ST_OK ? feed_writer_seal(&batch->writer, batch->changed_redis ? based_on : NULL, up_to_date) : st;
}

static enum status run_batch(void *context)
{
    struct batch *batch = context;
    struct index_round *round = batch->round;
    arena_reset(&batch->arena);
    batch->done = (struct index_totals){ 0 };
    batch->changed_redis = false;

    enum status st = outbox_lock(round->db, &batch->arena, round->deployment, &batch->deployment);
    if (st == ST_OK)
        st = feed_writer_open(round->redis, &batch->arena, &batch->writer);
    if (st == ST_OK)
        st = update_feeds(batch);
    struct click_batch clicks = { 0 };
    if (st == ST_OK)
        st = click_roll_up(round->redis, round->db, &batch->arena, batch->deployment.last_click, &clicks);
    if (st != ST_OK)
        return st == ST_INVALID ? status_wrap(ST_CONFLICT, "Redis") : st;
    batch->done.clicks = clicks.count;
    batch->was_all = batch->was_all && clicks.was_all;
    if (!batch->changed_redis && !clicks.last)
        return ST_OK;
    return outbox_record(round->db, &batch->arena, batch->deployment.id,
                         batch->changed_redis ? batch->writer.name : NULL, clicks.last);
}

static void tally(struct index_round *round, struct index_totals done)
{
    round->rebuild = round->rebuild && !done.rebuilds;
    round->totals.articles += done.articles;
    round->totals.views_filled += done.views_filled;
    round->totals.views_pending = done.views_pending;
    round->totals.clicks += done.clicks;
    round->totals.rebuilds += done.rebuilds;
    if (round->on_batch)
        round->on_batch(round->context);
}

/* Returns when there are rows, or it is time for a batch without. */
static enum status await_work(struct batch *batch)
{
    const struct index_round *round = batch->round;
    const int64_t audit_at = clock_ms() + AUDIT_EVERY_MS;
    bool has_rows = false;
    enum status st = ST_OK;
    while (st == ST_OK && !has_rows && clock_ms() < audit_at && job_may_continue(round->job)) {
        job_rest(round->job, LOOK_EVERY_MS);
        arena_reset(&batch->arena);
        st = outbox_has_rows(round->db, &batch->arena, round->deployment, &has_rows);
    }
    return st;
}

static enum status feed_search(struct batch *batch, bool *was_all)
{
    int64_t indexed = 0;
    arena_reset(&batch->arena);
    const enum status st = search_index_some(batch->round->db, &batch->arena, &indexed);
    *was_all = indexed < 0;
    batch->round->totals.searchable += *was_all ? 0 : (size_t)indexed;
    return st;
}

static enum status feed_redis(struct batch *batch)
{
    struct index_round *round = batch->round;
    batch->was_all = false;
    for (int conflicts = 0; job_may_continue(round->job); job_rest(round->job, TURN_PAUSE_MS)) {
        arena_reset(&batch->arena);
        enum status st = outbox_register(round->db, &batch->arena, round->deployment);
        if (st == ST_OK)
            st = db_transaction(round->db, run_batch, batch);
        /* Another worker has the lock, or has just got in our way. */
        if (st == ST_NOT_FOUND || (st == ST_CONFLICT && ++conflicts < MOST_CONFLICTS))
            continue;
        if (st == ST_OK)
            tally(round, batch->done);
        /* A full Redis may get room again, so a follower waits for that as for an outage. */
        return st == ST_DENIED ? status_fail(ST_UNAVAILABLE, "%s", status_cause(st)) : st;
    }
    return ST_OK;
}

/* Search does not wait for a Redis that is down. */
static enum status feed_search_alone(struct batch *batch, enum status redis_st)
{
    const struct status_kept failure = status_keep(redis_st);
    enum status st = ST_OK;
    for (bool was_all = false; st == ST_OK && !was_all && job_may_continue(batch->round->job);)
        st = feed_search(batch, &was_all);
    return status_restore(&failure);
}

static enum status work(struct batch *batch)
{
    const struct index_round *round = batch->round;
    enum status st = ST_OK;
    while (st == ST_OK && job_may_continue(round->job)) {
        st = round->redis ? feed_redis(batch) : ST_OK;
        if (st != ST_OK)
            return redis_has_failed(round->redis) ? feed_search_alone(batch, st) : st;
        bool was_all = false;
        st = feed_search(batch, &was_all);
        if (st != ST_OK || !was_all || (round->redis && !batch->was_all))
            continue;
        if (!round->job->follow)
            break;
        st = await_work(batch);
    }
    return st;
}

enum status indexer_run(struct index_round *round)
{
    struct batch batch = { .round = round, .arena = arena_make(BATCH_MEMORY), .view_arena = arena_make(BATCH_MEMORY) };
    const enum status st = work(&batch);
    arena_free(&batch.arena);
    arena_free(&batch.view_arena);
    return st;
}
