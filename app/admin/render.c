#include "app/admin/render.h"

#include "app/admin/widget.h"
#include "app/admin/wording.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/http/template_parse.h"

#define PARSED_MEMORY (4 * MIB)
#define FILTER_MARK "__"

enum { LONGEST_NAME = 80 };

struct drawing {
    struct screen *screen;
    struct buf *out;
    const struct parsed_template *parsed;
};

/* "polled_at__ago" in its two halves; the filter may be empty. */
struct reference {
    char name[LONGEST_NAME + 1];
    const char *filter;
};

static void read_reference(struct span text, struct reference *out)
{
    const size_t len = text.len < LONGEST_NAME ? text.len : LONGEST_NAME;
    memcpy(out->name, text.data, len);
    out->name[len] = '\0';
    char *mark = strstr(out->name, FILTER_MARK);
    out->filter = mark ? mark + strlen(FILTER_MARK) : "";
    if (mark)
        *mark = '\0';
}

/* From the innermost object that has the member. False if none does. */
static bool context_find(const struct context *context, const char *name, struct json_object **out)
{
    *out = text_equal(name, "item") ? context->value : NULL;
    for (; !*out && context; context = context->outer)
        if (json_object_object_get_ex(context->value, name, out))
            return true;
    return *out != NULL;
}

const char *context_text(struct arena *arena, const struct context *context, const char *name)
{
    struct json_object *value = NULL;
    context_find(context, name, &value);
    return json_words(arena, value);
}

static bool is_true(struct json_object *value)
{
    if (json_object_is_type(value, json_type_array))
        return json_object_array_length(value) > 0;
    return json_object_is_type(value, json_type_object) || json_object_get_boolean(value);
}

/* An override would make an operator read a name or an address backwards, so it is shown as a blot. */
static const char *without_overrides(struct arena *arena, const char *text)
{
    if (!text || !strstr(text, "\xE2\x80"))
        return text;
    char *copy = arena_strdup(arena, text);
    for (char *at = copy; at && (at = strstr(at, "\xE2\x80")) != NULL; at += 2)
        if (at[2] == '\xAD' || at[2] == '\xAE')
            memcpy(at, "\xEF\xBF\xBD", 3); /* NOLINT(bugprone-not-null-terminated-result) */
    return copy;
}

static const char *filtered_text(struct arena *arena, struct json_object *value, const char *filter, bool in_text)
{
    const char *text = json_words(arena, value);
    if (text_equal(filter, "words"))
        return wording_name(arena, text);
    if (text_equal(filter, "duration"))
        return value ? wording_duration(arena, json_object_get_int64(value)) : NULL;
    if (text_equal(filter, "initial"))
        return text ? arena_copy(arena, text, utf8_decode(span_of(text), &(int32_t){ 0 })) : NULL;
    if (in_text && json_object_is_type(value, json_type_int))
        return wording_number(arena, json_object_get_int64(value));
    return text;
}

static const char *address_of(const struct request *req, struct json_object *value, const char *folder)
{
    if (!*folder)
        return json_object_get_string(value);
    struct buf address = buf_in(req->arena);
    buf_printf(&address, "%s/admin/%s/", req->base_path, folder);
    url_add_encoded(&address, span_of(json_object_get_string(value)));
    return buf_text(&address);
}

static enum status draw_time(const struct drawing *drawing, struct json_object *value, bool is_due)
{
    const char *iso = json_object_get_string(value);
    unix_time time = 0;
    const char *ago = clock_read_iso(span_of(iso), &time) ? wording_ago(drawing->screen->req->arena, time) : NULL;
    if (ago && is_due && time <= clock_now())
        ago = clock_now() - time < 10 * MINUTE ? "now" : "overdue";
    return template_render(drawing->out, TEMPLATE_ADMIN_TIME_HTML, SLOTS(slot_text("iso", iso), slot_text("ago", ago)));
}

static enum status draw_part(const struct drawing *drawing, const char *name, const struct context *context)
{
    for (size_t i = 0; i < TEMPLATE_COUNT; i++)
        if (span_starts(span_of(templates[i].name), name) && text_equal(templates[i].name + strlen(name), ".html"))
            return render(drawing->screen, drawing->out, &templates[i], context);
    return status_fail(ST_FAILED, "%s: there is no template %s.html", drawing->parsed->name, name);
}

