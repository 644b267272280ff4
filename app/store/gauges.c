#include "app/store/gauges.h"

#include <assert.h>

#include "app/core/exposition.h"
#include "app/store/delivery.h"
#include "app/store/heartbeat.h"
#include "app/store/job_counters.h"

enum { MOST_LABELS = 2, MOST_GAUGES = 4 };

/* A query whose text columns, which come first, are labels. Each other is a gauge of its name, absent where NULL. */
struct survey {
    const struct embedded *query;
    const char *helps[MOST_GAUGES];
};

static const struct survey job_survey = {
    SQL_GAUGE_JOBS,
    { "Time since a job's last heartbeat", "Whether that is longer than watch.job_silence", "Whether its run failed" },
};

/* The cheapest come first. */
static const struct survey surveys[] = {
    { SQL_GAUGE_DATABASE,
      { "The size of the database", "Connections to its server", "How many the server allows",
        "The most log that a replication slot keeps on disk" } },
    { SQL_GAUGE_FRESHNESS,
      { "Time since an article was last stored", "The median time from publication to storing, of recent articles",
        "Its 95th percentile" } },
    { SQL_GAUGE_CHANNELS,
      { "Providers that are left alone after failures, or at their own wish",
        "Campaigns that paused themselves, for bounces or complaints" } },
    { SQL_GAUGE_SOURCES,
      { "Sources that are polled", "Those whose last poll failed", "Sources that have gone silent",
        "How long the most overdue poll has been due" } },
    { SQL_GAUGE_OUTBOX, { "Changes that a Redis deployment has yet to hear of, counted up to 100,000" } },
    { SQL_GAUGE_QUEUE_DEPTHS, { "Tasks in a queue, counted up to 100,000" } },
    { SQL_GAUGE_QUEUE_AGES, { "The age of the next task to be taken" } },
};

static void add_cell(struct family family, struct db_row row, size_t label_count, size_t column)
{
    struct label labels[MOST_LABELS + 1] = { 0 };
    for (size_t i = 0; i < label_count; i++)
        labels[i] = (struct label){ row.columns[i].name, row.cells[i].data };
    if (row.cells[column].data)
        family_add(family, labels,
                   row.columns[column].type == DB_REAL ? row_real(&row, family.name)
                                                       : (double)row_int(&row, family.name));
}

static enum status add_survey(struct db *db, struct arena *arena, const struct survey *survey, struct db_args args,
                              struct buf *out)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, survey->query, args, &rows);
    if (st != ST_OK)
        return st;
    size_t label_count = 0;
    while (rows.columns[label_count].type == DB_TEXT)
        label_count++;
    assert(label_count <= MOST_LABELS && rows.width - label_count <= MOST_GAUGES);
    for (size_t column = label_count; column < rows.width; column++) {
        const char *help = survey->helps[column - label_count];
        const struct family family = family_begin(out, "gauge", rows.columns[column].name, help);
        for (size_t i = 0; i < rows.count; i++)
            add_cell(family, db_row_at(&rows, i), label_count, column);
    }
    return ST_OK;
}

static enum status add_backlog(struct db *db, struct arena *arena, struct buf *out)
{
    int64_t waiting[CHANNEL_COUNT];
    const enum status st = delivery_backlog(db, arena, waiting);
    if (st != ST_OK)
        return st;
    const struct family family = family_begin(out, "gauge", "delivery_backlog", "Messages that could go now");
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        family_add(family, LABELS({ "channel", channel_name((enum channel)channel) }), (double)waiting[channel]);
    return ST_OK;
}

enum status gauges_add_site(struct db *db, struct arena *arena, const struct settings *settings, struct buf *out)
{
    enum status st = add_survey(db, arena, &job_survey,
                                DB_ARGS(db_texts(arena, heartbeat_jobs), db_int(settings->watch.job_silence_ms)), out);
    if (st == ST_OK)
        st = job_counters_expose(db, arena, out);
    for (size_t i = 0; st == ST_OK && i < COUNT_OF(surveys); i++)
        st = add_survey(db, arena, &surveys[i], DB_NO_ARGS, out);
    return st == ST_OK ? add_backlog(db, arena, out) : st;
}

/* A replica that has lost its primary has replayed all that it received, so only the primary knows what it lacks. */
static void add_replica(struct db *replica, struct arena *arena, struct db_value primary_position, struct buf *out)
{
    struct db_row row;
    const bool answers = db_one(replica, arena, SQL_GAUGE_REPLICA, DB_ARGS(primary_position), &row) == ST_OK;
    exposition_add_gauge(out, "replica_up", "Whether the PostgreSQL replica answers", answers);
    if (!answers || primary_position.null)
        return;
    exposition_add_gauge(out, "replica_lag_bytes", "How much of the primary's log it has not replayed",
                         (double)row_int(&row, "bytes"));
    exposition_add_gauge(out, "replica_lag_seconds", "While it lacks some, the age of the last change that it has",
                         row_real(&row, "seconds"));
}

/* The indexer stamps the feeds whenever it is up to date, and the stamp travels to replicas as the feeds do. */
static void add_redis(struct stores *stores, struct arena *arena, struct buf *out)
{
    struct {
        const char *role;
        struct redis *redis;
        int64_t stamp_ms; /* 0 if it has none */
    } servers[] = { { "master", stores->redis_master, 0 }, { "replica", stores->redis_replica, 0 } };

    struct family family = family_begin(out, "gauge", "redis_up", "Whether Redis answers");
    for (size_t i = 0; i < COUNT_OF(servers); i++) {
        if (!servers[i].redis)
            continue;
        struct pipeline pipeline = pipeline_make(arena);
        struct redis_value replies = { 0 };
        pipeline_add(&pipeline, span_of("HGET"), span_of("feeds"), span_of("at"));
        const bool answers = redis_run(servers[i].redis, &pipeline, &replies) == ST_OK;
        if (answers)
            span_to_int(redis_item(replies, 0).text, 1, INT64_MAX, &servers[i].stamp_ms);
        family_add(family, LABELS({ "role", servers[i].role }), answers);
    }
    family = family_begin(out, "gauge", "redis_lag_seconds", "Time since its feeds were last known to be up to date");
    for (size_t i = 0; i < COUNT_OF(servers); i++)
        if (servers[i].stamp_ms)
            family_add(family, LABELS({ "role", servers[i].role }),
                       (double)(clock_now_ms() - servers[i].stamp_ms) / 1000);
}

bool gauges_add_stores(struct stores *stores, struct arena *arena, struct buf *out)
{
    int64_t position = 0;
    db_retry(stores->primary);
    const bool answers = db_number(stores->primary, arena, SQL_GAUGE_PRIMARY, DB_NO_ARGS, &position) == ST_OK;
    exposition_add_gauge(out, "database_up", "Whether the PostgreSQL primary answers", answers);
    add_redis(stores, arena, out);
    if (stores->replica)
        add_replica(stores->replica, arena, answers ? db_int(position) : db_null(DB_INT), out);
    return answers;
}
