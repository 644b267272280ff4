/* Articles: finding one, correcting its categories, and hiding it. */
#include "app/admin/console.h"
#include "app/store/report.h"
#include "app/store/takedown.h"
#include "app/store/topics.h"

static const char *const category_fields[CATEGORIES_PER_ARTICLE] = { "category", "second_category", "third_category" };

static enum status list_articles(struct call *call)
{
    struct report_filter filter = { call_text(call, "q"), call_int(call, "publisher_id", 0),
                                    .most = call_rows_wanted(call) };
    struct db_rows rows;
    enum status st = call_cursor(call, &filter.before_id);
    if (st == ST_OK)
        st = report_articles(call->db, call->arena, &filter, &rows);
    if (st == ST_OK)
        call_put_page(call, "articles", rows, "id");
    return st;
}

static enum status get_article(struct call *call)
{
    struct db_row row;
    struct article_topics topics;
    enum status st = report_article(call->db, call->arena, call->id, &row);
    if (st == ST_OK)
        st = topics_of_article(call->db, call->arena, call->id, NULL, &topics);
    if (st != ST_OK)
        return st;
    call->subject = topics.title;
    json_put_row(call->doc, call->out, row, call->arena);
    struct json_object *grounds = json_put_object(call->doc, call->out, "grounds");
    for (enum ground ground = GROUND_CORRECTED; ground < GROUNDS; ground++)
        json_put_texts(call->doc, grounds, ground_names[ground], topics.grounds[ground]);
    return ST_OK;
}

static enum status correct_article(struct call *call)
{
    struct buf names = buf_in(call->arena);
    for (size_t i = 0; i < COUNT_OF(category_fields); i++)
        if (call_text(call, category_fields[i]))
            buf_printf(&names, "%s%s", names.len ? "," : "", call_text(call, category_fields[i]));
    struct categories categories = { 0 };
    enum status st = ST_OK;
    if (names.len)
        st = topics_read_correction(call->req->settings->site.extra_categories, buf_span(&names), &categories);
    if (st == ST_OK)
        st = topics_correct(call->db, call->arena, call->id, &categories);
    return st == ST_OK ? get_article(call) : st;
}

static enum status hide_article(struct call *call)
{
    struct db_row row;
    const enum status st = report_article(call->db, call->arena, call->id, &row);
    if (st != ST_OK)
        return st;
    call->subject = arena_printf(call->arena, "%s (%s)", row_text(&row, "title"), row_text(&row, "url"));
    call->next = "/admin/articles";
    return takedown_article(call->db, call->arena, &(struct takedown_target){ .id = call->id }, &(int64_t){ 0 });
}

static enum status prepare_article(struct screen *screen)
{
    const struct text_list categories = json_texts_at(screen->doc.root, "categories", screen->req->arena);
    for (size_t i = 0; i < categories.count && i < COUNT_OF(category_fields); i++)
        json_put_text(&screen->doc, screen->doc.root, category_fields[i], categories.items[i]);
    screen->title = json_text_at(screen->doc.root, "title");
    return ST_OK;
}

/* clang-format off */
#define ARTICLE_MEMBERS \
    "id:id title:text url:url summary:text? author:text? language:text? publisher_id:id publisher_name:text" \
    " published_at:time first_seen_at:time regions:[text] categories:[text] labels:[text] story_id:id clicks:int"

static const struct operation operations[] = {
    { "article_list", HTTP_GET, "/api/articles", ACCESS_READ, "List articles, the last to come first",
      FIELDS({ "q", FIELD_LINE, "Search", .max = 2000, .blank = "A title's words, or an address" },
             { "publisher_id", .type = FIELD_ID }, PAGING_FIELDS),
      "{articles:[{" ARTICLE_MEMBERS "}] next_cursor:text?}", .run = list_articles },
    { "article_get", HTTP_GET, "/api/articles/{id}", ACCESS_READ, "See an article, and what its categories rest on",
      .reply = "StoredArticle", .run = get_article },
    { "article_correct", HTTP_PUT, "/api/articles/{id}/categories", ACCESS_EDIT, "Correct an article's categories",
      FIELDS({ "category", FIELD_CATEGORY, "Category", .required = true },
             { "second_category", FIELD_CATEGORY, .label = "Second" },
             { "third_category", FIELD_CATEGORY, .label = "Third" }),
      "StoredArticle", .run = correct_article, .button = "Correct", .done = "Categories corrected." },
    { "article_uncorrect", HTTP_DELETE, "/api/articles/{id}/categories", ACCESS_EDIT, "Take a correction back",
      .reply = "StoredArticle", .run = correct_article, .button = "Take it back", .done = "Correction taken back." },
    { "article_hide", HTTP_DELETE, "/api/articles/{id}", ACCESS_EDIT, "Hide an article for good", .run = hide_article,
      .button = "Hide", .warning = "It leaves the site for good, and no feed brings it back.",
      .done = "Article hidden." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/articles", ACCESS_READ, "Articles", TEMPLATE_ADMIN_ARTICLES_HTML, CHOICES("article_list"),
      .group = MENU_NEWSROOM, .icon = "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6" },
    { "/admin/articles/{id}", ACCESS_READ, "Article", TEMPLATE_ADMIN_ARTICLE_HTML, CHOICES("article_get"),
      .prepare = prepare_article },
    { 0 },
};

static const struct shape shapes[] = {
    { "StoredArticle", "{" ARTICLE_MEMBERS " grounds:{corrected:[text] ruled:[text] stated:[text] sourced:[text]"
                       " hinted:[text] guessed:[text]}}" },
    { 0 },
};
/* clang-format on */

const struct console_part article_part = { "Articles", operations, pages, .shapes = shapes };
