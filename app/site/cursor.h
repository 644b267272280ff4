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

/* The same for any numbers, in letters, digits, "-" and "_". `scope` names what they belong to. Neighbours that are
 * close take little room. */
const char *cursor_pack(struct arena *arena, const char *scope, struct int_list numbers);
enum status cursor_unpack(struct arena *arena, const char *scope, const char *text, struct int_list *out);

/* ST_INVALID, in the words that all cursors use. */
enum status cursor_refuse(void);

#endif
