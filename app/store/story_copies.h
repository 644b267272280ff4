/* story_copies.h - tells when two articles of a story carry one text, as an agency's customers do. No I/O. */
#ifndef TIDINGS_STORE_STORY_COPIES_H
#define TIDINGS_STORE_STORY_COPIES_H

#include "app/store/article.h"

/* A bit for each pair of neighbouring words. */
struct word_pairs {
    uint64_t bits[8];
    int count;
};

struct copy_wording {
    struct word_pairs title, summary;
    int64_t publisher;
};

struct copy_wording wording_of(const struct article *article);

/* The first of `earlier` with nearly the same headline or summary; `count` if there is none. */
size_t wording_find_original(const struct copy_wording *earlier, size_t count, const struct copy_wording *wording);

#endif
