/* The checks that ask PostgreSQL. Each holds one connection at a time, as a shared host allows few. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/timex.h>

#include "app/store/heartbeat.h"
#include "app/store/overview.h"
#include "app/store/server_facts.h"
#include "jobs/upkeep/databases.h"
#include "jobs/upkeep/exam.h"

enum { OLDEST_RELEASE = 15, TOLERATED_SKEW_MS = 2000 };

static const char *mend_for_connection(const struct exam *exam, const char *setting, enum status st)
{
    static const struct {
        const char *sign, *mend;
    } mends[] = {
        { "upgrade Tidings",
          "install the release that made the schema, or restore an older backup into an empty database named in" },
        { "eer authentication", "run this as the site's user, or give a host and a password in" },
        { "password", "correct the user and password in" },
        { "pg_hba", "allow this machine in the server's pg_hba.conf, or correct" },
        { "does not exist", "make it with createuser or createdb, or correct" },
        { "too many", "raise the server's limit on connections, or run fewer processes that use" },
    };
    for (size_t i = 0; i < COUNT_OF(mends); i++)
        if (strstr(status_cause(st), mends[i].sign))
            return arena_printf(exam->arena, "%s %s", mends[i].mend, setting);
    return arena_printf(exam->arena, st == ST_INVALID ? "correct %s" : "start PostgreSQL, or correct %s", setting);
}

static void judge_server(const struct exam *exam, const char *check, const struct server_facts *facts, int version)
{
    if (!facts->syncs)
        exam_warn(exam, check, "set fsync = on in postgresql.conf", "fsync is off, so a power cut can ruin the data");
    else if (!facts->vacuums)
        exam_warn(exam, check, "set autovacuum = on in postgresql.conf", "autovacuum is off, so queues will slow down");
    else if (10 * facts->sessions > 9 * facts->most_sessions)
        exam_warn(exam, check, "raise max_connections, or lower web.max_workers",
                  "%" PRId64 " of the server's %" PRId64 " connections are in use", facts->sessions,
                  facts->most_sessions);
    else
        exam_pass(exam, check, "PostgreSQL %" PRId64 ", schema at version %d", facts->release, version);
}

static void judge_database(const struct exam *exam, const char *check, struct database database, bool is_written)
{
    const struct schema *schema = database.schema;
    struct server_facts facts;
    int version = 0;
    enum status st = server_facts_load(database.db, exam->arena, &facts);
    if (st == ST_OK)
        st = schema_version(schema, database.db, exam->arena, &version);
    if (st != ST_OK)
        exam_fail(exam, check, "use the release and the role that made this database, or name another", "%s",
                  status_cause(st));
    else if (facts.release < OLDEST_RELEASE)
        exam_fail(exam, check, "upgrade the server", "PostgreSQL is at %" PRId64 ", and Tidings needs %d",
                  facts.release, OLDEST_RELEASE);
    else if (is_written && facts.is_read_only)
        exam_fail(exam, check, arena_printf(exam->arena, "name a primary that takes writes in %s", schema->setting),
                  "%s", facts.is_standby ? "the server is a standby" : "the database is read-only");
    else if (version < schema->count)
        exam_fail(exam, check, arena_printf(exam->arena, "run `%s`", schema->command),
                  "the schema is at version %d, and this release needs %d", version, schema->count);
    else
        judge_server(exam, check, &facts, version);
}

static void check_database(const struct exam *exam, const char *check, const struct settings *settings,
                           const struct schema *schema)
{
    const bool is_written = settings == exam->settings;
    struct database database;
    const enum status st = database_open(settings, schema, &database);
    if (st != ST_OK)
        exam_fail(exam, check, mend_for_connection(exam, is_written ? schema->setting : "database.read_url", st), "%s",
                  status_cause(st));
    else if (database.db)
        judge_database(exam, check, database, is_written);
    else
        exam_skip(exam, check, "%s is not set", schema->setting);
    db_close(database.db);
}

void exam_databases(const struct exam *exam)
{
    struct settings replica = *exam->settings;
    replica.database.url = replica.database.read_url;
    check_database(exam, "database.news", exam->settings, &schema_news);
    if (replica.database.url)
        check_database(exam, "database.replica", &replica, &schema_news);
    check_database(exam, "database.likes", exam->settings, &schema_likes);
}

void exam_clock(const struct exam *exam)
{
    static const char mend[] = "keep every machine's clock right with NTP: apt install systemd-timesyncd";
    struct database database;
    struct server_facts facts = { 0 };
    const bool answers = database_open(exam->settings, &schema_news, &database) == ST_OK &&
                         server_facts_load(database.db, exam->arena, &facts) == ST_OK;
    db_close(database.db);
    if (llabs(facts.clock_ahead_ms) > TOLERATED_SKEW_MS)
        exam_fail(exam, "clock", mend, "PostgreSQL's clock is %.0f s %s this machine's",
                  (double)llabs(facts.clock_ahead_ms) / 1000, facts.clock_ahead_ms > 0 ? "ahead of" : "behind");
    else if (ntp_adjtime(&(struct timex){ 0 }) == TIME_ERROR)
        exam_warn(exam, "clock", mend, "it is %s, and the kernel says that nothing keeps that right",
                  clock_iso(exam->arena, clock_now()));
    else
        exam_pass(exam, "clock", "it is %s%s", clock_iso(exam->arena, clock_now()),
                  answers ? ", and PostgreSQL agrees" : "");
}

static void judge_jobs(const struct exam *exam, const struct db_rows *jobs)
{
    struct buf silent = buf_in(exam->arena);
    size_t running = 0;
    unix_time last = TIME_NONE;
    for (size_t i = 0; i < jobs->count; i++) {
        struct db_row row = db_row_at(jobs, i);
        const char *name = row_text(&row, "name");
        const char *state = row_text(&row, "state");
        if (text_equal(state, "running")) {
            running++;
        } else if (text_equal(state, "failing")) {
            exam_fail(exam, "jobs", "mend that cause; the job's next round clears this", "%s fails: %s", name,
                      row_text(&row, "problem"));
        } else {
            buf_printf(&silent, "%s%s", silent.len ? ", " : "", name);
            last = row_time(&row, "seen_at") > last ? row_time(&row, "seen_at") : last;
        }
    }
    if (silent.len)
        exam_fail(exam, "jobs", "see that cron runs and has the shipped crontab, or keep `tidings run` going",
                  "not running: %s (last seen: %s)", buf_text(&silent),
                  last == TIME_NONE ? "never" : clock_iso(exam->arena, last));
    else if (running == jobs->count)
        exam_pass(exam, "jobs", "all %zu are running", running);
}

void exam_jobs(const struct exam *exam)
{
    struct database database;
    struct db_rows jobs;
    if (database_open(exam->settings, &schema_news, &database) == ST_OK &&
        heartbeat_list(database.db, exam->arena, &jobs) == ST_OK)
        judge_jobs(exam, &jobs);
    else
        exam_fail(exam, "jobs", "mend the database first", "their heartbeats cannot be read");
    db_close(database.db);
}

/* Why a site that is otherwise sound may show little. Some sources always fail, so that takes half of them. */
void exam_sources(const struct exam *exam)
{
    const struct region home = exam->settings->site.region;
    struct database database;
    struct unseen_sources sources = { 0 };
    const bool answers = database_open(exam->settings, &schema_news, &database) == ST_OK &&
                         overview_unseen(database.db, exam->arena, &sources) == ST_OK;
    db_close(database.db);
    if (!answers)
        exam_skip(exam, "sources", "they cannot be read");
    else if (sources.failing && 2 * sources.failing >= sources.active)
        exam_warn(exam, "sources", "`tidings publisher list --failing` says why; once mended, `tidings poll --force`",
                  "%" PRId64 " of %" PRId64 " are failing", sources.failing, sources.active);
    else if (sources.regionless && !region_is_all(home))
        exam_warn(exam, "sources", "give them one with `tidings publisher set ID --region CODE`",
                  "%" PRId64 " of %" PRId64 " have no region, so the pages for %s leave them out", sources.regionless,
                  sources.active, home.code);
    else
        exam_pass(exam, "sources", "%" PRId64 " active, %" PRId64 " failing", sources.active, sources.failing);
}
