#include "app/site/card.h"

#include <inttypes.h>

#include "app/core/thumbnail.h"
#include "app/core/url.h"
#include "app/core/utf8.h"
#include "app/site/choices.h"

enum { HUES = 8, OTHERS_SHOWN = 2 }; /* .hue-0 to .hue-7 in site.css */

static const char *number(const struct page *page, int64_t value)
{
    return arena_printf(page->req->arena, "%" PRId64, value);
}

static const char *initial_of(struct arena *arena, const char *name)
{
    struct span text = span_of(name);
    if (span_starts(text, "The "))
        text = span_skip(text, strlen("The "));
    int32_t rune = 0;
    return arena_copy(arena, text.data, text.len ? utf8_decode(text, &rune) : 0);
}

/* The first that tells the reader something: not `shown`, nor "general". */
static const char *telling_category(const struct article *article, const char *shown)
{
    for (size_t i = 0; i < article->categories.count; i++) {
        const char *category = article->categories.items[i];
        if (!text_equal(category, shown) && !text_equal(category, CATEGORY_GENERAL))
            return category;
    }
    return NULL;
}

const char *card_choice_link(const struct page *page, const char *action, enum choice_kind kind, const char *value)
{
    struct buf link = buf_in(page->req->arena);
    buf_printf(&link, "%s/profile/%s?%s=", page->req->base_path, action, choice_names[kind]);
    url_add_encoded(&link, span_of(value));
    return buf_text(&link);
}

void card_add_choices(struct safe_html *buttons, const struct page *page, enum choice_kind kind, const char *value,
                      const char *name)
{
    struct arena *arena = page->req->arena;
    const bool followed = page->profile && text_list_has(page->profile->followed[kind], value);
    const bool muted = page->profile && text_list_has(page->profile->muted[kind], value);
    /* clang-format off */
    safe_html_add(buttons, TEMPLATE_CARD_CHOICES_HTML, SLOTS(
        slot_url("follow", card_choice_link(page, followed ? "unfollow" : "follow", kind, value)),
        slot_url("mute", card_choice_link(page, muted ? "unmute" : "mute", kind, value)),
        slot_text("follow_label", name ? catalogue_fill(arena, page->words, "follow_named", name) : page_text(page, "follow")),
        slot_text("mute_label", name ? catalogue_fill(arena, page->words, "mute_named", name) : page_text(page, "mute")),
        slot_flag("followed", followed),
        slot_flag("muted", muted)));
    /* clang-format on */
}

static struct safe_html byline_of(const struct page *page, const struct article *article)
{
    struct arena *arena = page->req->arena;
    struct safe_html byline = page_part(page);
    /* clang-format off */
    safe_html_add(&byline, TEMPLATE_CARD_BYLINE_HTML, SLOTS(
        slot_url("publisher_link", page_link(page, "/publisher/%" PRId64, article->publisher.id)),
        slot_text("publisher", article->publisher.name),
        slot_text("initial", initial_of(arena, article->publisher.name)),
        slot_text("hue", number(page, article->publisher.id % HUES)),
        slot_text("datetime", clock_iso(arena, article->published_at)),
        slot_text("time", wording_time(arena, page->words, article->published_at)),
        slot_flag("paywalled", text_list_has(article->labels, "paywalled")),
        slot_flag("sponsored", text_list_has(article->labels, "sponsored"))));
    /* clang-format on */
    return byline;
}

/* For the script, which hides what the reader mutes: "publisher=7 topic=travel". */
static const char *marks_of(struct arena *arena, const struct article *article)
{
    struct buf marks = buf_in(arena);
    buf_printf(&marks, "publisher=%" PRId64, article->publisher.id);
    for (size_t i = 0; i < article->categories.count; i++)
        buf_printf(&marks, " topic=%s", article->categories.items[i]);
    return buf_text(&marks);
}

void card_add_brief(struct safe_html *items, const struct page *page, const struct article *article)
{
    const struct safe_html byline = byline_of(page, article);
    /* clang-format off */
    safe_html_add(items, TEMPLATE_CARD_BRIEF_HTML, SLOTS(
        slot_text("id", number(page, article->id)),
        slot_text("story", number(page, article->story_id)),
        slot_text("marks", marks_of(page->req->arena, article)),
        slot_url("link", listing_article_link(page->req, page->req->base_path, article)),
        slot_text("title", article->title),
        slot_text("language", article->language),
        slot_html("byline", &byline)));
    /* clang-format on */
}

