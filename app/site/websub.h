/* websub.h - where WebSub hubs verify subscriptions and push feeds. */
#ifndef TIDINGS_SITE_WEBSUB_H
#define TIDINGS_SITE_WEBSUB_H

#include "app/http/route.h"

extern const struct route websub_routes[];

#endif