/* The one step goes through template_fill(), so that escaping stays in one place. */
static enum status draw_slot(const struct drawing *drawing, struct step step, const struct context *context)
{
    const struct request *req = drawing->screen->req;
    const bool in_text = step.kind == STEP_SLOT_IN_TEXT;
    struct reference reference;
    read_reference(step.text, &reference);
    widget *draw_widget = in_text && *reference.filter ? widget_named(reference.name) : NULL;
    if (draw_widget)
        return draw_widget(drawing->screen, drawing->out, reference.filter, context);
    if (in_text && *reference.filter && text_equal(reference.name, "part"))
        return draw_part(drawing, reference.filter, context);

    struct json_object *value = NULL;
    if (!context_find(context, reference.name, &value))
        return status_fail(ST_FAILED, "%s: the slot %s is missing", drawing->parsed->name, reference.name);
    if (in_text && (text_equal(reference.filter, "ago") || text_equal(reference.filter, "due")))
        return draw_time(drawing, value, text_equal(reference.filter, "due"));
    const struct slot slot =
        step.kind == STEP_SLOT_IN_ADDRESS
            ? slot_url("value", address_of(req, value, reference.filter))
            : slot_text("value",
                        without_overrides(req->arena, filtered_text(req->arena, value, reference.filter, in_text)));
    step.text = span_of("value");
    return template_fill(drawing->out, &(struct parsed_template){ drawing->parsed->name, &step, 1 }, SLOTS(slot));
}

static enum status draw_steps(const struct drawing *drawing, size_t first, size_t end, const struct context *context);

static enum status draw_section(const struct drawing *drawing, size_t index, const struct context *context)
{
    const struct step *step = &drawing->parsed->steps[index];
    struct reference reference;
    struct json_object *value = NULL;
    read_reference(step->text, &reference);
    context_find(context, reference.name, &value);
    const bool holds = span_starts(span_of(reference.filter), "is_")
                           ? text_equal(json_object_get_string(value), reference.filter + strlen("is_"))
                           : is_true(value);
    if (holds != (step->kind == STEP_IF))
        return ST_OK;
    const bool enters = holds && !*reference.filter;
    if (enters && json_object_is_type(value, json_type_object))
        return draw_steps(drawing, index + 1, step->end, &(struct context){ value, context });
    if (!enters || !json_object_is_type(value, json_type_array))
        return draw_steps(drawing, index + 1, step->end, context);
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < json_object_array_length(value); i++)
        st = draw_steps(drawing, index + 1, step->end,
                        &(struct context){ json_object_array_get_idx(value, i), context });
    return st;
}

static enum status draw_steps(const struct drawing *drawing, size_t first, size_t end, const struct context *context)
{
    enum status st = ST_OK;
    for (size_t next = first; st == ST_OK && next < end;) {
        const struct step *step = &drawing->parsed->steps[next];
        const bool is_section = step->kind == STEP_IF || step->kind == STEP_UNLESS;
        if (step->kind == STEP_LITERAL)
            buf_add_span(drawing->out, step->text);
        else
            st = is_section ? draw_section(drawing, next, context) : draw_slot(drawing, *step, context);
        next = is_section ? step->end : next + 1;
    }
    return st == ST_OK ? buf_status(drawing->out) : st;
}

enum status render(struct screen *screen, struct buf *out, const struct embedded *template,
                   const struct context *context)
{
    static struct arena arena = { .limit = PARSED_MEMORY };
    static struct parsed_template parsed[TEMPLATE_COUNT];
    struct parsed_template *entry = &parsed[template->index];
    const enum status st = entry->name ? ST_OK : template_parse(&arena, template->name, span_of(template->text), entry);
    return st == ST_OK ? draw_steps(&(struct drawing){ screen, out, entry }, 0, entry->count, context) : st;
}

enum status render_doc(struct screen *screen, struct buf *out, const struct embedded *template, struct json_doc *doc,
                       const struct context *outer)
{
    const enum status st = doc->failed ? status_fail(ST_NO_MEMORY, "out of memory")
                                       : render(screen, out, template, &(struct context){ doc->root, outer });
    json_object_put(doc->root);
    doc->root = NULL;
    return st;
}
