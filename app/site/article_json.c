#include "app/site/article_json.h"

#include "app/core/json.h"
#include "app/core/thumbnail.h"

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

/* The settings' addresses are normalized, so nothing here needs escaping. */
static void add_thumbnail(struct buf *out, const struct settings *settings, const char *name)
{
    if (!name) {
        ADD(out, "null");
        return;
    }
    ADD(out, "{\"small\":\"");
    thumbnail_add_url(out, settings, name, THUMBNAIL_SMALL);
    ADD(out, "\",\"medium\":\"");
    thumbnail_add_url(out, settings, name, THUMBNAIL_MEDIUM);
    ADD(out, "\",\"large\":\"");
    thumbnail_add_url(out, settings, name, THUMBNAIL_LARGE);
    ADD(out, "\"}");
}

void article_json_add_members(struct buf *out, const struct settings *settings, const struct article *article)
{
    ADD(out, "\"id\":\"");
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
    ADD(out, "},\"thumbnail\":");
    add_thumbnail(out, settings, article->thumbnail);
    ADD(out, ",\"media\":");
    add_media(out, article->media);
    ADD(out, ",\"labels\":");
    add_strings(out, article->labels);
    ADD(out, ",\"story_id\":\"");
    buf_add_int(out, article->story_id);
    ADD(out, "\"");
}

void article_json_add(struct buf *out, const struct settings *settings, const struct article *article)
{
    ADD(out, "{");
    article_json_add_members(out, settings, article);
    ADD(out, "}");
}

void article_json_add_list(struct buf *out, const struct settings *settings, const struct article *items, size_t count)
{
    buf_reserve(out, count * USUAL_ARTICLE_SIZE);
    ADD(out, "[");
    for (size_t i = 0; i < count; i++) {
        if (i)
            ADD(out, ",");
        article_json_add(out, settings, &items[i]);
    }
    ADD(out, "]");
}
