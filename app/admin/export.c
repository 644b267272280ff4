#include "app/admin/export.h"

#include "app/http/route.h"
#include "app/http/template.h"
#include "app/store/report.h"

enum { ROWS_AT_ONCE = 2000, MOST_COLUMNS = 16 };

static enum status add_outlines(struct buf *out, const struct db_rows *rows, int64_t *last_id)
{
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < rows->count; i++) {
        struct db_row row = db_row_at(rows, i);
        struct slot slots[MOST_COLUMNS];
        size_t count = 0;
        *last_id = row_int(&row, "id");
        for (const struct db_column *column = row.columns + 1; count + 1 < row.width && count < MOST_COLUMNS; column++)
            slots[count++] = slot_text(column->name, row_text(&row, column->name));
        st = template_render(out, TEMPLATE_ADMIN_OUTLINE_XML, (struct slots){ .items = slots, .count = count });
    }
    return st;
}

static enum status write_opml(struct request *req, struct buf *out)
{
    enum status st = template_render(out, TEMPLATE_ADMIN_OPML_XML, SLOTS(slot_text("title", req->settings->site.name)));
    struct arena scratch = arena_make(req->arena->limit);
    struct db_rows rows = { .count = ROWS_AT_ONCE };
    for (int64_t last_id = 0; st == ST_OK && rows.count == ROWS_AT_ONCE; arena_reset(&scratch)) {
        st = report_export(req->stores->primary, &scratch, last_id, ROWS_AT_ONCE, &rows);
        if (st == ST_OK)
            st = add_outlines(out, &rows, &last_id);
    }
    arena_free(&scratch);
    buf_add_text(out, "</body>\n</opml>\n");
    return st == ST_OK ? buf_status(out) : st;
}

enum status export_opml(struct request *req)
{
    /* As large as the console can import again, and not in the request's memory, which a refusal will need. */
    struct buf opml = buf_on_heap(LARGEST_UPLOAD);
    const enum status st = write_opml(req, &opml);
    if (st == ST_OK)
        buf_add_span(&req->body, buf_span(&opml));
    buf_free(&opml);
    if (st == ST_TOO_LARGE)
        return status_fail(st, "the list is larger than %zu MB; use: tidings publisher export", LARGEST_UPLOAD / MIB);
    req->content_type = "text/x-opml; charset=utf-8";
    return st == ST_OK ? request_add_header(req, "Content-Disposition", "attachment; filename=\"sources.opml\"") : st;
}
