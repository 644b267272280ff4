/* admin_routes.h - those of the console's routes that no operation or page declares; console.h gives the rest. */
#ifndef TIDINGS_ADMIN_ADMIN_ROUTES_H
#define TIDINGS_ADMIN_ADMIN_ROUTES_H

#include "app/http/route.h"

extern const struct route admin_routes[];

#endif
