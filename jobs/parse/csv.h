/* csv.h - tables as spreadsheets save them (RFC 4180, with any separator). */
#ifndef TIDINGS_PARSE_CSV_H
#define TIDINGS_PARSE_CSV_H

#include "app/core/buf.h"

enum { CSV_COLUMNS_MAX = 256 }; /* later cells are dropped */

struct csv {
    struct span rest;
    char separator;
    int line; /* of the next row */
};

struct csv_row {
    struct span cells[CSV_COLUMNS_MAX]; /* views into the text, for csv_cell() */
    size_t count;
    int line;
    bool has_open_quote; /* one that nothing closes; it was read as an ordinary character */
};

/* `text` is as file_decode_text() gives it. The separator is that of a first line "sep=;", or else the one among
 * comma, semicolon, tab and bar that most of the first rows have. */
struct csv csv_start(struct span text);

/* False at the end. Empty rows are passed over. */
bool csv_next(struct csv *csv, struct csv_row *out);

/* A cell without its quotes, the spaces around it, or the apostrophe that guards a formula. Empty past the last. */
struct span csv_cell(struct arena *arena, const struct csv_row *row, size_t column);

/* Appends a cell that csv_cell() reads back as `text`, and that no spreadsheet takes for a formula. NULL is empty. */
void csv_add_cell(struct buf *out, const char *text);

#endif
