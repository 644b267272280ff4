#include "jobs/parse/feed_vocabulary.h"

static const char *const roots[] = { "rss", "feed", "rdf", "channel", "urlset", "sitemapindex" };
static const char *const records[] = { "item", "entry", "channel", "url", "sitemap" };
static const char *const fields[] = {
    "title", "link",    "description", "pubdate",  "guid",      "id",         "published", "updated",
    "loc",   "summary", "content",     "category", "enclosure", "dc:creator", "dc:date",   "content:encoded",
};

const struct xml_outline feed_outline = {
    .roots = { roots, COUNT_OF(roots) },
    .records = { records, COUNT_OF(records) },
    .fields = { fields, COUNT_OF(fields) },
};

/* A namespace is known by a part of its address, as the scheme, the version and the closing slash all vary. */
static const struct {
    const char *part;
    const char *prefix;
    enum feed_space space;
} spaces[] = {
    { "w3.org/2005/atom", "atom", SPACE_ATOM },
    { "purl.org/atom/ns", "a10", SPACE_ATOM },
    { "purl.org/dc/elements", "dc", SPACE_DUBLIN_CORE },
    { "purl.org/dc/terms", "dcterms", SPACE_DUBLIN_CORE },
    { "/modules/content", "content", SPACE_CONTENT },
    { "yahoo.com/mrss", "media", SPACE_MEDIA },
    { "rssboard.org/media-rss", "media", SPACE_MEDIA },
    { "itunes.com/dtds", "itunes", SPACE_ITUNES },
    { "sitemap-news", "news", SPACE_NEWS },
    { "sitemap-image", "image", SPACE_IMAGE },
    { "feedburner/ext", "feedburner", SPACE_PROXY },
    { "pheedo.com/namespace", "pheedo", SPACE_PROXY },
    { "rss_2.0/enc", "enc", SPACE_ENCLOSURE },
    { "news.yandex.ru", "yandex", SPACE_YANDEX },
    { "purl.org/rss/1.0", "rss", SPACE_CORE },
    { "sitemaps.org/schemas/sitemap", "sitemap", SPACE_CORE },
};

