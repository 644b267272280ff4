/* feed_build.h - a feed under construction: what the readers of its formats share. */
#ifndef TIDINGS_PARSE_FEED_BUILD_H
#define TIDINGS_PARSE_FEED_BUILD_H

#include "jobs/parse/date.h"
#include "jobs/parse/feed.h"
#include "jobs/parse/item_draft.h"

struct feed_build {
    struct arena *arena;
    const struct feed_input *input;
    const struct recipe *recipe; /* NULL unless the caller follows links */
    const struct timezone_rules *zone;
    struct feed feed;        /* all but its items */
    struct buf items;        /* of struct item, on the heap until their number is known */
    struct buf links;        /* of struct feed_link, likewise */
    struct arena scratch;    /* for one item */
    struct item_draft draft; /* the item being read */
    size_t dates_tried;      /* for that item */
    enum status status;
};

/* Starts a new draft. False when reading should stop: the feed has all the items that it may, or memory ran out. */
bool feed_build_start_item(struct feed_build *build, const char *base);

/* Dates the draft, and returns whether `text` could be read. */
bool feed_build_date_item(struct feed_build *build, struct span text);

void feed_build_end_item(struct feed_build *build);

/* Keeps only the draft's address and date, as one of the feed's links. */
void feed_build_end_link(struct feed_build *build);

#endif
