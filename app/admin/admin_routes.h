/* admin_routes.h - the console and the operator's API. */
#ifndef TIDINGS_ADMIN_ADMIN_ROUTES_H
#define TIDINGS_ADMIN_ADMIN_ROUTES_H

#include "app/http/route.h"

extern const struct route admin_routes[];

#endif
