/* channel.h - the ways that a notification can travel, and whether each is set up. No I/O. */
#ifndef TIDINGS_CORE_CHANNEL_H
#define TIDINGS_CORE_CHANNEL_H

#include "app/core/settings.h"

/* The gateway reaches those who have a mail address. */
enum channel { CHANNEL_EMAIL, CHANNEL_WEBPUSH, CHANNEL_FCM, CHANNEL_GATEWAY };

enum { CHANNEL_COUNT = CHANNEL_GATEWAY + 1 };

const char *channel_name(enum channel channel);

/* ST_INVALID lists the channels. */
enum status channel_parse(struct span text, enum channel *out);

/* ST_INVALID names the setting that is missing or wrong. */
enum status channel_check(const struct settings *settings, enum channel channel);

/* What the site's own mails go by: email, or the gateway if only that is set up. It may itself not be. */
enum channel channel_for_mail(const struct settings *settings);

static inline bool channel_is_push(enum channel channel)
{
    return channel == CHANNEL_WEBPUSH || channel == CHANNEL_FCM;
}

#endif
