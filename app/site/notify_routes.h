/* notify_routes.h - subscribing, leaving, and providers' callbacks. */
#ifndef TIDINGS_SITE_NOTIFY_ROUTES_H
#define TIDINGS_SITE_NOTIFY_ROUTES_H

#include "app/http/route.h"

extern const struct route notify_routes[];

#endif
