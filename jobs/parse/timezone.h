/* timezone.h - the zone that a source's operator sets for dates that give none. */
#ifndef TIDINGS_PARSE_TIMEZONE_H
#define TIDINGS_PARSE_TIMEZONE_H

#include "app/core/clock.h"

/* Takes a name from the system's zone database ("Europe/Prague") or an offset ("+09:00").
 * ST_INVALID names the value and the forms that are allowed. */
enum status timezone_check(const char *name);

struct timezone_rules;

/* Reads the zone's rules into the arena, and fails as timezone_check() does. A NULL name gives NULL, which is UTC.
 * The process's own zone is neither used nor changed. */
enum status timezone_load(struct arena *arena, const char *name, const struct timezone_rules **out);

/* The moment at which the zone's clocks showed `wall`, a time written as if it were UTC. A time that the clocks
 * skipped or showed twice is read by the offset from before the change. */
unix_time timezone_to_utc(const struct timezone_rules *zone, unix_time wall);

/* The same for "ET" or "PT": a zone with that standard offset and North America's summer time. */
unix_time timezone_american_to_utc(int64_t standard, unix_time wall);

#endif
