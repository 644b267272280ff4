/* The pages that write a campaign and follow it. */
#include <inttypes.h>

#include "app/admin/campaign_part.h"
#include "app/admin/console.h"
#include "app/core/channel.h"
#include "app/core/encoding.h"

enum { KEY_BYTES = 16, PLOT_SIZE = 1000 }; /* the latter in the units of campaign_show.html */

static void put_channels(struct screen *screen)
{
    static const char *const labels[CHANNEL_COUNT] = { "Mail", "Web Push", "Apps (FCM)", "Gateway" };
    const struct request *req = screen->req;
    struct json_doc *doc = &screen->doc;
    struct json_object *channels = json_put_array(doc, doc->root, "channels");
    for (enum channel channel = CHANNEL_EMAIL; channel <= CHANNEL_GATEWAY; channel++) {
        if (channel_check(req->settings, channel) != ST_OK)
            continue;
        struct json_object *option = json_put_object(doc, channels, NULL);
        json_put_text(doc, option, "choice", channel_name(channel));
        json_put_text(doc, option, "label", labels[channel]);
        json_put_bool(doc, option, "selected", span_is(form_get(req->form, "channel"), channel_name(channel)));
    }
}

static const char *typed(const struct request *req, const char *name)
{
    const struct span value = form_get(req->form, name);
    return value.len ? span_dup(req->arena, value) : NULL;
}

/* The form keeps what was typed, also when the page comes back with a refusal. */
enum status campaigns_prepare_draft(struct screen *screen)
{
    const struct request *req = screen->req;
    struct json_doc *doc = &screen->doc;
    put_channels(screen);
    for (const struct field *field = console_operation(span_of("campaign_test"))->fields; field->name; field++)
        json_put_text(doc, doc->root, field->name, typed(req, field->name));
    json_put_text(doc, doc->root, "idempotency_key", random_token(req->arena, KEY_BYTES));
    json_put_bool(doc, doc->root, "at_most_once", text_equal(typed(req, "delivery"), "at-most-once"));
    json_put_bool(doc, doc->root, "at_least_once", text_equal(typed(req, "delivery"), "at-least-once"));
    unix_time send_at = 0;
    const bool is_later = clock_read_iso(span_of(typed(req, "send_at")), &send_at) && send_at > clock_now();
    json_put_text(doc, doc->root, "later", is_later ? clock_iso(req->arena, send_at) : NULL);
    return ST_OK;
}

static enum status perform(struct request *req, const struct operation *operation, struct json_doc *reply)
{
    struct call call = call_make(req, operation, 0, NULL);
    return call_perform(&call, req->form, NULL, reply);
}

/* Previews the draft and, if the form names an address, sends a test. An operation's own form would lead away from
 * what was typed. */
enum status campaigns_try_draft(struct request *req)
{
    struct operation look = *console_operation(span_of("campaign_preview"));
    look.method = HTTP_GET; /* it changes nothing, so the record of changes is spared */
    struct submission outcome = { .operation = &look };
    struct json_doc preview;
    struct json_doc test = { 0 };
    enum status st = perform(req, &look, &preview);
    if (st == ST_OK && form_get(req->form, "to").data) {
        outcome.operation = console_operation(span_of("campaign_test"));
        st = perform(req, outcome.operation, &test);
    }
    if (st == ST_INVALID || st == ST_NOT_FOUND || st == ST_DENIED) {
        outcome.refusal = arena_strdup(req->arena, status_cause(st));
        st = ST_OK;
    }
    struct screen screen = { .req = req, .doc = json_start(), .title = "New campaign" };
    json_put_value(&screen.doc, screen.doc.root, "preview", preview.root);
    json_put_value(&screen.doc, screen.doc.root, "test", test.root);
    if (st == ST_OK)
        st = campaigns_prepare_draft(&screen);
    req->posted = &outcome;
    if (st == ST_OK)
        st = screen_draw(&screen, TEMPLATE_CAMPAIGN_DRAFT_HTML);
    req->posted = NULL;
    json_object_put(screen.doc.root);
    return st;
}

static unix_time time_of(struct json_object *points, size_t index)
{
    unix_time at = 0;
    clock_read_iso(span_of(json_text_at(json_object_array_get_idx(points, index), "at")), &at);
    return at;
}

/* As SVG path data. There are at least two points, and `top` is not 0. */
static const char *line_of(struct arena *arena, struct json_object *points, const char *count, int64_t top)
{
    const size_t length = json_object_array_length(points);
    const unix_time first = time_of(points, 0);
    const int64_t seconds = time_of(points, length - 1) - first;
    struct buf path = buf_in(arena);
    for (size_t i = 0; seconds > 0 && i < length; i++)
        buf_printf(&path, "%c%" PRId64 " %" PRId64, i ? 'L' : 'M', (time_of(points, i) - first) * PLOT_SIZE / seconds,
                   PLOT_SIZE - json_int_at(json_object_array_get_idx(points, i), count) * PLOT_SIZE / top);
    return buf_text(&path);
}

/* "2026-12-25 09:30:05" */
static const char *label_of(struct arena *arena, struct json_object *point)
{
    struct span time = span_of(json_text_at(point, "at"));
    const struct span day = span_cut(&time, "T");
    const struct span clock = span_cut(&time, "Z");
    return arena_printf(arena, "%.*s %.*s", SPAN_ARG(day), SPAN_ARG(clock));
}

enum status campaigns_prepare_one(struct screen *screen)
{
    static const char *const counts[] = { "sent", "delivered", "opened", "failed" };
    struct arena *arena = screen->req->arena;
    struct json_doc *doc = &screen->doc;
    struct json_object *points = json_object_object_get(doc->root, "points");
    const size_t length = points ? json_object_array_length(points) : 0;
    const int64_t total = json_int_at(doc->root, "total");
    screen->title = arena_strdup(arena, json_text_at(doc->root, "title"));
    if (text_equal(json_text_at(doc->root, "state"), "proposed"))
        return screen_ask(screen, "campaign_audience", screen->req->path_id, span_of(NULL));
    if (length < 2 || !total)
        return ST_OK;
    struct json_object *plot = json_put_object(doc, doc->root, "plot");
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_put_text(doc, plot, counts[i], line_of(arena, points, counts[i], total));
    for (size_t i = 0; i < length; i++) {
        struct json_object *point = json_object_array_get_idx(points, i);
        const char *label = label_of(arena, point);
        json_put_text(doc, point, "label", label);
        json_put_text(doc, plot, i ? "last" : "first", label);
    }
    return ST_OK;
}
