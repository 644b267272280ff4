/* metrics.h - the Like service's own figures, for Prometheus. The counters are a machine's, in its shared file. */
#ifndef TIDINGS_LIKES_METRICS_H
#define TIDINGS_LIKES_METRICS_H

#include "app/http/request.h"

/* Counts a GraphQL request, by its status and by how long it took. */
void metrics_note_request(const struct request *req, bool has_errors, int64_t began_us);

enum status metrics_serve(struct request *req);

#endif
