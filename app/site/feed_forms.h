/* feed_forms.h - any list of articles as JSON or RSS. Each fills req->body and sets its type. */
#ifndef TIDINGS_SITE_FEED_FORMS_H
#define TIDINGS_SITE_FEED_FORMS_H

#include "app/site/listing.h"

/* What every form says of the feed as a whole. */
struct feed_heading {
    const char *title;
    const char *id; /* the same on every page of the view */
    const char *self;
    const char *next;
    const char *home;
};

enum status feed_form_rss(struct request *req, const struct feed_heading *channel, const struct article_page *articles);

/* The shape of /feed. */
listing_renderer feed_form_api;

#endif
