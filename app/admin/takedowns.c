/* Blocked domains, and the site's limit on how much of an article is shown. */
#include "app/admin/console.h"
#include "app/admin/source_fields.h"
#include "app/store/takedown.h"

static enum status list_blocks(struct call *call)
{
    const struct blocked_domain *domains = NULL;
    size_t count = 0;
    struct json_object *list = json_put_array(call->doc, call->out, "blocks");
    const enum status st = takedown_list(call->db, call->arena, &domains, &count);
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        struct json_object *object = json_put_object(call->doc, list, NULL);
        json_put_text(call->doc, object, "domain", domains[i].domain);
        json_put_text(call->doc, object, "reason", domains[i].reason);
        json_put_time(call->doc, object, "blocked_at", domains[i].created_at);
        json_put_int(call->doc, object, "removed", domains[i].removed);
        json_put_bool(call->doc, object, "sweeping", domains[i].sweeping);
    }
    return st;
}

static enum status check_domain(struct call *call)
{
    return takedown_read_domain(call->arena, call_text(call, "domain"), &call->subject);
}

static enum status unblock(struct call *call)
{
    const enum status st = takedown_read_domain(call->arena, call->name, &call->subject);
    return st == ST_OK ? takedown_lift(call->db, call->arena, call->subject) : st;
}

static enum status get_limit(struct call *call)
{
    struct text_limit limit = { 0 };
    const enum status st = takedown_limit(call->db, call->arena, 0, NULL, &limit);
    json_put_text(call->doc, call->out, "shows", limit.in_force);
    return st;
}

/* clang-format off */
static const struct operation operations[] = {
    { "block_list", HTTP_GET, "/api/blocks", ACCESS_READ, "List the blocked domains",
      .reply = "{blocks:[{domain:text reason:text? blocked_at:time removed:int sweeping:bool}]}", .run = list_blocks },
    { "domain_block", HTTP_POST, "/api/blocks", ACCESS_ADMIN, "Block a domain",
      FIELDS({ "domain", FIELD_LINE, "Domain", "It covers its subdomains.", .required = true, .blank = "example.org" },
             { "reason", FIELD_LINE, .label = "Reason" }),
      .run = check_domain, .errand = true, .button = "Block",
      .warning = "All its articles are removed, and its sources paused.", .done = "Domain blocked." },
    { "domain_unblock", HTTP_DELETE, "/api/blocks/{name}", ACCESS_ADMIN, "Let a domain in again", .run = unblock,
      .button = "Unblock", .done = "Domain unblocked. Its sources stay paused.", .key = "domain" },
    { "limit_get", HTTP_GET, "/api/limit", ACCESS_READ, "See how much of each article the site shows",
      .reply = "{shows:Shows}", .run = get_limit },
    { "limit_set", HTTP_PUT, "/api/limit", ACCESS_ADMIN, "Set how much of each article the site shows",
      FIELDS({ "shows", FIELD_CHOICE, "Show of each article", .required = true, .choices = SHOWS_CHOICES }),
      .errand = true, .button = "Save", .done = "Limit saved." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/takedowns", ACCESS_READ, "Blocks and limits", TEMPLATE_ADMIN_TAKEDOWNS_HTML,
      CHOICES("block_list", "limit_get"), .group = MENU_NEWSROOM,
      .icon = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M5.6 5.6l12.8 12.8" },
    { 0 },
};
/* clang-format on */

const struct console_part takedown_part = { "Blocks and limits", operations, .pages = pages };
