#include "app/store/db.h"

#include <assert.h>
#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/core/log.h"
#include "like_migrations.h"
#include "like_queries.h"
#include "migrations.h"

#define NO_DEADLINE INT64_MAX

enum { MAX_PARAMETERS = 48, BINARY = 1, TRANSACTION_ATTEMPTS = 6, QUICK_FAILURE_MS = 200, HURRIED_MS = 100 };
enum { COPY_ENDED = -1 };

struct db {
    struct db_options options;
    PGconn *connection;
    bool in_transaction;
    bool retrying;
    bool hurried;  /* a client is waiting to hear whether the server is back */
    bool outdated; /* the last connection was given up, as the schema is newer than we know */
    bool prepared[SQL_COUNT + LIKE_SQL_COUNT];
};

/* After a bare "@" or "/" in a URI's password, libpq takes a piece of it for the host or the port, and quotes that. */
static bool has_spilled_password(const PQconninfoOption *option)
{
    for (; option->keyword; option++) {
        const char *value = option->val;
        if (text_is_empty(value))
            continue;
        if (text_equal(option->keyword, "host") && strchr(value + 1, '@') && !strchr(value, '/'))
            return true;
        if (text_equal(option->keyword, "port") && value[strspn(value, "0123456789, ")])
            return true;
    }
    return false;
}

enum status db_create(const struct db_options *options, struct db **out)
{
    if (!options->url)
        return status_fail(ST_INVALID, "database.url is not set; name the settings file with --config or TIDINGS_CONF");
    /* libpq's own complaint is left out, as it can quote the password. */
    PQconninfoOption *parsed = PQconninfoParse(options->url, NULL);
    if (!parsed)
        return status_fail(ST_INVALID,
                           "the database's address is not like postgresql://user@host/name or host=H dbname=N");
    const bool has_spilled = has_spilled_password(parsed);
    PQconninfoFree(parsed);
    if (has_spilled)
        return status_fail(ST_INVALID, "the database's address has a bad host or port; "
                                       "in a password, write @ as %%40 and / as %%2F");

    struct db *db = calloc(1, sizeof *db);
    if (!db)
        return status_fail(ST_NO_MEMORY, "out of memory");
    db->options = *options;
    *out = db;
    return ST_OK;
}

static void disconnect(struct db *db)
{
    PQfinish(db->connection);
    db->connection = NULL;
    memset(db->prepared, 0, sizeof db->prepared);
}

void db_close(struct db *db)
{
    if (db)
        disconnect(db);
    free(db);
}

/* libpq gives a line for each host that it tried, and any may be the one that matters. Indented lines are hints. */
static enum status lose_connection(struct db *db, const char *cause)
{
    char joined[STATUS_CAUSE_SIZE];
    struct buf text = buf_over(joined, sizeof joined);
    for (struct span lines = span_of(cause); lines.len;) {
        const struct span line = span_cut(&lines, "\n");
        if (line.len && !span_starts(line, "\t"))
            buf_printf(&text, "%s%.*s", text.len ? "; " : "", SPAN_ARG(line));
    }
    status_record(ST_UNAVAILABLE, "PostgreSQL: %.*s", (int)text.len, joined);
    disconnect(db);
    return ST_UNAVAILABLE;
}

static enum status await_socket(struct db *db, short events, int64_t deadline)
{
    struct pollfd socket = { .fd = PQsocket(db->connection), .events = events };
    int ready = 0;
    do {
        const int64_t left = deadline - clock_ms();
        ready = poll(&socket, 1, deadline == NO_DEADLINE ? -1 : left > 0 ? (int)left : 0);
    } while (ready < 0 && errno == EINTR);
    return ready > 0 ? ST_OK : lose_connection(db, "no answer in time");
}

