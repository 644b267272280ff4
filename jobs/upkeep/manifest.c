#include "jobs/upkeep/manifest.h"

#include "app/core/encoding.h"
#include "app/core/json.h"
#include "app/store/schema.h"

#define MEMBER "manifest.json"

enum { FORMAT = 1 };

static const char *checksum_of(struct arena *arena, const struct schema *schema, int version)
{
    const struct fingerprint checksum = schema_checksum(schema, version);
    struct buf text = buf_in(arena);
    hex_add(&text, DIGEST_SPAN(checksum));
    return buf_text(&text);
}

static void put_schema(struct json_doc *doc, struct arena *arena, const struct schema *schema, int version)
{
    struct json_object *object = json_put_object(doc, doc->root, schema->name);
    json_put_int(doc, object, "version", version);
    json_put_text(doc, object, "checksum", checksum_of(arena, schema, version));
}

enum status manifest_add(struct archive_writer *writer, struct arena *arena, const struct manifest *manifest)
{
    struct json_doc doc = json_start();
    json_put_int(&doc, doc.root, "format", FORMAT);
    json_put_text(&doc, doc.root, "release", manifest->release);
    json_put_text(&doc, doc.root, "site_url", manifest->site_url);
    json_put_time(&doc, doc.root, "made_at", manifest->made_at);
    json_put_bool(&doc, doc.root, "pictures", manifest->has_pictures);
    put_schema(&doc, arena, &schema_news, manifest->news_version);
    put_schema(&doc, arena, &schema_likes, manifest->likes_version);
    struct buf text = buf_in(arena);
    enum status st = json_finish(&doc, &text);
    if (st == ST_OK)
        st = arena_status(arena);
    return st == ST_OK ? archive_add(writer, MEMBER, buf_span(&text)) : st;
}

static enum status read_schema(struct arena *arena, struct json_object *root, const struct schema *schema, int *out)
{
    struct json_object *object = json_object_object_get(root, schema->name);
    *out = json_object_get_int(json_object_object_get(object, "version"));
    if (*out > schema->count)
        return status_fail(ST_INVALID, "its %s are at version %d, but this release knows only %d; upgrade Tidings",
                           schema->name, *out, schema->count);
    const char *checksum = checksum_of(arena, schema, *out);
    if (!checksum)
        return ST_NO_MEMORY;
    if (*out < (schema == &schema_news) || !span_is(json_span_at(object, "checksum"), checksum))
        return status_fail(ST_INVALID, "its %s were made by other migrations than this release's", schema->name);
    return ST_OK;
}

static enum status read_fields(struct arena *arena, struct json_object *root, struct manifest *out)
{
    *out = (struct manifest){
        .release = span_dup(arena, json_span_at(root, "release")),
        .site_url = span_dup(arena, json_span_at(root, "site_url")),
        .has_pictures = json_object_get_boolean(json_object_object_get(root, "pictures")),
    };
    if (json_object_get_int(json_object_object_get(root, "format")) != FORMAT ||
        !clock_read_iso(json_span_at(root, "made_at"), &out->made_at))
        return status_fail(ST_INVALID, "it is in a format that this release does not know; upgrade Tidings");
    const enum status st = read_schema(arena, root, &schema_news, &out->news_version);
    return st == ST_OK ? read_schema(arena, root, &schema_likes, &out->likes_version) : st;
}

enum status manifest_read(const struct archive *archive, struct arena *arena, struct manifest *out)
{
    struct span text;
    struct json_object *root = NULL;
    enum status st = archive_get(archive, arena, MEMBER, &text);
    if (st != ST_OK)
        return st;
    st = text.data ? json_read(text, &root) : status_fail(ST_INVALID, "it has no " MEMBER);
    if (st == ST_OK)
        st = read_fields(arena, root, out);
    json_object_put(root);
    return st == ST_OK ? ST_OK : status_wrap(st, "%s", archive->path);
}
