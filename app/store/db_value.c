#include "app/store/db_value.h"

#include <assert.h>
#include <endian.h>

#include "app/core/scan.h"

#define POSTGRES_EPOCH INT64_C(946684800) /* the start of 2000 */
#define MICROSECONDS INT64_C(1000000)

enum { TYPE_INT2 = 21, TYPE_INT4 = 23, TYPE_TEXT_ARRAY = 1009, TYPE_INT_ARRAY = 1016 };

/* How a one-dimensional array starts. Each element follows as a length, or -1 for NULL, and its bytes. */
struct array_header {
    uint32_t dimensions, has_nulls, element_type, count, first_index;
};

static struct db_value small_value(enum db_type type, const void *bytes, size_t len)
{
    struct db_value value = { .type = type, .len = len };
    memcpy(value.small, bytes, len);
    return value;
}

static struct db_value eight_bytes(enum db_type type, int64_t number)
{
    const uint64_t bytes = htobe64((uint64_t)number);
    return small_value(type, &bytes, sizeof bytes);
}

struct db_value db_null(enum db_type type)
{
    return (struct db_value){ .type = type, .null = true };
}

struct db_value db_bool(bool value)
{
    return small_value(DB_BOOL, &(char){ (char)value }, 1);
}

struct db_value db_int(int64_t value)
{
    return eight_bytes(DB_INT, value);
}

struct db_value db_id(int64_t id)
{
    return id ? db_int(id) : db_null(DB_INT);
}

struct db_value db_text(const char *text)
{
    return text ? (struct db_value){ .type = DB_TEXT, .data = text, .len = strlen(text) } : db_null(DB_TEXT);
}

struct db_value db_bytes(struct span bytes)
{
    return bytes.data ? (struct db_value){ .type = DB_BYTES, .data = bytes.data, .len = bytes.len } : db_null(DB_BYTES);
}

struct db_value db_real(double value)
{
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return eight_bytes(DB_REAL, bits);
}

struct db_value db_time(unix_time time)
{
    return time == TIME_NONE ? db_null(DB_TIME) : eight_bytes(DB_TIME, (time - POSTGRES_EPOCH) * MICROSECONDS);
}

struct db_value db_fingerprint(struct fingerprint fingerprint)
{
    if (!fingerprint_is_set(fingerprint))
        return db_null(DB_FINGERPRINT);
    return small_value(DB_FINGERPRINT, fingerprint.bytes, sizeof fingerprint.bytes);
}

struct db_value db_lines(struct arena *arena, struct text_list list)
{
    if (list.count < 2)
        return db_text(list.count ? list.items[0] : "");
    struct buf lines = buf_in(arena);
    buf_add_list(&lines, list, "\n");
    return db_text(buf_text(&lines));
}

struct db_value db_texts(struct arena *arena, struct text_list list)
{
    struct db_array array = db_array_make(arena, DB_TEXT);
    for (size_t i = 0; i < list.count; i++)
        db_array_add(&array, db_text(list.items[i]));
    return db_array_value(&array);
}

struct db_value db_ints(struct arena *arena, struct int_list list)
{
    struct db_array array = db_array_make(arena, DB_INT);
    for (size_t i = 0; i < list.count; i++)
        db_array_add(&array, db_int(list.items[i]));
    return db_array_value(&array);
}

struct span db_value_bytes(const struct db_value *value)
{
    if (value->null)
        return (struct span){ NULL, 0 };
    return (struct span){ value->data ? value->data : value->small, value->len };
}

struct db_array db_array_make(struct arena *arena, enum db_type type)
{
    struct db_array array = { .type = type, .bytes = buf_in(arena) };
    buf_add(&array.bytes, &(struct array_header){ 0 }, sizeof(struct array_header));
    return array;
}

void db_array_add(struct db_array *array, struct db_value value)
{
    assert(value.type == array->type);
    const struct span bytes = db_value_bytes(&value);
    const uint32_t len = htobe32(value.null ? UINT32_MAX : (uint32_t)bytes.len);
    buf_add(&array->bytes, &len, sizeof len);
    buf_add_span(&array->bytes, bytes);
    array->count++;
}

static uint32_t array_type_of(enum db_type element)
{
    switch (element) {
    case DB_BOOL:
        return 1000;
    case DB_BYTES:
        return 1001;
    case DB_REAL:
        return 1022;
    case DB_INT:
        return TYPE_INT_ARRAY;
    case DB_TIME:
        return 1185;
    case DB_FINGERPRINT:
        return 2951;
    case DB_TEXT:
        break;
    }
    return TYPE_TEXT_ARRAY;
}

