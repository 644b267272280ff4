#include "jobs/rank/story_job.h"

#include "jobs/rank/ranking.h"

#define BATCH_MEMORY (1024 * MIB)

enum { TASKS_PER_BATCH = 200 };

struct step {
    struct db *db;
    struct arena *arena;
    struct gathering *gathering;
    struct task_list tasks;
    struct story_totals totals;
};

/* Of the tasks with this label, or with NULL of all. */
static struct int_list ids_of(const struct step *step, const char *label)
{
    int64_t *ids = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (const struct task *task = step->tasks.items; task < step->tasks.items + step->tasks.count; task++) {
        for (struct span rest = task->payload; rest.len && (!label || text_equal(task->label, label));) {
            ids = arena_grow_array(step->arena, ids, count, &capacity, sizeof *ids);
            if (!ids)
                return (struct int_list){ 0 };
            count += span_to_int(span_cut(&rest, " "), 1, INT64_MAX, &ids[count]);
        }
    }
    return (struct int_list){ ids, count };
}

static enum status settle(const struct step *step, enum task_fate fate, const char *result)
{
    struct task_outcome outcomes[TASKS_PER_BATCH];
    for (size_t i = 0; i < step->tasks.count; i++)
        outcomes[i] = (struct task_outcome){ .task = &step->tasks.items[i], .fate = fate, .result = result };
    return queue_settle(step->db, step->arena, &story_queue, outcomes, step->tasks.count);
}

static enum status work(void *context)
{
    struct step *step = context;
    struct merge_list merges = { .arena = step->arena };
    step->totals = (struct story_totals){ 0 };
    if (db_is_retrying(step->db))
        gathering_forget(step->gathering);
    enum status st = story_lock(step->db, step->arena);
    if (st == ST_OK)
        st = gathering_add(step->gathering, step->db, step->arena, ids_of(step, STORY_TASK_CLUSTER), &merges,
                           &step->totals.articles);
    if (st == ST_OK)
        st = ranking_update(step->db, step->arena, ids_of(step, NULL), &merges, &step->totals.stories);
    step->totals.merges = merges.count;
    return st == ST_OK ? settle(step, TASK_FORGET, NULL) : st;
}

/* If they cannot even be given back, their lease ends with our connection. */
static enum status give_back(const struct step *step, enum status st)
{
    const struct status_kept failure = status_keep(st);
    gathering_forget(step->gathering);
    if (st == ST_NOT_FOUND) /* our claim had lapsed, and the work is another's now */
        return ST_OK;
    if (status_is_full_disk(st))
        return queue_give_back(step->db, &story_queue, st);
    settle(step, TASK_RETRY, failure.cause);
    return status_restore(&failure);
}

static enum status run_step(struct step *step, struct story_totals *totals, bool *more)
{
    enum status st = queue_claim(step->db, step->arena, &story_queue, TASKS_PER_BATCH, &step->tasks);
    if (st == ST_OK && step->tasks.count) {
        st = db_transaction(step->db, work, step);
        if (st != ST_OK)
            return give_back(step, st);
        totals->tasks += step->tasks.count;
        totals->articles += step->totals.articles;
        totals->merges += step->totals.merges;
        totals->stories += step->totals.stories;
    }
    if (st == ST_OK)
        st = story_tidy(step->db, step->arena, step->gathering->window, more);
    /* A task that has outlived its workers comes alone, though more are waiting. */
    *more |= step->tasks.count == TASKS_PER_BATCH || (step->tasks.count && step->tasks.items[0].attempts > 1);
    return st;
}

enum status story_job_step(struct db *db, struct gathering *gathering, struct story_totals *totals, bool *more)
{
    struct arena arena = arena_make(BATCH_MEMORY);
    *more = false;
    const enum status st = run_step(&(struct step){ db, &arena, .gathering = gathering }, totals, more);
    arena_free(&arena);
    return st;
}
