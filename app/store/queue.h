/* queue.h - work that survives a crash.
 *
 * A claim is a lease, which ends early when the worker's connection does. Unless it is settled in time the task is
 * offered again, so work must be safe to repeat, or be settled in the transaction that does it. Attempts count at the
 * claim, so a task that kills its worker ends as a dead letter, which waits for a person.
 *
 * SQL may add tasks itself: INSERT INTO task (queue, subject). What is returned lives in the caller's arena. */
#ifndef TIDINGS_STORE_QUEUE_H
#define TIDINGS_STORE_QUEUE_H

#include "app/store/db.h"

struct queue {
    const char *name;
    int64_t lease_ms;
    int64_t most_attempts;
    int64_t first_backoff, longest_backoff; /* seconds; it doubles from one to the other, with jitter */
    bool in_order; /* tasks of one subject go to one worker at a time, and none passes an earlier one */
};

struct task {
    int64_t id;
    int64_t subject;
    int64_t attempts; /* this one included */
    const char *label;
    struct span payload;
    int64_t holder; /* the connection that claimed it */
};

struct task_list {
    struct task *items; /* oldest first */
    size_t count;
};

/* Of `task` it takes the subject, label and payload. ST_CONFLICT if a task of any queue has `key`, which may be unset.
 */
enum status queue_add(struct db *db, struct arena *arena, const struct queue *queue, const struct task *task,
                      struct fingerprint key, int64_t *id);

/* Up to `most` tasks, whose payloads are at most 16 MB together. None is no failure. Not in a transaction. */
enum status queue_claim(struct db *db, struct arena *arena, const struct queue *queue, size_t most,
                        struct task_list *out);

struct task_filter {
    struct int_list subjects;
    struct text_list labels;
};

/* The same, passing by the tasks that have one of these subjects or labels. It reads each that it passes. */
enum status queue_claim_except(struct db *db, struct arena *arena, const struct queue *queue, size_t most,
                               const struct task_filter *passed, struct task_list *out);

/* Starts the lease anew, also on a connection that has replaced the one that claimed it. In a transaction, nobody can
 * take the task over until that ends. Once it has `advanced`, this attempt is not counted if its worker dies.
 * ST_NOT_FOUND if the claim has been lost. */
enum status queue_renew(struct db *db, struct arena *arena, const struct queue *queue, const struct task *task,
                        bool advanced);

struct task_outcome {
    const struct task *task;
    enum task_fate {
        TASK_DONE,     /* it stays, with its result and without its payload, until it is pruned */
        TASK_FORGET,   /* done, and of no further interest */
        TASK_RETRY,    /* after its backoff, or `wait` if that is longer; dead if it has no attempt left */
        TASK_POSTPONE, /* for `wait`, through no fault of its own, so this attempt does not count */
        TASK_DEAD,
    } fate;
    const char *result;
    int64_t wait; /* seconds */
};

/* One statement. ST_NOT_FOUND if any of the claims had lapsed: the others are settled, unless the caller rolls back. */
enum status queue_settle(struct db *db, struct arena *arena, const struct queue *queue,
                         const struct task_outcome *outcomes, size_t count);

/* For a worker that stops with `st`, which this returns. A full disk is no task's fault and may last for hours, so then
 * all of this connection's claims in the queue end, and their attempts do not count. Not in a transaction. */
enum status queue_give_back(struct db *db, const struct queue *queue, enum status st);

struct task_record {
    struct task task;
    const char *queue;
    const char *state; /* ready, delayed, leased, done or dead */
    const char *result;
    unix_time created_at;
};

/* By id or, if that is 0, by key. ST_NOT_FOUND if there is none. */
enum status queue_find(struct db *db, struct arena *arena, int64_t id, struct fingerprint key, struct task_record *out);

struct queue_depth {
    const char *name;
    int64_t waiting; /* ready, or being worked on */
    int64_t delayed;
    int64_t dead;
    unix_time oldest_at; /* of those that are ready */
};

enum status queue_depths(struct db *db, struct arena *arena, const struct queue_depth **out, size_t *count);

/* The latest `most`, without their payloads. */
enum status queue_dead_letters(struct db *db, struct arena *arena, const char *name, size_t most,
                               const struct task_record **out, size_t *count);

/* Gives a dead letter, or with an id of 0 all of the queue's, its attempts again. */
enum status queue_revive(struct db *db, struct arena *arena, const char *name, int64_t id, int64_t *revived);

#endif
