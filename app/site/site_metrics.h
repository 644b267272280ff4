/* site_metrics.h - the news site's /metrics: this machine's figures, then those of the whole site from PostgreSQL.
 *
 * What cannot be read is left out, and the reply says so. `?site=off` leaves out the whole site's. */
#ifndef TIDINGS_SITE_SITE_METRICS_H
#define TIDINGS_SITE_SITE_METRICS_H

#include "app/http/request.h"

enum status site_metrics_serve(struct request *req);

#endif
