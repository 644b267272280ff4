/* mail.h - a letter as a mail, with a text and an HTML part and one-click unsubscribing (RFC 8058). No I/O. */
#ifndef TIDINGS_NOTIFY_MAIL_H
#define TIDINGS_NOTIFY_MAIL_H

#include "app/core/mailbox.h"
#include "jobs/notify/letter.h"

/* What every mail has in common. */
struct stationery {
    const struct settings *settings;
    struct mailbox from;
    const char *domain;
    const char *headers;
};

/* `settings` must outlive it, as must `arena`. */
enum status stationery_make(struct arena *arena, const struct settings *settings, struct stationery *out);

/* The whole of what follows DATA, in `arena`. */
enum status mail_write(struct arena *arena, const struct stationery *stationery, const struct stretch *stretch,
                       const struct letter *letter, struct span *out);

#endif
