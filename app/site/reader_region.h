/* reader_region.h - the region for a request that names none. */
#ifndef TIDINGS_SITE_READER_REGION_H
#define TIDINGS_SITE_READER_REGION_H

#include "app/http/request.h"

/* The first of: the reader's choice, a CDN's country header, the country of the IP address, Accept-Language, and
 * site.region. A guess counts only if that region has articles, so nobody is sent to an empty page. */
struct region reader_region(const struct request *req);

#endif
