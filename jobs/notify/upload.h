/* upload.h - what our SMTP and HTTP requests share: a body that knows whether it has left, and the TLS settings. */
#ifndef TIDINGS_NOTIFY_UPLOAD_H
#define TIDINGS_NOTIFY_UPLOAD_H

#include <curl/curl.h>

#include "app/core/settings.h"

struct upload {
    struct span body;
    bool only_once; /* libcurl may not send it again, as it otherwise does when a reused connection dies */
    size_t offset;
    bool has_left; /* all of it, so the other side may have acted on it */
};

/* Has `easy` read `upload`, keep to notify.timeout, trust fetch.ca_file and use no proxy. False for want of memory. */
bool upload_attach(CURL *easy, struct upload *upload, const struct settings *settings);

#endif
