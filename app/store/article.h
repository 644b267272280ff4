/* article.h - reading articles from PostgreSQL. For a view or a link, feeds.h asks Redis first.
 *
 * Each runs one statement. What they return lives in the caller's arena. */
#ifndef TIDINGS_STORE_ARTICLE_H
#define TIDINGS_STORE_ARTICLE_H

#include "app/store/view.h"

/* How far into a view offsets and counts reach. Past it there are only positions. */
enum { VIEW_DEPTH = 2000 };

/* Text that is absent is NULL. */
struct article {
    int64_t id;
    unix_time published_at;
    const char *url;
    const char *title;
    const char *summary;
    const char *author;
    const char *language;
    struct text_list regions;
    struct text_list categories; /* never empty */
    struct text_list media;      /* url, type, url, type...; a type may be NULL */
    struct text_list labels;     /* paywalled, sponsored */
    const char *thumbnail;       /* the picture's name */
    int64_t story_id;
    struct {
        int64_t id;
        const char *name;
        const char *url;
    } publisher;
};

/* A place in the order of every view. It stays valid though its article is removed. */
struct position {
    unix_time published_at;
    int64_t id;
};

/* Before every article. No position is later than this, or earlier than its negative. */
#define POSITION_START ((struct position){ INT64_C(200000000000), INT64_MAX })

struct page_query {
    struct view view;
    int64_t limit;
    struct position after; /* the cost does not depend on how deep this is */
    bool numbered;         /* start at `offset` instead, and count the view */
    int64_t offset;
};

struct article_page {
    const struct article *items;
    size_t count;
    bool more;     /* the view goes on after the last item */
    int64_t total; /* for a numbered page: the view's count at the same moment, up to VIEW_DEPTH */
};

static inline struct position article_position(const struct article *article)
{
    return (struct position){ article->published_at, article->id };
}

/* Whether `a` comes after `b` in a feed. */
static inline bool position_is_older(struct position a, struct position b)
{
    return a.published_at != b.published_at ? a.published_at < b.published_at : a.id < b.id;
}

enum status article_page(struct db *db, struct arena *arena, const struct page_query *query, struct article_page *out);

/* In the order given, less those that are gone. */
enum status article_list(struct db *db, struct arena *arena, struct int_list ids, struct article_page *out);

/* From the columns of article_shown, less what its publisher's limit leaves out. */
void article_read_row(struct db_row *row, struct arena *arena, struct article *out);

/* ST_NOT_FOUND if there is no such article. */
enum status article_url(struct db *db, struct arena *arena, int64_t id, const char **out);

#endif
