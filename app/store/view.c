#include "app/store/view.h"

#include <stdio.h>
#include <stdlib.h>

struct view_name view_name(struct view view)
{
    struct view_name name;
    struct buf text = buf_over(name.text, sizeof name.text);
    buf_add_text(&text, view.region.code);
    buf_add_text(&text, view.category ? ":" : "");
    buf_add_text(&text, view.category);
    name.text[text.len] = '\0';
    return name;
}

struct view view_named(const char *name)
{
    struct view view = { 0 };
    struct span category = span_of(name);
    const struct span code = span_cut(&category, ":");
    snprintf(view.region.code, sizeof view.region.code, "%.*s", SPAN_ARG(code));
    view.category = category.len ? category.data : NULL;
    return view;
}

enum status view_names(struct db *db, struct arena *arena, struct text_list *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_VIEW_NAMES, DB_NO_ARGS, &row);
    if (st != ST_OK)
        return st;
    *out = row_texts(&row, "names", arena);
    return arena_status(arena);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void view_names_sort(const char **names, size_t count)
{
    qsort(names, count, sizeof *names, compare_names);
}

bool view_names_have(struct text_list names, struct view view)
{
    const struct view_name name = view_name(view);
    const char *wanted = name.text;
    return names.count && bsearch(&wanted, names.items, names.count, sizeof *names.items, compare_names);
}
