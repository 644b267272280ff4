/* wire.h - a carrier that speaks HTTP: one thread with many POSTs under way, multiplexed where the server has HTTP/2.
 *
 * A dialect writes the requests and reads the answers, on that thread. No redirect is followed. */
#ifndef TIDINGS_NOTIFY_WIRE_H
#define TIDINGS_NOTIFY_WIRE_H

#include "jobs/notify/carrier.h"

enum { POST_HEADERS_MAX = 8 };

struct post {
    const char *url;
    const char *headers[POST_HEADERS_MAX]; /* "Name: value"; those that are NULL are left out */
    struct buf body;
    int64_t note; /* the dialect's own, handed back with the answer */
};

struct answer {
    int code;
    int64_t retry_after; /* seconds, or 0 */
    struct span body;
    int64_t note;
};

struct dialect {
    size_t letters_a_post;
    bool guarded; /* strangers chose the addresses */

    /* The strings must last as long as `arena`. ST_INVALID refuses the letters; any other failure is an outage. */
    enum status (*write)(void *self, struct arena *arena, const struct parcel *parcel, struct post *post);

    /* Gives each letter its outcome. */
    void (*read)(void *self, const struct parcel *parcel, const struct answer *answer);
    void (*free)(void *self);
};

/* Takes over `self`, even if it fails. */
enum status wire_open(const struct carrier_setup *setup, const struct dialect *dialect, void *self,
                      struct carrier **out);

/* What an HTTP status means where the protocol says nothing more. `detail` may be NULL. */
struct outcome answer_outcome(const struct answer *answer, const char *detail);

#endif
