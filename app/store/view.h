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

/* The reverse. The category points into `name`. */
struct view view_named(const char *name);

/* The names of the views that have articles, in the order of their bytes. */
enum status view_names(struct db *db, struct arena *arena, struct text_list *out);
void view_names_sort(const char **names, size_t count);
bool view_names_have(struct text_list names, struct view view);

#endif
