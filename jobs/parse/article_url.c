#include "jobs/parse/article_url.h"

#include "app/core/scan.h"
#include "app/core/url.h"

enum {
    FIRST_YEAR = 1990,
    LAST_YEAR = 2099,
    ID_DIGITS = 5,
    CODE_LEN = 8, /* of an id with letters in it */
    SLUG_WORDS = 4,
    ESCAPED_SLUG_LEN = 70, /* eight characters of a script that puts nothing between words */
};

/* clang-format off */
/* Folders of pages that list articles. A few sites keep their articles below one, so a date outweighs these. */
static const char *const listings[] = {
    "tag", "tags", "topic", "topics", "thema", "themen", "tema", "temas", "etiqueta", "sujet", "label", "keyword",
    "category", "categories", "categoria", "categorie", "kategorie", "rubrique", "author", "authors", "autor",
    "autoren", "autores", "auteur", "autore", "by", "byline", "contributor", "contributors", "staff", "profile",
    "profiles", "user", "users", "forum", "forums",
};
static const char *const services[] = {
    "login", "signin", "sign-in", "signup", "sign-up", "register", "logout", "account", "myaccount", "subscribe",
    "subscription", "subscriptions", "abo", "search", "cart", "checkout", "feed", "rss", "wp-admin", "wp-login",
    "cdn-cgi", "privacy", "privacy-policy", "cookie-policy", "terms", "terms-of-use", "terms-of-service",
    "terms-and-conditions", "contact", "contact-us", "about-us", "impressum", "datenschutz", "advertise", "ads",
    "adclick", "sponsored", "advertorial", "paid-post", "partner-content", "coupons",
};
static const char *const files[] = {
    "jpg", "jpeg", "png", "gif", "webp", "svg", "pdf", "zip", "mp3", "mp4", "xml", "rss", "atom", "json", "css", "js",
    "doc", "docx", "xls", "xlsx", "ics", "exe",
};
static const char *const index_names[] = { "index", "default", "home", "homepage" };
static const char *const id_parameters[] = {
    "p", "id", "aid", "nid", "sid", "article", "articleid", "article_id", "story", "storyid", "story_id", "newsid",
    "news_id", "idxno", "post",
};
static const char *const listing_parameters[] = { "s", "q", "tag", "cat", "author", "paged", };
/* Another view of an article, which has a link of its own. */
static const char *const view_parameters[] = { "comments", "share", "replytocom", "print" };
/* clang-format on */

static bool is_number(struct span text)
{
    return scan_while(&text, ascii_is_digit).len && !text.len;
}

static bool is_year(struct span text)
{
    return span_to_int(text, FIRST_YEAR, LAST_YEAR, &(int64_t){ 0 });
}

/* Without its extension. */
static struct span stem_of(struct span segment)
{
    const char *dot = segment.len ? memrchr(segment.data, '.', segment.len) : NULL;
    const bool has_extension = dot && segment.data + segment.len - dot <= 6 &&
                               !is_number(span_skip(segment, (size_t)(dot - segment.data) + 1));
    return has_extension ? scan_head(segment, (size_t)(dot - segment.data)) : segment;
}

static bool has_id(struct span segment)
{
    while (segment.len) {
        const struct span word = span_cut(&segment, "-_.,~");
        size_t digits = 0;
        for (size_t i = 0; i < word.len; i++)
            digits += ascii_is_digit(word.data[i]);
        if (!span_find(word, "%") &&
            (digits >= ID_DIGITS || (digits >= 2 && word.len >= CODE_LEN && !is_year(span_skip(word, word.len - 4)))))
            return true;
    }
    return false;
}

static bool is_slug(struct span segment)
{
    if (segment.len >= ESCAPED_SLUG_LEN)
        return true;
    size_t words = 0;
    while (segment.len)
        words += span_cut(&segment, "-_+").len > 0;
    return words >= SLUG_WORDS;
}

static enum article_odds odds_of_query(struct span query)
{
    enum article_odds odds = ARTICLE_UNSURE;
    while (query.len) {
        struct span value = span_cut(&query, "&");
        const struct span name = span_cut(&value, "=");
        if (SPAN_IN(name, id_parameters) && value.len)
            odds = ARTICLE_LIKELY;
        else if (SPAN_IN(name, listing_parameters) && odds != ARTICLE_LIKELY)
            odds = ARTICLE_NEVER;
    }
    return odds;
}