static const struct feed_term terms[] = {
    { SPACE_CORE, "title", FIELD_TITLE, 3 },
    { SPACE_CORE, "link", FIELD_LINK, 4 },
    { SPACE_CORE, "description", FIELD_SUMMARY, 4 },
    { SPACE_CORE, "pubdate", FIELD_DATE, 6 },
    { SPACE_CORE, "guid", FIELD_GUID, 3 },
    { SPACE_CORE, "category", FIELD_TAG, 1 },
    { SPACE_CORE, "author", FIELD_AUTHOR, 2 },
    { SPACE_CORE, "enclosure", FIELD_FILE, 1 },
    { SPACE_CORE, "language", FIELD_LANGUAGE, 1 },

    { SPACE_CORE, "id", FIELD_GUID, 2 },
    { SPACE_CORE, "summary", FIELD_SUMMARY, 3 },
    { SPACE_CORE, "content", FIELD_CONTENT, 2 },
    { SPACE_CORE, "published", FIELD_DATE, 6 },
    { SPACE_CORE, "issued", FIELD_DATE, 6 },
    { SPACE_CORE, "created", FIELD_DATE, 3 },
    { SPACE_CORE, "updated", FIELD_DATE, 2 },
    { SPACE_CORE, "modified", FIELD_DATE, 2 },

    /* In no standard, but in many feeds. */
    { SPACE_CORE, "date", FIELD_DATE, 3 },
    { SPACE_CORE, "url", FIELD_LINK, 2 },
    { SPACE_CORE, "image", FIELD_PICTURE, 1 },
    { SPACE_CORE, "img", FIELD_PICTURE, 1 },
    { SPACE_CORE, "imageurl", FIELD_PICTURE, 1 },
    { SPACE_CORE, "fullimage", FIELD_PICTURE, 1 },
    { SPACE_CORE, "thumbnail", FIELD_THUMBNAIL, 1 },

    { SPACE_CONTENT, "encoded", FIELD_CONTENT, 3 },
    { SPACE_YANDEX, "full-text", FIELD_CONTENT, 1 },
    { SPACE_PROXY, "origlink", FIELD_ORIGINAL_LINK, 1 },
    { SPACE_ENCLOSURE, "enclosure", FIELD_FILE, 1 },

    { SPACE_DUBLIN_CORE, "creator", FIELD_AUTHOR, 2 },
    { SPACE_DUBLIN_CORE, "date", FIELD_DATE, 4 },
    { SPACE_DUBLIN_CORE, "issued", FIELD_DATE, 5 },
    { SPACE_DUBLIN_CORE, "created", FIELD_DATE, 3 },
    { SPACE_DUBLIN_CORE, "modified", FIELD_DATE, 2 },
    { SPACE_DUBLIN_CORE, "title", FIELD_TITLE, 2 },
    { SPACE_DUBLIN_CORE, "description", FIELD_SUMMARY, 2 },
    { SPACE_DUBLIN_CORE, "subject", FIELD_TAG, 1 },
    { SPACE_DUBLIN_CORE, "language", FIELD_LANGUAGE, 1 },

    { SPACE_MEDIA, "group", FIELD_GROUP, 1 },
    { SPACE_MEDIA, "content", FIELD_FILE, 1 },
    { SPACE_MEDIA, "thumbnail", FIELD_THUMBNAIL, 1 },
    { SPACE_MEDIA, "title", FIELD_TITLE, 1 },
    { SPACE_MEDIA, "description", FIELD_CONTENT, 1 },
    { SPACE_MEDIA, "keywords", FIELD_KEYWORDS, 1 },

    { SPACE_ITUNES, "title", FIELD_TITLE, 1 },
    { SPACE_ITUNES, "summary", FIELD_SUMMARY, 2 },
    { SPACE_ITUNES, "subtitle", FIELD_SUMMARY, 1 },
    { SPACE_ITUNES, "author", FIELD_AUTHOR, 1 },
    { SPACE_ITUNES, "keywords", FIELD_KEYWORDS, 1 },
    { SPACE_ITUNES, "image", FIELD_COVER, 1 },

    { SPACE_CORE, "loc", FIELD_LINK, 4 },
    { SPACE_CORE, "lastmod", FIELD_DATE, 1 },
    { SPACE_NEWS, "news", FIELD_GROUP, 1 },
    { SPACE_NEWS, "publication", FIELD_GROUP, 1 },
    { SPACE_NEWS, "name", FIELD_PUBLICATION, 1 },
    { SPACE_NEWS, "language", FIELD_LANGUAGE, 1 },
    { SPACE_NEWS, "title", FIELD_TITLE, 3 },
    { SPACE_NEWS, "publication_date", FIELD_DATE, 6 },
    { SPACE_NEWS, "keywords", FIELD_KEYWORDS, 1 },
    { SPACE_IMAGE, "image", FIELD_GROUP, 1 },
    { SPACE_IMAGE, "loc", FIELD_PICTURE, 1 },
};

enum feed_space feed_vocabulary_space(const struct xml_element *element)
{
    const struct span uri = span_of(element->namespace_uri);
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (span_find_fold(uri, spaces[i].part))
            return spaces[i].space == SPACE_ATOM && !element->prefix ? SPACE_CORE : spaces[i].space;
    for (size_t i = 0; element->prefix && i < COUNT_OF(spaces); i++)
        if (span_is_fold(span_of(element->prefix), spaces[i].prefix))
            return spaces[i].space;
    return element->prefix ? SPACE_OTHER : SPACE_CORE;
}

const struct feed_term *feed_vocabulary_term(enum feed_space space, struct span name)
{
    static const struct feed_term unknown = { SPACE_OTHER, "", FIELD_NONE, 0 };
    space = space == SPACE_ATOM ? SPACE_CORE : space;
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        if (terms[i].space == space && terms[i].name[0] == ascii_lower(name.data[0]) &&
            span_is_fold(name, terms[i].name))
            return &terms[i];
    return &unknown;
}
