/* digest.h - the day's top stories, for the regions and topics that one person chose. */
#ifndef TIDINGS_NOTIFY_DIGEST_H
#define TIDINGS_NOTIFY_DIGEST_H

#include "jobs/notify/letter.h"

/* The views that have been read, kept in `arena` for as long as the letters that point into them. */
struct digest_views {
    struct arena *arena;
    struct digest_view *first;
};

/* Gives the letter its headlines, and a body that lists them. It gets none if there is no news. */
enum status digest_fill(struct db *db, const struct settings *settings, struct digest_views *views,
                        enum channel channel, struct letter *letter);

#endif
