#include "jobs/parse/picture.h"

#include "app/core/scan.h"
#include "app/core/url.h"
#include "jobs/parse/html_entity.h"
#include "jobs/parse/html_scan.h"

enum {
    MOST_OFFERS = 100, /* for one article */
    SMALLEST_SIDE = 50,
    BANNER_RATIO = 6, /* 468x60, 728x90 */
    LARGEST_SIDE = 100000,
};

/* clang-format off */
static const char *const unwanted_hosts[] = {
    "gravatar.com", "doubleclick.net", "googlesyndication.com", "googleadservices.com", "google-analytics.com",
    "amazon-adsystem.com", "assoc-amazon.com", "assoc-amazon.jp", "scorecardresearch.com", "quantserve.com",
    "statcounter.com", "da.feedsportal.com", "pi.feedsportal.com",
    "share.feedsportal.com", "res3.feedsportal.com", "pheedo.com", "pheedo.jp", "feedblitz.com", "buysellads.com", "addtoany.com",
    "addthis.com", "sharethis.com", "stats.wordpress.com", "stats.wp.com", "s.w.org", "vgwort.de", "ivwbox.de",
    "xiti.com", "mc.yandex.ru", "counter.yadro.ru", "paypalobjects.com", "licensebuttons.net", "shields.io",
};

static const char *const unwanted_subdomains[] = {
    "ad", "ads", "adserver", "pixel", "beacon", "counter", "stats", "analytics", "track", "tracking", "avatars",
};

/* Whole folder names. In a file's name these words may be the subject of the story. */
static const char *const unwanted_folders[] = {
    "~r", "~ff", "~a", "~4", "emoji", "emojis", "twemoji", "emoticons", "smilies", "smileys", "avatar", "avatars",
    "ads", "adserver", "buttons", "share-buttons", "social-icons", "plugins", "tracker", "tracking", "filetype",
};

/* Whole file names, without their extensions. */
static const char *const unwanted_files[] = {
    "pixel", "spacer", "blank", "clear", "transparent", "1x1", "1px", "beacon", "track", "tracker", "tracking", "count",
    "counter", "stat", "piwik", "matomo", "avatar", "placeholder", "loading", "lazy", "share", "facebook",
    "twitter", "linkedin", "pinterest", "whatsapp", "rss", "button", "rss-pixel", "tracking-pixel", "default-avatar",
};

static const char *const unwanted_classes[] = {
    "wp-smiley", "emoji", "emoticon", "smiley", "avatar", "gravatar", "icon", "ad", "advert", "advertisement",
    "share", "share-button", "social-icon", "author-photo", "author-avatar", "tracking-pixel",
};

static const char *const unwanted_extensions[] = { "svg", "ico", "mp3", "m4a", "mp4", "webm", "m3u8", "swf", "pdf" };
static const char *const picture_extensions[] = { "jpg", "jpeg", "png", "gif", "webp", "avif" };

/* Where a page that loads its pictures late keeps the real address. */
static const char *const lazy_sources[] = { "data-src", "data-lazy-src", "data-original", "data-lazy", "data-url" };
static const char *const source_sets[] = { "srcset", "data-srcset", "data-lazy-srcset" };
/* clang-format on */

/* What follows the last `separator`; all of `text` if there is none. */
static struct span last_part(struct span text, char separator)
{
    const char *found = text.len ? memrchr(text.data, separator, text.len) : NULL;
    return found ? span_skip(text, (size_t)(found - text.data) + 1) : text;
}

bool picture_has_extension(struct span url)
{
    return SPAN_IN(last_part(url_split(url).path, '.'), picture_extensions);
}

static bool is_unwanted_address(const char *address)
{
    const struct url url = url_split(span_of(address));
    struct span domain = url.host;
    if (SPAN_IN(span_cut(&domain, "."), unwanted_subdomains) && span_find(domain, "."))
        return true;
    for (domain = url.host; domain.len; span_cut(&domain, "."))
        if (SPAN_IN(domain, unwanted_hosts))
            return true;

    const struct span file = last_part(url.path, '/');
    for (struct span folders = scan_head(url.path, url.path.len - file.len); folders.len;)
        if (SPAN_IN(span_cut(&folders, "/"), unwanted_folders))
            return true;
    struct span name = file;
    return span_starts_fold(file, "favicon") || SPAN_IN(span_cut(&name, "."), unwanted_files) ||
           SPAN_IN(last_part(name, '.'), unwanted_extensions);
}

/* "640" or "640px"; -1 for anything else, such as "100%". */
static int pixels_of(struct span text)
{
    int64_t value = 0;
    const struct span digits = scan_while(&text, ascii_is_digit);
    return !span_find(text, "%") && span_to_int(digits, 0, LARGEST_SIDE, &value) ? (int)value : -1;
}

static bool is_unwanted_size(int width, int height)
{
    return (width >= 0 && width < SMALLEST_SIDE) || (height >= 0 && height < SMALLEST_SIDE) ||
           (height > 0 && width > BANNER_RATIO * height);
}

