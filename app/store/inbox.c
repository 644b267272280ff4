#include "app/store/inbox.h"

const struct queue inbox_queue = {
    .name = "inbox", .lease_ms = 20000, .most_attempts = 8, .first_backoff = 2, .longest_backoff = 60, .in_order = true
};
