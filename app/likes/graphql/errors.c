#include "app/likes/graphql/errors.h"

#include <stdarg.h>
#include <stdio.h>

#include "app/core/json.h"

struct gql_errors gql_errors_make(struct arena *arena, struct span source)
{
    return (struct gql_errors){ .source = source, .json = buf_in(arena) };
}

static void add_location(struct buf *out, struct span source, const char *at)
{
    size_t line = 1;
    size_t column = 1;
    for (const char *c = source.data; c < at; c++) {
        const bool ends_line = *c == '\n' || (*c == '\r' && (c + 1 == at || c[1] != '\n'));
        line += ends_line;
        column = ends_line ? 1 : column + !utf8_is_continuation(*c);
    }
    buf_printf(out, ",\"locations\":[{\"line\":%zu,\"column\":%zu}]", line, column);
}

static void add_path(struct buf *out, const struct gql_path *path)
{
    if (path->parent) {
        add_path(out, path->parent);
        buf_add_char(out, ',');
    }
    if (path->key.data)
        json_add_span(out, path->key);
    else
        buf_add_int(out, (int64_t)path->index);
}

void gql_fail_field(struct gql_errors *errors, const char *code, const char *at, const struct gql_path *path,
                    const char *message)
{
    if (++errors->count > GQL_ERRORS_MAX)
        return;
    struct buf *out = &errors->json;
    buf_add_text(out, out->len ? ",{\"message\":" : "{\"message\":");
    json_add_string(out, message);
    if (at)
        add_location(out, errors->source, at);
    if (path) {
        buf_add_text(out, ",\"path\":[");
        add_path(out, path);
        buf_add_char(out, ']');
    }
    buf_printf(out, ",\"extensions\":{\"code\":\"%s\"}}", code);
}

bool gql_fail(struct gql_errors *errors, const char *code, const char *at, const char *format, ...)
{
    char message[STATUS_CAUSE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    gql_fail_field(errors, code, at, NULL, message);
    return false;
}

void gql_errors_add(struct buf *out, const struct gql_errors *errors)
{
    buf_add_text(out, "\"errors\":[");
    buf_add_span(out, buf_span(&errors->json));
    buf_add_char(out, ']');
}
