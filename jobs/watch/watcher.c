#include "jobs/watch/watcher.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/core/disk.h"
#include "app/core/job.h"
#include "app/core/shared.h"
#include "app/core/utf8.h"
#include "app/store/schema.h"
#include "jobs/watch/bulletin.h"
#include "jobs/watch/operator_mail.h"

#define MEMO_NAME "-watch.1" /* the number is that of the layout below */
#define OUTAGE_PATIENCE 50   /* seconds: a restart passes untold, and the look a minute later tells */
#define REMIND_AFTER DAY
#define FIRST_MAIL_PAUSE (5 * MINUTE)
#define LONGEST_MAIL_PAUSE (6 * HOUR)

enum { DATABASE_TIMEOUT_MS = 20000, TURN_PAUSE_MS = 100, LONGEST_TURN_WAIT_MS = 10000, SECOND_LOOK_AFTER_MS = 2000 };

/* What this machine's watchers know without the database. 0 is never. */
struct memo {
    _Atomic unix_time outage_began_at, outage_told_at;
    _Atomic unix_time mail_failed_at;
    _Atomic int64_t mail_pause;
};

struct look {
    struct watch_round *round;
    struct memo *memo;
    struct machine_report machine;
    struct db *db;
    bool is_second;
    bool wants_second;
    bool could_not_tell;
};

static struct disk_finding describe_disk(struct arena *arena, const char *machine, const struct disk *disk)
{
    const char *path = utf8_line(arena, span_of(disk->path), PATH_MAX);
    const char *place = arena_printf(arena, "%s on %s", path ? path : "", machine);
    if (!place)
        return (struct disk_finding){ 0 };
    struct disk_finding finding = { arena_printf(arena, "disk %s", place), NULL, disk_percent_used(disk) };
    if (disk->error) {
        finding.percent = 100;
        finding.words = arena_printf(arena, "The disk of %s cannot be seen: %s", place, strerror(disk->error));
    } else if (disk->most_files && disk->free_files < disk->most_files / 10) {
        finding.words = arena_printf(arena, "The disk of %s is %" PRId64 "%% full, with room for %" PRIu64 " files",
                                     place, finding.percent, disk->free_files);
    } else {
        finding.words = arena_printf(arena, "The disk of %s is %" PRId64 "%% full, with %.1f GB free", place,
                                     finding.percent, (double)disk->free / 1e9);
    }
    return finding;
}

static enum status inspect_machine(struct arena *arena, const struct settings *settings, struct machine_report *out)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    const char *name = utf8_line(arena, span_of(host), sizeof host);
    const struct disk_list disks =
        settings->watch.disk_percent ? disk_survey(arena, settings) : (struct disk_list){ 0 };
    struct disk_finding *findings = arena_alloc_array(arena, disks.count, sizeof *findings);
    *out = (struct machine_report){ name ? name : "this machine", findings, disks.count };
    for (size_t i = 0; findings && i < disks.count; i++)
        findings[i] = describe_disk(arena, out->name, &disks.items[i]);
    return arena_status(arena);
}

static bool may_tell(const struct look *look)
{
    return !look->round->spares_mail_server || !look->round->settings->watch.to.count ||
           clock_now() >= look->memo->mail_failed_at + look->memo->mail_pause;
}

static void note_mail(struct memo *memo, bool was_sent)
{
    const int64_t longer = memo->mail_pause ? 2 * memo->mail_pause : FIRST_MAIL_PAUSE;
    memo->mail_pause = was_sent ? 0 : longer < LONGEST_MAIL_PAUSE ? longer : LONGEST_MAIL_PAUSE;
    memo->mail_failed_at = was_sent ? 0 : clock_now();
}

static enum status tell(struct look *look, struct trouble_list troubles)
{
    const struct watch_round *round = look->round;
    const struct notice bulletin = bulletin_write(round->arena, round->settings, look->machine.name, troubles);
    enum status st = arena_status(round->arena);
    if (st == ST_OK && round->settings->watch.to.count) {
        st = operator_mail_send(round->arena, round->settings, bulletin);
        note_mail(look->memo, st == ST_OK);
    }
    if (bulletin.title && bulletin.body && (st != ST_OK || !round->settings->watch.to.count))
        round->print(bulletin);
    look->could_not_tell = st != ST_OK;
    return st;
}

/* The work of a transaction. */
static enum status review(void *context)
{
    struct look *look = context;
    struct watch_round *round = look->round;
    enum status st = trouble_review(look->db, round->arena, &round->settings->watch, &look->machine, &round->troubles);
    if (st != ST_OK)
        return st;
    const bool may = may_tell(look);
    bool has_news = false;
    look->wants_second = false;
    for (size_t i = 0; i < round->troubles.count; i++) {
        struct trouble *trouble = &round->troubles.items[i];
        trouble->is_due = trouble->is_due && may;
        has_news = has_news || trouble->is_due;
        /* After a reboot the jobs start when we do, and may be about to say so. */
        if (trouble->is_due && trouble->state == TROUBLE_NEW && text_equal(trouble->kind, "job"))
            look->wants_second = !look->is_second;
    }
    if (!has_news || look->wants_second)
        return ST_OK;
    st = trouble_mark_told(look->db, round->arena, round->troubles);
    return st == ST_OK ? tell(look, round->troubles) : st;
}

