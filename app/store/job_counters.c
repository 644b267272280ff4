#include "app/store/job_counters.h"

#include "app/core/exposition.h"

enum { FINAL_FATES = FATE_SKIPPED - FATE_SENT + 1 };

#define DELIVERY(channel, fate) ((enum counter)(COUNT_FIRST_DELIVERY + (channel)*FINAL_FATES + (int)(fate)-FATE_SENT))

_Static_assert(DELIVERY(CHANNEL_COUNT - 1, FATE_SKIPPED) == COUNT_LAST_DELIVERY, "a counter for each pair");

/* clang-format off */
#define DELIVERIES(channel, name, help) \
    { DELIVERY(channel, FATE_SENT),    "deliveries_total", { { "channel", name }, { "result", "sent" } }, help }, \
    { DELIVERY(channel, FATE_FAILED),  "deliveries_total", { { "channel", name }, { "result", "failed" } }, NULL }, \
    { DELIVERY(channel, FATE_UNKNOWN), "deliveries_total", { { "channel", name }, { "result", "unknown" } }, NULL }, \
    { DELIVERY(channel, FATE_SKIPPED), "deliveries_total", { { "channel", name }, { "result", "skipped" } }, NULL }

static const struct counter_name table[] = {
    { COUNT_WARNINGS,        "job_log_lines_total",  { { "level", "warning" } }, "Lines that jobs logged" },
    { COUNT_ERRORS,          "job_log_lines_total",  { { "level", "error" } }, NULL },
    { COUNT_POLLS_READ,      "polls_total",          { { "result", "read" } }, "Polls of sources" },
    { COUNT_POLLS_UNCHANGED, "polls_total",          { { "result", "unchanged" } }, NULL },
    { COUNT_POLLS_FAILED,    "polls_total",          { { "result", "failed" } }, NULL },
    { COUNT_ARTICLES_POLLED, "articles_added_total", { { "via", "poll" } }, "New articles" },
    { COUNT_ARTICLES_PUSHED, "articles_added_total", { { "via", "push" } }, NULL },
    DELIVERIES(CHANNEL_EMAIL, "email", "Messages that senders have finished with"),
    DELIVERIES(CHANNEL_WEBPUSH, "webpush", NULL),
    DELIVERIES(CHANNEL_FCM, "fcm", NULL),
    DELIVERIES(CHANNEL_GATEWAY, "gateway", NULL),
    { 0 },
};
/* clang-format on */

enum { ROWS = COUNT_OF(table) - 1 };

/* Such as "polls_total read": sums are stored by name, so that releases agree on them. */
static struct db_value keys(struct arena *arena)
{
    struct db_array array = db_array_make(arena, DB_TEXT);
    for (const struct counter_name *row = table; row->name; row++) {
        struct buf key = buf_in(arena);
        buf_add_text(&key, row->name);
        for (const struct label *label = row->labels; label->name; label++)
            buf_printf(&key, " %s", label->value);
        db_array_add(&array, db_text(buf_text(&key)));
    }
    return db_array_value(&array);
}

void job_counters_note_delivery(enum channel channel, enum fate fate)
{
    if (fate >= FATE_SENT && fate <= FATE_SKIPPED)
        metrics_count(DELIVERY((int)channel, fate), 1);
}

bool job_counters_are_unsaved(void)
{
    for (size_t i = 0; i < ROWS; i++)
        if (metrics_in_use()->counters[table[i].counter])
            return true;
    return false;
}

void job_counters_save(struct db *db)
{
    /* A transaction might roll back, and until it ended the other jobs would wait for these rows. */
    if (!job_counters_are_unsaved() || db_is_in_transaction(db))
        return;
    int64_t amounts[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        amounts[i] = (int64_t)atomic_exchange(&metrics_in_use()->counters[table[i].counter], 0);
    struct arena arena = arena_make(MIB);
    const enum status st =
        db_run(db, &arena, SQL_COUNTER_ADD, DB_ARGS(keys(&arena), db_ints(&arena, (struct int_list){ amounts, ROWS })));
    for (size_t i = 0; st != ST_OK && i < ROWS; i++)
        metrics_count(table[i].counter, (uint64_t)amounts[i]);
    arena_free(&arena);
}

enum status job_counters_expose(struct db *db, struct arena *arena, struct buf *out)
{
    struct db_rows rows;
    const enum status st = db_query(db, arena, SQL_COUNTER_LIST, DB_ARGS(keys(arena)), &rows);
    if (st != ST_OK)
        return st;
    _Atomic uint64_t sums[COUNTERS] = { 0 };
    for (size_t i = 0; i < ROWS; i++) {
        struct db_row row = db_row_at(&rows, i);
        sums[table[i].counter] = (uint64_t)row_int(&row, "value");
    }
    exposition_add_counters(out, table, sums);
    return ST_OK;
}
