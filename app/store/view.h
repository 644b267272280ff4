/* view.h - a view is one feed: the articles of a region, and perhaps of one category, newest first. */
#ifndef TIDINGS_STORE_VIEW_H
#define TIDINGS_STORE_VIEW_H

#include "app/core/category.h"
#include "app/core/region.h"
#include "app/store/db.h"

struct view {
    struct region region;
    const char *category; /* NULL for every category */
};

/* As in the placement table: "GB", "GB:sports", "all:sports", "all". */
struct view_name {
    char text[sizeof(struct region) + 1 + CATEGORY_MAX];
};

struct view_name view_name(struct view view);

/* The codes of the regions that have articles, in order and without "all". */
enum status view_regions(struct db *db, struct arena *arena, struct text_list *out);

/* The categories that have articles in `region`, in alphabetical order. */
enum status view_categories(struct db *db, struct arena *arena, struct region region, struct text_list *out);

#endif
