/* provider.h - what all senders agree on about one provider: its rate, its quotas, and when to leave it alone. */
#ifndef TIDINGS_STORE_PROVIDER_H
#define TIDINGS_STORE_PROVIDER_H

#include "app/store/db.h"

/* In messages; 0 is no limit. */
struct provider_limits {
    int64_t a_second, an_hour, a_day;
};

struct allowance {
    size_t granted;
    int64_t wait_ms;  /* if none was */
    const char *held; /* why, if more than the rate is in the way; in the caller's arena */
};

/* Takes up to `wanted` messages from the allowance. Not in a transaction, as every sender waits for its end. */
enum status provider_allow(struct db *db, struct arena *arena, const char *name, const struct provider_limits *limits,
                           size_t wanted, bool urgent, struct allowance *out);

/* Nobody sends for `seconds`, and for a minute after that the rate is halved. */
enum status provider_throttled(struct db *db, struct arena *arena, const char *name, int64_t seconds, const char *why);

/* Failures in a row pause it, first for `backoff` seconds, so that an outage does not use up every batch's attempts. */
enum status provider_failed(struct db *db, struct arena *arena, const char *name, int64_t backoff, const char *why);
enum status provider_worked(struct db *db, struct arena *arena, const char *name);

#endif
