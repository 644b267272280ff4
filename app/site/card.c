#include "app/site/card.h"

#include <time.h>

#include "app/core/utf8.h"
#include "app/site/listing.h"

enum { HUES = 8 }; /* .hue-0 to .hue-7 in site.css */

/* The page holds no "5 minutes ago", which would change its ETag each minute; the script makes that from this. */
static const char *absolute_time(struct arena *arena, unix_time time)
{
    const time_t seconds = time;
    struct tm parts;
    char text[48];
    const bool written = gmtime_r(&seconds, &parts) && strftime(text, sizeof text, "%e %b %Y, %H:%M UTC", &parts);
    return written ? span_dup(arena, span_trim(span_of(text))) : NULL;
}

static const char *initial_of(struct arena *arena, const char *name)
{
    struct span text = span_of(name);
    if (span_starts(text, "The "))
        text = span_skip(text, strlen("The "));
    int32_t rune = 0;
    return arena_copy(arena, text.data, text.len ? utf8_decode(text, &rune) : 0);
}

/* The first that tells the reader something: not the one being shown, nor "general". */
static const char *telling_category(const struct article *article, struct view view)
{
    for (size_t i = 0; i < article->categories.count; i++) {
        const char *category = article->categories.items[i];
        if (!text_equal(category, view.category) && !text_equal(category, CATEGORY_GENERAL))
            return category;
    }
    return NULL;
}

void card_add(struct safe_html *cards, const struct request *req, struct view view, const struct article *article)
{
    const char hue[] = { (char)('0' + (uint64_t)article->publisher.id % HUES), '\0' };
    const struct selection topic = { .view = { view.region, telling_category(article, view) } };
    /* clang-format off */
    safe_html_add(cards, TEMPLATE_CARD_HTML, SLOTS(
        slot_url("link", listing_article_link(req, req->base_path, article)),
        slot_text("title", article->title),
        slot_text("summary", article->summary),
        slot_text("language", article->language),
        slot_text("publisher", article->publisher.name),
        slot_text("initial", initial_of(req->arena, article->publisher.name)),
        slot_text("hue", hue),
        slot_text("datetime", clock_iso(req->arena, article->published_at)),
        slot_text("time", absolute_time(req->arena, article->published_at)),
        slot_text("category", listing_category_name(req->arena, topic.view.category)),
        slot_url("category_link", listing_link(req, req->base_path, "/latest", topic))));
    /* clang-format on */
}
