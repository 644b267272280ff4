#include "app/admin/field.h"

#include <inttypes.h>

#include "app/core/category.h"
#include "app/core/typed.h"
#include "app/core/url.h"
#include "app/core/utf8.h"

enum { LONGEST_LINE = 300, LONGEST_TEXT = 20000, LONGEST_PASSWORD = 1024 };

struct reading {
    struct call *call;
    struct json_doc *input;
    const struct field *field;
};

int64_t field_longest(const struct field *field)
{
    if (field->type == FIELD_URL)
        return URL_MAX;
    if (field->type == FIELD_PASSWORD)
        return LONGEST_PASSWORD;
    if (field->type == FIELD_TEXT)
        return field->max ? field->max : LONGEST_TEXT;
    return field->type == FIELD_LINE && field->max ? field->max : LONGEST_LINE;
}

static enum status read_choice(const struct reading *reading, struct span typed, const char **out)
{
    struct buf all = buf_in(reading->call->arena);
    for (const char *const *choice = reading->field->choices; *choice; choice++) {
        *out = *choice;
        if (span_is_fold(typed, *choice))
            return ST_OK;
        buf_printf(&all, "%s%s", all.len ? ", " : "", *choice);
    }
    return status_fail(ST_INVALID, "%s must be one of %.*s", reading->field->name, SPAN_ARG(buf_span(&all)));
}

static const char *with_plain_line_ends(struct arena *arena, struct span text)
{
    struct buf plain = buf_in(arena);
    while (text.len)
        buf_add_span(&plain, span_cut(&text, "\r"));
    return buf_text(&plain);
}

static enum status read_region(const struct reading *reading, struct span typed, const char **out)
{
    struct region region = REGION_ALL;
    const enum status st = region_parse_name(typed, &region);
    *out = region_is_all(region) ? "" : arena_strdup(reading->call->arena, region.code);
    return st;
}

static enum status read_text(const struct reading *reading, struct span typed, const char **out)
{
    struct arena *arena = reading->call->arena;
    const struct field *field = reading->field;
    switch (field->type) {
    case FIELD_PASSWORD:
        *out = span_dup(arena, typed);
        return ST_OK;
    case FIELD_TEXT:
        *out = with_plain_line_ends(arena, typed);
        return ST_OK;
    case FIELD_URL:
        *out = typed_url(arena, span_dup(arena, typed));
        return *out ? ST_OK : status_fail(ST_INVALID, "%s must be an http or https address", field->name);
    case FIELD_CHOICE:
    case FIELD_CHOICES:
        return read_choice(reading, typed, out);
    case FIELD_REGION:
        return read_region(reading, typed, out);
    case FIELD_CATEGORY:
        return category_parse(reading->call->req->settings->site.extra_categories, typed, out);
    default:
        *out = utf8_line(arena, typed, typed.len);
        return ST_OK;
    }
}

static enum status put_number(const struct reading *reading, struct span typed)
{
    const struct field *field = reading->field;
    const int64_t min = field->type == FIELD_ID ? 1 : field->min;
    const int64_t max = field->type == FIELD_ID ? INT64_MAX : field->max;
    int64_t number = 0;
    if (!span_to_int(typed, min, max, &number))
        return field->type == FIELD_ID
                   ? status_fail(ST_INVALID, "%s must be an id, which is a positive number", field->name)
                   : status_fail(ST_INVALID, "%s must be a whole number from %" PRId64 " to %" PRId64, field->name, min,
                                 max);
    (field->type == FIELD_ID ? json_put_id : json_put_int)(reading->input, reading->input->root, field->name, number);
    return ST_OK;
}

static enum status check_text(const struct field *field, struct span typed)
{
    if (!utf8_is_valid(typed) || memchr(typed.data, '\0', typed.len))
        return status_fail(ST_INVALID, "%s must be UTF-8 text with no NUL", field->name);
    const bool in_bytes = field->type == FIELD_TEXT;
    if ((int64_t)(in_bytes ? typed.len : span_characters(typed)) > field_longest(field))
        return status_fail(ST_INVALID, "%s is longer than %" PRId64 " %s", field->name, field_longest(field),
                           in_bytes ? "bytes" : "characters");
    return ST_OK;
}

