/* feed_field.h - gathering one element of an XML feed, and putting it in its place in the item or the feed. */
#ifndef TIDINGS_PARSE_FEED_FIELD_H
#define TIDINGS_PARSE_FEED_FIELD_H

#include "jobs/parse/feed_build.h"
#include "jobs/parse/feed_vocabulary.h"

struct feed_fields {
    struct feed_build *build;
    bool in_item;
    int item_ranks[FIELD_COUNT]; /* of what each field holds so far */
    const char *feed_author;

    /* The element being gathered. */
    enum feed_field field; /* FIELD_NONE when there is none */
    int rank;
    enum text_kind kind;
    bool is_xhtml;
    bool is_permalink;
    bool is_skipping; /* in a child that is not part of its value */
    const char *base;
    struct span type; /* of a file whose address is its text */
    struct buf text;  /* on the heap */
};

/* An element starts directly in the item or the feed. Returns whether its text is wanted; if so, pass on all that is
 * in it and then call feed_field_close(). */
bool feed_field_open(struct feed_fields *fields, const struct feed_term *term, const struct xml_element *element,
                     const char *base);

void feed_field_open_child(struct feed_fields *fields, const struct xml_element *element);
void feed_field_add_text(struct feed_fields *fields, struct span piece);
void feed_field_close_child(struct feed_fields *fields, struct span name);
void feed_field_close(struct feed_fields *fields);

/* Takes `address` as the item's link, unless it has one of a higher rank. */
void feed_field_offer_link(struct feed_fields *fields, const char *base, struct span address, int rank);

#endif
