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
