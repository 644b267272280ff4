/* carrier.h - one channel's protocol, spoken on threads of its own.
 *
 * A carrier never touches the database, so a provider that hangs delays neither a lease nor another channel. Each has
 * its own connections: a stranger's push endpoint cannot borrow one that was made without the guard. */
#ifndef TIDINGS_NOTIFY_CARRIER_H
#define TIDINGS_NOTIFY_CARRIER_H

#include "jobs/notify/tray.h"

struct carrier {
    void (*send)(struct carrier *carrier, struct stretch *stretch);

    /* Abandons what is under way, and frees the carrier. */
    void (*close)(struct carrier *carrier);
};

/* All of it must outlive the carrier. */
struct carrier_setup {
    const struct settings *settings;
    struct span secret;
    sem_t *bell;
};

/* The channel has passed channel_check(), and libcurl has been initialised. */
typedef enum status carrier_opener(const struct carrier_setup *setup, struct carrier **out);
carrier_opener smtp_open, webpush_open, fcm_open, gateway_open;

/* Connects and signs in to mail.url as a sender would, and sends no mail. */
enum status smtp_probe(struct arena *arena, const struct settings *settings);

#endif
