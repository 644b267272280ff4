#include "app/admin/widget.h"

#include "app/admin/console.h"
#include "app/core/category.h"
#include "app/core/url.h"
#include "app/http/access.h"
#include "app/http/cookie.h"

/* A form being described for its template. */
struct sheet {
    struct screen *screen;
    struct json_doc doc;
    const struct context *context; /* where its values come from, or if that is NULL, */
    struct form typed;
    const char *refusal;
};

static const char *value_of(const struct sheet *sheet, const struct field *field)
{
    struct arena *arena = sheet->screen->req->arena;
    if (field->type == FIELD_PASSWORD || field->type == FIELD_FILE)
        return NULL;
    if (sheet->context)
        return context_text(arena, sheet->context, field->name);
    struct buf values = buf_in(arena);
    for (size_t i = 0; i < sheet->typed.count; i++) {
        if (!span_is(sheet->typed.entries[i].name, field->name))
            continue;
        if (field->type == FIELD_CHOICES)
            buf_add_text(&values, ", ");
        else
            buf_clear(&values);
        buf_add_span(&values, sheet->typed.entries[i].value);
    }
    return buf_text(&values);
}

static void put_option(struct sheet *sheet, struct json_object *options, const char *choice, const char *chosen)
{
    bool selected = false;
    for (struct span rest = span_of(chosen); rest.len;)
        selected |= span_is(span_trim(span_cut(&rest, ",")), choice);
    struct json_object *option = json_put_object(&sheet->doc, options, NULL);
    json_put_text(&sheet->doc, option, "choice", choice);
    json_put_bool(&sheet->doc, option, "selected", selected);
}

