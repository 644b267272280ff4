/* profile.h - what the clusterer knows of a story: its weightiest words, and when and by whom it was covered. No I/O.
 */
#ifndef TIDINGS_RANK_PROFILE_H
#define TIDINGS_RANK_PROFILE_H

#include "app/core/clock.h"

enum { PROFILE_TERMS_MAX = 48 };
#define KEY_BITS 0x7FFFFFFFU

/* Of an ordinary word in one article. A name or a number has more, but in a summary still less than HEADLINE_WEIGHT. */
#define HEADLINE_WEIGHT 1.0F
#define BODY_WEIGHT 0.6F

struct profile_term {
    uint32_t key : 31;   /* a hash of the stem */
    uint32_t slight : 1; /* so short that it is likely to be common, whatever has been counted */
    float weight;        /* summed over the story's articles */
};

struct story_profile {
    int64_t id;
    int64_t articles;
    int64_t publisher; /* 0 if there are several */
    unix_time mean_at; /* of its articles */
    unix_time latest_at;
    size_t count;
    struct profile_term *terms; /* room for PROFILE_TERMS_MAX is the caller's to give */
};

struct article_text {
    int64_t id;
    int64_t publisher; /* not 0 */
    unix_time published_at;
    const char *language; /* may be NULL */
    struct span title, summary, content;
};

/* The story of this one article. Only the start of each text is read, so the cost has a bound. */
void profile_of_article(const struct article_text *article, struct story_profile *out);

/* As bytes that are the same on every machine. The id is not among them. */
void profile_pack(const struct story_profile *profile, struct buf *out);

/* False if `bytes` is not what profile_pack() writes. */
bool profile_unpack(struct span bytes, struct story_profile *out);

#endif
