/* watcher.h - one look at the site, and a word to the operator if there is news.
 *
 * Copies on any machines take turns under a lock in PostgreSQL, which also remembers what has been told. A crash
 * between the mail and the commit repeats the mail. That PostgreSQL itself cannot be used is remembered by each
 * machine, and so told once by each. */
#ifndef TIDINGS_WATCH_WATCHER_H
#define TIDINGS_WATCH_WATCHER_H

#include "app/core/notice.h"
#include "app/store/trouble.h"

struct watch_round {
    const struct settings *settings;
    struct arena *arena;
    bool spares_mail_server; /* after a mail has failed, wait ever longer before the next */

    /* Gets what there is to tell if watch.to is unset, or the mail has failed. */
    void (*print)(struct notice bulletin);

    struct trouble_list troubles; /* what was seen; those that are due were told */
    bool has_looked;              /* false if another watcher kept its turn, or the database cannot be used */
};

/* Fails only if there was news that could not be told. It connects for this look alone: connections may be few. */
enum status watcher_look(struct watch_round *round);

#endif