static enum status from_error(struct db *db, const PGresult *result, const char *what)
{
    const struct span state = span_of(PQresultErrorField(result, PG_DIAG_SQLSTATE));
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state.len || !message)
        return lose_connection(db, PQerrorMessage(db->connection));
    /* Classes 08 and 57P: the connection failed, or the server is going down. 25006: it has become a standby. */
    if (span_starts(state, "08") || span_starts(state, "57P") || span_is(state, "25006"))
        return lose_connection(db, message);

    if (span_is(state, "53100"))
        return status_blame_full_disk(
            status_fail(ST_UNAVAILABLE, "PostgreSQL: its disk is full: %s (%s)", message, what));

    enum status st = ST_FAILED;
    if (span_is(state, "23505") || span_is(state, "23503") || span_starts(state, "40"))
        st = ST_CONFLICT;
    else if (span_starts(state, "53") || span_starts(state, "57"))
        st = ST_UNAVAILABLE; /* out of memory or connections; cancelled */
    return status_fail(st, "PostgreSQL: %s (%s)", message, what);
}

/* Finishes sending what libpq has queued, then waits until a result can be taken without blocking. */
static enum status await_result(struct db *db, int64_t deadline)
{
    for (;;) {
        const int unsent = PQflush(db->connection);
        if (unsent == 0 && !PQisBusy(db->connection))
            return ST_OK;
        if (unsent < 0)
            return lose_connection(db, PQerrorMessage(db->connection));
        const enum status st = await_socket(db, unsent ? POLLIN | POLLOUT : POLLIN, deadline);
        if (st != ST_OK)
            return st;
        if (!PQconsumeInput(db->connection))
            return lose_connection(db, PQerrorMessage(db->connection));
    }
}

static bool awaits_copy(const PGresult *result)
{
    return PQresultStatus(result) == PGRES_COPY_IN || PQresultStatus(result) == PGRES_COPY_OUT;
}

/* Collects the answer to what a PQsend call sent. On success the caller clears *out, if it asked for one. */
static enum status collect(struct db *db, int sent, const char *what, PGresult **out)
{
    const int64_t timeout = db->hurried ? HURRIED_MS : db->options.statement_timeout_ms;
    const int64_t deadline = timeout ? clock_ms() + timeout : NO_DEADLINE;
    PGresult *last = NULL;
    enum status st = sent ? await_result(db, deadline) : lose_connection(db, PQerrorMessage(db->connection));
    while (st == ST_OK) {
        PGresult *result = PQgetResult(db->connection);
        if (!result)
            break;
        PQclear(last);
        if (awaits_copy(result)) {
            PQclear(result);
            return ST_OK;
        }
        last = result;
        st = await_result(db, deadline);
    }
    if (st == ST_OK && PQresultStatus(last) != PGRES_COMMAND_OK && PQresultStatus(last) != PGRES_TUPLES_OK)
        st = from_error(db, last, what);
    if (st == ST_OK && out)
        *out = last;
    else
        PQclear(last);
    return st;
}

static enum status run_text(struct db *db, const char *sql, const char *what)
{
    return collect(db, PQsendQuery(db->connection, sql), what, NULL);
}

static void log_notice(void *unused, const char *message)
{
    (void)unused;
    log_debug("database notice", log_text("message", message));
}

/* Within our own deadline, since libpq's shortest is two seconds. */
static enum status finish_connecting(struct db *db)
{
    const int64_t deadline = clock_ms() + HURRIED_MS;
    PostgresPollingStatusType step =
        PQstatus(db->connection) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
    while (step == PGRES_POLLING_READING || step == PGRES_POLLING_WRITING) {
        if (await_socket(db, step == PGRES_POLLING_READING ? POLLIN : POLLOUT, deadline) != ST_OK)
            return ST_UNAVAILABLE;
        step = PQconnectPoll(db->connection);
    }
    return ST_OK;
}

