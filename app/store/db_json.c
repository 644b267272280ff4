#include "app/store/db_json.h"

#include "app/core/url.h"

enum { DB_TEXTS = 1009 };

static bool is_called(const char *column, const char *word)
{
    const char *last_word = strrchr(column, '_');
    return text_equal(last_word ? last_word + 1 : column, word);
}

static void put_cell(struct json_doc *doc, struct json_object *object, struct db_row *row, struct db_column column,
                     struct arena *arena)
{
    const char *name = column.name;
    if (column.type == DB_BOOL)
        json_put_bool(doc, object, name, row_bool(row, name));
    else if (column.type == DB_TIME)
        json_put_time(doc, object, name, row_time(row, name));
    else if (column.type == DB_TEXTS)
        json_put_texts(doc, object, name, row_texts(row, name, arena));
    else if (column.type == DB_TEXT && is_called(name, "url"))
        json_put_text(doc, object, name, url_redact(arena, row_text(row, name)));
    else if (column.type == DB_TEXT)
        json_put_text(doc, object, name, row_text(row, name));
    else if (is_called(name, "id"))
        json_put_id(doc, object, name, row_int(row, name));
    else
        json_put_int(doc, object, name, row_int(row, name));
}

void json_put_row(struct json_doc *doc, struct json_object *object, struct db_row row, struct arena *arena)
{
    for (size_t i = 0; i < row.width; i++) {
        if (row.cells[i].data)
            put_cell(doc, object, &row, row.columns[i], arena);
        else
            json_put_text(doc, object, row.columns[i].name, NULL);
    }
}

struct json_object *json_put_rows(struct json_doc *doc, struct json_object *parent, const char *key,
                                  const struct db_rows *rows, struct arena *arena)
{
    struct json_object *array = json_put_array(doc, parent, key);
    for (size_t i = 0; i < rows->count; i++)
        json_put_row(doc, json_put_object(doc, array, NULL), db_row_at(rows, i), arena);
    return array;
}

void json_put_value(struct json_doc *doc, struct json_object *parent, const char *key, struct json_object *value)
{
    if (doc->failed || (key ? json_object_object_add(parent, key, value) : json_object_array_add(parent, value)) != 0) {
        doc->failed = true;
        json_object_put(value);
    }
}

void json_put_members(struct json_doc *doc, struct json_object *parent, struct json_object *other)
{
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(other)); entry;
         entry = lh_entry_next(entry))
        json_put_value(doc, parent, lh_entry_k(entry), json_object_get(lh_entry_v(entry)));
}

const char *json_text_at(struct json_object *object, const char *key)
{
    return json_object_get_string(json_object_object_get(object, key));
}

int64_t json_int_at(struct json_object *object, const char *key)
{
    return json_object_get_int64(json_object_object_get(object, key));
}

struct text_list json_texts_at(struct json_object *object, const char *key, struct arena *arena)
{
    struct json_object *array = json_object_object_get(object, key);
    const size_t count = json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
    const char **items = arena_alloc_array(arena, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = arena_strdup(arena, json_object_get_string(json_object_array_get_idx(array, i)));
    return (struct text_list){ items, items ? count : 0 };
}

const char *json_words(struct arena *arena, struct json_object *value)
{
    if (!json_object_is_type(value, json_type_array))
        return json_object_get_string(value);
    struct buf joined = buf_in(arena);
    for (size_t i = 0; i < json_object_array_length(value); i++) {
        buf_add_text(&joined, i ? ", " : "");
        buf_add_text(&joined, json_object_get_string(json_object_array_get_idx(value, i)));
    }
    return buf_text(&joined);
}
