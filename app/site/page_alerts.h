/* page_alerts.h - what the pages of notifications share. */
#ifndef TIDINGS_SITE_PAGE_ALERTS_H
#define TIDINGS_SITE_PAGE_ALERTS_H

#include "app/site/page.h"

/* A page that says one thing: the strings alerts_KEY and alerts_KEY_advice. */
struct word_to_reader {
    const char *key;
    const char *address;   /* whom it is about; may be NULL */
    const char *button;    /* the key of a button that posts to this same page; may be NULL */
    const char *link, *to; /* the key of a link, and its path; may be NULL */
};

/* For a page that is one person's: it is kept out of search engines and, by alerts_render(), out of every cache. */
enum status alerts_open(struct request *req, struct page *out);
enum status alerts_render(struct page *page);

enum status alerts_say(struct request *req, const struct word_to_reader *word);

/* The script and styles of the form. */
void alerts_add_head(struct page *page);

enum status alerts_read_form(const struct request *req, struct form *out);

#endif