/* Once a connection, so it costs a request nothing. A later migration ends the session; see schema_end_sessions.sql. */
static enum status refuse_newer_schema(struct db *db)
{
    const struct embedded *query = db->options.likes ? LIKE_SQL_SESSION_VERSION : SQL_SESSION_VERSION;
    const int known = db->options.likes ? LIKE_MIGRATION_COUNT : MIGRATION_COUNT;
    char number[16];
    snprintf(number, sizeof number, "%d", known);
    PGresult *result = NULL;
    const int sent = PQsendQueryParams(db->connection, query->text, 1, NULL, &(const char *){ number }, NULL, NULL, 0);
    const enum status st = collect(db, sent, query->name, &result);
    if (st != ST_OK)
        return st == ST_FAILED ? ST_OK : st; /* no schema yet */
    const long version = strtol(PQgetvalue(result, 0, 0), NULL, 10);
    PQclear(result);
    db->outdated = version > known;
    if (!db->outdated)
        return ST_OK;
    return status_fail(ST_UNAVAILABLE, "the schema is at version %ld, but this release knows only %d; upgrade Tidings",
                       version, known);
}

static enum status begin_session(struct db *db)
{
    enum status st = run_text(db, SQL_SESSION_SETUP->text, SQL_SESSION_SETUP->name);
    if (st == ST_OK && db->options.likes)
        st = run_text(db, LIKE_SQL_SESSION_PATH->text, LIKE_SQL_SESSION_PATH->name);
    return st == ST_OK ? refuse_newer_schema(db) : st;
}

/* What the URL says overrides what comes before it. */
static PGconn *open_connection(const struct db *db)
{
    char seconds[24]; /* libpq counts whole ones, for each host in turn */
    snprintf(seconds, sizeof seconds, "%d", (int)((db->options.connect_timeout_ms + 999) / 1000));
    const struct {
        const char *key, *value;
    } settings[] = {
        { "connect_timeout", seconds },
        { "application_name", db->options.name },
        /* A job waits as long as a statement takes. But a machine that has been silent for ten seconds is gone, and the
         * kernel alone would take up to two hours to say so. session_setup.sql has the server do likewise. */
        { "keepalives_idle", "4" },
        { "keepalives_interval", "2" },
        { "tcp_user_timeout", "10000" },
        { "dbname", db->options.url },
        { "client_encoding", "UTF8" },
    };
    const char *keys[COUNT_OF(settings) + 1] = { 0 };
    const char *values[COUNT_OF(settings) + 1] = { 0 };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        keys[i] = settings[i].key;
        values[i] = settings[i].value;
    }
    return db->hurried ? PQconnectStartParams(keys, values, true) : PQconnectdbParams(keys, values, true);
}

/* A session that must first write the server's cache of its catalogues does not say why it cannot. */
static enum status fail_to_connect(struct db *db)
{
    const char *message = PQerrorMessage(db->connection);
    const bool has_no_room = strstr(message, "could not write init file") != NULL;
    const enum status st = lose_connection(db, message);
    return has_no_room ? status_blame_full_disk(status_wrap(st, "it seems that the database's disk is full")) : st;
}

enum status db_connect(struct db *db)
{
    if (db->connection)
        return ST_OK;
    if (db->in_transaction)
        return status_fail(ST_UNAVAILABLE, "PostgreSQL: the connection was lost in a transaction");

    db->connection = open_connection(db);
    if (db->hurried && finish_connecting(db) != ST_OK)
        return ST_UNAVAILABLE;
    if (PQstatus(db->connection) != CONNECTION_OK || PQsetnonblocking(db->connection, true) != 0)
        return fail_to_connect(db);
    PQsetNoticeProcessor(db->connection, log_notice, NULL);
    const enum status st = begin_session(db);
    if (st != ST_OK)
        disconnect(db);
    return st;
}

/* An idle connection is silent, so one with something to read has been closed by a restart. Seeing that before a
 * statement is sent saves both failing it and wondering whether it ran. */
