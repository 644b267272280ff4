#include "app/site/reader_region.h"

#include "app/http/cookie.h"
#include "app/http/negotiate.h"
#include "app/site/listing.h"
#include "app/site/site.h"
#include "app/site/visitor.h"
#include "app/store/feeds.h"

#define CHOICE_COOKIE "region"

enum { MOST_LANGUAGES = 16, LONGEST_HEADER_NAME = 100 };

/* clang-format off */
/* Where most of a language's readers are, for a tag that names no country. English, Spanish, Arabic, Portuguese and
 * others that are spread too widely are left out. */
static const char *const homelands[] = {
    "bg-BG", "bn-BD", "cs-CZ", "da-DK", "de-DE", "el-GR", "et-EE", "fa-IR", "fi-FI", "fr-FR", "he-IL", "hi-IN", "hr-HR",
    "hu-HU", "id-ID", "is-IS", "it-IT", "ja-JP", "ko-KR", "lt-LT", "lv-LV", "ms-MY", "my-MM", "nb-NO", "nl-NL", "nn-NO",
    "no-NO", "pl-PL", "ro-RO", "ru-RU", "sk-SK", "sl-SI", "sr-RS", "sv-SE", "th-TH", "tr-TR", "uk-UA", "ur-PK", "vi-VN",
};
/* clang-format on */

static bool read_choice(const struct request *req, struct region *out)
{
    const struct span choice = cookie_get(req, CHOICE_COOKIE);
    return choice.len && region_parse(choice, out) == ST_OK;
}

static bool read_country_header(const struct request *req, struct region *out)
{
    const struct span name = span_of(req->settings->web.country_header);
    char storage[LONGEST_HEADER_NAME];
    struct buf variable = buf_over(storage, sizeof storage);
    buf_add_text(&variable, "HTTP_");
    for (size_t i = 0; i < name.len; i++)
        buf_add_char(&variable, (char)(name.data[i] == '-' ? '_' : ascii_upper(name.data[i])));
    const char *value = buf_text(&variable) ? gateway_variable(req->gateway, variable.data) : NULL;
    return value && region_parse(span_trim(span_of(value)), out) == ST_OK;
}

/* "en-GB", "zh-Hant-TW", "cs". */
static bool country_of_language(struct span tag, struct region *out)
{
    const struct span language = span_cut(&tag, "-_");
    while (tag.len) {
        const struct span part = span_cut(&tag, "-_");
        if (part.len == 2)
            return region_parse(part, out) == ST_OK;
    }
    for (size_t i = 0; language.len == 2 && i < COUNT_OF(homelands); i++)
        if (ascii_lower(language.data[0]) == homelands[i][0] && ascii_lower(language.data[1]) == homelands[i][1])
            return region_parse(span_of(homelands[i] + 3), out) == ST_OK;
    return false;
}

/* With every store down, memcached may still have the page. */
static bool has_articles(const struct request *req, struct region region)
{
    struct text_list views;
    return feeds_views(req->stores, &views) != ST_OK || view_names_have(views, (struct view){ .region = region });
}

struct region reader_region(const struct request *req)
{
    struct region region;
    if (read_choice(req, &region) || (read_country_header(req, &region) && has_articles(req, region)) ||
        (geo_country(req->geo, req->client, &region) && has_articles(req, region)))
        return region;

    struct span tags[MOST_LANGUAGES];
    const size_t count =
        negotiate_languages(gateway_variable(req->gateway, "HTTP_ACCEPT_LANGUAGE"), tags, COUNT_OF(tags));
    for (size_t i = 0; i < count; i++)
        if (country_of_language(tags[i], &region) && has_articles(req, region))
            return region;
    return req->settings->site.region;
}

enum status action_choose_region(struct request *req)
{
    struct region region;
    bool given = false;
    enum status st = visitor_check_origin(req);
    if (st == ST_OK)
        st = listing_read_region(req, &region, &given);
    if (st == ST_OK)
        st = cookie_set(req, CHOICE_COOKIE, given ? region.code : NULL, "", 365 * DAY);
    return st == ST_OK ? request_redirect(req, HTTP_SEE_OTHER, arena_printf(req->arena, "%s/", req->base_path)) : st;
}
