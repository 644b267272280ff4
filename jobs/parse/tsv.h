/* tsv.h - a table with a header, as a program writes it or a spreadsheet saves it.
 *
 * Columns are found by name, in any order and letter case; other columns, empty rows and rows above the header are
 * passed over. Programs write no quoting, so a quote mark joins cells or lines only where the table needs it to.
 * Commas or semicolons may stand for the tabs. */
#ifndef TIDINGS_PARSE_TSV_H
#define TIDINGS_PARSE_TSV_H

#include "app/core/text.h"

enum { TSV_COLUMNS_MAX = 8 };

struct tsv_column {
    const char *name;
    bool required;
};

struct tsv_row {
    struct span cells[TSV_COLUMNS_MAX]; /* in the order asked for; empty if absent. A cell may hold a line break */
    int line;
};

struct tsv_table {
    const struct tsv_row *rows;
    size_t count;
};

/* `bytes` is a file in any encoding that file_decode_text() knows. ST_INVALID names the missing column, or the line
 * that has more cells than the header. */
enum status tsv_read(struct arena *arena, struct span bytes, const struct tsv_column *columns, size_t count,
                     struct tsv_table *out);

#endif