static enum status connect_afresh_if_closed(struct db *db)
{
    if (db->connection && !db->in_transaction) {
        struct pollfd socket = { .fd = PQsocket(db->connection), .events = POLLIN };
        if (poll(&socket, 1, 0) > 0)
            disconnect(db);
    }
    return db_connect(db);
}

static bool *prepared_flag(struct db *db, const struct embedded *query)
{
    if (query->index < SQL_COUNT && query == &queries[query->index])
        return &db->prepared[query->index];
    assert(query == &like_queries[query->index]);
    return &db->prepared[SQL_COUNT + query->index];
}

static enum status execute(struct db *db, const struct embedded *query, struct db_args args, PGresult **out)
{
    assert(args.count <= MAX_PARAMETERS);
    bool *prepared = prepared_flag(db, query);
    Oid types[MAX_PARAMETERS];
    const char *values[MAX_PARAMETERS];
    int lengths[MAX_PARAMETERS];
    int formats[MAX_PARAMETERS];
    for (size_t i = 0; i < args.count; i++) {
        const struct span bytes = db_value_bytes(&args.values[i]);
        types[i] = args.values[i].type;
        values[i] = bytes.data;
        lengths[i] = (int)bytes.len;
        formats[i] = BINARY;
    }

    const int count = (int)args.count;
    enum status st = connect_afresh_if_closed(db);
    if (st == ST_OK && !*prepared) {
        st = collect(db, PQsendPrepare(db->connection, query->name, query->text, count, types), query->name, NULL);
        *prepared = st == ST_OK;
    }
    if (st != ST_OK)
        return st;
    const int sent = PQsendQueryPrepared(db->connection, query->name, count, values, lengths, formats, BINARY);
    return collect(db, sent, query->name, out);
}

static enum status copy_rows(struct arena *arena, const PGresult *result, struct db_rows *out)
{
    const int rows = PQntuples(result);
    const int columns = PQnfields(result);
    struct db_column *heads = arena_alloc_array(arena, (size_t)columns, sizeof *heads);
    struct span *cells = arena_alloc_array(arena, (size_t)rows * (size_t)columns, sizeof *cells);
    if (!heads || !cells)
        return arena_status(arena);
    *out = (struct db_rows){ .count = (size_t)rows, .width = (size_t)columns, .columns = heads, .cells = cells };

    for (int column = 0; column < columns; column++)
        heads[column] = (struct db_column){ arena_strdup(arena, PQfname(result, column)), PQftype(result, column) };
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++, cells++) {
            cells->len = (size_t)PQgetlength(result, row, column);
            if (cells->len || !PQgetisnull(result, row, column))
                cells->data = arena_copy(arena, PQgetvalue(result, row, column), cells->len);
        }
    }
    return arena_status(arena);
}

enum status db_query(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args,
                     struct db_rows *out)
{
    /* After a failed allocation, a value that looks absent may only have been lost. */
    enum status st = arena_status(arena);
    if (st == ST_OK)
        st = breaker_check(&db->options.breaker);
    if (st != ST_OK)
        return st;
    const int64_t began_ms = clock_ms();
    PGresult *result = NULL;
    st = execute(db, query, args, &result);
    const int64_t waited_ms = clock_ms() - began_ms;
    /* A server that has no room for this statement can still answer others. */
    if (st == ST_UNAVAILABLE && !status_is_full_disk(st) && (db->options.has_stand_in || waited_ms >= QUICK_FAILURE_MS))
        breaker_trip(&db->options.breaker, st);
    if (st == ST_OK && out)
        st = copy_rows(arena, result, out);
    PQclear(result);
    return st;
}

enum status db_one(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args,
                   struct db_row *out)
{
    struct db_rows rows = { 0 };
    const enum status st = db_query(db, arena, query, args, &rows);
    if (st != ST_OK)
        return st;
    if (!rows.count)
        return status_fail(ST_NOT_FOUND, "not found");
    *out = db_row_at(&rows, 0);
    return ST_OK;
}

