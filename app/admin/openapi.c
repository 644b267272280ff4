/* /openapi.json, written from the same declarations that serve the routes. */
#include "app/admin/console.h"
#include "app/admin/field.h"
#include "app/core/version.h"
#include "app/http/access.h"

struct writer {
    struct json_doc *doc;
    struct arena *arena;
    struct json_object *paths;
    const char *tag;
    enum status status;
};

static void put_shape(struct writer *writer, struct json_object *parent, const char *key, const char *shape)
{
    struct json_object *schema = json_put_object(writer->doc, parent, key);
    if (writer->status == ST_OK)
        writer->status = shape_describe(writer->doc, writer->arena, schema, shape);
}

static const char *shape_of(struct arena *arena, const struct field *field)
{
    static const char *const shapes[FIELD_FILE + 1] = {
        [FIELD_INT] = "int", [FIELD_ID] = "id", [FIELD_TIME] = "time", [FIELD_FLAG] = "bool"
    };
    if (!field->choices)
        return shapes[field->type] ? shapes[field->type] : "text";
    struct buf choices = buf_in(arena);
    for (const char *const *choice = field->choices; *choice; choice++)
        buf_printf(&choices, "%s%s", choices.len ? "|" : "", *choice);
    return arena_printf(arena, field->type == FIELD_CHOICES ? "[%.*s]" : "%.*s", SPAN_ARG(buf_span(&choices)));
}

static void put_field(struct writer *writer, struct json_object *parent, const char *key, const struct field *field,
                      bool nullable)
{
    const char *shape = span_of(shape_of(writer->arena, field)).data;
    put_shape(writer, parent, key, span_of(arena_printf(writer->arena, "%s%s", shape, nullable ? "?" : "")).data);
    struct json_object *schema = json_object_object_get(parent, key);
    if (field->label)
        json_put_text(writer->doc, schema, "title", field->label);
    if (field->help)
        json_put_text(writer->doc, schema, "description", field->help);
    if (field->type == FIELD_INT) {
        json_put_int(writer->doc, schema, "minimum", field->min);
        json_put_int(writer->doc, schema, "maximum", field->max);
    } else if (field->type <= FIELD_URL) {
        json_put_int(writer->doc, schema, "maxLength", field_longest(field));
    }
}

static void put_parameter(struct writer *writer, struct json_object *list, const char *place, const struct field *field)
{
    struct json_object *parameter = json_put_object(writer->doc, list, NULL);
    json_put_text(writer->doc, parameter, "name", field->name);
    json_put_text(writer->doc, parameter, "in", place);
    json_put_bool(writer->doc, parameter, "required", field->required);
    put_field(writer, parameter, "schema", field, false);
}

static struct json_object *put_content(struct writer *writer, struct json_object *parent, const char *type)
{
    struct json_object *content = json_object_object_get(parent, "content");
    return json_put_object(writer->doc, content ? content : json_put_object(writer->doc, parent, "content"), type);
}

static void put_response(struct writer *writer, struct json_object *responses, enum http_status status,
                         const char *type, const char *shape)
{
    const char *code = status ? arena_printf(writer->arena, "%d", (int)status) : "default";
    struct json_object *response = json_put_object(writer->doc, responses, span_of(code).data);
    json_put_text(writer->doc, response, "description", status ? http_status_name(status) : "A failure, and its cause");
    if (status != HTTP_NO_CONTENT)
        put_shape(writer, put_content(writer, response, type ? type : TYPE_JSON), "schema", shape ? shape : "{}");
}

static struct json_object *put_route(struct writer *writer, const struct outside_route *route)
{
    struct json_doc *doc = writer->doc;
    struct json_object *path = json_object_object_get(writer->paths, route->path);
    path = path ? path : json_put_object(doc, writer->paths, route->path);
    const char *method = span_dup_lower(writer->arena, span_of(http_method_name(route->method)));
    struct json_object *entry = json_put_object(doc, path, span_of(method).data);
    json_put_text(doc, entry, "operationId", route->name);
    json_put_text(doc, entry, "summary", route->summary);
    json_put_text(doc, json_put_array(doc, entry, "tags"), NULL, writer->tag);

    struct json_object *parameters = json_put_array(doc, entry, "parameters");
    if (strstr(route->path, "{id}"))
        put_parameter(writer, parameters, "path", &(struct field){ "id", FIELD_ID, .required = true });
    if (strstr(route->path, "{name}"))
        put_parameter(writer, parameters, "path", &(struct field){ "name", FIELD_LINE, .required = true });
    for (const struct field *field = route->query; field && field->name; field++)
        put_parameter(writer, parameters, "query", field);
    if (route->body) {
        struct json_object *body = json_put_object(doc, entry, "requestBody");
        put_shape(writer, put_content(writer, body, route->body_type ? route->body_type : TYPE_JSON), "schema",
                  route->body);
    }

