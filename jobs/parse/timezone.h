/* timezone.h - the zone that a source's operator sets for dates that give none. */
#ifndef TIDINGS_PARSE_TIMEZONE_H
#define TIDINGS_PARSE_TIMEZONE_H

#include "app/core/status.h"

/* Takes a name from the system's zone database ("Europe/Prague") or an offset ("+09:00").
 * ST_INVALID names the value and the forms that are allowed. */
enum status timezone_check(const char *name);

#endif
