/* clock.h - times, which are whole seconds since 1970 in UTC, and durations. */
#ifndef TIDINGS_CORE_CLOCK_H
#define TIDINGS_CORE_CLOCK_H

#include <stdint.h>

#include "app/core/buf.h"

typedef int64_t unix_time;

#define TIME_NONE INT64_MIN /* an absent time */
#define MINUTE INT64_C(60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

unix_time clock_now(void);

/* The time in milliseconds: for what other machines, or this one after a reboot, must understand. */
int64_t clock_now_ms(void);

/* Milliseconds on a clock that never jumps and that the machine's processes share: for deadlines and durations. */
int64_t clock_ms(void);

/* Returns early if a signal arrives. */
void clock_sleep_ms(int64_t ms);

/* 2026-12-25T09:30:00Z */
void clock_add_iso(struct buf *out, unix_time time);

/* Reads that, with or without seconds, a fraction or an offset, with a space for the "T", or a date alone. With no
 * offset it is UTC. Publishers' other spellings are for jobs/parse/date.h. */
bool clock_read_iso(struct span text, unix_time *out);

/* As clock_add_iso(), in the arena; NULL for TIME_NONE. */
const char *clock_iso(struct arena *arena, unix_time time);

/* Fri, 25 Dec 2026 09:30:00 GMT, as HTTP and RSS write it. */
void clock_add_http(struct buf *out, unix_time time);

#endif
