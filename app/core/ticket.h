/* ticket.h - the ids and links in notifications, which only the holder of the site's secret can make. No I/O.
 *
 * A ticket is a number and its signature, in 32 characters of base64url. It never expires by itself. */
#ifndef TIDINGS_CORE_TICKET_H
#define TIDINGS_CORE_TICKET_H

#include "app/core/buf.h"

/* Below site.url, each followed by a ticket. */
#define PATH_CONFIRM "/confirm/"         /* TICKET_CONFIRM */
#define PATH_PREFERENCES "/preferences/" /* TICKET_SUBSCRIBER */
#define PATH_UNSUBSCRIBE "/unsubscribe/" /* TICKET_SUBSCRIBER; RFC 8058 posts here */
#define PATH_OPENED "/opened/"           /* TICKET_MESSAGE; a mail's picture */
#define PATH_FOLLOW "/follow/"           /* TICKET_MESSAGE, then ?to=URL&sig=SIGNATURE */

/* For site_secret_read(): the `secret` below, and that of vapid_key_make(). */
#define NOTIFY_SECRET "notifications"

enum { TICKET_LENGTH = 32 };

enum ticket_kind {
    TICKET_MESSAGE = 'm',    /* a message's id; its number is one of app/store/delivery.h */
    TICKET_SUBSCRIBER = 's', /* a subscriber's id; lets its holder change or end the subscription */
    TICKET_CONFIRM = 'c',    /* a subscriber's id; it is only ever mailed, so it proves the address */
};

struct ticket {
    char text[TICKET_LENGTH + 1];
};

struct ticket ticket_make(struct span secret, enum ticket_kind kind, int64_t number);

/* False unless `text` is a ticket of that kind, and ours. */
bool ticket_read(struct span secret, enum ticket_kind kind, struct span text, int64_t *number);

/* Appends the link that records an opening of the message and leads on to `target`. */
void ticket_add_follow_link(struct buf *out, const char *site_url, struct span secret, const char *message_id,
                            const char *target);

/* Whether `signature` is that link's, so that nobody can make us redirect elsewhere. `target` is decoded. */
bool ticket_allows_target(struct span secret, struct span message_id, struct span target, struct span signature);

#endif