/* Returns whether it is suitable, be it the widest or not. */
static bool consider(struct arena *arena, struct picture *best, const char *base, struct span address, int width)
{
    if (!span_trim(address).len || ++best->offers > MOST_OFFERS)
        return false;
    const char *url = url_resolve(arena, base, html_entity_decode(arena, scan_head(address, URL_MAX + 1)));
    if (!url || is_unwanted_address(url))
        return false;
    if (width > best->width) {
        best->url = url;
        best->width = width;
    }
    return true;
}

void picture_consider(struct arena *arena, struct picture *best, const char *base, struct picture_offer offer)
{
    /* In a feed's own elements 0 means unknown; only in HTML does it hide a picture. */
    const int width = span_is(offer.width, "0") ? -1 : pixels_of(offer.width);
    const int height = span_is(offer.height, "0") ? -1 : pixels_of(offer.height);
    const int assumed = width > 0 ? width : height > 0 ? height * 3 / 2 : (int)offer.role;
    if (assumed > best->width && !is_unwanted_size(width, height))
        consider(arena, best, base, offer.url, assumed);
}

struct image {
    struct span url;
    struct span source_set;
    int width, height;
    bool is_lazy;
    bool is_unwanted;
};

static void read_style(struct image *image, struct span style)
{
    while (style.len) {
        struct span value = span_cut(&style, ";");
        const struct span property = span_trim(span_cut(&value, ":"));
        value = span_trim(value);
        const bool is_side = span_is_fold(property, "width") || span_is_fold(property, "height");
        if (span_is_fold(value, "hidden") ? span_is_fold(property, "visibility")
                                          : span_is_fold(value, "none") && span_is_fold(property, "display"))
            image->is_unwanted = true;
        if (is_side &&
            (span_is(value, "1em") || (span_ends_fold(value, "px") && is_unwanted_size(pixels_of(value), -1))))
            image->is_unwanted = true;
    }
}

static struct image read_image(struct span attributes)
{
    struct image image = { .url = span_of(NULL), .source_set = span_of(NULL), .width = -1, .height = -1 };
    for (struct html_attribute attribute; html_scan_attribute(&attributes, &attribute);) {
        const struct span name = attribute.name;
        struct span value = span_trim(attribute.value);
        if (!value.len || span_starts_fold(value, "data:"))
            continue;
        if (span_is_fold(name, "src") && !image.is_lazy) {
            image.url = value;
        } else if (SPAN_IN(name, lazy_sources)) {
            image.url = value;
            image.is_lazy = true;
        } else if (SPAN_IN(name, source_sets)) {
            image.source_set = value;
        } else if (span_is_fold(name, "width")) {
            image.width = pixels_of(value);
        } else if (span_is_fold(name, "height")) {
            image.height = pixels_of(value);
        } else if (span_is_fold(name, "style")) {
            read_style(&image, value);
        } else if (span_is_fold(name, "class")) {
            while (value.len && !image.is_unwanted)
                image.is_unwanted = SPAN_IN(span_cut(&value, " \t\n"), unwanted_classes);
        }
    }
    return image;
}

static bool is_not_space(char c)
{
    return !ascii_is_space(c);
}

/* "a.jpg 640w, b.jpg 1280w" or "a.jpg, b.jpg 2x". An address may hold commas. */
static void take_largest_source(struct image *image)
{
    const int natural = image->width > 0 ? image->width : PICTURE_INLINE;
    for (struct span rest = span_trim(image->source_set); rest.len; rest = span_trim(rest)) {
        struct span url = scan_while(&rest, is_not_space);
        const bool bare = span_ends_fold(url, ",");
        url.len -= bare;
        const struct span size = bare ? span_of(NULL) : span_trim(span_cut(&rest, ","));
        const int number = pixels_of(size);
        const int width = span_ends_fold(size, "w") ? number : number > 1 && number < 10 ? number * natural : natural;
        if (width > image->width || !image->url.len) {
            image->url = url;
            image->width = width;
        }
    }
}

void picture_consider_html(struct arena *arena, struct picture *best, const char *base, struct span html)
{
    struct html_token token;
    while (best->offers < MOST_OFFERS && html_scan_token(&html, &token)) {
        if (token.kind != HTML_START || (token.tag != GUMBO_TAG_IMG && token.tag != GUMBO_TAG_VIDEO))
            continue;
        struct image image = read_image(token.attributes);
        if (token.tag == GUMBO_TAG_VIDEO)
            image.url = html_scan_value(&token, "poster");
        /* A lazy picture may state the size of its one-pixel stand-in. */
        if (image.is_lazy && image.width <= 1 && image.height <= 1)
            image.width = image.height = -1;
        if (image.is_unwanted || is_unwanted_size(image.width, image.height))
            continue;
        take_largest_source(&image);
        if (consider(arena, best, base, image.url, image.width > 0 ? image.width : PICTURE_INLINE))
            return;
    }
}
