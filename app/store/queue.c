#include "app/store/queue.h"

#define LARGEST_CLAIM ((int64_t)(16 * MIB))

enum status queue_add(struct db *db, struct arena *arena, const struct queue *queue, const struct task *task,
                      struct fingerprint key, int64_t *id)
{
    const enum status st = db_number(db, arena, SQL_QUEUE_ADD,
                                     DB_ARGS(db_text(queue->name), db_int(task->subject), db_fingerprint(key),
                                             db_text(task->label), db_bytes(task->payload)),
                                     id);
    return st == ST_NOT_FOUND ? status_fail(ST_CONFLICT, "that task has been queued before") : st;
}

static struct task read_task(struct db_row *row)
{
    struct task task = { .id = row_int(row, "id") };
    task.subject = row_int(row, "subject");
    task.attempts = row_int(row, "attempts");
    task.label = row_text(row, "label");
    task.payload = row_bytes(row, "payload");
    return task;
}

static struct task_record read_record(struct db_row *row)
{
    return (struct task_record){
        .task = read_task(row),
        .queue = row_text(row, "queue"),
        .state = row_text(row, "state"),
        .result = row_text(row, "result"),
        .created_at = row_time(row, "created_at"),
    };
}

enum status queue_claim(struct db *db, struct arena *arena, const struct queue *queue, size_t most,
                        struct task_list *out)
{
    return queue_claim_except(db, arena, queue, most, &(struct task_filter){ 0 }, out);
}

enum status queue_claim_except(struct db *db, struct arena *arena, const struct queue *queue, size_t most,
                               const struct task_filter *passed, struct task_list *out)
{
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_QUEUE_CLAIM,
                 DB_ARGS(db_text(queue->name), db_int((int64_t)most), db_int(LARGEST_CLAIM), db_int(queue->lease_ms),
                         db_int(queue->most_attempts), db_bool(queue->in_order), db_ints(arena, passed->subjects),
                         db_texts(arena, passed->labels)),
                 &rows);
    if (st != ST_OK)
        return st;
    struct task *tasks = arena_alloc_array(arena, rows.count, sizeof *tasks);
    for (size_t i = 0; tasks && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        tasks[i] = read_task(&row);
        tasks[i].holder = row_int(&row, "claimed_by");
    }
    *out = (struct task_list){ tasks, rows.count };
    return arena_status(arena);
}

enum status queue_renew(struct db *db, struct arena *arena, const struct queue *queue, const struct task *task,
                        bool advanced)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_QUEUE_RENEW,
                                  DB_ARGS(db_int(task->id), db_int(task->attempts), db_int(task->holder),
                                          db_int(queue->lease_ms), db_bool(advanced)),
                                  &row);
    return st == ST_NOT_FOUND ? status_fail(st, "a task of the queue %s was given to another worker", queue->name) : st;
}

static int64_t backoff(const struct queue *queue, int64_t attempts)
{
    int64_t seconds = queue->first_backoff;
    while (--attempts > 0 && seconds < queue->longest_backoff)
        seconds *= 2;
    seconds = seconds < queue->longest_backoff ? seconds : queue->longest_backoff;
    return random_between(seconds - seconds / 4, seconds);
}

static const char *next_state(const struct queue *queue, const struct task_outcome *outcome, int64_t *seconds)
{
    *seconds = 0;
    if (outcome->fate == TASK_DONE || outcome->fate == TASK_FORGET)
        return outcome->fate == TASK_DONE ? "done" : "gone";
    if (outcome->fate == TASK_DEAD || (outcome->fate == TASK_RETRY && outcome->task->attempts >= queue->most_attempts))
        return "dead";
    const int64_t least = outcome->fate == TASK_RETRY ? backoff(queue, outcome->task->attempts) : 0;
    *seconds = outcome->wait > least ? outcome->wait : least;
    return "delayed";
}

enum status queue_settle(struct db *db, struct arena *arena, const struct queue *queue,
                         const struct task_outcome *outcomes, size_t count)
{
    if (!count)
        return ST_OK;
    struct db_array ids = db_array_make(arena, DB_INT);
    struct db_array attempts = db_array_make(arena, DB_INT);
    struct db_array states = db_array_make(arena, DB_TEXT);
    struct db_array delays = db_array_make(arena, DB_INT);
    struct db_array results = db_array_make(arena, DB_TEXT);
    struct db_array refunds = db_array_make(arena, DB_INT);
    for (const struct task_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        int64_t seconds = 0;
        db_array_add(&ids, db_int(outcome->task->id));
        db_array_add(&attempts, db_int(outcome->task->attempts));
        db_array_add(&states, db_text(next_state(queue, outcome, &seconds)));
        db_array_add(&delays, db_int(seconds));
        db_array_add(&results, db_text(outcome->result));
        db_array_add(&refunds, db_int(outcome->fate == TASK_POSTPONE));
    }
    int64_t held = 0;
    const enum status st =
        db_number(db, arena, SQL_QUEUE_SETTLE,
                  DB_ARGS(db_array_value(&ids), db_array_value(&attempts), db_array_value(&states),
                          db_array_value(&delays), db_array_value(&results), db_array_value(&refunds)),
                  &held);
    if (st == ST_OK && held != (int64_t)count)
        return status_fail(ST_NOT_FOUND, "a task of the queue %s was removed, or given to another worker", queue->name);
    return st;
}

enum status queue_give_back(struct db *db, const struct queue *queue, enum status st)
{
    if (!status_is_full_disk(st))
        return st;
    const struct status_kept failure = status_keep(st);
    struct arena arena = arena_make(MIB);
    db_run(db, &arena, SQL_QUEUE_GIVE_BACK, DB_ARGS(db_text(queue->name))); /* or else the leases lapse */
    arena_free(&arena);
    return status_restore(&failure);
}

enum status queue_find(struct db *db, struct arena *arena, int64_t id, struct fingerprint key, struct task_record *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_QUEUE_FIND, DB_ARGS(db_id(id), db_fingerprint(key)), &row);
    if (st == ST_OK)
        *out = read_record(&row);
    return st;
}

enum status queue_depths(struct db *db, struct arena *arena, const struct queue_depth **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_QUEUE_DEPTHS, DB_NO_ARGS, &rows);
    if (st != ST_OK)
        return st;
    struct queue_depth *depths = arena_alloc_array(arena, rows.count, sizeof *depths);
    for (size_t i = 0; depths && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        depths[i] = (struct queue_depth){ row_text(&row, "name"), row_int(&row, "waiting"), row_int(&row, "delayed"),
                                          row_int(&row, "dead"), row_time(&row, "oldest_at") };
    }
    *out = depths;
    *count = rows.count;
    return arena_status(arena);
}

enum status queue_dead_letters(struct db *db, struct arena *arena, const char *name, size_t most,
                               const struct task_record **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_QUEUE_DEAD, DB_ARGS(db_text(name), db_int((int64_t)most)), &rows);
    if (st != ST_OK)
        return st;
    struct task_record *records = arena_alloc_array(arena, rows.count, sizeof *records);
    for (size_t i = 0; records && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        records[i] = read_record(&row);
    }
    *out = records;
    *count = rows.count;
    return arena_status(arena);
}

enum status queue_revive(struct db *db, struct arena *arena, const char *name, int64_t id, int64_t *revived)
{
    return db_number(db, arena, SQL_QUEUE_REVIVE, DB_ARGS(db_text(name), db_id(id)), revived);
}
