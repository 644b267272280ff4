#include "app/store/article.h"

#include <inttypes.h>

#include "app/core/utf8.h"

enum { SHORT_SUMMARY = 120 }; /* characters */

static void apply_limit(struct arena *arena, const char *shows, struct article *article)
{
    if (text_equal(shows, "short")) {
        article->summary = utf8_line(arena, span_of(article->summary), SHORT_SUMMARY);
    } else if (text_equal(shows, "headlines")) {
        article->summary = article->thumbnail = NULL;
        article->media = (struct text_list){ 0 };
    }
}

void article_read_row(struct db_row *row, struct arena *arena, struct article *out)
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
    out->labels = row_texts(row, "labels", arena);
    out->thumbnail = row_text(row, "thumbnail");
    out->story_id = row_int(row, "story_id");
    out->publisher.id = row_int(row, "publisher_id");
    out->publisher.name = row_text(row, "publisher_name");
    out->publisher.url = row_text(row, "publisher_url");
    apply_limit(arena, row_text(row, "shows"), out);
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
        article_read_row(&row, arena, &items[i]);
    }
    *out = (struct article_page){ .items = items, .count = count, .more = more };
    return arena_status(arena);
}

static enum status page_after(struct db *db, struct arena *arena, const struct page_query *query,
                              struct article_page *out)
{
    const struct view_name name = view_name(query->view);
    const struct db_value values[] = { db_time(query->after.published_at), db_int(query->after.id),
                                       db_int(query->limit + 1), db_text(name.text) };
    const bool everything = region_is_all(query->view.region) && !query->view.category;
    struct db_rows rows;
    const enum status st = everything
                               ? db_query(db, arena, SQL_ARTICLE_PAGE_ALL, (struct db_args){ values, 3 }, &rows)
                               : db_query(db, arena, SQL_ARTICLE_PAGE_VIEW, (struct db_args){ values, 4 }, &rows);
    return st == ST_OK ? read_page(&rows, arena, query->limit, out) : st;
}

static enum status page_at(struct db *db, struct arena *arena, const struct page_query *query, struct article_page *out)
{
    const struct view_name name = view_name(query->view);
    struct db_rows rows;
    enum status st = db_query(
        db, arena, SQL_ARTICLE_PAGE_AT,
        DB_ARGS(db_text(name.text), db_int(query->offset), db_int(query->limit + 1), db_int(VIEW_DEPTH)), &rows);
    if (st != ST_OK)
        return st;
    struct db_row first = db_row_at(&rows, 0);
    if (!row_int(&first, "id")) /* past the end, the one row holds only the count */
        rows.count = 0;
    st = read_page(&rows, arena, query->limit, out);
    out->total = row_int(&first, "total");
    return st;
}

enum status article_page(struct db *db, struct arena *arena, const struct page_query *query, struct article_page *out)
{
    return query->numbered ? page_at(db, arena, query, out) : page_after(db, arena, query, out);
}

enum status article_list(struct db *db, struct arena *arena, struct int_list ids, struct article_page *out)
{
    struct db_rows rows = { 0 };
    const enum status st =
        ids.count ? db_query(db, arena, SQL_ARTICLE_LIST, DB_ARGS(db_ints(arena, ids)), &rows) : ST_OK;
    return st == ST_OK ? read_page(&rows, arena, (int64_t)ids.count, out) : st;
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
