#include "app/store/view.h"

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

static enum status read_names(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args,
                              struct text_list *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, query, args, &row);
    if (st != ST_OK)
        return st;
    *out = row_texts(&row, "names", arena);
    return arena_status(arena);
}

enum status view_regions(struct db *db, struct arena *arena, struct text_list *out)
{
    return read_names(db, arena, SQL_VIEW_REGIONS, DB_NO_ARGS, out);
}

enum status view_categories(struct db *db, struct arena *arena, struct region region, struct text_list *out)
{
    return read_names(db, arena, SQL_VIEW_CATEGORIES, DB_ARGS(db_text(region.code)), out);
}
