/* story.h - stories as readers get them: ranked pages, and one story's full coverage.
 *
 * `tidings rank` publishes each view's order as an edition, which never changes, so a reader who pages through one
 * meets no story twice and misses none. Only the order is stored: all that is shown is read from the articles as they
 * are now. Reads go to the PostgreSQL replica if there is one. What is returned lives in the caller's arena. */
#ifndef TIDINGS_STORE_STORY_H
#define TIDINGS_STORE_STORY_H

#include "app/store/article.h"
#include "app/store/stores.h"

enum { STORY_OTHERS_MAX = 4, STORY_COVERAGE_MAX = 500 };

struct story {
    int64_t id;
    struct article lead;          /* free, and not sponsored, if any is */
    const struct article *others; /* each from another publisher, and no copy of a headline before it */
    size_t other_count;
    int64_t article_count;
    int64_t publisher_count;
    unix_time first_at, latest_at;
    unix_time broke_at; /* when it first became breaking; TIME_NONE if it never has */
    bool breaking, trending, pinned;
};

enum story_order {
    STORY_TOP,      /* pinned, then ranked, then all the view's other stories, newest first */
    STORY_TRENDING, /* only those that are trending, so it may be empty */
};

/* A place in one edition of one view. All zero is the start of the latest. */
struct story_position {
    int64_t edition;
    int64_t pins;          /* the number of the latest change to them when paging began */
    int64_t passed;        /* how many of the pins and the edition's places are behind */
    int64_t newest_id;     /* of any article when paging began */
    struct position after; /* among the stories that follow the edition's; an id of 0 before those */
};

struct story_query {
    struct view view;
    enum story_order order;
    int64_t limit;
    struct story_position from;
};

struct story_page {
    const struct story *items;
    size_t count;
    bool more;
    struct story_position next;
};

/* Hidden stories are left out. ST_NOT_FOUND if the edition is no longer kept, which is hours after it was replaced. */
enum status story_page(struct stores *stores, struct arena *arena, const struct story_query *query,
                       struct story_page *out);

/* The stories that have or once had these ids, in that order and each once, less those that are hidden or gone. */
enum status story_list(struct stores *stores, struct arena *arena, struct view view, struct int_list ids,
                       struct story_page *out);

/* One text: the first article to carry it, and the others that do. */
struct story_entry {
    struct article article;
    const struct article *copies;
    size_t copy_count;
};

struct story_coverage {
    struct story story;                /* its id differs from the one asked for after a merge */
    const struct story_entry *entries; /* oldest first; past STORY_COVERAGE_MAX articles, the first and the newest */
    size_t count;
};

/* `id` is one that the story has or once had. ST_NOT_FOUND if it is hidden, or none of its articles is left. */
enum status story_coverage(struct stores *stores, struct arena *arena, int64_t id, struct story_coverage *out);

/* The rest is for the operator and for jobs. */

enum story_mark { STORY_PIN, STORY_UNPIN, STORY_HIDE, STORY_SHOW };

/* Holds at once, and through merges. Gives the id that the story now has; ST_NOT_FOUND if there is no such story. */
enum status story_mark(struct db *db, struct arena *arena, int64_t id, enum story_mark mark, int64_t *current_id);

struct marked_story {
    int64_t id;
    const char *title; /* of its first article */
    bool pinned, hidden;
};

/* Those that are pinned or hidden, newest first. */
enum status story_marked(struct db *db, struct arena *arena, const struct marked_story **out, size_t *count);

/* Attention other than clicks. It counts as `clicks` clicks would, which may be negative to take some back. */
struct attention {
    int64_t article_id;
    unix_time at; /* kept to the hour */
    double clicks;
};

/* Adds to what is there. That for an article which is gone is dropped. */
enum status story_add_attention(struct db *db, struct arena *arena, const struct attention *items, size_t count);

#endif
