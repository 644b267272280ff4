/* API keys. */
#include <inttypes.h>

#include "app/admin/console.h"
#include "app/store/api_key.h"

static enum status list_keys(struct call *call)
{
    struct db_rows rows;
    const enum status st = api_key_list(call->db, call->arena, 0, &rows);
    if (st == ST_OK)
        json_put_rows(call->doc, call->out, "keys", &rows, call->arena);
    return st;
}

static enum status put_key(struct call *call, int64_t id)
{
    struct db_rows rows;
    enum status st = api_key_list(call->db, call->arena, id, &rows);
    if (st == ST_OK)
        st = call_put_row(call, &rows, "key");
    call->subject = arena_printf(call->arena, "key %" PRId64 ", %s", id, span_of(json_text_at(call->out, "name")).data);
    return st;
}

static enum status put_issued(struct call *call, struct issued_key key)
{
    json_put_text(call->doc, call->out, "key", key.token);
    return put_key(call, key.id);
}

static enum status add_key(struct call *call)
{
    const struct api_key_order order = { call_text(call, "name"), call_list(call, "scopes"), call_int(call, "days", 0),
                                         call->req->member.name };
    struct issued_key key;
    const enum status st = api_key_add(call->db, call->arena, &order, &key);
    return st == ST_OK ? put_issued(call, key) : st;
}

static enum status rotate_key(struct call *call)
{
    struct issued_key key;
    const enum status st = api_key_rotate(call->db, call->arena, call->id, call_int(call, "overlap_hours", 24) * HOUR,
                                          call->req->member.name, &key);
    return st == ST_OK ? put_issued(call, key) : st;
}

static enum status revoke_key(struct call *call)
{
    const enum status st = api_key_revoke(call->db, call->arena, call->id, &call->subject);
    return st == ST_OK ? put_key(call, call->id) : st;
}

/* clang-format off */
static const struct operation operations[] = {
    { "key_list", HTTP_GET, "/api/keys", ACCESS_ADMIN, "List the API keys", .reply = "{keys:[Key]}", .run = list_keys },
    { "key_add", HTTP_POST, "/api/keys", ACCESS_ADMIN, "Issue an API key",
      FIELDS({ "name", FIELD_LINE, "Name", "What it is for.", .required = true, .max = API_KEY_NAME_MAX },
             { "days", FIELD_INT, "Days until it expires", .min = 1, .max = API_KEY_DAYS_MAX, .blank = "Never" },
             { "scopes", FIELD_CHOICES, "Scopes", "Edit includes read, and admin includes all.", .required = true,
               .choices = scope_names }),
      "Key", HTTP_CREATED, add_key, .button = "Issue key", .reveals = "key",
      .done = "Key issued. Copy it now: it is not shown again." },
    { "key_rotate", HTTP_POST, "/api/keys/{id}/rotate", ACCESS_ADMIN, "Replace an API key",
      FIELDS({ "overlap_hours", FIELD_INT, .help = "For which the old one still works; 24 by default.", .max = 2160 }),
      "Key", HTTP_CREATED, rotate_key, .button = "Rotate", .warning = "The old key works for 24 hours more.",
      .reveals = "key", .done = "Key rotated. Copy the new one now: it is not shown again." },
    { "key_revoke", HTTP_DELETE, "/api/keys/{id}", ACCESS_ADMIN, "Revoke an API key", .reply = "Key", .run = revoke_key,
      .button = "Revoke", .warning = "It stops working at once.", .done = "Key revoked." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/keys", ACCESS_ADMIN, "API keys", TEMPLATE_ADMIN_KEYS_HTML, CHOICES("key_list"), .group = MENU_SITE,
      .icon = "M12 16a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M11 13l9-9M16 8l3 3" },
    { 0 },
};

static const struct shape shapes[] = {
    { "Key", "{id:id name:text hint:text scopes:[read|edit|campaigns|admin] state:active|expired|revoked"
             " created_by:text created_at:time used_at:time? expires_at:time? key?:text}" },
    { 0 },
};
/* clang-format on */

const struct console_part key_part = { "API keys", operations, pages, .shapes = shapes };
