/* story_work.h - what `tidings rank` reads and writes to cluster and rank stories.
 *
 * All but story_tidy() belong in a transaction that began with story_lock(). Results live in the caller's arena. */
#ifndef TIDINGS_STORE_STORY_WORK_H
#define TIDINGS_STORE_STORY_WORK_H

#include "app/store/queue.h"
#include "app/store/view.h"

/* Triggers fill it. A payload is ids, parted by spaces: of articles to cluster if the task has the label below, and
 * otherwise of articles or stories that need only be ranked again. */
extern const struct queue story_queue;
#define STORY_TASK_CLUSTER "cluster"

enum status story_lock(struct db *db, struct arena *arena);

struct story_text {
    int64_t id, publisher;
    unix_time published_at;
    const char *language, *title, *summary, *content;
    bool is_new; /* to the clusterer */
};

/* Those of the articles that exist and are alone in their stories, oldest first. */
enum status story_texts(struct db *db, struct arena *arena, struct int_list ids, const struct story_text **out,
                        size_t *count);

struct stored_profile {
    int64_t id;
    bool several;      /* articles */
    struct span bytes; /* `data` is NULL for a story that was merged away */
};

/* Those changed after *revision and in the last `window` seconds, in the order of change; of those with one article
 * and those with several, the latest `most` each. It advances *revision, as saving does. */
enum status story_profiles(struct db *db, struct arena *arena, int64_t window, size_t most, int64_t *revision,
                           const struct stored_profile **out, size_t *count);
enum status story_profiles_save(struct db *db, struct arena *arena, const struct stored_profile *profiles, size_t count,
                                int64_t *revision);

struct story_move {
    int64_t from, into; /* no `into` is another's `from` */
    bool was_ranked;    /* so its id may be in an edition, or a reader's bookmarks */
};

/* Moves their articles, aliases and marks. */
enum status story_merge(struct db *db, struct arena *arena, const struct story_move *moves, size_t count);

struct story_member {
    int64_t publisher;
    unix_time published_at;
    struct text_list regions, categories;
    bool sponsored;
    bool backlog;  /* it came in the first fetch of its source */
    double clicks; /* with other attention */
    double heat;   /* the same, decayed */
};

struct story_facts {
    int64_t id;
    const struct story_member *members; /* by publisher, and then oldest first; none if all are gone */
    size_t count;
};

/* Of the stories that these articles, or earlier stories, are now in. Heat halves every `half_life` seconds. */
enum status story_facts(struct db *db, struct arena *arena, struct int_list ids, int64_t half_life,
                        const struct story_facts **out, size_t *count);

enum status story_publisher_count(struct db *db, struct arena *arena, int64_t *out);

/* Marks it as breaking until then, and notes the time if it is the first. */
enum status story_break(struct db *db, struct arena *arena, int64_t id, unix_time until);

struct standing {
    int64_t story;
    int64_t score;
    int64_t owner; /* its publisher, if it has only one */
};

struct board {
    struct view_name view;
    bool trending;
    struct standing *items; /* best first */
    size_t count;
};

/* Fills in the standings of the board that *board names. */
enum status story_board(struct db *db, struct arena *arena, struct board *board);

/* If the order has changed, that is a new edition. */
enum status story_board_save(struct db *db, struct arena *arena, const struct board *board);

/* Removes a batch of the profiles older than `window`, and of the editions that were replaced hours ago. */
enum status story_tidy(struct db *db, struct arena *arena, int64_t window, bool *more);

#endif