    struct json_object *responses = json_put_object(doc, entry, "responses");
    if (route->other_reply)
        put_response(writer, responses, HTTP_OK, NULL, route->other_reply);
    put_response(writer, responses, route->status ? route->status : HTTP_OK, route->type, route->reply);
    put_response(writer, responses, 0, "application/problem+json", "Problem");
    struct json_object *security = json_put_array(doc, entry, "security");
    if (route->signed_as_webhook) {
        json_put_array(doc, json_put_object(doc, security, NULL), "webhookSignature");
        json_put_array(doc, json_put_object(doc, security, NULL), "webhookSecret");
    } else if (route->access >= ACCESS_MEMBER) {
        struct json_object *scopes = json_put_array(doc, json_put_object(doc, security, NULL), "apiKey");
        if (route->access != ACCESS_MEMBER)
            json_put_text(doc, scopes, NULL, access_name(route->access));
    }
    return entry;
}

static void put_body(struct writer *writer, struct json_object *entry, const struct field *fields)
{
    struct json_doc *doc = writer->doc;
    struct json_object *body = json_put_object(doc, entry, "requestBody");
    struct json_object *schema = json_put_object(doc, put_content(writer, body, TYPE_JSON), "schema");
    json_put_text(doc, schema, "type", "object");
    json_put_bool(doc, schema, "additionalProperties", false);
    struct json_object *properties = json_put_object(doc, schema, "properties");
    struct json_object *required = json_put_array(doc, schema, "required");
    for (const struct field *field = fields; field->name; field++) {
        put_field(writer, properties, field->name, field, !field->required);
        if (field->required) {
            json_put_text(doc, required, NULL, field->name);
            json_put_bool(doc, body, "required", true);
        }
        if (field->type == FIELD_FILE)
            json_put_value(doc, put_content(writer, body, "multipart/form-data"), "schema", json_object_get(schema));
    }
}

static void put_operation(struct writer *writer, const struct operation *operation)
{
    const bool reads = operation->method == HTTP_GET;
    const struct outside_route route = {
        operation->name,
        operation->method,
        operation->path,
        operation->summary,
        .query = reads ? operation->fields : NULL,
        .reply = operation->errand ? "Errand" : operation->reply,
        .status = operation->errand ? HTTP_ACCEPTED : operation->status,
        .access = operation->access,
    };
    struct json_doc *doc = writer->doc;
    struct json_object *entry = put_route(writer, &route);
    if (!reads && operation->fields)
        put_body(writer, entry, operation->fields);
    if (operation->errand) {
        json_put_text(doc, entry, "description",
                      "A job does this. Ask /api/errands/{id} until its state is done or failed. "
                      "x-errand-result is the schema of its result.");
        put_shape(writer, entry, "x-errand-result", operation->reply ? operation->reply : "{page:text}");
    }
}

static enum status describe(struct call *call)
{
    struct json_doc *doc = call->doc;
    json_object_put(doc->root);
    enum status st = json_read(span_of(TEMPLATE_OPENAPI_JSON->text), &doc->root);
    if (st != ST_OK)
        return st;
    json_put_text(doc, json_object_object_get(doc->root, "info"), "version", TIDINGS_VERSION);
    json_put_text(doc, json_put_object(doc, json_put_array(doc, doc->root, "servers"), NULL), "url",
                  call->req->settings->site.url);
    struct json_object *schemas = json_put_object(doc, json_object_object_get(doc->root, "components"), "schemas");
    struct writer writer = { doc, call->arena, json_put_object(doc, doc->root, "paths"), NULL, ST_OK };
    for (const struct console_part *const *part = console_parts; *part; part++) {
        writer.tag = (*part)->title;
        for (const struct operation *operation = (*part)->operations; operation && operation->name; operation++)
            if (operation->path)
                put_operation(&writer, operation);
        for (const struct outside_route *route = (*part)->outside; route && route->name; route++)
            put_route(&writer, route);
        for (const struct shape *shape = (*part)->shapes; shape && shape->name; shape++)
            put_shape(&writer, schemas, shape->name, shape->shape);
    }
    return writer.status;
}

static const struct operation operations[] = {
    { "openapi_get", HTTP_GET, "/openapi.json", ACCESS_ANY_ORIGIN, "This description", .reply = "any",
      .run = describe },
    { 0 },
};

static const struct shape shapes[] = {
    { "Problem", "{type:text title:text status:int detail:text request_id?:text}" },
    { 0 },
};

const struct console_part openapi_part = { "Description", operations, .shapes = shapes };
