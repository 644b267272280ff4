/* campaign_routes.h - campaigns and subscribers in the console and the operator's API. */
#ifndef TIDINGS_ADMIN_CAMPAIGN_ROUTES_H
#define TIDINGS_ADMIN_CAMPAIGN_ROUTES_H

#include "app/http/route.h"

extern const struct route campaign_routes[];

#endif
