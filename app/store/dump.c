#include "app/store/dump.h"

#include "app/core/thumbnail.h"
#include "app/store/like_site.h"
#include "like_queries.h"

static struct embedded script(const char *name, const char *text)
{
    return (struct embedded){ .name = name, .text = text };
}

static enum status run_script(const struct dump *dump, const char *name, const char *text)
{
    const struct embedded made = script(name, text);
    return db_script(dump->db, &made);
}

/* Runs a query of the catalogue that takes our namespace, and the names that the first `version` migrations make. */
static enum status ask_about_ours(const struct dump *dump, int version, const struct embedded *query,
                                  struct db_rows *out)
{
    struct db_array scripts = db_array_make(dump->arena, DB_TEXT);
    for (int i = 0; i < version; i++)
        db_array_add(&scripts, db_text(dump->schema->migrations[i].text));
    struct db_row ours;
    const enum status st = db_one(dump->db, dump->arena, SQL_DUMP_NAMES, DB_ARGS(db_array_value(&scripts)), &ours);
    if (st != ST_OK)
        return st;
    const struct db_value names = db_texts(dump->arena, row_texts(&ours, "names", dump->arena));
    return db_query(dump->db, dump->arena, query, DB_ARGS(db_int(row_int(&ours, "namespace")), names), out);
}

/* For a query that always gives one row. */
static enum status ask_for_row(const struct dump *dump, int version, const struct embedded *query, struct db_row *out)
{
    struct db_rows rows;
    const enum status st = ask_about_ours(dump, version, query, &rows);
    if (st == ST_OK)
        *out = db_row_at(&rows, 0);
    return st;
}

static enum status list_tables(struct dump *dump)
{
    struct db_rows rows;
    const enum status st = ask_about_ours(dump, dump->version, SQL_DUMP_TABLES, &rows);
    if (st != ST_OK)
        return st;
    struct dump_table *tables = arena_alloc_array(dump->arena, rows.count, sizeof *tables);
    for (size_t i = 0; tables && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        const char *name = row_text(&row, "name");
        tables[i] = (struct dump_table){ name, script(name, row_text(&row, "copy_out")),
                                         script(name, row_text(&row, "copy_in")) };
    }
    dump->tables = tables;
    dump->table_count = tables ? rows.count : 0;
    return arena_status(dump->arena);
}

enum status dump_hold(struct dump *dump)
{
    enum status st = db_script(dump->db, SQL_DUMP_HOLD);
    if (st == ST_OK)
        st = schema_version(dump->schema, dump->db, dump->arena, &dump->version);
    if (st == ST_OK && !dump->version)
        return status_fail(ST_FAILED, "%s has no schema; run: %s", dump->schema->setting, dump->schema->command);
    return st;
}

enum status dump_begin(struct dump *dump)
{
    struct db_row row;
    enum status st = db_script(dump->db, SQL_DUMP_BEGIN);
    if (st == ST_OK)
        st = list_tables(dump);
    /* Sequences are outside the snapshot, and so never behind it. */
    if (st == ST_OK)
        st = ask_for_row(dump, dump->version, SQL_DUMP_SEQUENCES, &row);
    if (st == ST_OK)
        dump->sequences = row_text(&row, "json");
    return st;
}

enum status dump_inspect(const struct dump *dump, struct dump_target *out)
{
    int version = 0;
    struct db_row row;
    *out = (struct dump_target){ false, false };
    enum status st = schema_version(dump->schema, dump->db, dump->arena, &version);
    if (st != ST_OK || !version)
        return st;
    const struct embedded *query = dump->schema == &schema_news ? SQL_RESTORE_HAS_DATA : LIKE_SQL_RESTORE_HAS_DATA;
    st = db_one(dump->db, dump->arena, query, DB_NO_ARGS, &row);
    if (st == ST_OK)
        *out = (struct dump_target){ row_bool(&row, "has_data"), row_bool(&row, "is_linked") };
    return st;
}

static enum status drop_ours(const struct dump *dump)
{
    int version = 0;
    struct db_row row;
    enum status st = db_script(dump->db, SQL_RESTORE_BEGIN);
    if (st == ST_OK)
        st = schema_lock(dump->schema, dump->db, dump->arena, &version);
    if (st != ST_OK || !version)
        return st;
    st = ask_for_row(dump, version, SQL_RESTORE_CLEAR, &row);
    /* A job in mid-transaction would keep us waiting, or deadlock with us. */
    if (st == ST_OK)
        st = schema_end_sessions(dump->schema, dump->db, dump->arena, dump->schema->count);
    return st == ST_OK ? run_script(dump, "dropping the old tables", row_text(&row, "script")) : st;
}

enum status dump_make_room(struct dump *dump)
{
    struct db_row steps;
    enum status st = drop_ours(dump);
    if (st == ST_OK)
        st = schema_apply(dump->schema, dump->db, dump->arena, (struct schema_change){ 0, dump->version });
    if (st == ST_OK)
        st = list_tables(dump);
    if (st == ST_OK)
        st = ask_for_row(dump, dump->version, SQL_RESTORE_STEPS, &steps);
    if (st != ST_OK)
        return st;
    dump->closing_script = row_text(&steps, "after");
    return run_script(dump, "preparing the tables", row_text(&steps, "before"));
}

enum status dump_complete(const struct dump *dump)
{
    const struct schema_change rest = { dump->version, dump->schema->count };
    enum status st = run_script(dump, "indexing the tables", dump->closing_script);
    if (st == ST_OK)
        st = db_run(dump->db, dump->arena, SQL_RESTORE_SEQUENCES, DB_ARGS(db_text(dump->sequences)));
    return st == ST_OK ? schema_apply(dump->schema, dump->db, dump->arena, rest) : st;
}

enum status dump_settle_news(struct db *db, struct arena *arena, int64_t *campaigns_paused)
{
    return db_number(db, arena, SQL_RESTORE_SETTLE, DB_NO_ARGS, campaigns_paused);
}

enum status dump_settle_likes(struct db *db, struct arena *arena, const char *site)
{
    const enum status st = db_script(db, LIKE_SQL_RESTORE_SETTLE);
    return st == ST_OK ? like_site_settle(db, arena, site) : st;
}

bool dump_expects_pictures(struct db *db, struct arena *arena)
{
    int64_t found = 0;
    return db_number(db, arena, SQL_DUMP_HAS_PICTURES, DB_NO_ARGS, &found) != ST_OK || found;
}

enum status dump_square_pictures(struct db *db, struct arena *arena, const char *subfolder, struct text_list files,
                                 int64_t *lost, struct text_list *strays)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_RESTORE_PICTURES,
                                  DB_ARGS(db_text(subfolder), db_texts(arena, files), db_int(THUMBNAIL_SIZES)), &row);
    if (st != ST_OK)
        return st;
    *lost += row_int(&row, "lost");
    *strays = row_texts(&row, "strays", arena);
    return arena_status(arena);
}
