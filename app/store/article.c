#include "app/store/article.h"

#include <inttypes.h>

static void read_article(struct db_row *row, struct arena *arena, struct article *out)
{
    static const char *const general[] = { CATEGORY_GENERAL };
    out->id = row_int(row, "id");
    out->published_at = row_time(row, "published_at");
    out->url = row_text(row, "url");
    out->title = row_text(row, "title");
    out->summary = row_text(row, "summary");
    out->author = row_text(row, "author");
    out->language = row_text(row, "language");
    out->regions = row_texts(row, "regions", arena);
    out->categories = row_texts(row, "categories", arena);
    out->media = row_texts(row, "media", arena);
    out->publisher.id = row_int(row, "publisher_id");
    out->publisher.name = row_text(row, "publisher_name");
    out->publisher.url = row_text(row, "publisher_url");
    if (!out->categories.count)
        out->categories = (struct text_list){ general, COUNT_OF(general) };
}

/* The queries ask for one row more than `limit`, which shows whether the view goes on. */
static enum status read_page(const struct db_rows *rows, struct arena *arena, int64_t limit, struct article_page *out)
{
    const bool more = rows->count > (size_t)limit;
    const size_t count = more ? (size_t)limit : rows->count;
    struct article *items = arena_alloc_array(arena, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++) {
        struct db_row row = db_row_at(rows, i);
        read_article(&row, arena, &items[i]);
    }
    *out = (struct article_page){ .items = items, .count = count, .more = more };
    return arena_status(arena);
}

enum status article_page_after(struct db *db, struct arena *arena, struct view view, struct position after,
                               int64_t limit, struct article_page *out)
{
    const struct view_name name = view_name(view);
    const struct db_value values[] = { db_time(after.published_at), db_int(after.id), db_int(limit + 1),
                                       db_text(name.text) };
    const bool everything = region_is_all(view.region) && !view.category;
    struct db_rows rows;
    const enum status st = everything
                               ? db_query(db, arena, SQL_ARTICLE_PAGE_ALL, (struct db_args){ values, 3 }, &rows)
                               : db_query(db, arena, SQL_ARTICLE_PAGE_VIEW, (struct db_args){ values, 4 }, &rows);
    return st == ST_OK ? read_page(&rows, arena, limit, out) : st;
}

enum status article_page_at(struct db *db, struct arena *arena, struct view view, int64_t offset, int64_t limit,
                            struct article_page *out, int64_t *count)
{
    const struct view_name name = view_name(view);
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_ARTICLE_PAGE_AT,
                 DB_ARGS(db_text(name.text), db_int(offset), db_int(limit + 1), db_int(VIEW_DEPTH)), &rows);
    if (st != ST_OK)
        return st;
    struct db_row first = db_row_at(&rows, 0);
    *count = row_int(&first, "total");
    if (!row_int(&first, "id")) /* past the end, the one row holds only the count */
        rows.count = 0;
    return read_page(&rows, arena, limit, out);
}

enum status article_url(struct db *db, struct arena *arena, int64_t id, const char **out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_ARTICLE_URL, DB_ARGS(db_int(id)), &row);
    if (st == ST_NOT_FOUND)
        return status_fail(ST_NOT_FOUND, "there is no article %" PRId64 "; it may have been withdrawn", id);
    if (st == ST_OK)
        *out = row_text(&row, "url");
    return st;
}
