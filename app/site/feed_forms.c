/* /feed.rss, /feed.atom and /feed.json: the same view as /feed, for feed readers. */
#include "app/site/feed_forms.h"
#include "app/core/json.h"
#include "app/core/thumbnail.h"
#include "app/core/url.h"
#include "app/http/template.h"
#include "app/site/site.h"
#include "app/site/visitor.h"
#include "app/store/site_look.h"

struct xml_form {
    const char *content_type;
    const struct embedded *feed, *entry, *category, *enclosure;
    void (*add_time)(struct buf *out, unix_time time);
};

static struct feed_heading channel_of(const struct request *req, const char *path, const struct listing *listing)
{
    const char *root = req->settings->site.url;
    const struct selection whole_view = { .view = listing->selection.view };
    return (struct feed_heading){
        .title = wording_view(req->arena, visitor_default_language(req), whole_view.view,
                              site_look_current(req->stores)->name),
        .id = listing_link(req, root, path, whole_view),
        .self = listing_link(req, root, path, listing->selection),
        .next = listing_next_link(req, root, path, listing),
        .home = listing_link(req, root, "/latest", whole_view),
    };
}

static const char *time_text(struct arena *arena, const struct xml_form *form, unix_time time)
{
    struct buf text = buf_in(arena);
    form->add_time(&text, time);
    return buf_text(&text);
}

static const char *media_type(const char *type)
{
    return text_is_empty(type) ? "application/octet-stream" : type;
}

static void add_entry(struct request *req, const struct xml_form *form, const struct article *article,
                      struct safe_html *entries)
{
    struct safe_html details = safe_html_make(req->arena);
    for (size_t i = 0; i < article->categories.count; i++)
        safe_html_add(&details, form->category, SLOTS(slot_text("name", article->categories.items[i])));
    for (size_t i = 0; i + 1 < article->media.count; i += 2)
        safe_html_add(&details, form->enclosure,
                      SLOTS(slot_url("url", article->media.items[i]),
                            slot_text("type", media_type(article->media.items[i + 1])), slot_flag("first", i == 0)));
    /* clang-format off */
    safe_html_add(entries, form->entry, SLOTS(
        slot_url("id", listing_article_link(req, req->settings->site.url, article)),
        slot_url("url", article->url),
        slot_text("title", article->title),
        slot_text("summary", article->summary),
        slot_text_as_html("summary_as_html", article->summary),
        slot_text("author", article->author ? article->author : article->publisher.name),
        slot_text("language", article->language),
        slot_text("published", time_text(req->arena, form, article->published_at)),
        slot_text("publisher", article->publisher.name),
        slot_url("publisher_url", article->publisher.url),
        slot_url("picture", thumbnail_url(req->arena, req->settings, article->thumbnail, THUMBNAIL_LARGE)),
        slot_html("details", &details)));
    /* clang-format on */
}

static enum status render_xml(struct request *req, const struct feed_heading *channel,
                              const struct article_page *articles, const struct xml_form *form)
{
    /* From the articles and not the clock, so that the ETag holds while they do. */
    const unix_time updated = articles->count ? articles->items[0].published_at : 0;
    struct safe_html entries = safe_html_make(req->arena);
    for (size_t i = 0; i < articles->count; i++)
        add_entry(req, form, &articles->items[i], &entries);
    req->content_type = form->content_type;
    /* clang-format off */
    return template_render(&req->body, form->feed, SLOTS(
        slot_text("title", channel->title),
        slot_url("id", channel->id),
        slot_url("self", channel->self),
        slot_url("next", channel->next),
        slot_url("home", channel->home),
        slot_text("updated", time_text(req->arena, form, updated)),
        slot_html("entries", &entries)));
    /* clang-format on */
}

enum status feed_form_rss(struct request *req, const struct feed_heading *channel, const struct article_page *articles)
{
    static const struct xml_form rss = {
        .content_type = "application/rss+xml; charset=utf-8",
        .feed = TEMPLATE_RSS_XML,
        .entry = TEMPLATE_RSS_ITEM_XML,
        .category = TEMPLATE_RSS_CATEGORY_XML,
        .enclosure = TEMPLATE_RSS_ENCLOSURE_XML,
        .add_time = clock_add_http,
    };
    return render_xml(req, channel, articles, &rss);
}

