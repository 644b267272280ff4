/* schedule.h - when a source is polled next. No I/O. */
#ifndef TIDINGS_FETCH_SCHEDULE_H
#define TIDINGS_FETCH_SCHEDULE_H

#include "app/store/source.h"

#define LONGEST_BACKOFF (6 * HOUR)
#define LONGEST_RETRY_AFTER (2 * DAY)
#define PAUSE_AFTER_BARE_429 (10 * MINUTE)

/* Some servers answer 304 for ever, so this often a feed is fetched with no conditions. */
#define WHOLE_FETCH_EVERY (12 * HOUR)

/* While a hub pushes, polling is only a net. */
#define NET_INTERVAL (2 * HOUR)

/* The newest few of both lists of times, newest first. */
struct int_list schedule_merge_history(struct arena *arena, struct int_list history, struct int_list arrivals);

/* High for 12 articles in the last day, medium for 7 in the last week, low for any in 30 days, else dormant. */
enum tier schedule_tier(struct int_list history, unix_time now);

/* The tier whose interval a source keeps. A page costs its publisher more than a feed: 15 minutes, or else an hour. */
enum tier schedule_pace(enum source_kind kind, enum tier tier);

/* Stretches `delay` for a source that is pushed until then, but not past the end of that lease. */
int64_t schedule_net(int64_t delay, unix_time pushed_until, unix_time now);

/* Seconds to the next poll: the tier's interval, doubled for each failure in a row after the first, up to a cap, and
 * moved by up to a tenth either way so that sources added together drift apart. */
int64_t schedule_delay(enum tier tier, int64_t failures);

#endif
