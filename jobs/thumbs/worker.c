#include "jobs/thumbs/worker.h"

#include <stdio.h>
#include <stdlib.h>

#include "jobs/parse/page_input.h"
#include "jobs/thumbs/legwork.h"

enum {
    MOST_HUNTS = 512,
    SMALLEST_CLAIM = 64,
    CLAIM_EVERY_MS = 250,
    TICK_MS = 25,
    RECEIVING_MS = 250, /* after which replies wait, so that new requests may start */
    SHELF_REST_MS = 30000,
};

struct worker {
    struct thumbs_round *round;
    struct legwork legwork;
    struct hunt *hunts[MOST_HUNTS]; /* newest article first */
    size_t count;
    int64_t claim_at_ms;
    int64_t busy_until_ms; /* when the last task returns that is awaited */
    bool drained;          /* the last claim found nothing, and nothing more was due to come back */
};

static struct arena *fresh_arena(struct worker *worker)
{
    status_forget();
    arena_reset(&worker->legwork.arena);
    return &worker->legwork.arena;
}

static int newest_first(const void *left, const void *right)
{
    const struct picture_want *a = &(*(struct hunt *const *)left)->want;
    const struct picture_want *b = &(*(struct hunt *const *)right)->want;
    if (a->published_at != b->published_at)
        return a->published_at < b->published_at ? 1 : -1;
    return (a->article_id < b->article_id) - (a->article_id > b->article_id);
}

static enum status claim(struct worker *worker)
{
    const size_t room = MOST_HUNTS - worker->count;
    const int64_t now_ms = clock_ms();
    if (now_ms < worker->claim_at_ms || room < SMALLEST_CLAIM)
        return ST_OK;
    struct db *db = worker->round->db;
    struct arena *arena = fresh_arena(worker);
    struct task_list tasks = { 0 };
    const struct picture_want *wants = NULL;
    enum status st = queue_claim(db, arena, &picture_queue, room, &tasks);
    if (st == ST_OK && tasks.count)
        st = picture_wants(db, arena, tasks, &wants);
    for (size_t i = 0; st == ST_OK && i < tasks.count; i++) {
        struct hunt *hunt = hunt_create(worker->round->settings, &tasks.items[i], &wants[i]);
        if (!hunt)
            return ST_NO_MEMORY;
        worker->hunts[worker->count++] = hunt;
    }
    qsort(worker->hunts, worker->count, sizeof(struct hunt *), newest_first);
    worker->round->totals.claimed += tasks.count;
    worker->claim_at_ms = tasks.count ? 0 : now_ms + CLAIM_EVERY_MS;
    worker->drained = !tasks.count && now_ms > worker->busy_until_ms;
    return st;
}

static enum status advance_all(struct worker *worker)
{
    worker->legwork.lines.pass++;
    for (size_t i = 0; i < worker->count; i++)
        legwork_count(&worker->legwork, worker->hunts[i]);
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < worker->count; i++) {
        struct hunt *hunt = worker->hunts[i];
        if (hunt->state != HUNT_WAITING || clock_ms() < hunt->due_ms)
            continue;
        fresh_arena(worker);
        if (job_may_continue(worker->round->job))
            st = legwork_advance(&worker->legwork, hunt);
        else
            hunt_end(hunt, TASK_POSTPONE, 0);
    }
    return st;
}

static enum status receive_some(struct worker *worker)
{
    struct legwork *legwork = &worker->legwork;
    enum status st = fetcher_drive(legwork->fetcher, TICK_MS);
    const int64_t until_ms = clock_ms() + RECEIVING_MS;
    struct fetch_reply reply;
    void *hunt = NULL;
    while (st == ST_OK && clock_ms() < until_ms && fetcher_next(legwork->fetcher, fresh_arena(worker), &reply, &hunt))
        st = legwork_receive(legwork, hunt, &reply);
    return st;
}

static void count_outcome(struct thumbs_totals *totals, enum task_fate fate)
{
    totals->claimed -= fate == TASK_POSTPONE;
    totals->settled += fate != TASK_POSTPONE;
    totals->bare += fate == TASK_DONE;
    totals->retrying += fate == TASK_RETRY;
}

