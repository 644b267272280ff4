#include "app/store/delivery.h"

#include <stdlib.h>

#include "app/core/metrics.h"
#include "app/store/delivery_mark.h"

static const struct {
    const char *name;
    uint8_t news;
} statuses[] = {
    [DELIVERY_DELIVERED] = { "delivered", NEWS_DELIVERED },
    [DELIVERY_OPENED] = { "opened", NEWS_OPENED },
    [DELIVERY_FAILED] = { "failed", NEWS_FAILED },
    [DELIVERY_BOUNCED] = { "bounced", NEWS_BOUNCED },
    [DELIVERY_COMPLAINED] = { "complained", NEWS_COMPLAINED },
};

enum status delivery_status_parse(struct span text, enum delivery_status *out)
{
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        if (span_is_fold(text, statuses[i].name)) {
            *out = (enum delivery_status)i;
            return ST_OK;
        }
    }
    return status_fail(ST_INVALID, "status must be delivered, opened, failed, bounced or complained");
}

struct id_pile {
    int64_t *items;
    size_t count;
};

struct tracking {
    struct db *db;
    struct arena *arena;
    const struct settings *settings;
    const struct delivery_event *events; /* in order of message */
    size_t count;
    struct mark_change *changes;
    struct id_pile bounced, complained, blamed_campaigns;
};

static enum status find_owners(const struct tracking *tracking, struct db_rows *out)
{
    struct db_array batches = db_array_make(tracking->arena, DB_INT);
    struct db_array places = db_array_make(tracking->arena, DB_INT);
    for (size_t i = 0; i < tracking->count; i++) {
        db_array_add(&batches, db_int(tracking->events[i].message / BATCH_PLACES));
        db_array_add(&places, db_int(tracking->events[i].message % BATCH_PLACES));
    }
    return db_query(tracking->db, tracking->arena, SQL_DELIVERY_OWNERS,
                    DB_ARGS(db_array_value(&batches), db_array_value(&places)), out);
}

static void pile_on(struct id_pile *pile, int64_t id)
{
    if (!pile->count || pile->items[pile->count - 1] != id)
        pile->items[pile->count++] = id;
}

/* False if the event is to be dropped. */
static bool admit(struct tracking *tracking, enum delivery_status status, struct db_row *owner)
{
    const int64_t subscriber_id = row_int(owner, "subscriber_id");
    if (!subscriber_id || status == DELIVERY_OPENED)
        return subscriber_id && tracking->settings->notify.tracking && row_bool(owner, "tracked");
    if (status == DELIVERY_BOUNCED || status == DELIVERY_COMPLAINED) {
        pile_on(status == DELIVERY_BOUNCED ? &tracking->bounced : &tracking->complained, subscriber_id);
        pile_on(&tracking->blamed_campaigns, row_int(owner, "campaign_id"));
    }
    return true;
}

static enum status retire(const struct tracking *tracking, struct id_pile pile, enum ending why)
{
    return subscriber_retire(tracking->db, tracking->arena, (struct int_list){ pile.items, pile.count }, why);
}

static enum status apply(void *context)
{
    struct tracking *tracking = context;
    tracking->bounced.count = tracking->complained.count = tracking->blamed_campaigns.count = 0;
    struct db_rows owners;
    enum status st = find_owners(tracking, &owners);
    size_t changed = 0;
    for (size_t i = 0; st == ST_OK && i < tracking->count; i++) {
        const struct delivery_event *event = &tracking->events[i];
        const int64_t batch_id = event->message / BATCH_PLACES;
        struct db_row owner = db_row_at(&owners, i);
        if (admit(tracking, event->status, &owner))
            tracking->changes[changed++] = (struct mark_change){ (size_t)(event->message % BATCH_PLACES), FATE_SAME,
                                                                 statuses[event->status].news };
        if (changed && (i + 1 == tracking->count || event[1].message / BATCH_PLACES != batch_id)) {
            st = marks_change(tracking->db, tracking->arena, batch_id, tracking->changes, changed, NULL);
            changed = 0;
        }
    }
    if (st == ST_OK)
        st = retire(tracking, tracking->bounced, ENDING_BOUNCED);
    return st == ST_OK ? retire(tracking, tracking->complained, ENDING_COMPLAINED) : st;
}