/* ST_NOT_FOUND if our turn did not come. */
static enum status review_in_turn(struct look *look)
{
    const int64_t deadline_ms = clock_ms() + LONGEST_TURN_WAIT_MS;
    for (;;) {
        const enum status st = db_transaction(look->db, review, look);
        if (st == ST_OK && look->wants_second)
            look->is_second = true;
        else if (st != ST_NOT_FOUND || clock_ms() > deadline_ms)
            return st;
        clock_sleep_ms(st == ST_OK ? SECOND_LOOK_AFTER_MS : TURN_PAUSE_MS);
        if (job_was_signalled())
            return ST_NOT_FOUND;
    }
}

/* Of several copies, the one that changes the time of telling tells. */
static enum status tell_of_outage(struct look *look, struct trouble_list troubles, unix_time told_at, unix_time then)
{
    if (!may_tell(look) || !atomic_compare_exchange_strong(&look->memo->outage_told_at, &told_at, then))
        return ST_OK;
    for (size_t i = 0; i < troubles.count; i++)
        troubles.items[i].is_due = true;
    const enum status st = tell(look, troubles);
    if (st != ST_OK)
        look->memo->outage_told_at = told_at;
    return st;
}

/* A full disk is a likely cause, so any that there is goes with it. */
static enum status face_outage(struct look *look, enum status why)
{
    struct watch_round *round = look->round;
    const unix_time now = clock_now();
    const unix_time told_at = look->memo->outage_told_at;
    atomic_compare_exchange_strong(&look->memo->outage_began_at, &(unix_time){ 0 }, now);
    const bool has_lasted = now - look->memo->outage_began_at >= OUTAGE_PATIENCE;
    const enum trouble_state state = told_at ? TROUBLE_STANDING : has_lasted ? TROUBLE_NEW : TROUBLE_RECENT;

    const char *cause = arena_printf(round->arena, "The database cannot be used: %s", status_cause(why));
    const char *words = utf8_line(round->arena, span_of(cause), STATUS_CAUSE_SIZE);
    struct trouble *items = arena_alloc_array(round->arena, 1 + look->machine.disk_count, sizeof *items);
    round->troubles = (struct trouble_list){ items, 0 };
    if (!items || !words)
        return arena_status(round->arena);
    items[round->troubles.count++] = (struct trouble){ "database", "database", words, state, false };
    for (size_t i = 0; i < look->machine.disk_count; i++) {
        const struct disk_finding *disk = &look->machine.disks[i];
        if (disk->percent >= round->settings->watch.disk_percent)
            items[round->troubles.count++] = (struct trouble){ disk->key, "disk", disk->words, state, false };
    }
    return has_lasted && now - told_at >= REMIND_AFTER ? tell_of_outage(look, round->troubles, told_at, now) : ST_OK;
}

static enum status end_outage(struct look *look)
{
    struct trouble mended = { "database", "database", "The database cannot be used", TROUBLE_MENDED, false };
    const unix_time told_at = look->memo->outage_told_at;
    look->memo->outage_began_at = 0;
    return told_at ? tell_of_outage(look, (struct trouble_list){ &mended, 1 }, told_at, 0) : ST_OK;
}

static enum status look_through_database(struct look *look)
{
    struct watch_round *round = look->round;
    const struct db_options options = {
        .url = round->settings->database.url,
        .name = "tidings",
        .connect_timeout_ms = DATABASE_TIMEOUT_MS,
        .statement_timeout_ms = DATABASE_TIMEOUT_MS,
    };
    enum status st = db_create(&options, &look->db);
    if (st == ST_OK)
        st = schema_check(look->db, round->arena);
    if (st != ST_OK)
        return face_outage(look, st);
    st = review_in_turn(look);
    round->has_looked = st == ST_OK || look->could_not_tell;
    if (st == ST_NOT_FOUND) {
        round->troubles.count = 0;
        return ST_OK;
    }
    return st == ST_OK ? end_outage(look) : look->could_not_tell ? st : face_outage(look, st);
}

enum status watcher_look(struct watch_round *round)
{
    struct look look = { .round = round };
    void *memo = NULL;
    enum status st = inspect_machine(round->arena, round->settings, &look.machine);
    if (st == ST_OK)
        st = shared_map_memo(round->settings, MEMO_NAME, sizeof *look.memo, &memo);
    if (st != ST_OK)
        return st;
    look.memo = memo;
    st = look_through_database(&look);
    db_close(look.db);
    munmap(memo, sizeof *look.memo);
    return st;
}
