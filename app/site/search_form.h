/* search_form.h - a search as a request's query spells it, for the API, the page and the feed alike. */
#ifndef TIDINGS_SITE_SEARCH_FORM_H
#define TIDINGS_SITE_SEARCH_FORM_H

#include "app/site/listing.h"
#include "app/store/search.h"

/* Reads q, publisher, from, to and sort. Nothing in q is an error; ST_INVALID names any other parameter. */
enum status search_form_read(const struct request *req, struct search_request *out);

/* Its context is a struct search_request; the view, limit and cursor are the listing's. */
listing_loader search_form_load;

/* Those parameters in one spelling, each after "&": for links and cache keys. */
const char *search_form_query(struct arena *arena, const struct search_request *search);

/* As listing_link(). */
const char *search_form_link(const struct request *req, const char *root, const char *path,
                             const struct search_request *search, struct selection selection);

#endif