struct db_value db_array_value(struct db_array *array)
{
    const struct array_header header = {
        .dimensions = htobe32(1),
        .element_type = htobe32(array->type),
        .count = htobe32((uint32_t)array->count),
        .first_index = htobe32(1),
    };
    if (array->bytes.data)
        memcpy(array->bytes.data, &header, sizeof header);
    return (struct db_value){ .type = array_type_of(array->type), .data = array->bytes.data, .len = array->bytes.len };
}

struct db_row db_row_at(const struct db_rows *rows, size_t index)
{
    assert(index < rows->count);
    return (
        struct db_row){ .width = rows->width, .columns = rows->columns, .cells = rows->cells + index * rows->width };
}

static size_t find_column(struct db_row *row, const char *name)
{
    size_t at = row->next;
    while (strcmp(row->columns[at].name, name) != 0) {
        at = at + 1 < row->width ? at + 1 : 0;
        assert(at != row->next && "the query has no such column");
    }
    row->next = at + 1 < row->width ? at + 1 : 0;
    return at;
}

static struct span cell_of(struct db_row *row, const char *name, uint32_t type)
{
    const size_t at = find_column(row, name);
    assert(row->columns[at].type == type);
    return row->cells[at];
}

bool row_bool(struct db_row *row, const char *column)
{
    const struct span cell = cell_of(row, column, DB_BOOL);
    return cell.len && cell.data[0];
}

int64_t row_int(struct db_row *row, const char *column)
{
    const size_t at = find_column(row, column);
    assert(row->columns[at].type == DB_INT || row->columns[at].type == TYPE_INT4 || row->columns[at].type == TYPE_INT2);
    return scan_big_endian(row->cells[at].data, row->cells[at].len);
}

const char *row_text(struct db_row *row, const char *column)
{
    return cell_of(row, column, DB_TEXT).data;
}

struct span row_bytes(struct db_row *row, const char *column)
{
    return cell_of(row, column, DB_BYTES);
}

double row_real(struct db_row *row, const char *column)
{
    const struct span cell = cell_of(row, column, DB_REAL);
    const int64_t bits = scan_big_endian(cell.data, cell.len);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

unix_time row_time(struct db_row *row, const char *column)
{
    const struct span cell = cell_of(row, column, DB_TIME);
    return cell.data ? scan_big_endian(cell.data, cell.len) / MICROSECONDS + POSTGRES_EPOCH : TIME_NONE;
}

struct fingerprint row_fingerprint(struct db_row *row, const char *column)
{
    const struct span cell = cell_of(row, column, DB_FINGERPRINT);
    struct fingerprint fingerprint = { { 0 } };
    if (cell.data)
        memcpy(fingerprint.bytes, cell.data, sizeof fingerprint.bytes);
    return fingerprint;
}

/* Returns how many elements an array has, and leaves *cell at the first. */
static size_t open_array(struct span *cell)
{
    if (cell->len <= sizeof(struct array_header)) /* NULL, or empty and so without dimensions */
        return 0;
    const size_t count = (size_t)scan_big_endian(cell->data + offsetof(struct array_header, count), sizeof(uint32_t));
    *cell = span_skip(*cell, sizeof(struct array_header));
    return count;
}

static struct span next_element(struct span *rest)
{
    const int64_t len = scan_big_endian(rest->data, sizeof(uint32_t));
    const struct span element = { len < 0 ? NULL : rest->data + sizeof(uint32_t), len < 0 ? 0 : (size_t)len };
    *rest = span_skip(*rest, sizeof(uint32_t) + element.len);
    return element;
}

struct text_list row_texts(struct db_row *row, const char *column, struct arena *arena)
{
    struct span cell = cell_of(row, column, TYPE_TEXT_ARRAY);
    const size_t count = open_array(&cell);
    const char **items = count ? arena_alloc_array(arena, count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++) {
        const struct span element = next_element(&cell);
        items[i] = element.data ? span_dup(arena, element) : NULL;
    }
    return (struct text_list){ items, items ? count : 0 };
}

struct int_list row_ints(struct db_row *row, const char *column, struct arena *arena)
{
    struct span cell = cell_of(row, column, TYPE_INT_ARRAY);
    const size_t count = open_array(&cell);
    int64_t *items = count ? arena_alloc_array(arena, count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++) {
        const struct span element = next_element(&cell);
        items[i] = scan_big_endian(element.data, element.len);
    }
    return (struct int_list){ items, items ? count : 0 };
}
