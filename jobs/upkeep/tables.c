#include "jobs/upkeep/tables.h"

#include "app/core/gzip.h"
#include "jobs/upkeep/manifest.h"

#define PART_SIZE (4 * MIB) /* and the rest of the row that passes it */

struct saving {
    struct archive_writer *writer;
    struct dump *dump;
    struct arena scratch;
    const char *table;
    struct buf part;
    int parts;
    int64_t rows;
};

static enum status add_part(struct saving *saving)
{
    struct span packed;
    arena_reset(&saving->scratch);
    const char *name =
        arena_printf(&saving->scratch, "%s/%s.%06d.gz", saving->dump->schema->name, saving->table, ++saving->parts);
    const enum status st = gzip_compress(&saving->scratch, buf_span(&saving->part), &packed);
    buf_clear(&saving->part);
    return st == ST_OK ? archive_add(saving->writer, name, packed) : st;
}

static enum status take_row(void *context, struct span row)
{
    struct saving *saving = context;
    saving->rows++;
    buf_add_span(&saving->part, row);
    const enum status st = buf_status(&saving->part);
    return st == ST_OK && saving->part.len >= PART_SIZE ? add_part(saving) : st;
}

static enum status add_tables(void *context)
{
    struct saving *saving = context;
    struct dump *dump = saving->dump;
    if (db_is_retrying(dump->db)) /* what is written cannot be taken back */
        return status_fail(ST_FAILED, "%s", status_cause(ST_CONFLICT));
    enum status st = dump_begin(dump);
    if (st == ST_OK)
        st = archive_add(saving->writer, arena_printf(dump->arena, "%s/" MEMBER_SEQUENCES, dump->schema->name),
                         span_of(dump->sequences));
    for (size_t i = 0; st == ST_OK && i < dump->table_count; i++) {
        saving->table = dump->tables[i].name;
        saving->parts = 0;
        st = db_copy_out(dump->db, &dump->tables[i].copy_out, take_row, saving);
        if (st == ST_OK && saving->part.len)
            st = add_part(saving);
    }
    return st;
}

enum status tables_add(struct archive_writer *writer, struct dump *dump, int64_t *rows)
{
    struct saving saving = { writer, dump, arena_make(2 * ARCHIVE_MEMBER_MAX),
                             .part = buf_on_heap(ARCHIVE_MEMBER_MAX) };
    const enum status st = db_transaction(dump->db, add_tables, &saving);
    *rows += saving.rows;
    buf_free(&saving.part);
    arena_free(&saving.scratch);
    return st;
}

struct loading {
    struct dump *dump;
    int64_t rows;
};

static const struct dump_table *table_for(const struct dump *dump, const char *member)
{
    struct span rest = span_of(member);
    const struct span name = span_cut(&rest, ".");
    for (size_t i = 0; i < dump->table_count; i++)
        if (span_is(name, dump->tables[i].name))
            return &dump->tables[i];
    return NULL;
}

static enum status load_part(void *context, struct arena *scratch, const char *name, struct span bytes)
{
    struct loading *loading = context;
    struct dump *dump = loading->dump;
    if (text_equal(name, MEMBER_SEQUENCES)) {
        dump->sequences = span_dup(dump->arena, bytes);
        return arena_status(dump->arena);
    }
    const struct dump_table *table = table_for(dump, name);
    if (!table)
        return status_fail(ST_INVALID, "the backup has %s, but its schema has no such table", name);
    struct span rows;
    const enum status st = gzip_expand(scratch, bytes, ARCHIVE_MEMBER_MAX, &rows);
    if (st != ST_OK)
        return status_wrap(st, "%s", name);
    for (size_t i = 0; i < rows.len; i++)
        loading->rows += rows.data[i] == '\n';
    return db_copy_in(dump->db, &table->copy_in, rows);
}

enum status tables_load(const struct archive *archive, struct dump *dump, int64_t *rows)
{
    struct loading loading = { dump, 0 };
    const char *prefix = arena_printf(dump->arena, "%s/", dump->schema->name);
    enum status st = dump_make_room(dump);
    if (st == ST_OK)
        st = archive_each(archive, prefix, load_part, &loading);
    *rows += loading.rows;
    return st == ST_OK ? dump_complete(dump) : st;
}
