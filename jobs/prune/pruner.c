#include "jobs/prune/pruner.h"

#include "app/store/retention.h"
#include "app/store/takedown.h"
#include "jobs/thumbs/sweep.h"

enum { IDLE_PAUSE_MS = 5000 };

static enum status remove_blocked(struct prune_round *round)
{
    struct arena arena = arena_make(MIB);
    enum status st = ST_OK;
    while (st == ST_OK && job_may_continue(round->job)) {
        int64_t removed = 0;
        arena_reset(&arena);
        st = takedown_sweep(round->db, &arena, &removed);
        round->totals.taken_down += removed;
    }
    arena_free(&arena);
    return st == ST_NOT_FOUND ? ST_OK : st;
}

enum status pruner_finish_takedowns(struct prune_round *round)
{
    struct picture_sweep_totals swept = { 0 };
    enum status st = remove_blocked(round);
    if (st == ST_OK)
        st = sweep_unused_pictures(round->db, round->settings, &swept);
    round->totals.pictures += swept.pictures;
    return st;
}

static enum status prune_old(const struct prune_round *round, enum retention_kind kind, int64_t days, int64_t *total)
{
    struct arena arena = arena_make(MIB);
    enum status st = ST_OK;
    for (int64_t pruned = days > 0; st == ST_OK && pruned && job_may_continue(round->job); *total += pruned) {
        const int64_t started_ms = clock_ms();
        arena_reset(&arena);
        st = retention_prune(round->db, &arena, kind, days, &pruned);
        if (pruned) /* it takes at most half of a connection's time, and less of a server that is struggling */
            job_rest(round->job, clock_ms() - started_ms);
    }
    arena_free(&arena);
    return st;
}

static enum status prune_once(void *context)
{
    struct prune_round *round = context;
    const struct retention_settings *keep = &round->settings->retention;
    struct picture_sweep_totals swept = { 0 };
    enum status st = remove_blocked(round);
    if (st == ST_OK)
        st = prune_old(round, RETENTION_TASKS, keep->task_days, &round->totals.tasks);
    if (st == ST_OK)
        st = prune_old(round, RETENTION_PROFILES, keep->profile_days, &round->totals.profiles);
    if (st == ST_OK)
        st = prune_old(round, RETENTION_ARTICLES, keep->article_days, &round->totals.articles);
    if (st == ST_OK)
        st = sweep_pictures_to_budget(round->db, round->settings, round->job, &swept);
    round->totals.pictures += swept.pictures;
    return st;
}

enum status pruner_run(struct prune_round *round)
{
    return job_repeat(round->job, IDLE_PAUSE_MS, prune_once, round);
}
