#include "app/store/intake.h"

#include "app/core/url.h"

struct fingerprint intake_identity_key(const char *identity)
{
    return FINGERPRINT(span_of("url"), span_of(identity));
}

struct fingerprint intake_page_key(struct arena *arena, const char *url)
{
    return intake_identity_key(url_identity(arena, url));
}

enum status intake_begin(struct db *db, struct arena *arena, int64_t source_id, struct intake_source *out)
{
    struct db_row row;
    const enum status st =
        db_one(db, arena, SQL_INTAKE_BEGIN, DB_ARGS(db_id(source_id), db_bool(db_is_retrying(db))), &row);
    if (st != ST_OK)
        return st;
    *out = (struct intake_source){
        .id = source_id,
        .publisher_id = row_int(&row, "publisher_id"),
        .region = row_text(&row, "region"),
        .category = row_text(&row, "category"),
        .domains = row_texts(&row, "domains", arena),
        .ceded = row_texts(&row, "ceded", arena),
        .some_domain_is_blocked = row_bool(&row, "some_domain_is_blocked"),
        .topic_edition = row_int(&row, "topic_edition"),
    };
    return arena_status(arena);
}

static struct article_record read_record(struct db_row *row, struct arena *arena)
{
    return (struct article_record){
        .id = row_int(row, "id"),
        .version = row_int(row, "version"),
        .published_at = row_time(row, "published_at"),
        .publisher_id = row_int(row, "publisher_id"),
        .origin_id = row_int(row, "origin_id"),
        .origin_rank = (enum origin_rank)row_int(row, "origin_rank"),
        .url_key = row_fingerprint(row, "url_key"),
        .content_key = row_fingerprint(row, "content_key"),
        .url = row_text(row, "url"),
        .title = row_text(row, "title"),
        .summary = row_text(row, "summary"),
        .author = row_text(row, "author"),
        .language = row_text(row, "language"),
        .image_url = row_text(row, "image_url"),
        .content = row_text(row, "content"),
        .stated = row_text(row, "stated"),
        .regions = row_texts(row, "regions", arena),
        .sourced = row_texts(row, "sourced", arena),
        .tags = row_texts(row, "tags", arena),
        .media = row_texts(row, "media", arena),
    };
}

enum status intake_find(struct db *db, struct arena *arena, int64_t source_id, const struct fingerprint *keys,
                        size_t count, struct intake_found *out)
{
    struct db_array asked = db_array_make(arena, DB_FINGERPRINT);
    for (size_t i = 0; i < count; i++)
        db_array_add(&asked, db_fingerprint(keys[i]));
    struct db_rows rows;
    const enum status st =
        db_query(db, arena, SQL_INTAKE_FIND, DB_ARGS(db_id(source_id), db_array_value(&asked)), &rows);
    if (st != ST_OK)
        return st;

    *out = (struct intake_found){ .articles = arena_alloc_array(arena, rows.count, sizeof *out->articles) };
    for (size_t i = 0; out->articles && i < rows.count; i++) {
        struct db_row row = db_row_at(&rows, i);
        const struct int_list found_by = row_ints(&row, "keys", arena);
        if (row_bool(&row, "buried")) {
            out->buried = found_by;
            continue;
        }
        struct known_article *known = &out->articles[out->count++];
        known->keys = found_by;
        known->record = read_record(&row, arena);
        known->listing =
            (struct source_listing){ row_fingerprint(&row, "guid_key"), row_fingerprint(&row, "item_key") };
    }
    return arena_status(arena);
}

static struct db_value lines_or_null(struct arena *arena, struct text_list list)
{
    return list.count ? db_lines(arena, list) : db_null(DB_TEXT);
}

enum { WRITE_COLUMNS = 28 };

/* In the order of intake_store.sql. */
static void add_write(struct arena *arena, struct db_array columns[WRITE_COLUMNS], const struct intake_write *write)
{
    const struct article_record *record = &write->record;
    const struct db_value values[] = {
        db_id(record->id),
        db_int(record->version),
        db_bool(write->record_changed),
        db_time(record->published_at),
        db_id(record->publisher_id),
        db_id(record->origin_id),
        db_int(record->origin_rank),
        db_fingerprint(record->url_key),
        db_fingerprint(record->content_key),
        db_text(record->url),
        db_text(record->title),
        db_text(record->summary),
        db_text(record->author),
        db_text(record->language),
        db_text(record->image_url),
        db_text(record->content),
        db_lines(arena, record->regions),
        db_lines(arena, record->filing.labels),
        lines_or_null(arena, categories_list(&record->filing.ruled)),
        db_text(record->stated),
        lines_or_null(arena, record->sourced),
        lines_or_null(arena, categories_list(&record->filing.hinted)),
        lines_or_null(arena, categories_list(&record->filing.guessed)),
        db_lines(arena, record->tags),
        db_lines(arena, record->media),
        db_fingerprint(write->listing.guid_key),
        db_fingerprint(write->listing.item_key),
        db_fingerprint(write->alias),
    };
    _Static_assert(COUNT_OF(values) == WRITE_COLUMNS, "one value for each column");
    for (size_t i = 0; i < WRITE_COLUMNS; i++) {
        if (!columns[i].count)
            columns[i] = db_array_make(arena, (enum db_type)values[i].type);
        db_array_add(&columns[i], values[i]);
    }
}

enum status intake_store(struct db *db, struct arena *arena, int64_t source_id, struct intake_write *writes,
                         size_t count)
{
    if (!count)
        return arena_status(arena);
    struct db_array columns[WRITE_COLUMNS] = { 0 };
    int64_t changed = 0;
    for (size_t i = count; i-- > 0;) {
        add_write(arena, columns, &writes[i]);
        changed += writes[i].record.id && writes[i].record_changed;
    }
    struct db_value args[1 + WRITE_COLUMNS] = { db_id(source_id) };
    for (size_t i = 0; i < WRITE_COLUMNS; i++)
        args[1 + i] = db_array_value(&columns[i]);

    struct db_row row;
    const enum status st = db_one(db, arena, SQL_INTAKE_STORE, (struct db_args){ args, COUNT_OF(args) }, &row);
    if (st != ST_OK)
        return st;
    if (row_int(&row, "updated") != changed)
        return status_fail(ST_CONFLICT, "an article was changed by someone else while it was being edited");
    const struct int_list ids = row_ints(&row, "ids", arena);
    for (size_t i = 0; i < ids.count; i++)
        writes[count - 1 - i].record.id = ids.items[i];
    return arena_status(arena);
}

enum status intake_drop(struct db *db, struct arena *arena, int64_t id, int64_t rule_id)
{
    return db_run(db, arena, SQL_INTAKE_DROP, DB_ARGS(db_id(id), db_id(rule_id)));
}
