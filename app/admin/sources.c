/* Sources: their health, and pausing, retrying, changing and removing them. */
#include "app/admin/console.h"
#include "app/admin/source_fields.h"
#include "app/core/url.h"
#include "app/store/errand.h"
#include "app/store/report.h"
#include "app/store/source.h"

static enum status list_sources(struct call *call)
{
    struct report_filter filter = { call_text(call, "q"), call_int(call, "publisher_id", 0),
                                    .most = call_rows_wanted(call), .health = call_text(call, "health"),
                                    .kind = call_text(call, "kind") };
    struct db_rows rows;
    enum status st = call_cursor(call, &filter.before_id);
    if (st == ST_OK)
        st = report_sources(call->db, call->arena, &filter, &rows);
    if (st == ST_OK)
        call_put_page(call, "sources", rows, "id");
    return st;
}

static void put_details(struct call *call, const struct source *source)
{
    struct json_doc *doc = call->doc;
    for (enum recipe_field field = RECIPE_ITEM; field < RECIPE_FIELDS; field++)
        json_put_text(doc, call->out, errand_rule_name(field), source->recipe.fields[field]);
    json_put_bool(doc, call->out, "has_secret_header", source->secret_header != NULL);
    json_put_int(doc, call->out, "links_waiting", source->links.waiting);
    json_put_int(doc, call->out, "links_read", source->links.read);
    json_put_int(doc, call->out, "links_failed", source->links.failed);
    json_put_text(doc, call->out, "links_problem", source->links.problem);
    json_put_text(doc, call->out, "hub", source->push.hub);
    json_put_text(doc, call->out, "hub_result", source->push.result);
}

static enum status get_source(struct call *call)
{
    struct db_row row;
    struct source source;
    enum status st = report_source(call->db, call->arena, call->id, &row);
    if (st == ST_OK)
        st = source_get(call->db, call->arena, call->id, &source);
    if (st != ST_OK)
        return st;
    json_put_row(call->doc, call->out, row, call->arena);
    put_details(call, &source);
    return ST_OK;
}

static enum status find_source(struct call *call, struct source_ref *out)
{
    struct db_row row;
    const enum status st = report_source(call->db, call->arena, call->id, &row);
    if (st != ST_OK)
        return st;
    *out = (struct source_ref){ row_int(&row, "publisher_id"), call->id };
    call->subject = url_redact(call->arena, row_text(&row, "url"));
    return ST_OK;
}

static enum status set_state(struct call *call, const char *state)
{
    struct source_ref ref;
    enum status st = find_source(call, &ref);
    if (st == ST_OK)
        st = source_change(call->db, call->arena, ref, &(struct source_change){ .state = state });
    return st == ST_OK ? get_source(call) : st;
}

static enum status retry_source(struct call *call)
{
    return set_state(call, "active");
}

static enum status pause_source(struct call *call)
{
    return set_state(call, "paused");
}

static enum status check_source(struct call *call)
{
    const enum status st = find_source(call, &(struct source_ref){ 0 });
    return st == ST_OK ? call_check_publisher(call) : st;
}

/* clang-format off */
#define SOURCE_MEMBERS \
    "id:id publisher_id:id publisher_name:text kind:feed|json|page|webhook url:url title:text? region:text?" \
    " category:text? timezone:text? tier:high|medium|low? tier_in_force:high|medium|low|dormant" \
    " health:healthy|failing|new|paused|retired failures:int result:text? polled_at:time? succeeded_at:time?" \
    " next_poll_at:time?"

static const struct operation operations[] = {
    { "source_list", HTTP_GET, "/api/sources", ACCESS_READ, "List the sources, newest first",
      FIELDS({ "q", FIELD_LINE, "Search", .blank = "Publisher, address or error" },
             { "health", FIELD_CHOICE, "Health", .choices = CHOICES("healthy", "failing", "new", "paused", "retired"),
               .blank = "Any" },
             { "kind", FIELD_CHOICE, "Kind", .choices = KIND_CHOICES, .blank = "Any" },
             { "publisher_id", .type = FIELD_ID }, PAGING_FIELDS),
      "{sources:[{" SOURCE_MEMBERS "}] next_cursor:text?}", .run = list_sources },
    { "source_get", HTTP_GET, "/api/sources/{id}", ACCESS_READ, "See a source", .reply = "Source", .run = get_source },
    { "source_retry", HTTP_POST, "/api/sources/{id}/retry", ACCESS_EDIT,
      "Poll a source now, though it is failing, paused or retired", .reply = "Source", .run = retry_source,
      .button = "Poll now", .done = "The source is active, and due now." },
    { "source_resume", HTTP_POST, "/api/sources/{id}/resume", ACCESS_EDIT, "Resume a paused or retired source",
      .reply = "Source", .run = retry_source, .button = "Resume", .done = "Source resumed." },
    { "source_pause", HTTP_POST, "/api/sources/{id}/pause", ACCESS_EDIT, "Pause a source", .reply = "Source",
      .run = pause_source, .button = "Pause", .done = "Source paused. Its articles stay." },
    { "source_change", HTTP_PATCH, "/api/sources/{id}", ACCESS_EDIT, "Change a source",
      FIELDS(PLACE_FIELDS, TIER_FIELD,
             { "publisher_id", FIELD_ID, "Publisher's number", .help = "Another moves it, with its articles." },
             READING_FIELDS),
      .run = check_source, .errand = true, .button = "Save", .done = "Source saved." },
    { "source_remove", HTTP_DELETE, "/api/sources/{id}", ACCESS_EDIT, "Remove a source", .run = check_source,
      .errand = true, .button = "Remove", .warning = "Its articles stay.", .done = "Source removed." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/sources", ACCESS_READ, "Sources", TEMPLATE_ADMIN_SOURCES_HTML, CHOICES("source_list"),
      .group = MENU_INTAKE, .icon = "M4 4a16 16 0 0 1 16 16M4 11a9 9 0 0 1 9 9M6 19a1 1 0 1 1-2 0 1 1 0 0 1 2 0" },
    { "/admin/sources/{id}", ACCESS_READ, "Source", TEMPLATE_ADMIN_SOURCE_HTML, .asks = CHOICES("source_get") },
    { 0 },
};

static const struct outside_route outside[] = {
    { "list_export", HTTP_GET, "/api/sources.opml", "Export every source", .reply = "text", .type = "text/x-opml",
      .access = ACCESS_ADMIN },
    { 0 },
};

static const struct shape shapes[] = {
    { "Source", "{" SOURCE_MEMBERS " rule_item:text? rule_link:text? rule_title:text? rule_date:text?"
                " rule_picture:text? rule_summary:text? rule_author:text? rule_guid:text? rule_tags:text?"
                " rule_next:text? page_param:text? preset:text? has_secret_header:bool links_waiting:int"
                " links_read:int links_failed:int links_problem:text? hub:text? hub_result:text?}" },
    { 0 },
};
/* clang-format on */

const struct console_part source_part = { "Sources", operations, pages, shapes, outside };