static struct safe_html tools_of(const struct page *page, const struct card *card)
{
    const struct request *req = page->req;
    const struct article *article = card->article;
    const char *topic = telling_category(article, NULL);
    const char *other_topic = telling_category(article, page->selection.view.category);
    const bool saved = page->profile && choices_has_id(page->profile->saved, article->id);
    const bool is_covered =
        card->is_covered || (card->story ? card->story->article_count > 1 : article->story_id != article->id);
    const int64_t outlets = card->story ? card->story->publisher_count : 0;
    const bool is_on_story = span_starts(span_of(page->path), "/story/");

    struct safe_html choices = page_part(page);
    struct safe_html tools = page_part(page);
    card_add_choices(&choices, page, CHOICE_PUBLISHER, number(page, article->publisher.id), article->publisher.name);
    if (topic)
        card_add_choices(&choices, page, CHOICE_TOPIC, topic, wording_topic(req->arena, page->words, topic));
    /* clang-format off */
    safe_html_add(&tools, TEMPLATE_CARD_TOOLS_HTML, SLOTS(
        slot_url("coverage", is_covered && !is_on_story ? page_link(page, "/story/%" PRId64, article->story_id) : NULL),
        slot_text("outlets", outlets > 1 ? catalogue_count(req->arena, page->words, "outlets", outlets) : NULL),
        slot_text("topic", is_on_story ? NULL : wording_topic(req->arena, page->words, other_topic)),
        slot_url("topic_link", page_view_link(page, "/", (struct view){ page->selection.view.region, other_topic })),
        slot_url("liked", req->settings->likes.url ? article->url : NULL),
        slot_text("title", article->title),
        slot_url("save", page_link(page, "/profile/%s?article=%" PRId64, saved ? "unsave" : "save", article->id)),
        slot_flag("saved", saved),
        slot_html("choices", &choices)));
    /* clang-format on */
    return tools;
}

/* Our own are named by path, as the page's other links are. */
static const char *picture_link(const struct page *page, const char *name, enum thumbnail_size size)
{
    const struct request *req = page->req;
    const char *url = thumbnail_url(req->arena, req->settings, name, size);
    return url && !req->settings->pictures.url ? url + strlen(req->settings->site.url) - strlen(req->base_path) : url;
}

static struct safe_html picture_of(const struct page *page, const struct card *card)
{
    const char *name = card->article->thumbnail;
    struct safe_html picture = page_part(page);
    /* clang-format off */
    if (name)
        safe_html_add(&picture, TEMPLATE_CARD_PICTURE_HTML, SLOTS(
            slot_url("small", picture_link(page, name, THUMBNAIL_SMALL)),
            slot_url("medium", picture_link(page, name, THUMBNAIL_MEDIUM)),
            slot_url("large", picture_link(page, name, THUMBNAIL_LARGE)),
            slot_flag("is_large", card->is_large)));
    /* clang-format on */
    return picture;
}

void card_add(struct safe_html *cards, const struct page *page, const struct card *card)
{
    struct arena *arena = page->req->arena;
    const struct article *article = card->article;
    const struct story *story = card->story;
    struct safe_html others = page_part(page);
    for (size_t i = 0; story && i < story->other_count && (card->is_large || i < OTHERS_SHOWN); i++)
        card_add_brief(&others, page, &story->others[i]);
    const struct safe_html byline = byline_of(page, article);
    const struct safe_html picture = picture_of(page, card);
    const struct safe_html tools = tools_of(page, card);
    /* clang-format off */
    safe_html_add(cards, TEMPLATE_CARD_HTML, SLOTS(
        slot_text("id", number(page, article->id)),
        slot_text("story", number(page, article->story_id)),
        slot_text("marks", marks_of(arena, article)),
        slot_text("latest", story ? clock_iso(arena, story->latest_at) : NULL),
        slot_flag("is_large", card->is_large),
        slot_flag("breaking", story && story->breaking),
        slot_flag("trending", story && story->trending && !story->breaking),
        slot_text("note", card->note),
        slot_url("link", listing_article_link(page->req, page->req->base_path, article)),
        slot_text("title", article->title),
        slot_text("summary", article->summary),
        slot_text("language", article->language),
        slot_html("byline", &byline),
        slot_html("picture", &picture),
        slot_html("others", &others),
        slot_html("below", card->below),
        slot_html("tools", &tools)));
    /* clang-format on */
}
