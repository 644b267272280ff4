/* story_copies.h - tells when two articles of a story carry one text, as an agency's customers do. No I/O. */
#ifndef TIDINGS_STORE_STORY_COPIES_H
#define TIDINGS_STORE_STORY_COPIES_H

#include "app/store/article.h"

/* A bit for each pair of neighbouring words. */
struct word_pairs {
    uint64_t bits[8];
    int count;
};

struct wording {
    struct word_pairs title, summary;
    int64_t publisher;
};

struct wording wording_of(const struct article *article);

/* The first of `earlier` with nearly the same headline or summary; `count` if there is none. */
size_t wording_find_original(const struct wording *earlier, size_t count, const struct wording *wording);

#endif
