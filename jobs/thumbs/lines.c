#include "jobs/thumbs/lines.h"

#include "app/core/clock.h"
#include "app/core/crypto.h"

#define LONGEST_BOOKING_MS (15 * MINUTE * 1000) /* in case the line moves faster than we thought */

struct line *lines_find(struct lines *lines, const char *site)
{
    const uint64_t hash = hash_quick(span_of(site), 0);
    struct line *line = &lines->slots[hash % LINE_SLOTS];
    if (line->site != hash)
        *line = (struct line){ .site = hash };
    if (line->pass != lines->pass) {
        line->pass = lines->pass;
        line->now = (struct line_count){ 0 };
    }
    return line;
}

int64_t line_book(struct line *line, int64_t now_ms, int64_t host_delay_ms)
{
    const int64_t turn_ms = line->turn_at_ms > now_ms ? line->turn_at_ms : now_ms;
    const int64_t soonest_ms = turn_ms + line->now.waiting * host_delay_ms;
    if (line->booked_until_ms < soonest_ms)
        line->booked_until_ms = soonest_ms;
    else if (line->booked_until_ms < soonest_ms + LONGEST_BOOKING_MS)
        line->booked_until_ms += host_delay_ms;
    return 1 + (line->booked_until_ms - now_ms) / 1000;
}