static enum status render_rss(struct request *req, const struct listing *listing)
{
    const struct feed_heading channel = channel_of(req, "/feed.rss", listing);
    return feed_form_rss(req, &channel, &listing->articles);
}

static enum status render_atom(struct request *req, const struct listing *listing)
{
    static const struct xml_form atom = {
        .content_type = "application/atom+xml; charset=utf-8",
        .feed = TEMPLATE_ATOM_XML,
        .entry = TEMPLATE_ATOM_ENTRY_XML,
        .category = TEMPLATE_ATOM_CATEGORY_XML,
        .enclosure = TEMPLATE_ATOM_ENCLOSURE_XML,
        .add_time = clock_add_iso,
    };
    const struct feed_heading channel = channel_of(req, "/feed.atom", listing);
    return render_xml(req, &channel, &listing->articles, &atom);
}

/* JSON Feed leaves out what is absent; it has no null. */
static void put_if_present(struct json_doc *doc, struct json_object *parent, const char *key, const char *text)
{
    if (text)
        json_put_text(doc, parent, key, text);
}

static void put_link(struct json_doc *doc, struct json_object *parent, const char *url)
{
    put_if_present(doc, parent, "url", url && url_is_web(url) ? url : NULL);
}

static void put_item(struct request *req, struct json_doc *doc, struct json_object *item, const struct article *article)
{
    json_put_text(doc, item, "id", listing_article_link(req, req->settings->site.url, article));
    put_link(doc, item, article->url);
    json_put_text(doc, item, "title", article->title);
    json_put_text(doc, item, "content_text", article->summary ? article->summary : article->title);
    put_if_present(doc, item, "summary", article->summary);
    json_put_time(doc, item, "date_published", article->published_at);
    put_if_present(doc, item, "image", thumbnail_url(req->arena, req->settings, article->thumbnail, THUMBNAIL_LARGE));
    put_if_present(doc, item, "language", article->language);

    struct json_object *authors = json_put_array(doc, item, "authors");
    if (article->author)
        json_put_text(doc, json_put_object(doc, authors, NULL), "name", article->author);
    struct json_object *publisher = json_put_object(doc, authors, NULL);
    json_put_text(doc, publisher, "name", article->publisher.name);
    put_link(doc, publisher, article->publisher.url);

    struct json_object *tags = json_put_array(doc, item, "tags");
    for (size_t i = 0; i < article->categories.count; i++)
        json_put_text(doc, tags, NULL, article->categories.items[i]);
    struct json_object *attachments = article->media.count ? json_put_array(doc, item, "attachments") : NULL;
    for (size_t i = 0; i + 1 < article->media.count; i += 2) {
        struct json_object *attachment = json_put_object(doc, attachments, NULL);
        put_link(doc, attachment, article->media.items[i]);
        json_put_text(doc, attachment, "mime_type", media_type(article->media.items[i + 1]));
    }
}

static enum status render_json(struct request *req, const struct listing *listing)
{
    const struct feed_heading channel = channel_of(req, "/feed.json", listing);
    struct json_doc doc = json_start();
    json_put_text(&doc, doc.root, "version", "https://jsonfeed.org/version/1.1");
    json_put_text(&doc, doc.root, "title", channel.title);
    json_put_text(&doc, doc.root, "home_page_url", channel.home);
    json_put_text(&doc, doc.root, "feed_url", channel.self);
    put_if_present(&doc, doc.root, "next_url", channel.next);
    struct json_object *items = json_put_array(&doc, doc.root, "items");
    for (size_t i = 0; i < listing->articles.count; i++)
        put_item(req, &doc, json_put_object(&doc, items, NULL), &listing->articles.items[i]);
    req->content_type = "application/feed+json";
    return json_finish(&doc, &req->body);
}

enum status feed_rss(struct request *req)
{
    return listing_serve(req, render_rss);
}

enum status feed_atom(struct request *req)
{
    return listing_serve(req, render_atom);
}

enum status feed_json(struct request *req)
{
    return listing_serve(req, render_json);
}