static enum status put_value(const struct reading *reading, struct span typed)
{
    const struct field *field = reading->field;
    struct json_doc *input = reading->input;
    enum status st = check_text(field, typed);
    typed = field->type == FIELD_PASSWORD ? typed : span_trim(typed);
    const char *text = "";
    if (st != ST_OK)
        return st;
    if (field->type == FIELD_FLAG) {
        if (typed.len && !span_is(typed, "true") && !span_is(typed, "false"))
            return status_fail(ST_INVALID, "%s must be true or false", field->name);
        json_put_bool(input, input->root, field->name, span_is(typed, "true"));
        return ST_OK;
    }
    if (typed.len && (field->type == FIELD_INT || field->type == FIELD_ID))
        return put_number(reading, typed);
    if (typed.len && field->type == FIELD_TIME) {
        unix_time time = TIME_NONE;
        if (!clock_read_iso(typed, &time))
            return status_fail(ST_INVALID, "%s must be a time such as 2026-12-25T09:30:00Z", field->name);
        text = clock_iso(reading->call->arena, time);
    } else if (typed.len) {
        st = read_text(reading, typed, &text);
    }
    json_put_text(input, input->root, field->name, text ? text : "");
    return st;
}

static enum status add_choice(const struct reading *reading, struct span typed)
{
    struct json_doc *input = reading->input;
    struct json_object *list = json_object_object_get(input->root, reading->field->name);
    list = list ? list : json_put_array(input, input->root, reading->field->name);
    const char *choice = NULL;
    const enum status st = typed.len ? read_choice(reading, typed, &choice) : ST_OK;
    if (choice)
        json_put_text(input, list, NULL, choice);
    return st;
}

static enum status take(const struct reading *reading, struct span typed)
{
    if (reading->field->type != FIELD_FILE)
        return reading->field->type == FIELD_CHOICES ? add_choice(reading, typed) : put_value(reading, typed);
    if (typed.len)
        reading->call->file = typed;
    return ST_OK;
}

static enum status take_json(const struct reading *reading, struct json_object *value)
{
    if (json_object_is_type(value, json_type_object) || json_object_is_type(value, json_type_array))
        return status_fail(ST_INVALID, "%s must be a single value", reading->field->name);
    return take(reading, json_span(value).data ? json_span(value) : span_of(json_object_get_string(value)));
}

static enum status read_from_json(const struct reading *reading, struct json_object *json)
{
    struct json_object *value = NULL;
    if (!json_object_object_get_ex(json, reading->field->name, &value))
        return ST_OK;
    if (reading->field->type != FIELD_CHOICES || !json_object_is_type(value, json_type_array))
        return take_json(reading, value);
    enum status st = take(reading, span_of(NULL));
    for (size_t i = 0; st == ST_OK && i < json_object_array_length(value); i++)
        st = take_json(reading, json_object_array_get_idx(value, i));
    return st;
}

static enum status read_from_form(const struct reading *reading, struct form form)
{
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < form.count; i++)
        if (span_is(form.entries[i].name, reading->field->name))
            st = take(reading, form.entries[i].value);
    return st;
}

/* A misspelt member would otherwise change nothing, and say nothing. */
static enum status check_members(const struct field *fields, struct json_object *json)
{
    const struct json_object_iterator end = json_object_iter_end(json);
    for (struct json_object_iterator at = json_object_iter_begin(json); !json_object_iter_equal(&at, &end);
         json_object_iter_next(&at)) {
        const struct field *field = fields;
        while (field && field->name && !text_equal(field->name, json_object_iter_peek_name(&at)))
            field++;
        if (!field || !field->name)
            return status_fail(ST_INVALID, "%.60s is not a field of this operation; see /openapi.json",
                               json_object_iter_peek_name(&at));
    }
    return ST_OK;
}

static bool has_value(const struct call *call, const struct field *field)
{
    if (field->type == FIELD_FILE)
        return call->file.len > 0;
    return field->type == FIELD_CHOICES ? call_list(call, field->name).count > 0 : call_text(call, field->name) != NULL;
}

enum status fields_read(struct call *call, struct form form, struct json_object *json, struct json_doc *input)
{
    const struct field *fields = call->operation->fields;
    call->input = input->root;
    enum status st = json ? check_members(fields, json) : ST_OK;
    for (const struct field *field = fields; st == ST_OK && field && field->name; field++) {
        const struct reading reading = { call, input, field };
        st = json ? read_from_json(&reading, json) : read_from_form(&reading, form);
        if (st == ST_OK && field->required && !has_value(call, field))
            st = status_fail(ST_INVALID, "%s is required", field->name);
    }
    return input->failed ? status_fail(ST_NO_MEMORY, "out of memory") : st;
}
