/* mime.h - putting any text into a mail, so that it stays text and every line is short and ASCII. No I/O. */
#ifndef TIDINGS_NOTIFY_MIME_H
#define TIDINGS_NOTIFY_MIME_H

#include "app/core/buf.h"
#include "app/core/mailbox.h"

/* Each appends a whole header: `name` is such as "Subject". `text` is UTF-8. */
void mime_add_text_header(struct buf *out, const char *name, const char *text);
void mime_add_mailbox_header(struct buf *out, const char *name, const struct mailbox *mailbox);

/* Quoted-printable, with each "\n" as CRLF. */
void mime_add_body(struct buf *out, struct span text);

#endif
