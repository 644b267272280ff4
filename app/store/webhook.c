#include "app/store/webhook.h"

#include <inttypes.h>

#include "app/core/signature.h"
#include "app/store/inbox.h"
#include "app/store/intake.h"

enum { PLACES = 512, REMEMBERED_MS = 30000 };

enum status webhook_access(struct db *db, struct arena *arena, int64_t publisher_id, struct webhook_access *out)
{
    struct db_row row;
    const char **secrets = arena_alloc_array(arena, 2, sizeof *secrets);
    const enum status st = secrets ? db_one(db, arena, SQL_WEBHOOK_ACCESS, DB_ARGS(db_id(publisher_id)), &row)
                                   : status_fail(ST_NO_MEMORY, "out of memory");
    if (st != ST_OK)
        return st;
    out->source_id = row_int(&row, "source_id");
    out->active = row_bool(&row, "active");
    secrets[0] = row_text(&row, "secret");
    secrets[1] = row_text(&row, "previous");
    out->secrets = (struct text_list){ secrets, secrets[1] ? 2 : 1 };
    out->overlap_until = row_time(&row, "previous_until");
    out->domains = row_texts(&row, "domains", arena);
    return arena_status(arena);
}

/* Each publisher has one place, and takes it from whichever was there. The texts are all let go together. */
static struct {
    struct arena arena;
    int64_t until_ms;
    struct remembered {
        int64_t publisher_id;
        struct webhook_access access;
    } * places;
} memory = { .arena = { .limit = MIB } };

const struct webhook_access *webhook_recall(int64_t publisher_id)
{
    const struct remembered *place = clock_ms() < memory.until_ms ? &memory.places[publisher_id % PLACES] : NULL;
    return place && place->publisher_id == publisher_id ? &place->access : NULL;
}

static struct text_list copy_of(struct text_list list)
{
    const char **items = arena_alloc_array(&memory.arena, list.count, sizeof *items);
    for (size_t i = 0; items && i < list.count; i++)
        items[i] = arena_strdup(&memory.arena, list.items[i]);
    return (struct text_list){ items, list.count };
}

void webhook_remember(int64_t publisher_id, const struct webhook_access *access)
{
    if (clock_ms() >= memory.until_ms) {
        arena_reset(&memory.arena);
        memory.places = arena_alloc_array(&memory.arena, PLACES, sizeof *memory.places);
        memory.until_ms = clock_ms() + REMEMBERED_MS;
    }
    /* Not the secret before, which stops working with no change that webhook_accept() could see. */
    const struct webhook_access copy = { access->source_id, access->active,
                                         copy_of((struct text_list){ access->secrets.items, 1 }), TIME_NONE,
                                         copy_of(access->domains) };
    if (memory.arena.failed)
        memory.until_ms = 0;
    else
        memory.places[publisher_id % PLACES] = (struct remembered){ publisher_id, copy };
}

enum status webhook_accept(struct db *db, struct arena *arena, const struct webhook_access *access,
                           const struct task *task, struct fingerprint key, int64_t *id)
{
    return db_number(db, arena, SQL_WEBHOOK_ACCEPT,
                     DB_ARGS(db_text(inbox_queue.name), db_int(access->source_id), db_fingerprint(key),
                             db_text(task->label), db_bytes(task->payload), db_text(access->secrets.items[0])),
                     id);
}

static enum status issue(struct db *db, struct arena *arena, int64_t publisher_id, struct db_value overlap,
                         struct webhook_access *out)
{
    struct fingerprint source_key; /* it has no address of its own to make one of */
    random_fill(&source_key, sizeof source_key);
    enum status st =
        db_run(db, arena, SQL_WEBHOOK_ADD_SOURCE, DB_ARGS(db_id(publisher_id), db_fingerprint(source_key)));
    if (st == ST_OK)
        st = db_run(db, arena, SQL_WEBHOOK_ISSUE,
                    DB_ARGS(db_id(publisher_id), db_text(signature_new_secret(arena)), overlap));
    if (st == ST_OK)
        st = webhook_access(db, arena, publisher_id, out);
    return st == ST_NOT_FOUND ? status_fail(st, "there is no publisher %" PRId64 " with a source", publisher_id) : st;
}

enum status webhook_issue(struct db *db, struct arena *arena, int64_t publisher_id, struct webhook_access *out)
{
    return issue(db, arena, publisher_id, db_null(DB_INT), out);
}

enum status webhook_rotate(struct db *db, struct arena *arena, int64_t publisher_id, int64_t overlap,
                           struct webhook_access *out)
{
    return issue(db, arena, publisher_id, db_int(overlap), out);
}

enum status webhook_revoke(struct db *db, struct arena *arena, int64_t publisher_id)
{
    return db_run(db, arena, SQL_WEBHOOK_REVOKE, DB_ARGS(db_id(publisher_id)));
}

enum status webhook_foresee(struct db *db, struct arena *arena, const struct posting_list *postings,
                            const struct webhook_forecast **out)
{
    struct db_array urls = db_array_make(arena, DB_TEXT);
    struct db_array keys = db_array_make(arena, DB_FINGERPRINT);
    for (size_t i = 0; i < postings->count; i++) {
        db_array_add(&urls, db_text(postings->items[i].url));
        db_array_add(&keys, db_fingerprint(intake_page_key(arena, postings->items[i].url)));
    }
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_WEBHOOK_FORESEE, DB_ARGS(db_array_value(&urls), db_array_value(&keys)), &rows);
    if (st != ST_OK)
        return st;
    struct webhook_forecast *forecasts = arena_alloc_array(arena, rows.count, sizeof *forecasts);
    for (size_t i = 0; forecasts && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        forecasts[i] =
            (struct webhook_forecast){ row_int(&row, "id"), row_bool(&row, "buried"), row_bool(&row, "blocked") };
    }
    *out = forecasts;
    return arena_status(arena);
}
