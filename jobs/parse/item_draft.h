/* item_draft.h - from an article's raw fields, however they arrived, to a finished item.
 *
 * Start with `struct item_draft draft = { .scratch = arena, .base = address };`, set what is known, and finish. The
 * draft points to the caller's text and to `scratch`; the finished item does not. */
#ifndef TIDINGS_PARSE_ITEM_DRAFT_H
#define TIDINGS_PARSE_ITEM_DRAFT_H

#include "jobs/parse/html_text.h"
#include "jobs/parse/item.h"
#include "jobs/parse/picture.h"

enum { ITEM_AUTHORS_MAX = 6 };

struct item_text {
    struct span text;
    enum text_kind kind;
    const char *base; /* for the pictures in it, if not the draft's */
};

struct item_draft {
    struct arena *scratch;
    const char *base; /* for relative addresses */

    struct item_text title;
    struct item_text summary;
    struct item_text content;  /* stands in for a missing summary, and may hold the picture */
    const char *link;          /* from link_resolve() */
    const char *original_link; /* the same, where `link` leads through a click counter */
    struct span guid;
    const char *language; /* from language_tag() */
    bool is_dated;
    unix_time published_at;
    struct picture picture; /* for picture_consider() */

    /* For the functions below. */
    const char *authors[ITEM_AUTHORS_MAX];
    size_t author_count;
    const char *tags[ITEM_TAGS_MAX];
    size_t tag_count;
    struct item_media media[ITEM_MEDIA_MAX];
    size_t media_count;
    size_t additions;
};

/* Each leaves out repeats, and what is past the item's limits. An author is a name: a mail address is dropped. */
void item_draft_add_author(struct item_draft *draft, struct span author);
void item_draft_add_tag(struct item_draft *draft, struct span tag);

/* A file that comes with the article. By its type (a MIME type, or just "image", "audio" or "video"), or else by its
 * extension, it is a candidate for the picture, one of the media, or nothing. */
void item_draft_attach(struct item_draft *draft, const char *base, struct picture_offer file, struct span type);

/* ST_NOT_FOUND if it has neither a link nor any text. Everything in *out lives in `arena`, which may be `scratch`. */
enum status item_draft_finish(struct arena *arena, struct item_draft *draft, struct item *out);

#endif
