/* db.h - one connection to PostgreSQL, and statements with typed values.
 *
 * Statements are the files in sql/queries/ and sql/likes/queries/, prepared once on each connection. Values travel only
 * as parameters.
 *
 * A connection is made on first use and again after it is lost, though never in the middle of a transaction.
 *
 * ST_UNAVAILABLE: no connection, no answer in time, a full disk, or a schema newer than this release knows.
 * ST_CONFLICT: a unique key or a deadlock; try again. */
#ifndef TIDINGS_STORE_DB_H
#define TIDINGS_STORE_DB_H

#include "app/core/breaker.h"
#include "app/core/embedded.h"
#include "app/store/db_value.h"
#include "queries.h"

struct db;

/* The strings must outlive the connection. */
struct db_options {
    const char *url;  /* a libpq connection string or URI */
    const char *name; /* for pg_stat_activity */
    bool likes;       /* for the Like service's tables, not the news site's */
    int64_t connect_timeout_ms;
    int64_t statement_timeout_ms; /* 0 for none. Kept by our own clock, so it holds when the server is frozen */

    /* Opened by a failure that kept us waiting. A quick one costs little to try again, and the first request after a
     * restart then succeeds; but if another server stands in for this one, any failure opens it. */
    struct breaker breaker;
    bool has_stand_in;
};

/* Does not connect yet. ST_INVALID if the URL is missing or malformed. */
enum status db_create(const struct db_options *options, struct db **out);
enum status db_connect(struct db *db);
void db_close(struct db *db);

/* Sets `likes` in its options, before it has connected. */
void db_use_for_likes(struct db *db);

/* Whether the schema was newer than this release knows, when last it connected. */
bool db_is_outdated(const struct db *db);

/* breaker_tend(). `db` may be NULL. */
void db_tend(struct db *db);

/* breaker_retry(), waiting only a tenth of a second for each step. */
void db_retry(struct db *db);

/* The rows, and all that is read from them, live in `arena`. */
enum status db_query(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args,
                     struct db_rows *out);

/* The first row; ST_NOT_FOUND if there is none. */
enum status db_one(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args,
                   struct db_row *out);

/* The one column of the first row. */
enum status db_number(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args,
                      int64_t *out);

/* For a statement whose rows, if any, are of no interest. */
enum status db_run(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args);

/* Several statements with no parameters: a migration. */
enum status db_script(struct db *db, const struct embedded *script);

/* COPY TO STDOUT and COPY FROM STDIN. `sink` is given one row at a time, and its failure ends the connection. */
typedef enum status db_row_sink(void *context, struct span row);
enum status db_copy_out(struct db *db, const struct embedded *copy, db_row_sink *sink, void *context);
enum status db_copy_in(struct db *db, const struct embedded *copy, struct span rows);

/* Commits if `work` returns ST_OK, and otherwise rolls back and returns its status. After ST_CONFLICT it runs `work`
 * again, a few times, so `work` must start afresh each time. */
enum status db_transaction(struct db *db, enum status (*work)(void *context), void *context);

/* Whether the transaction under way is such a later attempt. */
bool db_is_retrying(const struct db *db);

bool db_is_in_transaction(const struct db *db);

/* Replaces both of its time limits: for last words, which must not keep a process from ending. */
void db_set_timeout(struct db *db, int64_t timeout_ms);

#endif