bool article_url_is_home(const char *url)
{
    const struct url parts = url_split(span_of(url));
    struct span path = span_skip(parts.path, 1);
    struct span first = span_cut(&path, "/");
    const bool is_language = ascii_is_letter(scan_at(first, 0)) && ascii_is_letter(scan_at(first, 1)) &&
                             (first.len == 2 || (first.len == 5 && first.data[2] == '-'));
    if (is_language)
        first = span_cut(&path, "/");
    if (path.len || (first.len && !SPAN_IN(stem_of(first), index_names)))
        return false;
    return odds_of_query(parts.query) != ARTICLE_LIKELY && !has_id(parts.query) && !is_slug(parts.query);
}

/* What the segments of a path show. */
struct signs {
    bool is_listing, is_service, is_file;
    bool has_name_after_date;
    bool is_likely;
    bool is_only_date; /* "/2026/12/", or a page of it */
};

static struct signs signs_of(struct span path)
{
    struct signs signs = { 0 };
    struct span before = span_of(NULL);
    size_t date_parts = 0;
    while (path.len) {
        const struct span segment = span_cut(&path, "/");
        const struct span stem = path.len ? segment : stem_of(segment);
        signs.is_file = SPAN_IN(span_skip(segment, stem.len + 1), files);
        if (!stem.len || SPAN_IN(stem, index_names))
            continue;
        const bool is_page_number = span_is_fold(before, "page") && is_number(stem);
        signs.is_listing |= SPAN_IN(stem, listings) || is_page_number;
        signs.is_service |= SPAN_IN(stem, services);
        signs.is_only_date =
            is_year(stem) || (signs.is_only_date && is_number(stem) && stem.len <= 2 && ++date_parts <= 2);
        signs.has_name_after_date |=
            date_parts && !signs.is_only_date && !is_page_number && !span_is_fold(stem, "page");
        signs.is_likely |= has_id(stem) || is_slug(stem);
        before = stem;
    }
    return signs;
}

static bool is_other_view(struct span query)
{
    while (query.len) {
        struct span parameter = span_cut(&query, "&");
        if (SPAN_IN(span_cut(&parameter, "="), view_parameters))
            return true;
    }
    return false;
}

enum article_odds article_url_odds(const char *url)
{
    const struct url parts = url_split(span_of(url));
    const struct signs signs = signs_of(parts.path);
    if (signs.is_file || signs.is_service || is_other_view(parts.query) || article_url_is_home(url))
        return ARTICLE_NEVER;
    if (signs.has_name_after_date)
        return ARTICLE_LIKELY;
    if (signs.is_listing || (signs.is_only_date && !signs.is_likely))
        return ARTICLE_NEVER;
    return signs.is_likely ? ARTICLE_LIKELY : odds_of_query(parts.query);
}

static bool take_number(struct span *rest, size_t digits, int64_t min, int64_t max, int64_t *out)
{
    if (!scan_char(rest, '/'))
        scan_char(rest, '-');
    struct span head = scan_head(*rest, digits);
    return span_to_int(scan_take(rest, scan_while(&head, ascii_is_digit).len), min, max, out);
}

const char *article_url_day(struct arena *arena, const char *url)
{
    for (struct span path = url_split(span_of(url)).path; path.len; span_cut(&path, "/-_")) {
        struct span rest = path;
        int64_t year = 0, month = 0, day = 0;
        if (!take_number(&rest, 4, FIRST_YEAR, LAST_YEAR, &year) || !take_number(&rest, 2, 1, 12, &month))
            continue;
        /* "/2026/12/5-ways" has no day, and "/202612/" none either. */
        const bool by_folders = scan_at(rest, 0) == '/';
        const bool by_hyphens = scan_at(rest, 0) == '-';
        if (take_number(&rest, 2, 1, 31, &day) && !ascii_is_digit(scan_at(rest, 0)) &&
            (by_hyphens || scan_at(rest, 0) == '/') && (by_folders || by_hyphens || path.len - rest.len == 8))
            return arena_printf(arena, "%d-%02d-%02d", (int)year, (int)month, (int)day);
    }
    return NULL;
}
