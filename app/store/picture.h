/* picture.h - which pictures are stored, and which articles have them. 0006_pictures.sql gives the rule of the locks.
 */
#ifndef TIDINGS_STORE_PICTURE_H
#define TIDINGS_STORE_PICTURE_H

#include "app/store/queue.h"

/* Triggers add a task for each new article, and one with this label when an article's image_url has changed. */
#define PICTURE_QUEUE "thumbs"
#define PICTURE_TASK_CHANGED "changed"

struct picture_want {
    int64_t article_id; /* 0 if the article is gone, or may show no picture */
    unix_time published_at;
    const char *image_url;
    const char *page_url; /* NULL if the article was read from its page in the first place */
    bool has_picture;
};

/* One for each task, in the same order. */
enum status picture_wants(struct db *db, struct arena *arena, struct task_list tasks, const struct picture_want **out);

enum picture_fit {
    PICTURE_ATTACHED,
    PICTURE_UNWANTED, /* the article is gone, has another image_url, or may show no picture */
    PICTURE_MISSING,  /* it has been deleted */
};

/* Gives the article a stored picture or, for NULL, none. `written` is for the transaction that has just locked the
 * picture and written its files. */
enum status picture_attach(struct db *db, struct arena *arena, const struct picture_want *want, const char *name,
                           bool written, enum picture_fit *out);

/* Must be committed before any file is written. ST_NOT_FOUND if the picture is no longer wanted. */
enum status picture_reserve(struct db *db, struct arena *arena, const struct picture_want *want, const char *name,
                            int64_t bytes);

/* Until the transaction ends. ST_NOT_FOUND if it has been deleted. */
enum status picture_lock(struct db *db, struct arena *arena, const char *name, bool *stored);

/* Looks at up to `most` pictures that have lost an article, and marks as not stored those that have no other. */
enum status picture_condemn(struct db *db, struct arena *arena, int64_t most, int64_t *looked_at);

/* In order, from the name after `after`. */
enum status picture_list_unstored(struct db *db, struct arena *arena, const char *after, int64_t most,
                                  struct text_list *out);

/* For the transaction that deletes its files. ST_NOT_FOUND if it is gone, or stored after all. */
enum status picture_remove(struct db *db, struct arena *arena, const char *name, int64_t *bytes);

/* One small step towards a total of `budget` bytes: takes some of the oldest pictures off their articles. */
enum status picture_evict(struct db *db, struct arena *arena, int64_t budget, int64_t *articles);

struct picture_problem {
    int64_t article_id;
    const char *url;
    const char *image_url;
    const char *reason;
    bool will_retry;
    unix_time at; /* when it will be tried again, or was given up */
};

enum status picture_problems(struct db *db, struct arena *arena, int64_t most, const struct picture_problem **out,
                             size_t *count);

/* Makes all of those due now, as if they had never been tried. */
enum status picture_retry(struct db *db, struct arena *arena, int64_t *tasks);

#endif
