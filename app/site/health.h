/* health.h - /healthz says that the process is alive, /readyz that it can serve, /healthz/jobs that the jobs run, and
 * /metrics how well. */
#ifndef TIDINGS_SITE_HEALTH_H
#define TIDINGS_SITE_HEALTH_H

#include "app/http/route.h"

extern const struct route health_routes[];

#endif
