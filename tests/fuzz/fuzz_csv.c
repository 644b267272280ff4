/* A file, as a table of either kind. Each cell that is read must survive being exported and read again. */
#include "app/core/file.h"
#include "jobs/parse/csv.h"
#include "jobs/parse/tsv.h"
#include "tests/fuzz/fuzz.h"

static void export_and_read(struct arena *arena, struct span cell)
{
    if (!cell.len || memchr(cell.data, '\0', cell.len))
        return;
    struct buf line = buf_in(arena);
    csv_add_cell(&line, span_dup(arena, cell));
    if (line.status != ST_OK)
        return;
    assert(!strchr("=+-@", line.data[line.data[0] == '"']));
    struct csv csv = { buf_span(&line), ',', 1 };
    struct csv_row row;
    assert(csv_next(&csv, &row) && row.count == 1);
    const struct span read = csv_cell(arena, &row, 0);
    assert(arena->failed || (read.len == cell.len && memcmp(read.data, cell.data, cell.len) == 0));
}

static void fuzz(struct arena *arena, struct span input)
{
    static const struct tsv_column columns[] = { { "title", true }, { "summary", false } };
    tsv_read(arena, input, columns, COUNT_OF(columns), &(struct tsv_table){ 0 });

    struct span text;
    if (file_decode_text(arena, input, &text) != ST_OK)
        return;
    struct csv csv = csv_start(text);
    struct csv_row row;
    for (int line = 0; csv_next(&csv, &row); line = row.line) {
        assert(row.line > line && row.count <= CSV_COLUMNS_MAX);
        for (size_t i = 0; i < row.count; i++)
            export_and_read(arena, csv_cell(arena, &row, i));
    }
}
