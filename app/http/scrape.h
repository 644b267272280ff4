/* scrape.h - the metrics that both web programs have, and who may read them. */
#ifndef TIDINGS_HTTP_SCRAPE_H
#define TIDINGS_HTTP_SCRAPE_H

#include "app/core/exposition.h"
#include "app/http/route.h"

/* Counts a request under its route. The console's routes count as one, and so do those of the API. */
void scrape_note_request(const struct request *req, enum http_status status, int64_t took_us);

/* Starts the reply with this machine's requests, log lines, workers, breakers and disks, labelled with `program`.
 * ST_DENIED unless the client has `key` or, if that is NULL, is on this machine and came through no proxy. */
enum status scrape_begin(struct request *req, const char *program, const char *key);

#endif
