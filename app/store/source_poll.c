#include "app/store/source_poll.h"

#include "app/store/site_turn.h"

enum status source_due(struct db *db, struct arena *arena, const struct poll_filter *filter, struct due_list *out)
{
    struct db_rows rows;
    enum status st =
        filter->force ? db_run(db, arena, SQL_POLL_HASTEN_LINKS, DB_ARGS(db_id(filter->publisher_id))) : ST_OK;
    if (st == ST_OK)
        st = db_query(db, arena, SQL_POLL_DUE,
                      DB_ARGS(db_text(filter->tier), db_id(filter->publisher_id), db_bool(filter->force)), &rows);
    if (st != ST_OK)
        return st;
    struct due_source *sources = arena_alloc_array(arena, rows.count, sizeof *sources);
    *out = (struct due_list){ .items = sources };
    for (size_t i = 0; sources && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        if (row_bool(&row, "held"))
            out->held++;
        else
            sources[out->count++] = (struct due_source){
                .id = row_int(&row, "id"),
                .claim = row_int(&row, "claim"),
                .site = row_text(&row, "site"),
                .poll = row_bool(&row, "poll"),
                .links = row_bool(&row, "links"),
            };
    }
    return arena_status(arena);
}

enum status source_poll_soon(struct db *db, struct arena *arena, int64_t id)
{
    return db_run(db, arena, SQL_POLL_SOON, DB_ARGS(db_id(id)));
}

static enum status read_claimed(struct db_row *row, struct arena *arena, struct claimed_source *out)
{
    *out = (struct claimed_source){
        .id = row_int(row, "id"),
        .claim = row_int(row, "claim"),
        .url = row_text(row, "url"),
        .site = row_text(row, "site"),
        .title = row_text(row, "title"),
        .timezone = row_text(row, "timezone"),
        .secret_header = row_text(row, "secret_header"),
        .settled = row_bool(row, "settled"),
        .tier_pinned = row_bool(row, "tier_pinned"),
        .memory = {
            .etag = row_text(row, "etag"),
            .last_modified = row_text(row, "last_modified"),
            .body_key = row_fingerprint(row, "body_key"),
            .fetched_at = row_time(row, "fetched_at"),
            .moving_to = row_text(row, "moving_to"),
            .guids_suspect = row_bool(row, "guids_suspect"),
            .history = row_ints(row, "history", arena),
            .failures = row_int(row, "failures"),
        },
        .hub = row_text(row, "hub"),
        .topic = row_text(row, "topic"),
        .pushed_until = row_time(row, "live_until"),
    };
    tier_parse(row_text(row, "tier"), &out->memory.tier);
    return recipe_unpack(arena, span_of(row_text(row, "kind")), span_of(row_text(row, "recipe")), &out->recipe);
}

enum status source_claim(struct db *db, struct arena *arena, struct due_list wanted, struct claim_terms terms,
                         struct claim_answer *answers)
{
    struct db_array ids = db_array_make(arena, DB_INT);
    struct db_array claims = db_array_make(arena, DB_INT);
    for (size_t i = 0; i < wanted.count; i++) {
        db_array_add(&ids, db_int(wanted.items[i].id));
        db_array_add(&claims, db_int(wanted.items[i].claim));
        answers[i] = (struct claim_answer){ .verdict = CLAIM_LOST };
    }
    struct db_rows rows;
    enum status st = db_query(
        db, arena, SQL_POLL_CLAIM,
        DB_ARGS(db_array_value(&ids), db_array_value(&claims), db_int(terms.lease_ms), db_int(terms.host_delay_ms)),
        &rows);
    for (size_t i = 0; st == ST_OK && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        struct claim_answer *answer = &answers[row_int(&row, "position") - 1];
        answer->wait_ms = row_int(&row, "wait_ms");
        st = read_claimed(&row, arena, &answer->source);
        answer->verdict = answer->source.id ? CLAIM_WON : CLAIM_LATER;
    }
    return st == ST_OK ? arena_status(arena) : st;
}

enum status source_hold(struct db *db, struct arena *arena, const struct claimed_source *source, int64_t *publisher_id)
{
    return db_number(db, arena, SQL_POLL_HOLD, DB_ARGS(db_id(source->id), db_int(source->claim)), publisher_id);
}

enum status source_record_poll(struct db *db, struct arena *arena, const struct claimed_source *source,
                               const struct poll_record *record)
{
    enum status st = ST_OK;
    if (record->moved_to.url)
        st = db_run(db, arena, SQL_POLL_FOLLOW_MOVE,
                    DB_ARGS(db_id(source->id), db_int(source->claim), db_text(record->moved_to.url),
                            db_fingerprint(record->moved_to.key), db_text(record->moved_to.site)));
    if (st == ST_OK)
        st = site_rest(db, arena,
                       (struct site_rest){ record->answering_site, record->host_delay_ms, record->pause_for,
                                           record->with_articles });
    if (st != ST_OK)
        return st;

    const struct poll_memory *memory = &record->memory;
    return db_run(db, arena, SQL_POLL_RECORD,
                  DB_ARGS(db_id(source->id), db_int(source->claim), db_text(record->result), db_int(memory->failures),
                          db_int(record->next_poll_in), db_int(record->hold_for), db_bool(record->retire),
                          db_text(tier_name(memory->tier)), db_text(memory->etag), db_text(memory->last_modified),
                          db_fingerprint(memory->body_key), db_time(memory->fetched_at), db_text(memory->moving_to),
                          db_bool(memory->guids_suspect), db_ints(arena, memory->history),
                          db_bool(record->with_articles)));
}

enum status source_release(struct db *db, struct arena *arena, const struct claimed_source *source,
                           const struct poll_record *record, bool *has_links_due)
{
    const struct poll_memory *memory = &record->memory;
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_POLL_RELEASE,
                                  DB_ARGS(db_id(source->id), db_int(source->claim), db_int(record->hold_for),
                                          db_ints(arena, memory->history), db_bool(memory->guids_suspect),
                                          db_text(tier_name(memory->tier)), db_int(record->next_poll_in)),
                                  &row);
    *has_links_due = st == ST_OK && row_bool(&row, "more");
    return st;
}
