/* Pinning and hiding stories. */
#include "app/admin/console.h"
#include "app/store/report.h"
#include "app/store/story.h"

enum { TOP_LISTED = 40 };

static void put_story(struct call *call, struct json_object *object, const struct story *story)
{
    json_put_id(call->doc, object, "id", story->id);
    json_put_id(call->doc, object, "article_id", story->lead.id);
    json_put_text(call->doc, object, "title", story->lead.title);
    json_put_text(call->doc, object, "publisher_name", story->lead.publisher.name);
    json_put_int(call->doc, object, "publisher_count", story->publisher_count);
    json_put_time(call->doc, object, "latest_at", story->latest_at);
    json_put_bool(call->doc, object, "pinned", story->pinned);
    json_put_bool(call->doc, object, "breaking", story->breaking);
}

static enum status list_stories(struct call *call)
{
    struct story_query query = { .view = { REGION_ALL, call_text(call, "category") }, .limit = TOP_LISTED };
    struct story_page page = { 0 };
    const struct marked_story *marked = NULL;
    size_t count = 0;
    const char *region = call_text(call, "region");
    enum status st = region ? region_parse(span_of(region), &query.view.region) : ST_OK;
    if (st == ST_OK)
        st = story_page(call->req->stores, call->arena, &query, &page);
    if (st == ST_OK)
        st = story_marked(call->db, call->arena, &marked, &count);
    struct json_object *list = json_put_array(call->doc, call->out, "stories");
    for (size_t i = 0; st == ST_OK && i < page.count; i++)
        put_story(call, json_put_object(call->doc, list, NULL), &page.items[i]);
    list = json_put_array(call->doc, call->out, "marked");
    for (size_t i = 0; st == ST_OK && i < count; i++) {
        struct json_object *object = json_put_object(call->doc, list, NULL);
        json_put_id(call->doc, object, "id", marked[i].id);
        json_put_text(call->doc, object, "title", marked[i].title);
        json_put_bool(call->doc, object, "pinned", marked[i].pinned);
        json_put_bool(call->doc, object, "hidden", marked[i].hidden);
    }
    return st;
}

static enum status mark(struct call *call, enum story_mark how)
{
    int64_t id = 0;
    const enum status st = story_mark(call->db, call->arena, call->id, how, &id);
    json_put_id(call->doc, call->out, "id", id);
    struct db_row first; /* a story has the id of its first article, which may be gone */
    if (st == ST_OK && report_article(call->db, call->arena, id, &first) == ST_OK)
        call->subject = row_text(&first, "title");
    return st;
}

static enum status pin(struct call *call)
{
    return mark(call, STORY_PIN);
}

static enum status unpin(struct call *call)
{
    return mark(call, STORY_UNPIN);
}

static enum status hide(struct call *call)
{
    return mark(call, STORY_HIDE);
}

static enum status show(struct call *call)
{
    return mark(call, STORY_SHOW);
}

/* clang-format off */
static const struct operation operations[] = {
    { "story_list", HTTP_GET, "/api/stories", ACCESS_READ, "List the top stories, and all that are pinned or hidden",
      FIELDS({ "region", FIELD_REGION, "Region", .blank = "All regions" },
             { "category", FIELD_CATEGORY, "Category", .blank = "Any" }),
      "{stories:[{id:id article_id:id title:text publisher_name:text publisher_count:int latest_at:time pinned:bool"
      " breaking:bool}] marked:[{id:id title:text? pinned:bool hidden:bool}]}", .run = list_stories },
    { "story_pin", HTTP_PUT, "/api/stories/{id}/pin", ACCESS_EDIT, "Pin a story to the top", .reply = "{id:id}",
      .run = pin, .button = "Pin", .done = "Story pinned." },
    { "story_unpin", HTTP_DELETE, "/api/stories/{id}/pin", ACCESS_EDIT, "Unpin a story", .reply = "{id:id}",
      .run = unpin, .button = "Unpin", .done = "Story unpinned." },
    { "story_hide", HTTP_PUT, "/api/stories/{id}/hidden", ACCESS_EDIT, "Keep a story out of the top stories",
      .reply = "{id:id}", .run = hide, .button = "Hide", .done = "Story hidden." },
    { "story_show", HTTP_DELETE, "/api/stories/{id}/hidden", ACCESS_EDIT, "Show a hidden story again",
      .reply = "{id:id}", .run = show, .button = "Show again", .done = "The story is shown again." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/stories", ACCESS_READ, "Stories", TEMPLATE_ADMIN_STORIES_HTML, CHOICES("story_list"),
      .group = MENU_NEWSROOM, .icon = "M8 3h8M9.5 3v7L6 15h12l-3.5-5V3M12 15v6" },
    { 0 },
};
/* clang-format on */

const struct console_part story_part = { "Stories", operations, .pages = pages };
