/* lane.h - one source of a reader's mix: a run of articles that all readers share, read a stretch at a time.
 *
 * A process keeps each stretch for as long as it does a page, so most mixes ask no store for articles at all. */
#ifndef TIDINGS_SITE_LANE_H
#define TIDINGS_SITE_LANE_H

#include "app/http/request.h"
#include "app/store/article.h"
#include "app/store/profile.h"

enum lane_kind {
    LANE_BREAKING,
    LANE_TOPIC,
    LANE_FOLLOWED, /* publishers and words: the reader's own, so it comes from the search index */
    LANE_TRENDING,
    LANE_UNFAMILIAR,
    LANE_LATEST,
};

struct lane {
    enum lane_kind kind;
    struct view view;
    double weight;

    struct article_page stretch;
    size_t passed; /* of the stretch's articles */
    int stretches_read;
};

/* Replaces the stretch with the next. ST_NOT_FOUND at the lane's end, or at the deepest that a run may need. */
enum status lane_advance(struct request *req, const struct profile *profile, struct lane *lane);

#endif
