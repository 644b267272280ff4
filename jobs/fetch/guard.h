/* guard.h - where a connection may go when a stranger chose the address. No I/O. */
#ifndef TIDINGS_FETCH_GUARD_H
#define TIDINGS_FETCH_GUARD_H

#include "app/core/settings.h"

/* Before any DNS look-up: with fetch.public off, only an IP address or a localhost name gets further. ST_DENIED. */
enum status guard_check_url(const struct fetch_settings *settings, const char *url);

/* For the address that is about to be connected to, so no trick of DNS or spelling gets past. */
bool guard_allows(const struct fetch_settings *settings, const struct address *address);

/* ST_DENIED, with why guard_allows() said no and which setting would change that. */
enum status guard_refusal(const struct fetch_settings *settings);

#endif
