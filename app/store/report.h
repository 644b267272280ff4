/* report.h - the tables that the console shows, for db_json.h. In a filter, NULL or 0 matches all. */
#ifndef TIDINGS_STORE_REPORT_H
#define TIDINGS_STORE_REPORT_H

#include "app/store/db.h"

/* By name. `cursor` is that column of the last row of the page before, or NULL; ST_INVALID if it is not. */
enum status report_publishers(struct db *db, struct arena *arena, const char *search, const char *cursor, int64_t most,
                              struct db_rows *out);

/* ST_NOT_FOUND if there is none. */
enum status report_publisher(struct db *db, struct arena *arena, int64_t id, struct db_row *out);

struct report_filter {
    const char *search;
    int64_t publisher_id;
    int64_t before_id;
    int64_t most;
    const char *health; /* these two are for sources */
    const char *kind;
};

/* Newest first. */
enum status report_sources(struct db *db, struct arena *arena, const struct report_filter *filter, struct db_rows *out);
enum status report_source(struct db *db, struct arena *arena, int64_t id, struct db_row *out);

/* The last to come first. A search is for an address, or for words in a recent title. */
enum status report_articles(struct db *db, struct arena *arena, const struct report_filter *filter,
                            struct db_rows *out);
enum status report_article(struct db *db, struct arena *arena, int64_t id, struct db_row *out);

/* The id of each source, then the attributes of its outline in OPML, all as text. */
enum status report_export(struct db *db, struct arena *arena, int64_t after_id, int64_t most, struct db_rows *out);

/* Articles, clicks and delay in each of the last 48 hours, or 30 days, as report_count_activity() last found them. */
enum status report_activity(struct db *db, struct arena *arena, bool daily, struct db_rows *out);

/* For a job: it may read two days' articles. */
enum status report_count_activity(struct db *db, struct arena *arena);

#endif
