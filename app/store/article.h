/* article.h - reading articles. Handlers reach them through these functions alone.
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

struct article_page {
    const struct article *items;
    size_t count;
    bool more; /* the view goes on after the last item */
};

static inline struct position article_position(const struct article *article)
{
    return (struct position){ article->published_at, article->id };
}

/* Up to `limit` articles that follow `after`. The cost does not depend on how deep that is. */
enum status article_page_after(struct db *db, struct arena *arena, struct view view, struct position after,
                               int64_t limit, struct article_page *out);

/* Up to `limit` articles from `offset` on, and the view's count, up to VIEW_DEPTH, at the same moment. */
enum status article_page_at(struct db *db, struct arena *arena, struct view view, int64_t offset, int64_t limit,
                            struct article_page *out, int64_t *count);

/* ST_NOT_FOUND if there is no such article. */
enum status article_url(struct db *db, struct arena *arena, int64_t id, const char **out);

#endif
