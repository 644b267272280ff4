#include "app/store/delivery_mark.h"

void mark_count(uint8_t mark, int64_t weight, struct campaign_counts *counts)
{
    const bool arrived = mark & (NEWS_DELIVERED | NEWS_OPENED | NEWS_COMPLAINED);
    counts->delivered += arrived ? weight : 0;
    counts->opened += mark & NEWS_OPENED ? weight : 0;
    counts->bounced += mark & NEWS_BOUNCED ? weight : 0;
    counts->complained += mark & NEWS_COMPLAINED ? weight : 0;

    const enum fate fate = mark_fate(mark);
    if (fate == FATE_WAITING || fate == FATE_FLYING)
        return;
    if (!arrived && (fate == FATE_FAILED || mark & (NEWS_FAILED | NEWS_BOUNCED)))
        counts->failed += weight;
    else if (arrived || fate == FATE_SENT)
        counts->sent += weight;
    else if (fate == FATE_UNKNOWN)
        counts->unknown += weight;
    else
        counts->skipped += weight;
}

static int64_t count_fate(const uint8_t *marks, size_t count, enum fate fate)
{
    int64_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += mark_fate(marks[i]) == fate;
    return found;
}

enum status marks_change(struct db *db, struct arena *arena, int64_t batch_id, const struct mark_change *changes,
                         size_t count, const char *problem)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_BATCH_LOCK, DB_ARGS(db_int(batch_id)), &row);
    if (st != ST_OK)
        return st;
    const struct span before = row_bytes(&row, "marks");
    uint8_t *marks = (uint8_t *)span_dup(arena, before);
    if (!marks)
        return arena_status(arena);

    struct campaign_counts more = { 0 };
    for (const struct mark_change *change = changes; change < changes + count; change++) {
        if (change->place >= before.len)
            continue;
        uint8_t *mark = &marks[change->place];
        const enum fate fate = change->fate == FATE_SAME ? mark_fate(*mark) : change->fate;
        mark_count(*mark, -1, &more);
        *mark = (uint8_t)((*mark & ~FATE_BITS) | change->news | (int)fate);
        mark_count(*mark, 1, &more);
    }
    const struct span after = { (const char *)marks, before.len };
    if (span_equal(before, after) && !problem)
        return ST_OK;
    const int64_t in_order[] = { more.sent,      more.failed, more.unknown, more.skipped,
                                 more.delivered, more.opened, more.bounced, more.complained };
    return db_run(db, arena, SQL_BATCH_SAVE,
                  DB_ARGS(db_int(batch_id), db_bytes(after), db_int(count_fate(marks, after.len, FATE_WAITING)),
                          db_int(count_fate(marks, after.len, FATE_FLYING)),
                          db_ints(arena, (struct int_list){ in_order, COUNT_OF(in_order) }), db_text(problem)));
}
