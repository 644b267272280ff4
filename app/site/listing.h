/* listing.h - the page of articles that a request asks for, whatever form it is then given, and links to others. */
#ifndef TIDINGS_SITE_LISTING_H
#define TIDINGS_SITE_LISTING_H

#include "app/http/request.h"
#include "app/site/cursor.h"

enum { LIMIT_DEFAULT = 20, LIMIT_MAX = 100 };

/* What the query says. Zero is the default for all but the region. */
struct selection {
    struct view view;
    int64_t limit;
    int64_t page;
    const char *cursor;
};

struct listing {
    struct selection selection;
    struct article_page articles;
    const char *next_cursor; /* NULL at the end */
    int64_t total_pages;     /* only when a page number was asked for */
};

/* Fills in a listing whose selection is set. */
typedef enum status listing_loader(struct request *req, const void *context, struct listing *listing);

/* The view's newest articles. It takes no context. */
listing_loader listing_load_latest;

/* Fills req->body and sets its type. It may depend on nothing of the request but its path and the listing. */
typedef enum status listing_renderer(struct request *req, const struct listing *listing);

/* Reads region, category, limit, cursor and page, and answers with those articles: from the page cache, or else
 * through `render`. ST_INVALID names a bad parameter. */
enum status listing_serve(struct request *req, listing_renderer *render);

/* Reads limit and cursor, and with `numbered` page too. */
enum status listing_read_paging(const struct request *req, bool numbered, struct selection *out);

static inline int64_t listing_limit(const struct selection *selection)
{
    return selection->limit ? selection->limit : LIMIT_DEFAULT;
}

/* Names the selection, for the page cache; and says whether most like it are asked for only once. */
void listing_add_key(struct buf *key, const struct selection *selection);
bool listing_is_often_unique(const struct selection *selection);

/* The query's region and category. A reply for an inferred region must be CACHE_PRIVATELY, under a key of its own. */
enum status listing_read_view(const struct request *req, struct view *out, bool *region_is_inferred);

/* The query's region; *out is left as it is unless *given. */
enum status listing_read_region(const struct request *req, struct region *out, bool *given);

/* `root` (site.url, or its path), `path`, and the query for `selection` with its defaults left out. Where regions are
 * inferred, the region is no default: a link leads to the same page whoever follows it. */
const char *listing_link(const struct request *req, const char *root, const char *path, struct selection selection);

/* The same, ending in `more` ("&name=value..."). With `needs_region`, even the site's own region is named. */
const char *listing_link_with(const struct request *req, const char *root, const char *path, struct selection selection,
                              bool needs_region, const char *more);

/* The link to the articles that follow; NULL at the end. */
const char *listing_next_link(const struct request *req, const char *root, const char *path,
                              const struct listing *listing);

/* The article's own address here, which redirects: its link in a page, and its lasting id in a feed. */
const char *listing_article_link(const struct request *req, const char *root, const struct article *article);

#endif