enum status db_number(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args,
                      int64_t *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, query, args, &row);
    if (st == ST_OK)
        *out = row_int(&row, row.columns[0].name);
    return st;
}

enum status db_run(struct db *db, struct arena *arena, const struct embedded *query, struct db_args args)
{
    return db_query(db, arena, query, args, NULL);
}

enum status db_script(struct db *db, const struct embedded *script)
{
    const enum status st = connect_afresh_if_closed(db);
    return st == ST_OK ? run_text(db, script->text, script->name) : st;
}

enum status db_copy_out(struct db *db, const struct embedded *copy, db_row_sink *sink, void *context)
{
    enum status st = db_script(db, copy);
    if (st != ST_OK)
        return st;
    int len = 0;
    for (char *row = NULL; st == ST_OK && (len = PQgetCopyData(db->connection, &row, false)) > 0; PQfreemem(row))
        st = sink(context, (struct span){ row, (size_t)len });
    if (st == ST_OK)
        return collect(db, len == COPY_ENDED, copy->name, NULL);
    disconnect(db); /* rather than read the rest */
    return st;
}

enum status db_copy_in(struct db *db, const struct embedded *copy, struct span rows)
{
    const enum status st = db_script(db, copy);
    if (st != ST_OK)
        return st;
    const bool sent =
        PQputCopyData(db->connection, rows.data, (int)rows.len) == 1 && PQputCopyEnd(db->connection, NULL) == 1;
    return collect(db, sent, copy->name, NULL);
}

/* Any answer will do: a missing table is for the requests to report. */
static enum status probe(void *context)
{
    struct db *db = context;
    return db_script(db, db->options.likes ? LIKE_SQL_PROBE : SQL_SESSION_PROBE) == ST_UNAVAILABLE ? ST_UNAVAILABLE
                                                                                                   : ST_OK;
}

void db_use_for_likes(struct db *db)
{
    assert(!db->connection);
    db->options.likes = true;
}

bool db_is_outdated(const struct db *db)
{
    return db->outdated;
}

void db_tend(struct db *db)
{
    if (db)
        breaker_tend(&db->options.breaker, probe, db);
}

void db_retry(struct db *db)
{
    db->hurried = true;
    breaker_retry(&db->options.breaker, probe, db);
    db->hurried = false;
}

static enum status try_transaction(struct db *db, enum status (*work)(void *context), void *context)
{
    enum status st = connect_afresh_if_closed(db);
    if (st == ST_OK)
        st = run_text(db, "BEGIN", "begin");
    if (st != ST_OK)
        return st;
    db->in_transaction = true;
    st = work(context);
    if (st == ST_OK)
        st = db_connect(db);
    db->in_transaction = false;
    if (st == ST_OK)
        return run_text(db, "COMMIT", "commit");
    if (db->connection && run_text(db, "ROLLBACK", "rollback") != ST_OK)
        disconnect(db);
    return st;
}

enum status db_transaction(struct db *db, enum status (*work)(void *context), void *context)
{
    assert(!db->in_transaction);
    enum status st = try_transaction(db, work, context);
    for (int64_t attempt = 1; st == ST_CONFLICT && attempt < TRANSACTION_ATTEMPTS; attempt++) {
        clock_sleep_ms(random_between(0, 10 * attempt));
        db->retrying = true;
        st = try_transaction(db, work, context);
    }
    db->retrying = false;
    return st;
}

bool db_is_retrying(const struct db *db)
{
    return db->retrying;
}

bool db_is_in_transaction(const struct db *db)
{
    return db->in_transaction;
}

void db_set_timeout(struct db *db, int64_t timeout_ms)
{
    db->options.connect_timeout_ms = timeout_ms;
    db->options.statement_timeout_ms = timeout_ms;
}