static int by_message(const void *a, const void *b)
{
    const struct delivery_event *first = a;
    const struct delivery_event *second = b;
    return (first->message > second->message) - (first->message < second->message);
}

enum status delivery_track(struct db *db, struct arena *arena, const struct settings *settings,
                           const struct delivery_event *events, size_t count)
{
    if (count > DELIVERY_EVENTS_MAX)
        return status_fail(ST_TOO_LARGE, "more than %d events at once", DELIVERY_EVENTS_MAX);
    if (!count)
        return ST_OK;
    struct delivery_event *sorted = arena_alloc_array(arena, count, sizeof *sorted);
    int64_t *ids = arena_alloc_array(arena, 3 * count, sizeof *ids);
    struct mark_change *changes = arena_alloc_array(arena, count, sizeof *changes);
    if (!sorted || !ids || !changes)
        return arena_status(arena);
    qsort(memcpy(sorted, events, count * sizeof *sorted), count, sizeof *sorted, by_message);

    struct tracking tracking = {
        db, arena, settings, sorted, count, changes, { ids, 0 }, { ids + count, 0 }, { ids + 2 * count, 0 }
    };
    enum status st = db_transaction(db, apply, &tracking);
    for (size_t i = 0; st == ST_OK && i < count; i++)
        metrics_count((enum counter)(COUNT_FIRST_REPORT + events[i].status), 1);
    for (size_t i = 0; st == ST_OK && i < tracking.blamed_campaigns.count; i++)
        st = delivery_judge(db, arena, &settings->mail, tracking.blamed_campaigns.items[i]);
    return st;
}

enum status delivery_judge(struct db *db, struct arena *arena, const struct mail_settings *limits, int64_t campaign_id)
{
    struct db_row row;
    const enum status st =
        db_one(db, arena, SQL_CAMPAIGN_JUDGE,
               DB_ARGS(db_int(campaign_id), db_int(limits->max_bounces), db_int(limits->max_complaints)), &row);
    if (st == ST_OK)
        log_warning("campaign paused itself", log_int("campaign", campaign_id),
                    log_text("cause", row_text(&row, "why_paused")));
    return st == ST_NOT_FOUND ? ST_OK : st;
}

/* As batch_task_changed() counts those whom no sender has finished with. */
static const char *unfinished_state(enum fate fate, const char *task_state)
{
    if (task_state && !text_equal(task_state, "dead"))
        return "queued";
    return fate == FATE_FLYING ? "unknown" : task_state ? "failed" : "skipped";
}

static struct delivery_record read_record(struct db_row *row)
{
    const uint8_t mark = (uint8_t)row_int(row, "mark");
    struct campaign_counts is = { 0 };
    mark_count(mark, 1, &is);
    const char *state = is.sent      ? "sent"
                        : is.failed  ? "failed"
                        : is.unknown ? "unknown"
                        : is.skipped ? "skipped"
                                     : NULL;
    return (struct delivery_record){
        .campaign_id = row_int(row, "campaign_id"),
        .title = row_text(row, "title"),
        .queued_at = row_time(row, "created_at"),
        .state = state ? state : unfinished_state(mark_fate(mark), row_text(row, "task_state")),
        .delivered = is.delivered,
        .opened = is.opened,
        .bounced = is.bounced,
        .complained = is.complained,
    };
}

enum status delivery_history(struct db *db, struct arena *arena, int64_t subscriber_id,
                             const struct delivery_record **out, size_t *count)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_DELIVERY_HISTORY, DB_ARGS(db_int(subscriber_id)), &rows);
    if (st != ST_OK)
        return st;
    struct delivery_record *records = arena_alloc_array(arena, rows.count, sizeof *records);
    for (size_t i = 0; records && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        records[i] = read_record(&row);
    }
    *out = records;
    *count = rows.count;
    return arena_status(arena);
}

enum status delivery_backlog(struct db *db, struct arena *arena, int64_t out[CHANNEL_COUNT])
{
    struct db_rows rows = { 0 };
    enum status st = db_query(db, arena, SQL_DELIVERY_BACKLOG, DB_NO_ARGS, &rows);
    memset(out, 0, CHANNEL_COUNT * sizeof *out);
    for (size_t i = 0; st == ST_OK && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        enum channel channel = CHANNEL_EMAIL;
        st = channel_parse(span_of(row_text(&row, "channel")), &channel);
        out[channel] = row_int(&row, "messages");
    }
    return st;
}
