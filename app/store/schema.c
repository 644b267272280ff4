#include "app/store/schema.h"

#include "like_migrations.h"
#include "migrations.h"

struct schema {
    const struct embedded *migrations;
    int count;
    const char *command; /* that applies them */
};

static const struct schema news = { migrations, MIGRATION_COUNT, "tidings migrate" };
static const struct schema likes = { like_migrations, LIKE_MIGRATION_COUNT, "tidings likes migrate" };

static struct fingerprint checksum(const struct embedded *migration)
{
    return FINGERPRINT((struct span){ migration->text, migration->size });
}

static bool is_the_other(const struct schema *schema, struct db_row first)
{
    const struct schema *other = schema == &news ? &likes : &news;
    return fingerprint_equal(row_fingerprint(&first, "checksum"), checksum(&other->migrations[0]));
}

static enum status read_version(const struct schema *schema, struct db *db, struct arena *arena, int *out)
{
    struct db_row row;
    struct db_rows applied = { 0 };
    enum status st = db_one(db, arena, SQL_SCHEMA_EXISTS, DB_NO_ARGS, &row);
    if (st != ST_OK)
        return st;
    if (!text_equal(row_text(&row, "encoding"), "UTF8"))
        return status_fail(ST_FAILED, "the database's encoding is %s; create it with ENCODING 'UTF8'",
                           row_text(&row, "encoding"));
    if (row_bool(&row, "found"))
        st = db_query(db, arena, SQL_SCHEMA_APPLIED, DB_NO_ARGS, &applied);
    if (st != ST_OK)
        return st;

    if (applied.count && is_the_other(schema, db_row_at(&applied, 0)))
        return status_fail(ST_FAILED, "database.url and likes.database must each name a database of its own");
    if (applied.count > (size_t)schema->count)
        return status_fail(ST_FAILED, "the schema is at version %zu, but this release knows only %d; upgrade Tidings",
                           applied.count, schema->count);
    for (size_t i = 0; i < applied.count; i++) {
        row = db_row_at(&applied, i);
        if (!fingerprint_equal(row_fingerprint(&row, "checksum"), checksum(&schema->migrations[i])))
            return status_fail(ST_FAILED, "migration %s differs from the one applied to this database",
                               schema->migrations[i].name);
    }
    *out = (int)applied.count;
    return ST_OK;
}

static enum status apply(struct db *db, struct arena *arena, const struct embedded *migration)
{
    const enum status st = db_script(db, migration);
    if (st != ST_OK)
        return st;
    return db_run(
        db, arena, SQL_SCHEMA_RECORD,
        DB_ARGS(db_int((int64_t)migration->index + 1), db_text(migration->name), db_fingerprint(checksum(migration))));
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
    enum status st = db_script(upgrade->db, SQL_SCHEMA_LOCK);
    if (st == ST_OK)
        st = read_version(upgrade->schema, upgrade->db, upgrade->arena, &upgrade->change->from);
    for (int i = upgrade->change->from; st == ST_OK && i < upgrade->schema->count; i++)
        st = apply(upgrade->db, upgrade->arena, &upgrade->schema->migrations[i]);
    return st;
}

static enum status migrate(const struct schema *schema, struct db *db, struct arena *arena, struct schema_change *out)
{
    *out = (struct schema_change){ .to = schema->count };
    return db_transaction(db, apply_missing, &(struct upgrade){ schema, db, arena, out });
}

static enum status check(const struct schema *schema, struct db *db, struct arena *arena)
{
    int version = 0;
    const enum status st = read_version(schema, db, arena, &version);
    if (st == ST_OK && version < schema->count)
        return status_fail(ST_FAILED, "the schema is at version %d and this release needs %d; run: %s", version,
                           schema->count, schema->command);
    return st;
}

enum status schema_migrate(struct db *db, struct arena *arena, struct schema_change *out)
{
    return migrate(&news, db, arena, out);
}

enum status schema_check(struct db *db, struct arena *arena)
{
    return check(&news, db, arena);
}

enum status schema_migrate_likes(struct db *db, struct arena *arena, struct schema_change *out)
{
    return migrate(&likes, db, arena, out);
}

enum status schema_check_likes(struct db *db, struct arena *arena)
{
    return check(&likes, db, arena);
}
