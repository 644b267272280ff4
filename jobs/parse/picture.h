/* picture.h - choosing an article's picture among those that it offers. */
#ifndef TIDINGS_PARSE_PICTURE_H
#define TIDINGS_PARSE_PICTURE_H

#include "app/core/text.h"

/* How a picture is offered. The value is the width that it is taken to have if it states none. */
enum picture_role {
    PICTURE_COVER = 150, /* a podcast's artwork, often the same for every episode */
    PICTURE_THUMBNAIL = 300,
    PICTURE_INLINE = 400,
    PICTURE_MAIN = 1000,
};

struct picture_offer {
    struct span url;
    enum picture_role role;
    struct span width, height; /* as written; empty if unknown */
};

/* Starts zeroed. */
struct picture {
    const char *url; /* the widest so far, or NULL */
    int width;
    size_t offers;
};

/* Keeps the offer if it is wider than the best so far, and is no tracking pixel, emoji, avatar, button or advert. */
void picture_consider(struct arena *arena, struct picture *best, const char *base, struct picture_offer offer);

/* Considers the first suitable picture in `html`, at its largest size. Later ones seldom stand for the article. */
void picture_consider_html(struct arena *arena, struct picture *best, const char *base, struct span html);

/* Whether an address ends as a picture file's does. */
bool picture_has_extension(struct span url);

#endif
