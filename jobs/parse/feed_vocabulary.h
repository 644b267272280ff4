/* feed_vocabulary.h - what the elements of RSS, Atom, news sitemaps and their extensions mean. */
#ifndef TIDINGS_PARSE_FEED_VOCABULARY_H
#define TIDINGS_PARSE_FEED_VOCABULARY_H

#include "jobs/parse/xml.h"

enum feed_space {
    SPACE_OTHER,
    SPACE_CORE, /* RSS, Atom and sitemaps, whose elements publishers mix freely */
    SPACE_ATOM, /* Atom's elements under a prefix, inside RSS */
    SPACE_CONTENT,
    SPACE_DUBLIN_CORE,
    SPACE_MEDIA,
    SPACE_ITUNES,
    SPACE_NEWS,
    SPACE_IMAGE,
    SPACE_PROXY, /* FeedBurner and its like */
    SPACE_ENCLOSURE,
    SPACE_YANDEX,
};

enum feed_field {
    FIELD_NONE,
    FIELD_GROUP, /* holds further fields */
    FIELD_TITLE,
    FIELD_SUMMARY,
    FIELD_CONTENT,
    FIELD_LINK,
    FIELD_ORIGINAL_LINK,
    FIELD_GUID,
    FIELD_DATE,
    FIELD_AUTHOR,
    FIELD_TAG,
    FIELD_KEYWORDS,
    FIELD_LANGUAGE,
    FIELD_PUBLICATION,
    FIELD_FILE,
    FIELD_PICTURE,
    FIELD_THUMBNAIL,
    FIELD_COVER,
    FIELD_COUNT,
};

struct feed_term {
    enum feed_space space;
    const char *name;
    enum feed_field field;
    int rank; /* of two elements for one field the higher wins, and of equals the first */
};

extern const struct xml_outline feed_outline;

/* By the element's namespace, however that is misspelt, or else by its customary prefix. */
enum feed_space feed_vocabulary_space(const struct xml_element *element);

/* Never NULL: an unknown element is FIELD_NONE. */
const struct feed_term *feed_vocabulary_term(enum feed_space space, struct span name);

#endif
