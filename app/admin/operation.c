#include "app/admin/operation.h"

#include <inttypes.h>

#include "app/admin/errands.h"
#include "app/admin/field.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/store/change.h"

enum { USUAL_PAGE = 50, LONGEST_RECORDED_VALUE = 120 };

const char *call_change(const struct call *call, const char *field)
{
    return arena_strdup(call->arena, json_text_at(call->input, field));
}

const char *call_text(const struct call *call, const char *field)
{
    const char *text = call_change(call, field);
    return text_is_empty(text) ? NULL : text;
}

int64_t call_int(const struct call *call, const char *field, int64_t fallback)
{
    const struct span text = span_of(json_text_at(call->input, field));
    int64_t number = 0;
    return span_to_int(text, -INT64_MAX, INT64_MAX, &number) || clock_read_iso(text, &number) ? number : fallback;
}

bool call_flag(const struct call *call, const char *field)
{
    return json_object_get_boolean(json_object_object_get(call->input, field));
}

struct text_list call_list(const struct call *call, const char *field)
{
    return json_texts_at(call->input, field, call->arena);
}

int64_t call_rows_wanted(const struct call *call)
{
    return call_int(call, "limit", USUAL_PAGE) + 1; /* the one more shows whether a page follows */
}

enum status call_cursor(const struct call *call, int64_t *before_id)
{
    const char *cursor = call_text(call, "cursor");
    *before_id = INT64_MAX;
    if (cursor && !span_to_int(span_of(cursor), 1, INT64_MAX, before_id))
        return status_fail(ST_INVALID, "cursor is not one that this list gave");
    return ST_OK;
}

void call_put_page(struct call *call, const char *key, struct db_rows rows, const char *column)
{
    const bool more = (int64_t)rows.count >= call_rows_wanted(call);
    rows.count -= more;
    struct json_object *items = json_put_rows(call->doc, call->out, key, &rows, call->arena);
    struct json_object *last = more && !call->doc->failed ? json_object_array_get_idx(items, rows.count - 1) : NULL;
    json_put_text(call->doc, call->out, "next_cursor", json_text_at(last, column));
}

enum status call_put_row(struct call *call, const struct db_rows *rows, const char *noun)
{
    if (!rows->count)
        return status_fail(ST_NOT_FOUND, "there is no such %s", noun);
    json_put_row(call->doc, call->out, db_row_at(rows, 0), call->arena);
    return ST_OK;
}

struct call call_make(struct request *req, const struct operation *operation, int64_t id, const char *name)
{
    return (struct call){
        .req = req, .db = req->stores->primary, .arena = req->arena, .operation = operation, .id = id, .name = name
    };
}

/* "region: GB; tier: (none)" */
static const char *describe_input(const struct call *call)
{
    struct buf detail = buf_in(call->arena);
    for (const struct field *field = call->operation->fields; field && field->name; field++) {
        const char *value = json_words(call->arena, json_object_object_get(call->input, field->name));
        if (field->type == FIELD_FILE && call->file.len)
            value = arena_printf(call->arena, "%zu bytes", call->file.len);
        const bool clears = call->operation->method != HTTP_POST;
        if (!value || field->type == FIELD_PASSWORD || field->personal || (!*value && !clears))
            continue;
        value = field->type == FIELD_URL ? url_redact(call->arena, value) : value;
        value = utf8_line(call->arena, span_of(value), LONGEST_RECORDED_VALUE);
        buf_printf(&detail, "%s%s: %s", detail.len ? "; " : "", field->name, value ? value : "(none)");
    }
    return buf_text(&detail);
}

static enum status record(const struct call *call)
{
    const char *subject = call->subject ? call->subject : call->name;
    if (!subject && call->id)
        subject = arena_printf(call->arena, "%" PRId64, call->id);
    return change_add(call->db, call->arena,
                      (struct change){ call->req->member.name, call->operation->name, subject, describe_input(call) });
}

static enum status attempt(void *context)
{
    struct call *call = context;
    const struct operation *operation = call->operation;
    json_object_put(call->doc->root);
    *call->doc = json_start();
    call->out = call->doc->root;
    enum status st = operation->run ? operation->run(call) : ST_OK;
    if (st == ST_OK && operation->errand)
        st = errands_queue(call);
    if (st == ST_OK && call->doc->failed)
        st = status_fail(ST_NO_MEMORY, "out of memory");
    return st == ST_OK && operation->method != HTTP_GET ? record(call) : st;
}

enum status call_perform(struct call *call, struct form form, struct json_object *json, struct json_doc *doc)
{
    const struct operation *operation = call->operation;
    struct json_doc input = json_start();
    *doc = (struct json_doc){ 0 };
    call->doc = doc;
    enum status st = fields_read(call, form, json, &input);
    if (st == ST_OK && call->name && !utf8_is_valid(span_of(call->name)))
        st = status_fail(ST_NOT_FOUND, "there is nothing at this address");
    if (st == ST_OK && (operation->method == HTTP_GET || operation->own_transaction))
        st = attempt(call);
    else if (st == ST_OK)
        st = db_transaction(call->db, attempt, call);
    json_object_put(input.root);
    call->input = NULL;
    if (st != ST_OK) {
        json_object_put(doc->root);
        doc->root = NULL;
    }
    return st;
}

/* curl -d labels JSON as a form, so only multipart is taken at its word. */
static enum status read_input(struct request *req, struct form *form, struct json_object **json)
{
    const char *type = gateway_variable(req->gateway, "CONTENT_TYPE");
    if (req->route->method == HTTP_GET)
        return form_read(req->arena, NULL, req->query, form);
    if (form_is_multipart(type))
        return form_read(req->arena, type, req->content, form);
    if (!req->content.len)
        return ST_OK;
    const enum status st = json_read(req->content, json);
    if (st == ST_OK && !json_object_is_type(*json, json_type_object))
        return status_fail(ST_INVALID, "the body must be a JSON object");
    return st;
}

enum status operation_serve(struct request *req, const struct operation *operation)
{
    const bool has_name = strstr(operation->path, "{name}") != NULL;
    struct buf name = buf_in(req->arena);
    url_add_decoded(&name, has_name ? req->path_name : span_of(NULL), false);
    struct call call = call_make(req, operation, strstr(operation->path, "{id}") ? req->path_id : 0,
                                 has_name ? buf_text(&name) : NULL);
    struct form form = { 0 };
    struct json_object *json = NULL;
    struct json_doc doc;
    enum status st = read_input(req, &form, &json);
    if (st == ST_OK)
        st = call_perform(&call, form, json, &doc);
    json_object_put(json);
    if (st != ST_OK)
        return st;
    req->status = operation->errand ? HTTP_ACCEPTED : operation->status ? operation->status : HTTP_OK;
    req->content_type = TYPE_JSON;
    st = json_finish(&doc, &req->body);
    buf_add_char(&req->body, '\n');
    return st;
}
