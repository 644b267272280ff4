/* story_routes.h - stories in the API. */
#ifndef TIDINGS_SITE_STORY_ROUTES_H
#define TIDINGS_SITE_STORY_ROUTES_H

#include "app/http/route.h"

extern const struct route story_routes[];

#endif
