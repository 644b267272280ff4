#include "app/store/site_look.h"

#include <inttypes.h>

#include "app/core/encoding.h"
#include "app/core/file.h"
#include "app/core/utf8.h"

enum { LONGEST_NAME = 60, MOST_REGIONS = 100 };

static const char *const fields[] = { "name", "colour", "regions", "about", "privacy" };
const struct text_list site_look_fields = { fields, COUNT_OF(fields) };

enum status site_look_read(struct db *db, struct arena *arena, struct site_look *out)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_SITE_LOOK, DB_NO_ARGS, &row);
    if (st != ST_OK)
        return st;
    *out = (struct site_look){
        .name = row_text(&row, "name"),
        .colour = row_text(&row, "colour"),
        .regions = row_texts(&row, "regions", arena),
        .about = row_text(&row, "about"),
        .privacy = row_text(&row, "privacy"),
        .logo_tag = row_text(&row, "logo_tag"),
    };
    return arena_status(arena);
}

const struct site_look *site_look_current(struct stores *stores)
{
    static struct arena kept = { .limit = MIB };
    static struct site_look look;
    static int64_t read_ms;
    if (!stores_is_fresh(stores, read_ms)) {
        struct arena arena = arena_make(kept.limit);
        struct site_look fresh;
        read_ms = clock_now_ms();
        if ((stores->replica && site_look_read(stores->replica, &arena, &fresh) == ST_OK) ||
            site_look_read(stores->primary, &arena, &fresh) == ST_OK) {
            arena_free(&kept);
            kept = arena;
            look = fresh;
        } else {
            arena_free(&arena);
        }
    }
    look.name = look.name ? look.name : stores->settings->site.name;
    return &look;
}

static enum status read_colour(struct arena *arena, struct span text, const char **out)
{
    const struct span digits = span_skip(text, span_starts(text, "#"));
    struct buf colour = buf_in(arena);
    buf_add_char(&colour, '#');
    for (size_t i = 0; (digits.len == 3 || digits.len == 6) && i < 6; i++) {
        const char digit = digits.data[i * digits.len / 6];
        if (ascii_hex_value(digit) >= 0)
            buf_add_char(&colour, ascii_lower(digit));
    }
    *out = buf_text(&colour);
    return colour.len == 7 ? ST_OK : status_fail(ST_INVALID, "write it as #b3301d");
}

static enum status read_regions(struct arena *arena, struct span text, const char **out)
{
    struct buf codes = buf_in(arena);
    for (size_t count = 0; text.len;) {
        struct span part = span_trim(span_cut(&text, ",;\n"));
        struct region region;
        const bool is_one = region_parse_name(part, &region) == ST_OK; /* a name may have spaces in it */
        while (part.len) {
            const struct span word = span_cut(&part, is_one ? "" : " ");
            const enum status st = word.len ? region_parse_name(word, &region) : ST_NOT_FOUND;
            if (st == ST_OK && ++count > MOST_REGIONS)
                return status_fail(ST_INVALID, "there may be at most %d", MOST_REGIONS);
            if (st == ST_OK)
                buf_printf(&codes, "%s%s", codes.len ? " " : "", region.code);
            else if (st != ST_NOT_FOUND)
                return st;
        }
    }
    *out = codes.len ? buf_text(&codes) : NULL;
    return ST_OK;
}

static enum status read_prose(struct arena *arena, struct span text, const char **out)
{
    if (text.len > LOOK_TEXT_MAX)
        return status_fail(ST_INVALID, "it may have at most %d bytes", LOOK_TEXT_MAX);
    const enum status st = file_decode_text(arena, text, &text);
    *out = st == ST_OK ? span_dup(arena, span_trim(text)) : NULL;
    return st;
}

static enum status put(struct db *db, struct arena *arena, const char *name, const char *value)
{
    return db_run(db, arena, SQL_SITE_OPTION_SET, DB_ARGS(db_text(name), db_text(value)));
}

enum status site_look_set(struct db *db, struct arena *arena, const char *field, struct span value)
{
    if (!text_list_has(site_look_fields, field))
        return status_fail(ST_INVALID, "%.40s is none of name, colour, regions, about and privacy", field);
    const char *stored = NULL;
    enum status st = ST_OK;
    if (!span_trim(value).len)
        stored = NULL;
    else if (text_equal(field, "name"))
        stored = utf8_line(arena, value, LONGEST_NAME);
    else if (text_equal(field, "colour"))
        st = read_colour(arena, span_trim(value), &stored);
    else if (text_equal(field, "regions"))
        st = read_regions(arena, value, &stored);
    else
        st = read_prose(arena, value, &stored);
    return st == ST_OK ? put(db, arena, field, stored) : status_wrap(st, "%s", field);
}

/* NULL if it is none that browsers show. */
static const char *image_type(struct span bytes)
{
    if (span_starts(bytes, "\x89PNG\r\n"))
        return "image/png";
    if (span_starts(bytes, "\xFF\xD8\xFF"))
        return "image/jpeg";
    if (span_starts(bytes, "RIFF") && span_starts(span_skip(bytes, 8), "WEBP"))
        return "image/webp";
    return span_find(bytes, "<svg") && !span_find_fold(bytes, "<html") ? "image/svg+xml" : NULL;
}

enum status site_look_set_logo(struct db *db, struct arena *arena, struct span bytes)
{
    if (bytes.len > LOGO_MAX)
        return status_fail(ST_INVALID, "logo: it may have at most %zu KB", LOGO_MAX / KIB);
    if (bytes.len && !image_type(bytes))
        return status_fail(ST_INVALID, "logo: it must be a PNG, JPEG, WebP or SVG file");
    struct buf text = buf_in(arena);
    base64_add(&text, bytes, BASE64_STANDARD);
    const enum status st = put(db, arena, "logo", bytes.len ? buf_text(&text) : NULL);
    const char *tag = bytes.len ? arena_printf(arena, "%016" PRIx64, hash_quick(bytes, 0)) : NULL;
    return st == ST_OK ? put(db, arena, "logo_tag", tag) : st;
}

enum status site_look_logo(struct db *db, struct arena *arena, struct span *bytes, const char **content_type)
{
    struct db_row row;
    const enum status st = db_one(db, arena, SQL_SITE_LOGO, DB_NO_ARGS, &row);
    if (st != ST_OK)
        return st == ST_NOT_FOUND ? status_fail(st, "the site has no logo of its own") : st;
    *bytes = row_bytes(&row, "logo");
    *content_type = image_type(*bytes);
    return ST_OK;
}
