/* health.h - /healthz says that the process is alive, and /readyz that it can serve; /metrics says how well. */
#ifndef TIDINGS_HTTP_HEALTH_H
#define TIDINGS_HTTP_HEALTH_H

#include "app/http/route.h"

extern const struct route health_routes[];

#endif