/* Frees the hunts that are over even if it fails: their leases then lapse. */
static enum status settle(struct worker *worker)
{
    struct task_outcome outcomes[MOST_HUNTS];
    size_t over = 0;
    struct arena *arena = fresh_arena(worker);
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < worker->count; i++) {
        if (worker->hunts[i]->state == HUNT_OVER) {
            st = legwork_wind_up(&worker->legwork, worker->hunts[i]);
            outcomes[over++] = worker->hunts[i]->outcome;
        }
    }
    if (st == ST_OK)
        st = queue_settle(worker->round->db, arena, &picture_queue, outcomes, over);

    size_t kept = 0;
    for (size_t i = 0; i < worker->count; i++) {
        struct hunt *hunt = worker->hunts[i];
        if (hunt->state != HUNT_OVER) {
            worker->hunts[kept++] = hunt;
            continue;
        }
        /* The database counts a wait from now, not from when the hunt ended. */
        const int64_t back_ms = clock_ms() + 1000 * hunt->outcome.wait;
        if (hunt->is_awaited && back_ms > worker->busy_until_ms)
            worker->busy_until_ms = back_ms;
        worker->drained = worker->drained && !hunt->is_awaited;
        count_outcome(&worker->round->totals, hunt->outcome.fate);
        hunt_free(hunt);
    }
    worker->count = kept;
    worker->round->totals.pictured += worker->legwork.pictured;
    worker->legwork.pictured = 0;
    return st == ST_NOT_FOUND ? ST_OK : st; /* another worker has repeated the task, which does no harm */
}

static enum status work(struct worker *worker)
{
    const struct thumbs_round *round = worker->round;
    enum status st = ST_OK;
    while (st == ST_OK && !job_was_signalled()) {
        const bool open = job_may_continue(round->job);
        if (open)
            st = claim(worker);
        if (st != ST_OK || (!worker->count && (!open || (worker->drained && !round->job->follow))))
            break;
        if (!worker->count) {
            job_rest(round->job, CLAIM_EVERY_MS);
            continue;
        }
        st = advance_all(worker);
        if (st == ST_OK)
            st = settle(worker);
        if (st == ST_OK && worker->count)
            st = receive_some(worker);
        round->on_progress(round->context);
    }
    return st;
}

/* Keeps the cause of `st`, which ended the round. */
static enum status hand_back(struct worker *worker, enum status st)
{
    const struct status_kept failure = status_keep(st);
    for (size_t i = 0; i < worker->count; i++)
        if (worker->hunts[i]->state != HUNT_OVER)
            hunt_end(worker->hunts[i], TASK_POSTPONE, 0);
    const enum status settled = settle(worker);
    return st == ST_OK ? settled : status_restore(&failure);
}

enum status thumbs_run(struct thumbs_round *round)
{
    struct worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return ST_NO_MEMORY;
    struct legwork *legwork = &worker->legwork;
    worker->round = round;
    legwork->db = round->db;
    legwork->settings = legwork->shelf.settings = round->settings;
    /* A body is held twice if it came gzipped. */
    legwork->arena = arena_make(4 * (size_t)round->settings->fetch.max_bytes + PAGE_ARENA_LIMIT + 16 * MIB);

    /* After an outage, the tasks are left alone until it is over. */
    enum status st = round->shelf_failed ? shelf_probe(&legwork->shelf, &legwork->arena) : ST_OK;
    if (st == ST_OK)
        st = fetcher_create(round->settings, &legwork->fetcher);
    if (st == ST_OK)
        st = queue_give_back(round->db, &picture_queue, hand_back(worker, work(worker)));
    round->shelf_failed = legwork->shelf.failed;
    const bool wasted_download = (legwork->shelf.failed && legwork->shelf_probed) || status_is_full_disk(st);

    fetcher_free(legwork->fetcher);
    shelf_close(&legwork->shelf);
    arena_free(&legwork->arena);
    free(worker);
    /* The probe may well pass again, and every try would cost the publishers their downloads. */
    if (wasted_download && round->job->follow) {
        log_error("pictures cannot be stored; resting", log_cause(st));
        job_rest(round->job, SHELF_REST_MS);
    }
    return st;
}
