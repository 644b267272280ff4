/* export.h - every source, as the OPML that an import reads. */
#ifndef TIDINGS_ADMIN_EXPORT_H
#define TIDINGS_ADMIN_EXPORT_H

#include "app/http/request.h"

enum status export_opml(struct request *req);

#endif
