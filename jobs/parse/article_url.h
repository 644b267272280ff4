/* article_url.h - what an address alone says about whether it is an article's. Addresses must be normalized. */
#ifndef TIDINGS_PARSE_ARTICLE_URL_H
#define TIDINGS_PARSE_ARTICLE_URL_H

#include "app/core/clock.h"

enum article_odds {
    ARTICLE_NEVER,  /* a home page, a tag, an author, an archive, a form, a file */
    ARTICLE_UNSURE, /* "/world/europe", "/harbour-fire" */
    ARTICLE_LIKELY, /* it has a date, an id or a slug of several words */
};

enum article_odds article_url_odds(const char *url);

/* "/", "/index.html", "/en/". */
bool article_url_is_home(const char *url);

/* The day in "/2026/12/25/", "/20261225/" or "/2026-12-25-", as "2026-12-25"; NULL if it has none. */
const char *article_url_day(struct arena *arena, const char *url);

#endif
