#include "jobs/parse/csv.h"

#include "app/core/scan.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define SAMPLE_BYTES (64 * KIB)

enum { SAMPLE_ROWS = 50 };

static struct span trim(struct span text)
{
    for (;;) {
        text = span_trim(text);
        if (span_starts(text, NO_BREAK_SPACE))
            scan_take(&text, 2);
        else if (span_ends_fold(text, NO_BREAK_SPACE))
            text.len -= 2;
        else
            return text;
    }
}

static bool is_blank(char c)
{
    return c == ' ';
}

/* The length of the quoted cell that `text` starts with; 0 unless a closing quote ends the cell. */
static size_t quoted_length(struct span text, char separator)
{
    struct span rest = span_skip(text, 1);
    do {
        scan_take(&rest, scan_offset_of_char(rest, '"'));
        if (!scan_char(&rest, '"'))
            return 0;
    } while (scan_char(&rest, '"'));
    scan_while(&rest, is_blank);
    return !rest.len || rest.data[0] == separator || rest.data[0] == '\n' ? text.len - rest.len : 0;
}

static struct span take_cell(struct csv *csv, struct csv_row *row)
{
    scan_while(&csv->rest, is_blank);
    const bool quoted = scan_at(csv->rest, 0) == '"';
    size_t len = quoted ? quoted_length(csv->rest, csv->separator) : 0;
    for (size_t i = 0; i < len; i++)
        csv->line += csv->rest.data[i] == '\n';
    if (len)
        return scan_take(&csv->rest, len);

    size_t quotes = 0;
    for (; len < csv->rest.len && csv->rest.data[len] != csv->separator && csv->rest.data[len] != '\n'; len++)
        quotes += csv->rest.data[len] == '"';
    row->has_open_quote = row->has_open_quote || (quoted && quotes == 1);
    return scan_take(&csv->rest, len);
}

bool csv_next(struct csv *csv, struct csv_row *out)
{
    while (csv->rest.len) {
        bool is_empty = true;
        out->count = 0;
        out->line = csv->line;
        out->has_open_quote = false;
        do {
            const struct span cell = trim(take_cell(csv, out));
            is_empty = is_empty && (!cell.len || span_is(cell, "\"\""));
            if (out->count < CSV_COLUMNS_MAX)
                out->cells[out->count++] = cell;
        } while (scan_char(&csv->rest, csv->separator));
        csv->line += scan_char(&csv->rest, '\n');
        if (!is_empty)
            return true;
    }
    return false;
}

static bool is_apostrophe(char c)
{
    return c == '\'';
}

/* Also when apostrophes come first, so that the text's own are told from a guard. */
static bool needs_guard(struct span text)
{
    scan_while(&text, is_apostrophe);
    return text.len && text.data[0] && strchr("=+-@\t\r", text.data[0]);
}

struct span csv_cell(struct arena *arena, const struct csv_row *row, size_t column)
{
    struct span cell = column < row->count ? row->cells[column] : span_of(NULL);
    if (cell.len >= 2 && cell.data[0] == '"' && cell.data[cell.len - 1] == '"') {
        cell = (struct span){ cell.data + 1, cell.len - 2 };
        if (span_find(cell, "\"\"")) {
            struct buf text = buf_in(arena);
            buf_reserve(&text, cell.len);
            while (cell.len) {
                buf_add_span(&text, scan_take(&cell, scan_offset_of_char(cell, '"') + 1));
                scan_char(&cell, '"');
            }
            cell = buf_span(&text);
        }
    }
    cell = trim(cell);
    return span_skip(cell, needs_guard(cell) && is_apostrophe(cell.data[0]));
}

/* How many of the first rows share the commonest number of cells, if that is more than one. */
static size_t count_agreeing_rows(struct span text, char separator)
{
    struct csv csv = { scan_head(text, SAMPLE_BYTES), separator, 1 };
    struct csv_row row;
    size_t rows_with[CSV_COLUMNS_MAX + 1] = { 0 };
    size_t most = 0;
    for (int i = 0; i < SAMPLE_ROWS && csv_next(&csv, &row); i++)
        if (row.count > 1 && !row.has_open_quote && ++rows_with[row.count] > most)
            most = rows_with[row.count];
    return most;
}

struct csv csv_start(struct span text)
{
    struct span rest = text;
    struct span first = span_cut(&rest, "\n");
    scan_char(&first, '"');
    if (span_starts_fold(first, "sep=") && first.len > strlen("sep="))
        return (struct csv){ rest, first.data[strlen("sep=")], 2 };

    /* Of equals the first wins, as it is the least likely to be part of a name. */
    struct csv csv = { text, ',', 1 };
    size_t best = 0;
    for (const char *separator = "\t;,|"; *separator; separator++) {
        const size_t rows = count_agreeing_rows(text, *separator);
        if (rows > best) {
            best = rows;
            csv.separator = *separator;
        }
    }
    return csv;
}

void csv_add_cell(struct buf *out, const char *text)
{
    if (text_is_empty(text))
        return;
    const bool quoted = strpbrk(text, ",;|\"\t\r\n") != NULL;
    buf_add_text(out, quoted ? "\"" : NULL);
    buf_add_text(out, needs_guard(span_of(text)) ? "'" : NULL);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        buf_add(out, text, (size_t)(quote - text));
        buf_add_text(out, "\"\"");
    }
    buf_add_text(out, text);
    buf_add_text(out, quoted ? "\"" : NULL);
}
