/* errand.h - what the web program asks `tidings errands` to do: whatever fetches, parses XML or may take long.
 *
 * An errand is a task of the queue. Its label is an operation's name, its input and its outcome are JSON objects. */
#ifndef TIDINGS_STORE_ERRAND_H
#define TIDINGS_STORE_ERRAND_H

#include "app/core/recipe.h"
#include "app/store/queue.h"

extern const struct queue errand_queue;

struct errand_order {
    const char *kind;
    int64_t subject;   /* the id in the operation's path, or 0 */
    struct span input; /* on one line */
    struct span file;  /* may be empty */
};

enum status errand_add(struct db *db, struct arena *arena, const struct errand_order *order, int64_t *id);

/* The order that a claimed task holds. */
struct errand_order errand_of(const struct task *task);

/* ST_NOT_FOUND unless that task is an errand. */
enum status errand_find(struct db *db, struct arena *arena, int64_t id, struct task_record *out);

/* What an input, and the API, call one of a source's selectors or paths: "rule_item". */
const char *errand_rule_name(enum recipe_field field);

#endif
