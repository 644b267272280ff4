#include "jobs/parse/tsv.h"

#include <assert.h>

#include "app/core/file.h"
#include "jobs/parse/csv.h"

enum { HEADER_WITHIN_ROWS = 20 };

struct header {
    size_t width;
    size_t places[TSV_COLUMNS_MAX]; /* CSV_COLUMNS_MAX for a column that is absent */
    const char *missing;            /* the first required column that is */
    size_t found;
};

static struct header as_header(struct arena *arena, const struct csv_row *row, const struct tsv_column *columns,
                               size_t count)
{
    struct header header = { .width = row->count };
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (at < row->count && !span_is_fold(csv_cell(arena, row, at), columns[i].name))
            at++;
        header.places[i] = at < row->count ? at : CSV_COLUMNS_MAX;
        header.found += at < row->count;
        if (at == row->count && columns[i].required && !header.missing)
            header.missing = columns[i].name;
    }
    return header;
}

/* Leaves *csv after the header. */
static enum status find_header(struct arena *arena, struct span text, const struct tsv_column *columns, size_t count,
                               struct csv *csv, struct header *out)
{
    *out = (struct header){ .missing = columns[0].name };
    for (const char *separator = "\t,;"; *separator; separator++) {
        *csv = (struct csv){ text, *separator, 1 };
        struct csv_row row;
        for (int i = 0; i < HEADER_WITHIN_ROWS && csv_next(csv, &row); i++) {
            const struct header header = as_header(arena, &row, columns, count);
            if (header.found > out->found || (header.found && !header.missing))
                *out = header;
            if (!out->missing)
                return ST_OK;
        }
    }
    return status_fail(ST_INVALID, "there is no column \"%s\": the first row must name the columns", out->missing);
}

static size_t count_cells(struct span line)
{
    size_t count = 1;
    for (size_t i = 0; i < line.len; i++)
        count += line.data[i] == '\t';
    return count;
}

static bool is_table_unquoted(struct span lines, size_t width)
{
    while (lines.len) {
        const struct span line = span_cut(&lines, "\n");
        if (span_trim(line).len && count_cells(line) != width)
            return false;
    }
    return true;
}

static bool next_row(struct csv *csv, size_t width, struct csv_row *out)
{
    struct csv quoted = *csv;
    if (!csv_next(&quoted, out))
        return false;
    const struct span taken = { csv->rest.data, csv->rest.len - quoted.rest.len };
    if (csv->separator != '\t' || (out->count == width && !is_table_unquoted(taken, width))) {
        *csv = quoted;
        return true;
    }
    struct span line;
    do {
        line = span_cut(&csv->rest, "\n");
    } while (csv->line++ < out->line);
    for (out->count = 0; line.len && out->count < CSV_COLUMNS_MAX;)
        out->cells[out->count++] = span_trim(span_cut(&line, "\t"));
    return true;
}

enum status tsv_read(struct arena *arena, struct span bytes, const struct tsv_column *columns, size_t count,
                     struct tsv_table *out)
{
    assert(count > 0 && count <= TSV_COLUMNS_MAX);
    struct span text;
    struct csv csv;
    struct header header;
    enum status st = file_decode_text(arena, bytes, &text);
    if (st == ST_OK)
        st = find_header(arena, text, columns, count, &csv, &header);
    if (st != ST_OK)
        return st;

    *out = (struct tsv_table){ 0 };
    struct tsv_row *rows = NULL;
    size_t capacity = 0;
    for (struct csv_row row; next_row(&csv, header.width, &row); out->count++) {
        for (size_t i = header.width; i < row.count; i++)
            if (csv_cell(arena, &row, i).len)
                return status_fail(ST_INVALID, "line %d has more cells than the header's %zu", row.line, header.width);
        out->rows = rows = arena_grow_array(arena, rows, out->count, &capacity, sizeof *rows);
        if (!rows)
            return arena_status(arena);
        rows[out->count].line = row.line;
        for (size_t i = 0; i < count; i++)
            rows[out->count].cells[i] = csv_cell(arena, &row, header.places[i]);
    }
    return arena_status(arena);
}
