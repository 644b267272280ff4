/* cursor.h - a position in one view, as text that a client hands back.
 *
 * The checksum catches a cursor that was damaged, or taken to another view. It is no secret and need not be: a made-up
 * cursor shows only what paging would. */
#ifndef TIDINGS_SITE_CURSOR_H
#define TIDINGS_SITE_CURSOR_H

#include "app/store/article.h"

enum { CURSOR_LENGTH = 40 };

/* Letters and digits only, so it needs no escaping anywhere. */
struct cursor {
    char text[CURSOR_LENGTH + 1];
};

struct cursor cursor_make(struct view view, struct position position);

/* ST_INVALID unless cursor_make() gives this text for this view. */
enum status cursor_read(struct view view, const char *text, struct position *out);

#endif
