/* list_build.h - a list of feeds under construction: what the readers of its formats share. */
#ifndef TIDINGS_PARSE_LIST_BUILD_H
#define TIDINGS_PARSE_LIST_BUILD_H

#include "app/core/buf.h"
#include "jobs/parse/feed_list.h"

enum list_column {
    COLUMN_FEED_URL,
    COLUMN_SITE_URL,
    COLUMN_TITLE,
    COLUMN_PUBLISHER,
    COLUMN_REGION,
    COLUMN_CATEGORY,
    COLUMN_TIER,
    COLUMN_TIMEZONE,
    COLUMN_KIND,
    COLUMN_OPTIONS,
    COLUMN_COUNT,
};

/* A feed as the file spells it. */
struct list_row {
    struct span values[COLUMN_COUNT];
    int line;
};

struct list_build {
    struct arena *arena;
    struct arena scratch; /* emptied after each row */
    struct text_list extra_categories;
    struct buf entries;  /* of struct feed_list_entry, on the heap */
    struct buf problems; /* of const char *, on the heap */
    void *seen;          /* a tsearch() tree of the entries so far, by address */
    const char *good_timezone;
    size_t rows;
    enum status status;
};

/* Adds the feed, unless it is there already; or, if a value is wrong, a problem that names it. */
void list_build_add(struct list_build *build, const struct list_row *row);

/* Leaves a row out, for the reason that status_fail() has just recorded for ST_INVALID. */
void list_build_reject(struct list_build *build, int line);

/* The category that `name` stands for, such as "technology" for "Tech"; NULL if none. */
const char *list_build_category(const struct list_build *build, struct span name);

/* Whether `text` is meant as an address: it has a scheme, or starts with a host name such as "example.org". */
bool list_build_is_address(struct span text);

#endif