static void put_options(struct sheet *sheet, struct json_object *object, const struct field *field, const char *chosen)
{
    struct json_object *options = json_put_array(&sheet->doc, object, "options");
    for (const char *const *choice = field->choices; choice && *choice; choice++)
        put_option(sheet, options, *choice, chosen);
    const struct text_list lists[] = { built_in_categories, sheet->screen->req->settings->site.extra_categories };
    for (size_t list = 0; field->type == FIELD_CATEGORY && list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            put_option(sheet, options, lists[list].items[i], chosen);
}

static bool is_blamed(const struct field *field, const char *refusal)
{
    struct span words = span_of(refusal);
    return span_is(span_cut(&words, " :"), field->name);
}

/* Returns whether the field holds something typed, or a fault, and so should be seen. */
static bool put_field(struct sheet *sheet, struct json_object *list, const struct field *field)
{
    static const char *const controls[FIELD_FILE + 1] = {
        [FIELD_TEXT] = "textarea",   [FIELD_FLAG] = "checkbox", [FIELD_CHOICE] = "select",
        [FIELD_CATEGORY] = "select", [FIELD_CHOICES] = "group", [FIELD_COLOUR] = "colour",
    };
    static const char *const input_types[FIELD_FILE + 1] = {
        [FIELD_PASSWORD] = "password", [FIELD_INT] = "number", [FIELD_TIME] = "datetime-local", [FIELD_FILE] = "file"
    };
    struct json_doc *doc = &sheet->doc;
    const char *value = value_of(sheet, field);
    struct json_object *object = json_put_object(doc, list, NULL);
    json_put_text(doc, object, "name", field->name);
    json_put_text(doc, object, "label", field->label);
    json_put_text(doc, object, "help", field->help);
    json_put_text(doc, object, "blank", field->blank);
    json_put_text(doc, object, "value", value);
    json_put_text(doc, object, "control", controls[field->type] ? controls[field->type] : "input");
    json_put_text(doc, object, "type", input_types[field->type] ? input_types[field->type] : "text");
    json_put_bool(doc, object, "is_url", field->type == FIELD_URL);
    json_put_bool(doc, object, "required", field->required);
    json_put_bool(doc, object, "invalid", is_blamed(field, sheet->refusal));
    put_options(sheet, object, field, value);
    return is_blamed(field, sheet->refusal) ||
           (!field->choices && !text_is_empty(value) && !text_equal(value, "false"));
}

static void put_fields(struct sheet *sheet, const struct field *fields)
{
    struct json_doc *doc = &sheet->doc;
    struct json_object *plain = json_put_array(doc, doc->root, "fields");
    struct json_object *advanced = json_put_array(doc, doc->root, "advanced");
    bool unfolded = false;
    bool upload = false;
    for (const struct field *field = fields; field && field->name; field++) {
        if (field->label && put_field(sheet, field->advanced ? advanced : plain, field))
            unfolded |= field->advanced;
        upload |= field->type == FIELD_FILE;
    }
    json_put_bool(doc, doc->root, "unfolded", unfolded);
    json_put_bool(doc, doc->root, "upload", upload);
    json_put_int(doc, doc->root, "form_number", ++sheet->screen->forms);
}

static const char *path_value(struct arena *arena, const struct operation *operation, const char *placeholder,
                              const char *usual_key, const struct context *context)
{
    if (!operation->path || !strstr(operation->path, placeholder))
        return NULL;
    return context_text(arena, context, operation->key ? operation->key : usual_key);
}

/* What a button's question is about. */
static const char *name_of(struct json_object *thing)
{
    static const char *const members[] = { "name", "title", "domain", "url" };
    const char *name = NULL;
    for (size_t i = 0; !name && i < COUNT_OF(members); i++)
        name = json_text_at(thing, members[i]);
    return name;
}

static enum status draw_operation(struct screen *screen, struct buf *out, const char *name,
                                  const struct context *context, const struct embedded *template)
{
    const struct request *req = screen->req;
    const struct operation *operation = console_operation(span_of(name));
    if (!operation)
        return status_fail(ST_FAILED, "there is no operation %s", name);
    if (!access_allows(&req->member, operation->access))
        return ST_OK;
    const char *id = path_value(req->arena, operation, "{id}", "id", context);
    struct sheet sheet = { screen, json_start(), .context = context };
    if (req->posted && req->posted->refusal && req->posted->operation == operation &&
        span_equal(form_get(req->form, "_id"), span_of(id)))
        sheet = (struct sheet){ screen, sheet.doc, .typed = req->form, .refusal = req->posted->refusal };

    struct json_doc *doc = &sheet.doc;
    json_put_text(doc, doc->root, "action", arena_printf(req->arena, "%s" FORM_PATH "%s", req->base_path, name));
    json_put_text(doc, doc->root, "path_id", id);
    json_put_text(doc, doc->root, "path_name", path_value(req->arena, operation, "{name}", "name", context));
    json_put_text(doc, doc->root, "caption", operation->button ? operation->button : operation->summary);
    json_put_text(doc, doc->root, "about", name_of(context->value));
    json_put_text(doc, doc->root, "warning", operation->warning);
    put_fields(&sheet, template == TEMPLATE_ADMIN_FORM_HTML ? operation->fields : NULL);
    return render_doc(screen, out, template, doc, NULL);
}

static enum status draw_form(struct screen *screen, struct buf *out, const char *name, const struct context *context)
{
    return draw_operation(screen, out, name, context, TEMPLATE_ADMIN_FORM_HTML);
}

static enum status draw_button(struct screen *screen, struct buf *out, const char *name, const struct context *context)
{
    return draw_operation(screen, out, name, context, TEMPLATE_ADMIN_BUTTON_HTML);
}

static enum status draw_filters(struct screen *screen, struct buf *out, const char *name, const struct context *context)
{
    const struct operation *operation = console_operation(span_of(name));
    struct sheet sheet = { .screen = screen };
    const enum status st = operation ? form_read(screen->req->arena, NULL, screen->req->query, &sheet.typed)
                                     : status_fail(ST_FAILED, "there is no operation %s", name);
    if (st != ST_OK)
        return st;
    sheet.doc = json_start();
    put_fields(&sheet, operation->fields);
    json_put_text(&sheet.doc, sheet.doc.root, "publisher_filter",
                  span_dup(screen->req->arena, form_get(sheet.typed, "publisher_id")));
    return render_doc(screen, out, TEMPLATE_ADMIN_FILTERS_HTML, &sheet.doc, context);
}

static enum status draw_guard(struct screen *screen, struct buf *out, const char *unused, const struct context *context)
{
    (void)unused;
    (void)context;
    const struct request *req = screen->req;
    const struct span cookie = screen->cookie ? span_of(screen->cookie) : cookie_get(req, SESSION_COOKIE);
    return template_render(out, TEMPLATE_ADMIN_GUARD_HTML,
                           SLOTS(slot_text("token", access_csrf_token(req->arena, cookie)),
                                 slot_text("back", screen_address(screen, NULL))));
}

static enum status draw_pager(struct screen *screen, struct buf *out, const char *member, const struct context *context)
{
    const struct request *req = screen->req;
    const char *cursor = context_text(req->arena, context, member);
    const char *first = span_of(screen_address(screen, "cursor")).data;
    const bool is_first = text_equal(first, screen_address(screen, NULL));
    if (is_first && !cursor)
        return ST_OK;
    struct buf next = buf_in(req->arena);
    buf_printf(&next, "%s%s%ccursor=", req->base_path, first, strchr(first, '?') ? '&' : '?');
    url_add_encoded(&next, span_of(cursor));
    return template_render(
        out, TEMPLATE_ADMIN_PAGER_HTML,
        SLOTS(slot_url("first", is_first ? NULL : arena_printf(req->arena, "%s%s", req->base_path, first)),
              slot_url("next", cursor ? buf_text(&next) : NULL)));
}

widget *widget_named(const char *kind)
{
    static const struct {
        const char *kind;
        widget *draw;
    } widgets[] = {
        { "form", draw_form },   { "button", draw_button }, { "filters", draw_filters },
        { "guard", draw_guard }, { "pager", draw_pager },
    };
    for (size_t i = 0; i < COUNT_OF(widgets); i++)
        if (text_equal(kind, widgets[i].kind))
            return widgets[i].draw;
    return NULL;
}
