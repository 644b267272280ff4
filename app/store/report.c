#include "app/store/report.h"

#include <inttypes.h>

#include "app/core/typed.h"
#include "app/core/url.h"
#include "app/store/intake.h"

enum { HOURS_SHOWN = 48, DAYS_SHOWN = 30 };

static enum status only_row(enum status st, const struct db_rows *rows, const char *noun, int64_t id,
                            struct db_row *out)
{
    if (st == ST_OK && !rows->count)
        return status_fail(ST_NOT_FOUND, "there is no %s %" PRId64, noun, id);
    if (st == ST_OK)
        *out = db_row_at(rows, 0);
    return st;
}

enum status report_publishers(struct db *db, struct arena *arena, const char *search, const char *cursor, int64_t most,
                              struct db_rows *out)
{
    struct span name = span_of(cursor);
    int64_t id = 0;
    if (cursor && !span_to_int(span_cut(&name, "."), 1, INT64_MAX, &id))
        return status_fail(ST_INVALID, "cursor is not one that this list gave");
    return db_query(db, arena, SQL_REPORT_PUBLISHERS,
                    DB_ARGS(db_text(search), db_text(name.data), db_int(id), db_int(most)), out);
}

enum status report_publisher(struct db *db, struct arena *arena, int64_t id, struct db_row *out)
{
    struct db_rows rows;
    return only_row(db_query(db, arena, SQL_REPORT_PUBLISHER, DB_ARGS(db_id(id)), &rows), &rows, "publisher", id, out);
}

static enum status find_sources(struct db *db, struct arena *arena, const struct report_filter *filter,
                                int64_t first_id, struct db_rows *out)
{
    return db_query(db, arena, SQL_REPORT_SOURCES,
                    DB_ARGS(db_text(filter->search), db_text(filter->health), db_text(filter->kind),
                            db_id(filter->publisher_id), db_int(first_id), db_int(filter->before_id),
                            db_int(filter->most)),
                    out);
}

enum status report_sources(struct db *db, struct arena *arena, const struct report_filter *filter, struct db_rows *out)
{
    return find_sources(db, arena, filter, 0, out);
}

enum status report_source(struct db *db, struct arena *arena, int64_t id, struct db_row *out)
{
    const struct report_filter filter = { .before_id = id < INT64_MAX ? id + 1 : id, .most = 1 };
    struct db_rows rows;
    return only_row(find_sources(db, arena, &filter, id, &rows), &rows, "source", id, out);
}

static enum status find_articles(struct db *db, struct arena *arena, const struct report_filter *filter, int64_t id,
                                 struct db_rows *out)
{
    const char *url = url_is_web(filter->search) ? url_clean(arena, typed_url(arena, filter->search)) : NULL;
    const struct db_value key = url ? db_fingerprint(intake_page_key(arena, url)) : db_null(DB_FINGERPRINT);
    return db_query(db, arena, SQL_REPORT_ARTICLES,
                    DB_ARGS(db_text(url ? NULL : filter->search), db_id(filter->publisher_id), db_id(id), key,
                            db_int(filter->before_id), db_int(filter->most)),
                    out);
}

enum status report_articles(struct db *db, struct arena *arena, const struct report_filter *filter, struct db_rows *out)
{
    return find_articles(db, arena, filter, 0, out);
}

enum status report_article(struct db *db, struct arena *arena, int64_t id, struct db_row *out)
{
    struct db_rows rows;
    return only_row(find_articles(db, arena, &(struct report_filter){ .most = 1 }, id, &rows), &rows, "article", id,
                    out);
}

enum status report_export(struct db *db, struct arena *arena, int64_t after_id, int64_t most, struct db_rows *out)
{
    return db_query(db, arena, SQL_REPORT_EXPORT, DB_ARGS(db_int(after_id), db_int(most)), out);
}

enum status report_activity(struct db *db, struct arena *arena, bool daily, struct db_rows *out)
{
    return db_query(db, arena, SQL_ACTIVITY_LIST,
                    DB_ARGS(db_text(daily ? "day" : "hour"), db_int(daily ? DAYS_SHOWN : HOURS_SHOWN)), out);
}

enum status report_count_activity(struct db *db, struct arena *arena)
{
    return db_run(db, arena, SQL_ACTIVITY_COUNT, DB_NO_ARGS);
}
