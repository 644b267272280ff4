#include "jobs/thumbs/sweep.h"

#include <stdio.h>

#include "app/store/picture_finding.h"
#include "jobs/thumbs/custody.h"

enum { BATCH = 200, LONGEST_NAME = 64 };

struct sweep {
    struct db *db;
    const struct job *job; /* NULL to go on to the end */
    struct picture_sweep_totals *totals;
    struct shelf shelf;
    struct arena arena;
};

static bool may_continue(const struct sweep *sweep)
{
    return !sweep->job || job_may_continue(sweep->job);
}

static enum status discard_all(struct sweep *sweep, struct text_list names)
{
    for (size_t i = 0; i < names.count && may_continue(sweep); i++) {
        int64_t bytes = 0;
        const enum status st = custody_discard(sweep->db, &sweep->arena, &sweep->shelf, names.items[i], &bytes);
        if (st == ST_NOT_FOUND)
            continue;
        if (st != ST_OK)
            return st;
        sweep->totals->pictures++;
        sweep->totals->bytes += bytes;
    }
    return ST_OK;
}

static enum status discard_unstored(struct sweep *sweep)
{
    char after[LONGEST_NAME + 1] = "";
    for (;;) {
        struct text_list names;
        arena_reset(&sweep->arena);
        enum status st = picture_list_unstored(sweep->db, &sweep->arena, after, BATCH, &names);
        if (st == ST_OK)
            st = discard_all(sweep, names);
        if (st != ST_OK || names.count < BATCH || !may_continue(sweep))
            return st;
        snprintf(after, sizeof after, "%s", names.items[names.count - 1]);
    }
}

typedef enum status batch_step(struct db *db, struct arena *arena, int64_t most, int64_t *done);

static enum status in_batches(struct sweep *sweep, batch_step *step)
{
    enum status st = ST_OK;
    for (int64_t done = BATCH; st == ST_OK && done == BATCH && may_continue(sweep);) {
        arena_reset(&sweep->arena);
        st = step(sweep->db, &sweep->arena, BATCH, &done);
    }
    return st;
}

static enum status delete_unused(struct sweep *sweep)
{
    const enum status st = in_batches(sweep, picture_condemn);
    return st == ST_OK ? discard_unstored(sweep) : st;
}

static enum status fit_budget(struct sweep *sweep, int64_t budget)
{
    enum status st = ST_OK;
    for (bool progressed = true; st == ST_OK && progressed && may_continue(sweep);) {
        const int64_t deleted_before = sweep->totals->pictures;
        int64_t articles = 0;
        st = picture_evict(sweep->db, &sweep->arena, budget, &articles);
        if (st == ST_OK)
            st = delete_unused(sweep);
        sweep->totals->articles += articles;
        progressed = articles || sweep->totals->pictures > deleted_before;
    }
    return st;
}

static enum status sweep_with(struct db *db, const struct settings *settings, const struct job *job, int64_t budget,
                              struct picture_sweep_totals *totals)
{
    struct sweep sweep = { db, job, totals, { .settings = settings }, arena_make(32 * MIB) };
    enum status st = delete_unused(&sweep);
    if (st == ST_OK && budget)
        st = fit_budget(&sweep, budget);
    if (st == ST_OK && job)
        st = in_batches(&sweep, finding_expire);
    shelf_close(&sweep.shelf);
    arena_free(&sweep.arena);
    return st;
}

enum status sweep_unused_pictures(struct db *db, const struct settings *settings, struct picture_sweep_totals *totals)
{
    return sweep_with(db, settings, NULL, 0, totals);
}

enum status sweep_pictures_to_budget(struct db *db, const struct settings *settings, const struct job *job,
                                     struct picture_sweep_totals *totals)
{
    return sweep_with(db, settings, job, settings->pictures.budget_bytes, totals);
}
