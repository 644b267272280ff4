/* csv_file.h - the rows of a CSV file of any size, in any encoding that file_decode_text() knows, in little memory. */
#ifndef TIDINGS_NOTIFY_CSV_FILE_H
#define TIDINGS_NOTIFY_CSV_FILE_H

#include <stdio.h>

#include "jobs/parse/csv.h"

#define CSV_LONGEST_ROW (128 * KIB)

struct csv_file {
    FILE *source;
    size_t size, bytes_read; /* the size is 0 for a pipe */
    const char *mark;        /* the byte-order mark of its encoding, once that is known */
    struct buf raw;          /* read, and not yet decoded */
    struct buf text;
    struct csv csv;
};

/* "-" is standard input. Call csv_file_close() whether or not it succeeds. */
enum status csv_file_open(const char *path, struct csv_file *out);
void csv_file_close(struct csv_file *file);

/* The row is valid until the next call. ST_NOT_FOUND at the end; ST_TOO_LARGE for a line past CSV_LONGEST_ROW. */
enum status csv_file_next(struct csv_file *file, struct csv_row *out);

#endif
