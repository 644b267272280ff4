#include "app/store/search_index.h"

#include "app/core/lexeme.h"
#include "app/core/log.h"
#include "app/store/queue.h"

/* In order, so that two workers never leave an article's older words on top. */
static const struct queue search_queue = { .name = "search",
                                           .lease_ms = 60000,
                                           .most_attempts = 8,
                                           .first_backoff = 2,
                                           .longest_backoff = 600,
                                           .in_order = true };

enum { TASKS_AT_ONCE = 4 };

static enum status index_rows(struct db *db, struct arena *arena, const struct db_rows *rows)
{
    struct db_array ids = db_array_make(arena, DB_INT);
    struct db_array times = db_array_make(arena, DB_TIME);
    struct db_array vectors = db_array_make(arena, DB_TEXT);
    struct buf vector = buf_in(arena);
    for (size_t i = 0; i < rows->count; i++) {
        struct db_row row = db_row_at(rows, i);
        db_array_add(&ids, db_int(row_int(&row, "id")));
        const struct search_document document = {
            .title = row_text(&row, "title"),
            .summary = row_text(&row, "summary"),
            .author = row_text(&row, "author"),
            .language = row_text(&row, "language"),
            .published_at = row_time(&row, "published_at"),
            .publisher_id = row_int(&row, "publisher_id"),
            .regions = row_texts(&row, "regions", arena),
            .categories = row_texts(&row, "categories", arena),
        };
        buf_clear(&vector);
        lexeme_add_document(&vector, &document);
        db_array_add(&times, db_time(document.published_at));
        db_array_add(&vectors, db_text(buf_text(&vector)));
    }
    return db_run(db, arena, SQL_SEARCH_WRITE,
                  DB_ARGS(db_array_value(&ids), db_array_value(&times), db_array_value(&vectors)));
}

enum status search_index_some(struct db *db, struct arena *arena, int64_t *indexed)
{
    struct task_list claimed;
    *indexed = -1;
    enum status st = queue_claim(db, arena, &search_queue, TASKS_AT_ONCE, &claimed);
    if (st != ST_OK || !claimed.count)
        return st;
    struct db_array labels = db_array_make(arena, DB_TEXT);
    for (size_t i = 0; i < claimed.count; i++)
        db_array_add(&labels, db_text(claimed.items[i].label));
    struct db_rows rows = { 0 };
    st = db_query(db, arena, SQL_SEARCH_READ, DB_ARGS(db_array_value(&labels)), &rows);
    if (st == ST_OK)
        st = index_rows(db, arena, &rows);
    if (st == ST_UNAVAILABLE)
        return queue_give_back(db, &search_queue, st);
    if (st != ST_OK)
        log_error("articles could not be indexed for search", log_cause(st));
    *indexed = st == ST_OK ? (int64_t)rows.count : 0;

    struct task_outcome outcomes[TASKS_AT_ONCE];
    const struct status_kept failure = status_keep(st);
    for (size_t i = 0; i < claimed.count; i++)
        outcomes[i] = st == ST_OK ? (struct task_outcome){ &claimed.items[i], TASK_FORGET, NULL, 0 }
                                  : (struct task_outcome){ &claimed.items[i], TASK_RETRY, failure.cause, 0 };
    st = queue_settle(db, arena, &search_queue, outcomes, claimed.count);
    return st == ST_NOT_FOUND ? ST_OK : queue_give_back(db, &search_queue, st);
}
