/* posting.h - the body of the article webhook. No I/O.
 *
 * The web program reads it to refuse what is wrong, and `tidings ingest` reads it again from the inbox. */
#ifndef TIDINGS_CORE_POSTING_H
#define TIDINGS_CORE_POSTING_H

#include "app/core/clock.h"

enum { POSTINGS_MAX = 1000 };

/* Text is as it was sent, and NULL if it is absent, null or blank. */
struct posting {
    const char *url; /* cleaned */
    bool retracted;  /* if so, nothing below is set */
    const char *title;
    const char *guid;
    const char *summary;
    const char *content;
    const char *author;
    const char *language;
    const char *image; /* absolute and normalized */
    const char *category;
    unix_time published_at;
    struct text_list tags;
};

struct posting_list {
    const struct posting *items;
    size_t count;
    bool is_json; /* set on failure too: whether it is a field that is wrong, and not the syntax */
};

/* ST_INVALID names the item, from 1, and its field. ST_TOO_LARGE past POSTINGS_MAX. */
enum status postings_read(struct arena *arena, struct span body, struct posting_list *out);

/* Puts "item 3: " before the recorded cause. */
enum status posting_blame(enum status st, size_t index);

#endif
