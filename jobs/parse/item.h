/* item.h - one article as a publisher offers it, whichever way it arrives.
 *
 * Text is one line of plain, well-formed UTF-8 within its limit; addresses are absolute http(s). What is absent is
 * NULL. */
#ifndef TIDINGS_PARSE_ITEM_H
#define TIDINGS_PARSE_ITEM_H

#include "app/core/clock.h"
#include "app/core/text.h"

/* In characters, or in entries for the lists. */
enum {
    ITEM_TITLE_MAX = 300,
    ITEM_SUMMARY_MAX = 400,
    ITEM_CONTENT_MAX = 1500,
    ITEM_AUTHOR_MAX = 150,
    ITEM_GUID_MAX = 2048,
    ITEM_TAG_MAX = 80,
    ITEM_TAGS_MAX = 20,
    ITEM_MEDIA_MAX = 8,
};

struct item_media {
    const char *url;
    const char *type; /* such as audio/mpeg */
};

struct item {
    const char *title; /* for an untitled item, the start of its text */
    const char *summary;
    const char *content;  /* the start of its text, if a webhook gave it: for topics and stories, never shown */
    const char *category; /* one of ours, if a webhook named it */
    const char *link;     /* as the publisher gives it, made absolute */
    const char *url;      /* cleaned: where readers go. NULL exactly when `link` is */
    const char *guid;
    const char *author;
    const char *image;
    const char *language;   /* a BCP 47 tag such as "en" or "pt-BR": the item's own, or else its feed's */
    unix_time published_at; /* as stated, and not clamped; TIME_NONE if it is missing or unreadable */
    struct text_list tags;
    const struct item_media *media; /* audio and video */
    size_t media_count;
};

#endif
