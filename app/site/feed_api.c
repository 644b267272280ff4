/* /feed: the hottest reply, so it is written straight to the buffer. */
#include "app/core/json.h"
#include "app/site/listing.h"
#include "app/site/site.h"

#define USUAL_ARTICLE_SIZE KIB

/* For literals, whose length the compiler knows. */
#define ADD(out, literal) buf_add(out, "" literal, sizeof(literal) - 1)

static void add_strings(struct buf *out, struct text_list list)
{
    ADD(out, "[");
    for (size_t i = 0; i < list.count; i++) {
        if (i)
            ADD(out, ",");
        json_add_string(out, list.items[i]);
    }
    ADD(out, "]");
}

static void add_media(struct buf *out, struct text_list media)
{
    ADD(out, "[");
    for (size_t i = 0; i + 1 < media.count; i += 2) {
        if (i)
            ADD(out, ",");
        ADD(out, "{\"url\":");
        json_add_string(out, media.items[i]);
        ADD(out, ",\"type\":");
        json_add_string(out, text_is_empty(media.items[i + 1]) ? NULL : media.items[i + 1]);
        ADD(out, "}");
    }
    ADD(out, "]");
}

static void add_article(struct buf *out, const struct article *article)
{
    ADD(out, "{\"id\":\"");
    buf_add_int(out, article->id);
    ADD(out, "\",\"title\":");
    json_add_string(out, article->title);
    ADD(out, ",\"summary\":");
    json_add_string(out, article->summary);
    ADD(out, ",\"author\":");
    json_add_string(out, article->author);
    ADD(out, ",\"url\":");
    json_add_string(out, article->url);
    ADD(out, ",\"published_at\":\"");
    clock_add_iso(out, article->published_at);
    ADD(out, "\",\"region\":");
    json_add_string(out, article->regions.count ? article->regions.items[0] : NULL);
    ADD(out, ",\"regions\":");
    add_strings(out, article->regions);
    ADD(out, ",\"language\":");
    json_add_string(out, article->language);
    ADD(out, ",\"category\":");
    json_add_string(out, article->categories.items[0]);
    ADD(out, ",\"categories\":");
    add_strings(out, article->categories);
    ADD(out, ",\"publisher\":{\"id\":\"");
    buf_add_int(out, article->publisher.id);
    ADD(out, "\",\"name\":");
    json_add_string(out, article->publisher.name);
    ADD(out, ",\"url\":");
    json_add_string(out, article->publisher.url);
    ADD(out, "},\"thumbnail\":null,\"media\":");
    add_media(out, article->media);
    ADD(out, ",\"story_id\":null}");
}

static enum status render(struct request *req, const struct listing *listing)
{
    struct buf *out = &req->body;
    req->content_type = TYPE_JSON;
    buf_reserve(out, listing->articles.count * USUAL_ARTICLE_SIZE);
    ADD(out, "{\"articles\":[");
    for (size_t i = 0; i < listing->articles.count; i++) {
        if (i)
            ADD(out, ",");
        add_article(out, &listing->articles.items[i]);
    }
    ADD(out, "],\"next_cursor\":");
    json_add_string(out, listing->next_cursor);
    if (listing->selection.page) {
        ADD(out, ",\"current_page\":");
        buf_add_int(out, listing->selection.page);
        ADD(out, ",\"total_pages\":");
        buf_add_int(out, listing->total_pages);
    }
    ADD(out, "}\n");
    return buf_status(out);
}

enum status feed_api(struct request *req)
{
    return listing_serve(req, render);
}
