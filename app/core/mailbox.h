/* mailbox.h - mail addresses, as people write them. No I/O. */
#ifndef TIDINGS_CORE_MAILBOX_H
#define TIDINGS_CORE_MAILBOX_H

#include "app/core/text.h"

struct mailbox {
    const char *name;    /* one line, or NULL */
    const char *address; /* safe in a header or an SMTP command; its domain is in lower case and in ASCII */
};

/* Takes "ann@example.org", "Ann Lee <ann@example.org>" and "mailto:ann@example.org". A quoted or non-ASCII part before
 * the @ is refused, as many servers would. ST_INVALID quotes the text and says what is wrong. */
enum status mailbox_parse(struct arena *arena, struct span text, struct mailbox *out);

#endif
