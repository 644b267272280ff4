#include "app/core/recipe.h"

#include "app/core/json.h"

const char *const recipe_field_names[RECIPE_FIELDS] = {
    "item", "link", "title", "date", "picture", "summary", "author", "guid", "tags", "next", "page-param", "preset",
};

static const char *const kind_names[] = { "feed", "json", "page", "webhook" };

const char *source_kind_name(enum source_kind kind)
{
    return kind_names[kind];
}

enum status source_kind_parse(struct span name, enum source_kind *out)
{
    static const char *const feeds[] = { "sitemap", "rss", "atom" };
    if (span_in_fold(name, feeds, COUNT_OF(feeds)))
        name = span_of(kind_names[SOURCE_FEED]);
    for (size_t i = 0; i < COUNT_OF(kind_names); i++) {
        if (span_is_fold(name, kind_names[i])) {
            *out = (enum source_kind)i;
            return ST_OK;
        }
    }
    return status_fail(ST_INVALID, "the kind is feed, json, page or webhook, not \"%.*s\"", SPAN_ARG(name));
}

bool recipe_has_fields(const struct recipe *recipe, enum recipe_field first)
{
    for (size_t i = first; i < RECIPE_FIELDS; i++)
        if (recipe->fields[i])
            return true;
    return false;
}

const char *recipe_pack(struct arena *arena, const struct recipe *recipe)
{
    if (!recipe_has_fields(recipe, RECIPE_ITEM))
        return NULL;
    struct buf text = buf_in(arena);
    for (size_t i = 0; i < RECIPE_FIELDS; i++) {
        if (recipe->fields[i]) {
            buf_printf(&text, "%c\"%s\":", text.len ? ',' : '{', recipe_field_names[i]);
            json_add_string(&text, recipe->fields[i]);
        }
    }
    buf_add_char(&text, '}');
    return buf_text(&text);
}

static enum status read_fields(struct arena *arena, struct json_object *object, struct recipe *out)
{
    int known = 0;
    for (size_t i = 0; i < RECIPE_FIELDS; i++) {
        const struct span value = json_span(json_object_object_get(object, recipe_field_names[i]));
        known += value.data != NULL;
        out->fields[i] = value.len ? span_dup(arena, value) : NULL;
    }
    if (!json_object_is_type(object, json_type_object) || known != json_object_object_length(object))
        return status_fail(ST_INVALID, "not an object whose keys are options, such as {\"item\":\".story\"}");
    return arena_status(arena);
}

enum status recipe_unpack(struct arena *arena, struct span kind, struct span fields, struct recipe *out)
{
    *out = (struct recipe){ 0 };
    enum status st = kind.len ? source_kind_parse(kind, &out->kind) : ST_OK;
    if (st != ST_OK || !fields.len)
        return st;
    if (fields.len > (size_t)RECIPE_FIELDS * RECIPE_VALUE_MAX * 8)
        return status_fail(ST_INVALID, "the source's options are longer than %d bytes each", RECIPE_VALUE_MAX);
    struct json_object *object = NULL;
    st = json_read(fields, &object);
    if (st == ST_OK)
        st = read_fields(arena, object, out);
    json_object_put(object);
    return st == ST_INVALID ? status_wrap(st, "the source's options") : st;
}
