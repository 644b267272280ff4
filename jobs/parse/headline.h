/* headline.h - an article's headline, from titles that also name the site or the section. */
#ifndef TIDINGS_PARSE_HEADLINE_H
#define TIDINGS_PARSE_HEADLINE_H

#include "app/core/text.h"

/* All are lines as utf8_line() gives them, and any may be NULL. */
struct headline_clues {
    struct text_list stated;     /* titles from the page's metadata, the most trusted first */
    const char *tab;             /* its <title> */
    struct text_list headings;   /* those that may be the article's, the likeliest first */
    const char *main_heading;    /* the first <h1> of its content */
    struct text_list site_names; /* whatever the site calls itself */
    struct span domain;          /* the registrable one */
};

/* A part of one of the clues; empty if there are none. */
struct span headline_choose(const struct headline_clues *clues);

/* Whether two texts are the same but for spaces, punctuation, accents and letter case. */
bool headline_same(struct span a, struct span b);

#endif
