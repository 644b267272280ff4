/* The front page: what needs attention, the figures and the charts. */
#include "app/store/overview.h"

#include "app/admin/chart.h"
#include "app/admin/console.h"
#include "app/http/access.h"
#include "app/store/report.h"

static enum status get_overview(struct call *call)
{
    struct overview overview;
    const enum status st = overview_load(call->db, call->arena, &overview);
    if (st != ST_OK)
        return st;
    overview_put(call->doc, call->arena, &overview);
    int64_t waiting = 0;
    int64_t dead = 0;
    for (size_t i = 0; i < overview.queue_count; i++) {
        waiting += overview.queues[i].waiting;
        dead += overview.queues[i].dead;
    }
    json_put_int(call->doc, call->out, "tasks_waiting", waiting);
    json_put_int(call->doc, call->out, "dead_letters", dead);
    struct json_object *stopped = json_put_array(call->doc, call->out, "stopped_jobs");
    for (size_t i = 0; i < overview.jobs.count; i++) {
        struct db_row row = db_row_at(&overview.jobs, i);
        if (text_equal(row_text(&row, "state"), "stopped") || text_equal(row_text(&row, "state"), "never"))
            json_put_text(call->doc, stopped, NULL, row_text(&row, "name"));
    }
    return ST_OK;
}

static enum status get_activity(struct call *call)
{
    const bool daily = text_equal(call_text(call, "by"), "day");
    struct db_rows rows;
    const enum status st = report_activity(call->db, call->arena, daily, &rows);
    json_put_text(call->doc, call->out, "by", daily ? "day" : "hour");
    if (st == ST_OK)
        json_put_rows(call->doc, call->out, "periods", &rows, call->arena);
    return st;
}

/* Everyone arrives here, so a sender is led on to their own pages. */
static enum status prepare_front(struct screen *screen)
{
    if (!access_allows(&screen->req->member, ACCESS_READ)) {
        screen->leave_for = campaign_part.pages ? campaign_part.pages[0].path : "/admin/account";
        return ST_OK;
    }
    enum status st = screen_ask(screen, "overview_get", 0, span_of(NULL));
    if (st == ST_OK)
        st = screen_ask(screen, "activity_get", 0, screen->req->query);
    json_put_bool(&screen->doc, screen->doc.root, "may_approve", access_allows(&screen->req->member, ACCESS_CAMPAIGNS));
    struct json_object *periods = json_object_object_get(screen->doc.root, "periods");
    const bool daily = text_equal(json_text_at(screen->doc.root, "by"), "day");
    const char *note = daily ? "in 30 days" : "in 48 hours";
    chart_put(screen, "article_chart",
              &(struct chart){ "Articles", note, periods, "began_at", "articles", daily, false });
    chart_put(screen, "click_chart", &(struct chart){ "Clicks", note, periods, "began_at", "clicks", daily, false });
    chart_put(
        screen, "delay_chart",
        &(struct chart){ "Publication to feed", "latest median", periods, "began_at", "delay_seconds", daily, true });
    return st;
}

/* clang-format off */
static const struct operation operations[] = {
    { "overview_get", HTTP_GET, "/api/overview", ACCESS_READ, "See how sources, queues and jobs are doing",
      .reply = "{publishers:int sources:{total:int high:int medium:int low:int dormant:int stopped:int failing:int"
               " overdue:int} last_poll_at:time? articles_today:int proposed_alerts:int tasks_waiting:int dead_letters:int"
               " queues:[{name:text waiting:int delayed:int failed:int oldest_at:time?}]"
               " redis:[{deployment:text indexed_at:time outbox:int}] stopped_jobs:[text]"
               " jobs:[{name:text state:running|failing|stopped|never seen_at:time? problem:text?}]}",
      .run = get_overview },
    { "activity_get", HTTP_GET, "/api/activity", ACCESS_READ,
      "Count articles, clicks and the time from publication to feed",
      FIELDS({ "by", FIELD_CHOICE, .help = "48 hours, the default, or 30 days.", .choices = CHOICES("hour", "day") }),
      "{by:hour|day periods:[{began_at:time articles:int clicks:int delay_seconds:int?}]}", .run = get_activity },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin", ACCESS_MEMBER, "Overview", TEMPLATE_ADMIN_OVERVIEW_HTML, .prepare = prepare_front, .group = MENU_TOP,
      .icon = "M3 12h4l3-8 4 16 3-8h4" },
    { 0 },
};
/* clang-format on */

const struct console_part overview_part = { "Overview", operations, .pages = pages };
