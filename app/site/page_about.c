/* /about and /privacy. */
#include <inttypes.h>

#include "app/core/url.h"
#include "app/site/page.h"
#include "app/site/site.h"

static void add_line(const struct page *page, struct span line, struct safe_html *out)
{
    while (line.len) {
        const char *word = span_dup(page->req->arena, span_cut(&line, " "));
        struct span address = span_of(word);
        while (address.len && strchr(".,;:!?)", address.data[address.len - 1]))
            address.len--;
        const char *link = span_dup(page->req->arena, address);
        const bool is_link = url_is_web(link);
        safe_html_add(out, TEMPLATE_PROSE_WORD_HTML,
                      SLOTS(slot_url("link", is_link ? link : NULL),
                            slot_text("text", is_link && word ? word + address.len : word)));
    }
}

/* The operator's plain text: a blank line ends a paragraph, "# " starts a heading, and an address becomes a link. */
static struct safe_html prose_of(const struct page *page, const char *text)
{
    struct safe_html prose = page_part(page);
    for (struct span rest = span_of(text); rest.len;) {
        struct safe_html words = page_part(page);
        const bool is_heading = span_starts(rest, "# ");
        struct span line = span_trim(span_cut(&rest, "\n"));
        for (; line.len; line = is_heading ? span_of(NULL) : span_trim(span_cut(&rest, "\n")))
            add_line(page, span_skip(line, is_heading ? 2 : 0), &words);
        if (words.bytes.len)
            safe_html_add(&prose, TEMPLATE_PROSE_HTML,
                          SLOTS(slot_flag("is_heading", is_heading), slot_html("words", &words)));
    }
    return prose;
}

static enum status add_about(struct page *page, const void *context)
{
    const struct safe_html prose = prose_of(page, page->look->about);
    (void)context;
    page->title = page_text(page, "about");
    safe_html_add(&page->content, TEMPLATE_ABOUT_HTML,
                  SLOTS(slot_text("site_name", page->look->name), slot_html("prose", &prose),
                        slot_text("contact", page->req->settings->site.contact)));
    return ST_OK;
}

enum status page_about(struct request *req)
{
    struct page page;
    const enum status st = page_open(req, "/about", &page);
    return st == ST_OK ? page_serve(&page, NULL, add_about, NULL) : st;
}

static const char *with_days(const struct page *page, const char *key, int64_t days)
{
    return catalogue_fill(page->req->arena, page->words, key, arena_printf(page->req->arena, "%" PRId64, days));
}

static enum status add_privacy(struct page *page, const void *context)
{
    const struct settings *settings = page->req->settings;
    const struct safe_html prose = prose_of(page, page->look->privacy);
    (void)context;
    page->title = page_text(page, "privacy");
    /* clang-format off */
    safe_html_add(&page->content, TEMPLATE_PRIVACY_HTML, SLOTS(
        slot_html("prose", &prose),
        slot_text("profile_kept", with_days(page, "privacy_profile_kept", settings->retention.profile_days)),
        slot_text("deliveries_kept", with_days(page, "privacy_alerts", settings->retention.delivery_days)),
        slot_flag("has_likes", settings->likes.url != NULL),
        slot_text("contact", settings->site.contact),
        slot_url("settings", page_link(page, "/my/settings"))));
    /* clang-format on */
    return ST_OK;
}

enum status page_privacy(struct request *req)
{
    struct page page;
    const enum status st = page_open(req, "/privacy", &page);
    return st == ST_OK ? page_serve(&page, NULL, add_privacy, NULL) : st;
}
