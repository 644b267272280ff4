#include "app/admin/shape.h"

struct reader {
    struct json_doc *doc;
    struct arena *arena;
    const char *at;
    bool malformed;
};

static const struct {
    const char *name, *type, *keyword, *value;
} values[] = {
    { "text", "string", NULL, NULL },
    { "url", "string", "format", "uri-reference" },
    { "id", "string", "pattern", "^[1-9][0-9]*$" },
    { "time", "string", "format", "date-time" },
    { "int", "integer", NULL, NULL },
    { "number", "number", NULL, NULL },
    { "bool", "boolean", NULL, NULL },
    { "any", NULL, NULL, NULL },
};

static bool take(struct reader *reader, char mark)
{
    reader->at += strspn(reader->at, " ");
    const bool found = *reader->at == mark;
    reader->at += found;
    return found;
}

static const char *take_word(struct reader *reader)
{
    const size_t len = strcspn(reader->at, " :?|[]{}()");
    const char *word = arena_copy(reader->arena, reader->at, len);
    reader->at += len;
    reader->malformed |= !len || !word;
    return word ? word : "";
}

static void read_shape(struct reader *reader, struct json_object *schema);

static void read_object(struct reader *reader, struct json_object *schema)
{
    struct json_doc *doc = reader->doc;
    json_put_text(doc, schema, "type", "object");
    struct json_object *properties = json_put_object(doc, schema, "properties");
    struct json_object *required = json_put_array(doc, schema, "required");
    while (!reader->malformed && !take(reader, '}')) {
        const char *name = take_word(reader);
        if (!take(reader, '?'))
            json_put_text(doc, required, NULL, name);
        reader->malformed |= !take(reader, ':');
        read_shape(reader, json_put_object(doc, properties, name));
    }
}

static void read_word(struct reader *reader, struct json_object *schema)
{
    struct json_doc *doc = reader->doc;
    const char *word = take_word(reader);
    if (ascii_lower(*word) != *word) {
        json_put_text(doc, schema, "$ref", arena_printf(reader->arena, "#/components/schemas/%s", word));
        return;
    }
    for (size_t i = 0; *reader->at != '|' && i < COUNT_OF(values); i++) {
        if (!text_equal(word, values[i].name))
            continue;
        if (values[i].type)
            json_put_text(doc, schema, "type", values[i].type);
        if (values[i].keyword)
            json_put_text(doc, schema, values[i].keyword, values[i].value);
        return;
    }
    reader->malformed |= *reader->at != '|';
    json_put_text(doc, schema, "type", "string");
    struct json_object *choices = json_put_array(doc, schema, "enum");
    json_put_text(doc, choices, NULL, word);
    while (take(reader, '|'))
        json_put_text(doc, choices, NULL, take_word(reader));
}

static bool is_nullable(const char *shape)
{
    int depth = 0;
    for (; *shape && (depth || !strchr(" ?]})", *shape)); shape++)
        depth += (strchr("[{(", *shape) != NULL) - (strchr("]})", *shape) != NULL);
    return *shape == '?';
}

static void read_shape(struct reader *reader, struct json_object *schema)
{
    struct json_doc *doc = reader->doc;
    if (is_nullable(reader->at)) {
        struct json_object *either = json_put_array(doc, schema, "anyOf");
        schema = json_put_object(doc, either, NULL);
        json_put_text(doc, json_put_object(doc, either, NULL), "type", "null");
    }
    if (take(reader, '{')) {
        read_object(reader, schema);
    } else if (take(reader, '[')) {
        json_put_text(doc, schema, "type", "array");
        read_shape(reader, json_put_object(doc, schema, "items"));
        reader->malformed |= !take(reader, ']');
    } else if (take(reader, '(')) {
        struct json_object *any = json_put_array(doc, schema, "anyOf");
        while (!reader->malformed && !take(reader, ')'))
            read_shape(reader, json_put_object(doc, any, NULL));
    } else {
        read_word(reader, schema);
    }
    take(reader, '?');
}

enum status shape_describe(struct json_doc *doc, struct arena *arena, struct json_object *schema, const char *shape)
{
    struct reader reader = { doc, arena, shape, false };
    read_shape(&reader, schema);
    return reader.malformed || *reader.at ? status_fail(ST_FAILED, "a shape is malformed: %s", shape) : ST_OK;
}
