/* Publishers, and their webhooks' secrets. */
#include <inttypes.h>

#include "app/admin/console.h"
#include "app/admin/source_fields.h"
#include "app/core/typed.h"
#include "app/store/publisher.h"
#include "app/store/report.h"
#include "app/store/webhook.h"

static enum status list_publishers(struct call *call)
{
    struct db_rows rows;
    const enum status st = report_publishers(call->db, call->arena, call_text(call, "q"), call_text(call, "cursor"),
                                             call_rows_wanted(call), &rows);
    if (st == ST_OK)
        call_put_page(call, "publishers", rows, "cursor");
    return st;
}

static void put_webhook_url(struct call *call)
{
    json_put_text(
        call->doc, call->out, "webhook_url",
        arena_printf(call->arena, "%s" WEBHOOK_PATH "?publisher=%" PRId64, call->req->settings->site.url, call->id));
}

static enum status get_publisher(struct call *call)
{
    struct db_row row;
    const enum status st = report_publisher(call->db, call->arena, call->id, &row);
    if (st == ST_OK)
        json_put_row(call->doc, call->out, row, call->arena);
    put_webhook_url(call);
    return st;
}

static enum status find_publisher(struct call *call)
{
    struct db_row row;
    const enum status st = report_publisher(call->db, call->arena, call->id, &row);
    call->subject = st == ST_OK ? row_text(&row, "name") : NULL;
    return st;
}

static enum status check_change(struct call *call)
{
    const char *domains = call_text(call, "domains");
    const enum status st = domains ? typed_domains(call->arena, domains, &(struct text_list){ 0 }) : ST_OK;
    return st == ST_OK ? find_publisher(call) : status_wrap(st, "domains");
}

static enum status put_secret(struct call *call, bool rotate)
{
    const int64_t overlap = call_int(call, "overlap_hours", WEBHOOK_USUAL_OVERLAP / HOUR) * HOUR;
    struct webhook_access access;
    enum status st = find_publisher(call);
    if (st == ST_OK)
        st = rotate ? webhook_rotate(call->db, call->arena, call->id, overlap, &access)
                    : webhook_issue(call->db, call->arena, call->id, &access);
    if (st != ST_OK)
        return st;
    json_put_text(call->doc, call->out, "secret", access.secrets.items[0]);
    json_put_time(call->doc, call->out, "old_secret_until", access.overlap_until);
    put_webhook_url(call);
    return ST_OK;
}

static enum status issue_secret(struct call *call)
{
    return put_secret(call, false);
}

static enum status rotate_secret(struct call *call)
{
    return put_secret(call, true);
}

static enum status revoke_secret(struct call *call)
{
    const enum status st = find_publisher(call);
    return st == ST_OK ? webhook_revoke(call->db, call->arena, call->id) : st;
}

static enum status prepare_publisher(struct screen *screen)
{
    struct request *req = screen->req;
    const char *its_own = arena_printf(req->arena, "publisher_id=%" PRId64, req->path_id);
    screen->title = json_text_at(screen->doc.root, "name");
    return screen_ask(screen, "source_list", 0, span_of(its_own));
}

/* clang-format off */
static const struct operation operations[] = {
    { "publisher_list", HTTP_GET, "/api/publishers", ACCESS_READ, "List the publishers, by name",
      FIELDS({ "q", FIELD_LINE, "Search", .blank = "Name or domain" }, PAGING_FIELDS),
      "{publishers:[{id:id name:text url:url source_count:int active_count:int failing_count:int regions:[text]"
      " polled_at:time? cursor:text}] next_cursor:text?}", .run = list_publishers },
    { "publisher_get", HTTP_GET, "/api/publishers/{id}", ACCESS_READ, "See a publisher",
      .reply = "{id:id name:text url:url domains:[text] shows:Shows shows_in_force:Shows created_at:time"
               " secret_issued_at:time? old_secret_until:time? webhook_url:url}", .run = get_publisher },
    { "publisher_change", HTTP_PATCH, "/api/publishers/{id}", ACCESS_EDIT, "Change a publisher",
      FIELDS({ "name", FIELD_LINE, "Name", .max = PUBLISHER_NAME_MAX },
             { "shows", FIELD_CHOICE, "Show of each article", .choices = SHOWS_CHOICES, .blank = "As it is" },
             { "url", FIELD_URL, .label = "Home page" },
             { "domains", FIELD_LINE, "Domains", "All that it owns, with commas between.", .max = 4000 }),
      .run = check_change, .errand = true, .button = "Save", .done = "Publisher saved." },
    { "publisher_remove", HTTP_DELETE, "/api/publishers/{id}", ACCESS_ADMIN, "Remove a publisher",
      .run = find_publisher, .errand = true, .button = "Remove",
      .warning = "Its sources and all its articles go too. This cannot be undone.", .done = "Publisher removed." },
    { "secret_issue", HTTP_POST, "/api/publishers/{id}/secret", ACCESS_ADMIN,
      "Get a publisher's webhook secret, making one if need be", .reply = "Secret", .run = issue_secret,
      .button = "Show secret", .done = "The webhook's secret:", .reveals = "secret" },
    { "secret_rotate", HTTP_POST, "/api/publishers/{id}/secret/rotate", ACCESS_ADMIN, "Replace a webhook's secret",
      FIELDS({ "overlap_hours", FIELD_INT, .help = "For which the old one still works; 24 by default.", .max = 2160 }),
      "Secret", .run = rotate_secret, .button = "Rotate", .warning = "The old secret works for 24 hours more.",
      .done = "Secret rotated. The new one:", .reveals = "secret" },
    { "secret_revoke", HTTP_DELETE, "/api/publishers/{id}/secret", ACCESS_ADMIN, "Revoke a webhook's secrets",
      .run = revoke_secret, .button = "Revoke", .warning = "Its webhook refuses every request from now on.",
      .done = "Secret revoked." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/publishers", ACCESS_READ, "Publishers", TEMPLATE_ADMIN_PUBLISHERS_HTML, CHOICES("publisher_list"),
      .group = MENU_INTAKE, .icon = "M5 21V4h10v17M15 10h4v11M3 21h18M9 8h2M9 12h2M9 16h2" },
    { "/admin/publishers/{id}", ACCESS_READ, "Publisher", TEMPLATE_ADMIN_PUBLISHER_HTML, CHOICES("publisher_get"),
      .prepare = prepare_publisher },
    { 0 },
};

static const struct shape shapes[] = {
    { "Shows", "full|short|headlines" },
    { "Secret", "{secret:text old_secret_until:time? webhook_url:url}" },
    { 0 },
};
/* clang-format on */

const struct console_part publisher_part = { "Publishers", operations, pages, .shapes = shapes };
