/* db_value.h - values on their way to and from PostgreSQL, in its binary format.
 *
 * What is absent in C (a NULL string, TIME_NONE, an id of 0, an unset fingerprint) is NULL in SQL, both ways.
 * Reading a column by a wrong name or as a wrong type is our own mistake, and asserts. */
#ifndef TIDINGS_STORE_DB_VALUE_H
#define TIDINGS_STORE_DB_VALUE_H

#include "app/core/clock.h"
#include "app/core/crypto.h"

/* PostgreSQL's own type numbers. */
enum db_type {
    DB_BOOL = 16,
    DB_BYTES = 17,
    DB_INT = 20,
    DB_TEXT = 25,
    DB_REAL = 701, /* double precision */
    DB_TIME = 1184,
    DB_FINGERPRINT = 2950, /* uuid: sixteen bytes with no length header */
};

struct db_value {
    uint32_t type;
    bool null;
    const char *data; /* NULL when the bytes are in `small` */
    size_t len;
    char small[16];
};

struct int_list {
    const int64_t *items;
    size_t count;
};

struct db_args {
    const struct db_value *values;
    size_t count;
};

#define DB_ARGS(...) \
    ((struct db_args){ (const struct db_value[]){ __VA_ARGS__ }, COUNT_OF(((const struct db_value[]){ __VA_ARGS__ })) })
#define DB_NO_ARGS ((struct db_args){ NULL, 0 })

struct db_value db_bool(bool value);
struct db_value db_int(int64_t value);
struct db_value db_id(int64_t id);
struct db_value db_text(const char *text);   /* must be UTF-8 */
struct db_value db_bytes(struct span bytes); /* NULL if its `data` is */
struct db_value db_real(double value);
struct db_value db_time(unix_time time);
struct db_value db_fingerprint(struct fingerprint fingerprint);
struct db_value db_null(enum db_type type);
struct db_value db_texts(struct arena *arena, struct text_list list);

/* An array cannot hold arrays of different lengths, so a list travels as lines. No stored text has a line break. */
struct db_value db_lines(struct arena *arena, struct text_list list);
struct db_value db_ints(struct arena *arena, struct int_list list);

/* `data` is NULL for SQL's NULL. */
struct span db_value_bytes(const struct db_value *value);

/* An array parameter. With unnest(), a few of these carry many rows in one statement. */
struct db_array {
    enum db_type type;
    size_t count;
    struct buf bytes;
};

struct db_array db_array_make(struct arena *arena, enum db_type type);
void db_array_add(struct db_array *array, struct db_value value);
struct db_value db_array_value(struct db_array *array);

struct db_column {
    const char *name;
    uint32_t type;
};

struct db_rows {
    size_t count;
    size_t width;
    const struct db_column *columns;
    const struct span *cells;
};

struct db_row {
    size_t width;
    const struct db_column *columns;
    const struct span *cells;
    size_t next; /* where the search for a name starts, so that reading in the query's order is cheapest */
};

struct db_row db_row_at(const struct db_rows *rows, size_t index);

bool row_bool(struct db_row *row, const char *column);
int64_t row_int(struct db_row *row, const char *column); /* any integer type; 0 for NULL */
const char *row_text(struct db_row *row, const char *column);
struct span row_bytes(struct db_row *row, const char *column);
double row_real(struct db_row *row, const char *column); /* 0 for NULL */
unix_time row_time(struct db_row *row, const char *column);
struct fingerprint row_fingerprint(struct db_row *row, const char *column);
struct text_list row_texts(struct db_row *row, const char *column, struct arena *arena);
struct int_list row_ints(struct db_row *row, const char *column, struct arena *arena);

#endif
