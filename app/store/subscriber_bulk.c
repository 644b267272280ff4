#include "app/store/subscriber_bulk.h"

enum { COLUMNS = 18 };

static void add_row(struct arena *arena, struct db_array columns[COLUMNS], const struct subscriber *it, bool is_first)
{
    const struct preferences *chosen = &it->preferences;
    const struct db_value values[COLUMNS] = {
        db_fingerprint(it->address.key), db_text(channel_name(it->address.kind)),
        db_text(it->address.service),    db_text(it->state),
        db_text(it->address.text),       db_bytes(it->address.push_keys),
        db_lines(arena, it->fields),     db_lines(arena, chosen->regions),
        db_lines(arena, chosen->topics), db_text(chosen->timezone),
        db_bool(chosen->alerts),         db_bool(chosen->tracked),
        db_int(chosen->quiet_from),      db_int(chosen->quiet_to),
        db_int(chosen->daily_cap),       db_int(chosen->digest_hour),
        db_time(it->agreed_at),          db_text(it->agreed_via),
    };
    for (size_t i = 0; i < COLUMNS; i++) {
        if (is_first)
            columns[i] = db_array_make(arena, (enum db_type)values[i].type);
        db_array_add(&columns[i], values[i]);
    }
}

struct importing {
    struct db *db;
    struct arena *arena;
    struct db_value columns[COLUMNS];
    struct db_row result;
};

static enum status store_rows(void *context)
{
    struct importing *it = context;
    return db_one(it->db, it->arena, SQL_SUBSCRIBER_IMPORT, (struct db_args){ it->columns, COLUMNS }, &it->result);
}

enum status subscriber_import(struct db *db, struct arena *arena, const struct subscriber *people, size_t count,
                              struct import_counts *counts)
{
    if (!count)
        return ST_OK;
    struct db_array columns[COLUMNS];
    for (size_t i = 0; i < count; i++)
        add_row(arena, columns, &people[i], i == 0);
    struct importing importing = { .db = db, .arena = arena };
    for (size_t i = 0; i < COLUMNS; i++)
        importing.columns[i] = db_array_value(&columns[i]);
    const enum status st = db_transaction(db, store_rows, &importing); /* for its retry: two imports may deadlock */
    if (st == ST_OK) {
        counts->added += row_int(&importing.result, "added");
        counts->updated += row_int(&importing.result, "updated");
        counts->kept_out += row_int(&importing.result, "kept_out");
    }
    return st;
}

enum status subscriber_field_names(struct db *db, struct arena *arena, enum channel kind, int64_t *after_id,
                                   size_t most, struct text_list *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_SUBSCRIBER_FIELD_NAMES,
                                  DB_ARGS(db_text(channel_name(kind)), db_int(*after_id), db_int((int64_t)most)), &row);
    if (st != ST_OK)
        return st;
    *after_id = row_int(&row, "last_id");
    *out = row_texts(&row, "names", arena);
    return arena_status(arena);
}
