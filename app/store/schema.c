#include "app/store/schema.h"

#include "like_migrations.h"
#include "like_queries.h"
#include "migrations.h"

const struct schema schema_news = { "news", "database.url", "tidings migrate", migrations, MIGRATION_COUNT, 1 };
const struct schema schema_likes = {
    "likes", "likes.database", "tidings likes migrate", like_migrations, LIKE_MIGRATION_COUNT, 11,
};

static struct span text_of(const struct embedded *migration)
{
    return (struct span){ migration->text, migration->size };
}

static struct fingerprint checksum(const struct embedded *migration)
{
    return FINGERPRINT(text_of(migration));
}

struct fingerprint schema_checksum(const struct schema *schema, int version)
{
    struct fingerprint all = { { 0 } };
    for (int i = 0; i < version; i++)
        all = FINGERPRINT(DIGEST_SPAN(all), text_of(&schema->migrations[i]));
    return all;
}

static bool is_applied(const struct db_rows *applied, const struct schema *schema, size_t index)
{
    if (index >= applied->count)
        return false;
    struct db_row row = db_row_at(applied, index);
    return fingerprint_equal(row_fingerprint(&row, "checksum"), checksum(&schema->migrations[index]));
}

static enum status read_applied(struct db *db, struct arena *arena, struct db_rows *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_SCHEMA_EXISTS, DB_NO_ARGS, &row);
    if (st != ST_OK)
        return db_is_outdated(db) ? status_fail(ST_FAILED, "%s", status_cause(st)) : st; /* which is no outage */
    if (!text_equal(row_text(&row, "encoding"), "UTF8"))
        return status_fail(ST_FAILED, "the database's encoding is %s; create it with ENCODING 'UTF8'",
                           row_text(&row, "encoding"));
    return row_bool(&row, "found") ? db_query(db, arena, SQL_SCHEMA_APPLIED, DB_NO_ARGS, out) : ST_OK;
}

enum status schema_version(const struct schema *schema, struct db *db, struct arena *arena, int *out)
{
    struct db_rows applied = { 0 };
    const enum status st = read_applied(db, arena, &applied);
    if (st != ST_OK)
        return st;
    if (schema == &schema_news && is_applied(&applied, &schema_likes, 0))
        return status_fail(ST_FAILED, "database.url names the Like service's database; the news site needs a database "
                                      "of its own, or to be the first in one that they share");
    if (schema == &schema_likes && is_applied(&applied, &schema_news, 0))
        applied.count = 0; /* ours would hide it */
    if (applied.count > (size_t)schema->count)
        return status_fail(ST_FAILED, "the schema is at version %zu, but this release knows only %d; upgrade Tidings",
                           applied.count, schema->count);
    for (size_t i = 0; i < applied.count; i++)
        if (!is_applied(&applied, schema, i))
            return status_fail(ST_FAILED, "migration %s differs from the one applied to this database",
                               schema->migrations[i].name);
    *out = (int)applied.count;
    return ST_OK;
}

enum status schema_lock(const struct schema *schema, struct db *db, struct arena *arena, int *version)
{
    enum status st = db_script(db, SQL_SCHEMA_LOCK);
    if (st == ST_OK && schema == &schema_likes)
        st = db_script(db, LIKE_SQL_MAKE_ROOM);
    if (st == ST_OK)
        st = db_script(db, SQL_SCHEMA_BEGIN);
    return st == ST_OK ? schema_version(schema, db, arena, version) : st;
}

/* A trigger that replication fires must name its tables in full. Migrations write "public." for wherever they are. */
static struct embedded placed_in(struct arena *arena, const char *namespace, const struct embedded *migration)
{
    static const char written[] = " public.";
    struct buf text = buf_in(arena);
    const char *rest = migration->text;
    for (const char *at = NULL; (at = strstr(rest, written)); rest = at + strlen(written))
        buf_printf(&text, "%.*s %s.", (int)(at - rest), rest, namespace);
    buf_add_text(&text, rest);
    return (struct embedded){ migration->name, buf_text(&text), text.len, migration->index };
}

static enum status apply(struct db *db, struct arena *arena, const char *namespace, const struct embedded *migration)
{
    const struct embedded placed = placed_in(arena, namespace, migration);
    const enum status st = placed.text ? db_script(db, &placed) : ST_NO_MEMORY;
    if (st != ST_OK)
        return st;
    return db_run(
        db, arena, SQL_SCHEMA_RECORD,
        DB_ARGS(db_int((int64_t)migration->index + 1), db_text(migration->name), db_fingerprint(checksum(migration))));
}

enum status schema_apply(const struct schema *schema, struct db *db, struct arena *arena, struct schema_change change)
{
    struct db_row row;
    enum status st = db_one(db, arena, SQL_SCHEMA_EXISTS, DB_NO_ARGS, &row);
    for (int i = change.from; st == ST_OK && i < change.to; i++)
        st = apply(db, arena, row_text(&row, "namespace"), &schema->migrations[i]);
    return st;
}

enum status schema_end_sessions(const struct schema *schema, struct db *db, struct arena *arena, int newest)
{
    return db_run(db, arena, SQL_SCHEMA_END_SESSIONS, DB_ARGS(db_int(schema->session_lock), db_int(newest)));
}

struct upgrade {
    const struct schema *schema;
    struct db *db;
    struct arena *arena;
    struct schema_change *change;
};

static enum status apply_missing(void *context)
{
    const struct upgrade *upgrade = context;
    const enum status st = schema_lock(upgrade->schema, upgrade->db, upgrade->arena, &upgrade->change->from);
    return st == ST_OK ? schema_apply(upgrade->schema, upgrade->db, upgrade->arena, *upgrade->change) : st;
}

static enum status migrate(const struct schema *schema, struct db *db, struct arena *arena, struct schema_change *out)
{
    *out = (struct schema_change){ .to = schema->count };
    const enum status st = db_transaction(db, apply_missing, &(struct upgrade){ schema, db, arena, out });
    return st == ST_OK ? schema_end_sessions(schema, db, arena, schema->count - 1) : st;
}

static enum status check(const struct schema *schema, struct db *db, struct arena *arena)
{
    int version = 0;
    const enum status st = schema_version(schema, db, arena, &version);
    if (st == ST_OK && version < schema->count)
        return status_fail(ST_FAILED, "the schema is at version %d and this release needs %d; run: %s", version,
                           schema->count, schema->command);
    return st;
}

enum status schema_migrate(struct db *db, struct arena *arena, struct schema_change *out)
{
    return migrate(&schema_news, db, arena, out);
}

enum status schema_check(struct db *db, struct arena *arena)
{
    return check(&schema_news, db, arena);
}

enum status schema_migrate_likes(struct db *db, struct arena *arena, struct schema_change *out)
{
    return migrate(&schema_likes, db, arena, out);
}

enum status schema_check_likes(struct db *db, struct arena *arena)
{
    return check(&schema_likes, db, arena);
}
