#include "app/admin/errands.h"

#include <inttypes.h>

#include "app/admin/console.h"
#include "app/http/access.h"
#include "app/store/errand.h"

/* A finished task's result is {"input", "result"} or {"input", "error"}; a dead one's is only words. */
static enum status put_errand(struct call *call, int64_t id)
{
    struct task_record record;
    struct json_object *outcome = NULL;
    enum status st = errand_find(call->db, call->arena, id, &record);
    if (st != ST_OK)
        return st;
    /* What came of an operation is for those who may run it. */
    const struct operation *operation = console_operation(span_of(record.task.label));
    if (!access_allows(&call->req->member, operation ? operation->access : ACCESS_ADMIN))
        return status_fail(ST_NOT_FOUND, "there is no errand %" PRId64 " that you may see", id);
    const bool dead = text_equal(record.state, "dead");
    if (text_equal(record.state, "done"))
        st = json_read(span_of(record.result), &outcome);

    struct json_doc *doc = call->doc;
    const char *error = dead ? record.result : json_text_at(outcome, "error");
    const char *waiting = text_equal(record.state, "leased") ? "running" : "waiting";
    json_put_id(doc, call->out, "id", id);
    json_put_text(doc, call->out, "kind", record.task.label);
    json_put_id(doc, call->out, "subject_id", record.task.subject);
    json_put_text(doc, call->out, "state", error ? "failed" : outcome ? "done" : waiting);
    json_put_time(doc, call->out, "created_at", record.created_at);
    json_put_text(doc, call->out, "error", error);
    json_put_value(doc, call->out, "input", json_object_get(json_object_object_get(outcome, "input")));
    json_put_value(doc, call->out, "result", json_object_get(json_object_object_get(outcome, "result")));
    json_object_put(outcome);
    return st;
}

enum status errands_queue(struct call *call)
{
    const char *input = json_object_to_json_string_ext(call->input, JSON_C_TO_STRING_PLAIN);
    if (!input)
        return status_fail(ST_NO_MEMORY, "out of memory");
    int64_t id = 0;
    const struct errand_order order = { call->operation->name, call->id, span_of(input), call->file };
    const enum status st = errand_add(call->db, call->arena, &order, &id);
    call->next = arena_printf(call->arena, "/admin/errands/%" PRId64, id);
    return st == ST_OK ? put_errand(call, id) : st;
}

static enum status get_errand(struct call *call)
{
    return put_errand(call, call->id);
}

/* An errand with nothing to show leads on, by its result's `page`. */
static enum status prepare_errand(struct screen *screen)
{
    struct json_object *errand = screen->doc.root;
    const char *state = json_text_at(errand, "state");
    const char *page = json_text_at(json_object_object_get(errand, "result"), "page");
    const struct operation *operation = console_operation(span_of(json_text_at(errand, "kind")));
    screen->title = operation ? operation->summary : screen->title;
    json_put_text(&screen->doc, errand, "heading", screen->title);
    if (page)
        screen->leave_for = arena_printf(screen->req->arena, "%s?done=%s", page, json_text_at(errand, "kind"));
    if (text_equal(state, "done") || text_equal(state, "failed"))
        return ST_OK;

    unix_time created_at = 0;
    clock_read_iso(span_of(json_text_at(errand, "created_at")), &created_at);
    const bool late = clock_now() - created_at > 10;
    json_put_bool(&screen->doc, errand, "pending", true);
    json_put_bool(&screen->doc, errand, "late", late && text_equal(state, "waiting"));
    return request_add_header(screen->req, "Refresh", late ? "5" : "1");
}

/* clang-format off */
static const struct operation operations[] = {
    { "errand_get", HTTP_GET, "/api/errands/{id}", ACCESS_MEMBER, "See what came of an operation that answered 202",
      .reply = "Errand", .run = get_errand },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/errands/{id}", ACCESS_MEMBER, "Errand", TEMPLATE_ADMIN_ERRAND_HTML, CHOICES("errand_get"),
      .prepare = prepare_errand },
    { 0 },
};

static const struct shape shapes[] = {
    { "Errand", "{id:id kind:text subject_id:id? state:waiting|running|done|failed created_at:time error:text?"
                " input:any result:any}" },
    { 0 },
};
/* clang-format on */

const struct console_part errand_part = { "Errands", operations, pages, .shapes = shapes };
