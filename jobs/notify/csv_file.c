#include "jobs/notify/csv_file.h"

#include <errno.h>
#include <sys/stat.h>

#include "app/core/file.h"

#define CHUNK (4 * CSV_LONGEST_ROW)
#define MARK_UTF8 "\xEF\xBB\xBF"
#define MARK_LITTLE "\xFF\xFE"
#define MARK_BIG "\xFE\xFF"

enum status csv_file_open(const char *path, struct csv_file *out)
{
    *out = (struct csv_file){ .source = text_equal(path, "-") ? stdin : fopen(path, "rbe"),
                              .raw = buf_on_heap(4 * CHUNK),
                              .text = buf_on_heap(16 * CHUNK) };
    if (!out->source)
        return status_fail(ST_FAILED, "%s", strerror(errno));
    struct stat facts;
    if (fstat(fileno(out->source), &facts) == 0 && S_ISREG(facts.st_mode))
        out->size = (size_t)facts.st_size;
    return ST_OK;
}

void csv_file_close(struct csv_file *file)
{
    if (file->source && file->source != stdin)
        fclose(file->source);
    buf_free(&file->raw);
    buf_free(&file->text);
}

static const char *mark_for(struct span start)
{
    if (span_starts(start, MARK_BIG) || (start.len >= 2 && !start.data[0]))
        return MARK_BIG;
    return span_starts(start, MARK_LITTLE) || (start.len >= 2 && !start.data[1]) ? MARK_LITTLE : MARK_UTF8;
}

/* How many of the raw bytes are whole lines. A last CR may be half of a line end, so it is left. */
static size_t whole_lines(const struct csv_file *file)
{
    const size_t unit = text_equal(file->mark, MARK_UTF8) ? 1 : 2;
    const size_t low = text_equal(file->mark, MARK_BIG);
    const size_t len = file->raw.len - file->raw.len % unit;
    for (size_t end = len; end; end -= unit) {
        const char *at = file->raw.data + end - unit;
        if ((unit == 1 || !at[!low]) && (at[low] == '\n' || (at[low] == '\r' && end < len)))
            return end;
    }
    return 0;
}

static void drop_front(struct buf *buf, size_t len)
{
    if (len)
        memmove(buf->data, buf->data + len, buf->len -= len);
}

/* Each piece is given the file's mark, so that all are decoded alike. */
static enum status decode(struct csv_file *file, size_t len)
{
    struct arena arena = arena_make(32 * CHUNK);
    struct buf marked = buf_in(&arena);
    buf_add_text(&marked, file->mark);
    buf_add(&marked, file->raw.data, len);
    drop_front(&file->raw, len);
    struct span text = span_of(NULL);
    const enum status st = arena.failed ? arena_status(&arena) : file_decode_text(&arena, buf_span(&marked), &text);
    drop_front(&file->text, file->text.len - file->csv.rest.len);
    buf_add_span(&file->text, text);
    file->csv.rest = buf_span(&file->text);
    arena_free(&arena);
    return st == ST_OK ? buf_status(&file->text) : st;
}

static enum status too_long(int line)
{
    return status_fail(ST_TOO_LARGE, "a row from line %d on is longer than %zu KB", line ? line : 1,
                       CSV_LONGEST_ROW / KIB);
}

static enum status read_more(struct csv_file *file)
{
    char *room = buf_reserve(&file->raw, CHUNK);
    if (!room)
        return buf_status(&file->raw);
    const size_t got = fread(room, 1, CHUNK, file->source);
    if (ferror(file->source))
        return status_fail(ST_FAILED, "%s", strerror(errno));
    file->raw.len += got;
    file->bytes_read += got;

    const bool is_first = !file->mark;
    if (is_first &&
        (span_starts(buf_span(&file->raw), "PK\x03\x04") || span_starts(buf_span(&file->raw), "\xD0\xCF\x11")))
        return status_fail(ST_INVALID, "this is a workbook or an archive; save the sheet as CSV");
    if (is_first)
        file->mark = mark_for(buf_span(&file->raw));
    const size_t len = feof(file->source) ? file->raw.len : whole_lines(file);
    const enum status st = len || feof(file->source) ? decode(file, len) : too_long(file->csv.line);
    if (st == ST_OK && is_first)
        file->csv = csv_start(buf_span(&file->text));
    return st;
}

static size_t row_size(const struct csv_row *row)
{
    size_t size = 0;
    for (size_t i = 0; i < row->count; i++)
        size += row->cells[i].len;
    return size;
}

enum status csv_file_next(struct csv_file *file, struct csv_row *out)
{
    for (;;) {
        /* With a whole row's room ahead, a quoted cell of several lines is never cut. */
        while (file->csv.rest.len < CSV_LONGEST_ROW && !feof(file->source)) {
            const enum status st = read_more(file);
            if (st != ST_OK)
                return st;
        }
        if (csv_next(&file->csv, out))
            return row_size(out) > CSV_LONGEST_ROW ? too_long(out->line) : ST_OK;
        if (feof(file->source))
            return ST_NOT_FOUND;
    }
}
